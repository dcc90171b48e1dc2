/* Passes over a broken record, as far as a place where the next one surely starts. Its quotes and
 * brackets can no longer be trusted, so only the starts of lines count. */
#ifndef JLSIFT_FRAMING_RESUME_H
#define JLSIFT_FRAMING_RESUME_H

#include "json/skim.h"

typedef struct {
    const char *root_openers; /* those that start a value in the first column */
    char element_opener;      /* starts the array's next element at `margin`; or 0 */
    uint64_t margin;
    bool is_prose;       /* it did not start as JSON, so its punctuation means nothing */
    bool doubts_first;   /* the very place of the fault is no sure start */
    int64_t open_arrays; /* within it, as far as can be told */
    char last;           /* the last byte passed over that is no white space; or 0 */
} ResumeSearch;

typedef enum { RESUME_NOT_YET, RESUME_AT_ROOT, RESUME_AT_ELEMENT } ResumePoint;

/* Reads on from `*at`, which it moves, to such a place or as far as it can tell. */
ResumePoint resume_find(ResumeSearch *search, SkimLine *line, Text text, bool is_final, size_t *at);

/* Passes over a byte-order mark at `*at`. False if more bytes must come to tell. */
bool resume_skip_bom(Text text, bool is_final, size_t *at);

#endif
