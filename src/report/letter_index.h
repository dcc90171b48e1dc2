/* The letters that the page can search: as many as leave it small enough to mail. */
#ifndef JLSIFT_REPORT_LETTER_INDEX_H
#define JLSIFT_REPORT_LETTER_INDEX_H

#include "base/map.h"
#include "report/selection.h"
#include "report/standing.h"

enum { MOST_LETTERS_INDEXED = 25000, MOST_INDEX_BYTES = 1 << 20 };

/* Set `redact` and `by`, and leave the rest zero. */
typedef struct {
    bool redact;
    Text by; /* a label that is shown even when redacting, or absent */
    struct IndexedLetter *letters;
    size_t count;
    size_t bytes; /* about as many as the letters take when written */
    Map texts;    /* that letters share, as JSON; a letter has their numbers */
    Arena arena;
} LetterIndex;

/* `causes` are the numbers of the letter's selected causes. Past the limits, nothing is added. */
void letter_index_add(LetterIndex *index, const Record *letter, int64_t time, const size_t *causes,
                      size_t cause_count, Arena *scratch);

/* Appends the JSON that page.js reads. It is safe within a script element. */
void letter_index_write(Buffer *out, const LetterIndex *index, const Standing *standing);

void letter_index_free(LetterIndex *index);

#endif
