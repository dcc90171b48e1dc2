#ifndef JLSIFT_TESTS_PATTERN_SEARCH_H
#define JLSIFT_TESTS_PATTERN_SEARCH_H

#include "regex/pattern.h"

/* Both halves of a search, as for a record that has spent nothing. */
static inline Match pattern_search(const Pattern *pattern, PatternMatcher *matcher, Text subject) {
    Match match = pattern_search_quickly(pattern, matcher, subject);
    return match != MATCH_UNDECIDED
               ? match
               : pattern_search_slowly(pattern, matcher, subject, &(int64_t){INT64_MAX});
}

#endif
