#include "payload/repetition.h"

enum { WINDOW = 16 << 10, LOOP_OF_SPACE = 64 };

/* Short phrases repeat by chance, so it takes more of them. */
static bool is_loop(size_t length, size_t period) {
    return (length >= 128 && length >= 6 * period) || (length >= 768 && length >= 3 * period);
}

static bool ends_in_space(Text text) {
    return text.length >= LOOP_OF_SPACE &&
           text_skip_space(text, text.length - LOOP_OF_SPACE) == text.length;
}

/* The prefix function of Knuth, Morris and Pratt, run backwards from the end, gives the shortest
 * period of every suffix. */
bool ends_in_loop(Text text, Arena *scratch) {
    if (ends_in_space(text))
        return true;
    size_t window = text.length < WINDOW ? text.length : WINDOW;
    uint16_t *border = ARENA_ARRAY(scratch, uint16_t, window + 1);
    size_t matched = 0;
    for (size_t length = 2; length <= window; length++) {
        char c = text.data[text.length - length];
        while (matched && c != text.data[text.length - 1 - matched])
            matched = border[matched];
        if (c == text.data[text.length - 1 - matched])
            matched++;
        border[length] = (uint16_t)matched;
        if (is_loop(length, length - matched))
            return true;
    }
    return false;
}
