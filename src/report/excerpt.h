/* The piece of a record's text in which a fault lies. */
#ifndef JLSIFT_REPORT_EXCERPT_H
#define JLSIFT_REPORT_EXCERPT_H

#include "record/record.h"

/* Three runs of bytes, which need not be UTF-8. An ellipsis stands for what was left out. */
typedef struct {
    Text before; /* absent if the record has no text; all there is, if the place is not known */
    Text fault;  /* absent if the place is not known; empty where something is lacking */
    Text after;
} Excerpt;

/* Borrows from the record and `arena`. */
Excerpt excerpt_find(const Record *record, const Finding *finding, JsonParser *parser,
                     Arena *arena);

/* A copy in `arena`, with about `limit` bytes at most in each run. */
Excerpt excerpt_narrow(Excerpt excerpt, size_t limit, Arena *arena);

/* A copy of about `limit` bytes at most, with an ellipsis if there were more. Absent stays so. */
Text abbreviate(Text text, size_t limit, Arena *arena);

#endif
