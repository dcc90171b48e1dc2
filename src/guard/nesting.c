#include "guard/nesting.h"

static const char bracket_order[] = "{}[]";

enum { OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY };

/* The flags of a level. */
enum { IS_OBJECT = 1, AWAITS_VALUE = 2, IS_MISFIT = 4 };

/* At worst, one pair of brackets gives way to a pair of the other kind. */
enum { TOLERANCE_OF_MISFIT = 4 };

void brackets_add(Brackets *brackets, char bracket) {
    brackets->counts[strchr(bracket_order, bracket) - bracket_order]++;
}

static size_t difference(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

size_t brackets_distance(const Brackets *a, const Brackets *b) {
    size_t distance = 0;
    for (size_t i = 0; i < COUNT_OF(a->counts); i++)
        distance += difference(a->counts[i], b->counts[i]);
    return distance;
}

static char closer_of(char level) {
    return level & IS_OBJECT ? '}' : ']';
}

/* An item before a colon must be a key. One before anything else but an item cannot be. */
static void place_item(Nesting *nesting, bool must_be_key, bool can_be_key) {
    if (!nesting->levels.length) {
        nesting->roots++;
        return;
    }
    char *level = &nesting->levels.data[nesting->levels.length - 1];
    bool key_is_due = *level == IS_OBJECT;
    if (*level & IS_MISFIT)
        return;
    if (key_is_due ? !can_be_key : must_be_key) {
        *level |= IS_MISFIT;
        nesting->misfits++;
    } else if (*level & IS_OBJECT) {
        *level ^= AWAITS_VALUE;
    }
}

void nesting_note_item(Nesting *nesting, TokenKind next) {
    place_item(nesting, next == TOKEN_COLON, next != TOKEN_COMMA && next != TOKEN_CLOSE);
}

void nesting_note_bracket(Nesting *nesting, char bracket) {
    Buffer *levels = &nesting->levels;
    brackets_add(&nesting->seen, bracket);
    if (bracket == '{' || bracket == '[') {
        place_item(nesting, false, false);
        buffer_add_byte(levels, bracket == '{' ? IS_OBJECT : 0);
        return;
    }
    nesting->last_closer = bracket;
    if (levels->length)
        nesting->mismatches += bracket != closer_of(levels->data[--levels->length]);
}

size_t nesting_tolerance(const Nesting *nesting) {
    const uint32_t *seen = nesting->seen.counts;
    size_t unpaired = difference(seen[OPEN_OBJECT], seen[CLOSE_OBJECT]) +
                      difference(seen[OPEN_ARRAY], seen[CLOSE_ARRAY]);
    /* An unpaired bracket makes misfits of the containers around it. */
    return unpaired ? unpaired : TOLERANCE_OF_MISFIT * (nesting->misfits + (nesting->roots > 1));
}

/* Each closer of the wrong kind may have followed one that was left out. */
bool nesting_looks_cut(const Nesting *nesting) {
    const Buffer *levels = &nesting->levels;
    return levels->length > nesting->mismatches ||
           (levels->length && nesting->last_closer != closer_of(levels->data[0]));
}
