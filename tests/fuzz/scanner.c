/* The scanner gives yajl's tape, node for node, or declines; with every instruction set. */
#include "fuzz.h"

#include "../unit/same_parse.h"

static void fuzz(Text input, Arena *arena) {
    /* A shallow limit too, or few inputs would reach one. */
    static const size_t depths[] = {3, JSON_DEFAULT_DEPTH};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        const char *difference = parsers_differ(input, depths[i], arena);
        assert(!difference);
    }
    assert(text_is_utf8(input) == (screen_find_invalid_utf8(input) == input.length));
}
