/* ECMA-262 regular expressions, run by PCRE2 under a budget. */
#ifndef JLSIFT_REGEX_PATTERN_H
#define JLSIFT_REGEX_PATTERN_H

#include "regex/fixed.h"

/* Read-only once compiled, and shared between threads. */
typedef struct Pattern Pattern;

/* What changes while matching. One for each thread; making one is cheap. */
typedef struct PatternMatcher PatternMatcher;

typedef enum { MATCH_NO, MATCH_YES, MATCH_UNDECIDED } Match;

/* `source` is valid UTF-8. The error gives the cause, and does not repeat the pattern. */
Pattern *pattern_compile(Text source, Error *error);
void pattern_free(Pattern *pattern);

/* The pattern as a table that lives as long as it does, or NULL if it has no such form. */
const FixedPattern *pattern_fixed(const Pattern *pattern);

PatternMatcher *pattern_matcher_new(void);
void pattern_matcher_free(PatternMatcher *matcher);

/* Searches anywhere in `subject`, which is valid UTF-8. The budget counts steps, not time. */
Match pattern_search(const Pattern *pattern, PatternMatcher *matcher, Text subject);

#endif
