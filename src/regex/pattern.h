/* Regular expressions of ECMA-262 or RE2, run by PCRE2 under a budget. */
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

/* The same for RE2's dialect. What only ECMA-262 has, such as lookahead, is taken too. */
Pattern *pattern_compile_re2(Text source, Error *error);

void pattern_free(Pattern *pattern);

/* The pattern as a table that lives as long as it does, or NULL if it has no such form. */
const FixedPattern *pattern_fixed(const Pattern *pattern);

PatternMatcher *pattern_matcher_new(void);
void pattern_matcher_free(PatternMatcher *matcher);

/* Why it may not match just what its dialect says, as a sentence for a warning; or NULL. */
const char *pattern_caveat(const Pattern *pattern);

/* A search, anywhere in a `subject` of valid UTF-8, has two halves. The first decides nearly all,
 * and gives up early. */
Match pattern_search_quickly(const Pattern *pattern, PatternMatcher *matcher, Text subject);

/* The second has a few steps for each byte. It takes any more from `*spare`, which is not negative,
 * and gives up when that is empty. */
Match pattern_search_slowly(const Pattern *pattern, PatternMatcher *matcher, Text subject,
                            int64_t *spare);

#endif
