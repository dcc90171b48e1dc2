/* Writes a pattern's tree in PCRE2's syntax, using nothing on which the two dialects differ. */
#ifndef JLSIFT_REGEX_TRANSLATE_H
#define JLSIFT_REGEX_TRANSLATE_H

#include "regex/tree.h"

/* The number of the callout before a backreference, as in "(?C1)". All others are 0. */
enum { CALLOUT_REFERENCE = 1 };

typedef struct {
    Text text;
    size_t largest_set; /* in ranges and properties, which PCRE2 tries one by one */
} Translation;

typedef struct {
    /* A callout wherever matching can resume, and after whatever can read far, so that the
     * distances between callouts add up to the work done. */
    bool metered;
    /* Slower, but small however often a group is repeated. */
    bool compact;
} TranslationForm;

/* The text lives in `arena`. */
bool pattern_translate(const PatternTree *tree, TranslationForm form, Translation *translation,
                       Arena *arena, Error *error);

#endif
