/* The characters that one place in a pattern takes. A zeroed CharSet is empty. */
#ifndef JLSIFT_REGEX_CHAR_SET_H
#define JLSIFT_REGEX_CHAR_SET_H

#include "base/buffer.h"

enum { LAST_ASCII = 0x7F, LAST_CODE_POINT = 0x10FFFF };

typedef struct {
    uint32_t first, last;
} CharRange;

typedef struct {
    CharRange *ranges;
    size_t count;
    Text *properties; /* as PCRE2 spells them: "\p{Lu}" */
    size_t property_count;
    bool caseless;
    bool negated;
} CharSet;

/* Whether the ranges alone say what is in the set. */
static inline bool charset_is_plain(const CharSet *set) {
    return !set->property_count && !set->caseless && !set->negated;
}

void charset_add(CharSet *set, uint32_t first, uint32_t last, Arena *arena);

/* Adds the ranges and properties of a set that is not negated. */
void charset_add_all(CharSet *set, const CharSet *other, Arena *arena);

/* Adds a POSIX class, "word", "ecma-space", "line-end", "re2-space" or "re2-line-end", or all that
 * is outside it. False for any other name. */
bool charset_add_named(CharSet *set, Text name, bool outside, Arena *arena);

/* Adds what \p{name} takes, or \P{name}. False for an unknown name. */
bool charset_add_property(CharSet *set, Text name, bool outside, Arena *arena);

/* Sorts and joins the ranges, and makes a negated set plain if it can. */
void charset_finish(CharSet *set, Arena *arena);

/* Appends a finished set as one atom of PCRE2, leaving letter case to the caller. */
void charset_write(Buffer *out, const CharSet *set, Arena *arena);

#endif
