/* A pattern for whole strings of one length, with a set of characters for each place, as in
 * ^T-[0-9]{7}$. Most patterns for identifiers are such, and a match takes one look-up a byte. */
#ifndef JLSIFT_REGEX_FIXED_H
#define JLSIFT_REGEX_FIXED_H

#include "base/diag.h"

typedef struct {
    size_t length;
    uint64_t places[256]; /* for each byte, a bit for each place that takes it */
} FixedPattern;

struct PatternTree;

/* NULL unless the simplified tree has that shape, with up to 63 places. Release with free(). */
FixedPattern *fixed_pattern_compile(const struct PatternTree *tree);

/* True for a match that is all ASCII. False says nothing of any other subject. */
static inline bool fixed_pattern_matches(const FixedPattern *pattern, Text subject) {
    if (subject.length != pattern->length)
        return false;
    const uint8_t *at = (const uint8_t *)subject.data, *end = at + subject.length;
    uint64_t place = 1; /* moves up with each byte, and is lost at the first that does not fit */
    if (subject.length % 2)
        place = (place & pattern->places[*at++]) << 1;
    for (; at < end; at += 2)
        place = ((place & pattern->places[at[0]]) << 1 & pattern->places[at[1]]) << 1;
    return place;
}

#endif
