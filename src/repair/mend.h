/* Rewrites the tokens of one span as JSON spells them. It adds no token, and judges nothing. */
#ifndef JLSIFT_REPAIR_MEND_H
#define JLSIFT_REPAIR_MEND_H

#include "repair/marks.h"

/* Text from a bracket to the one that brings its depth back to zero, or else to the text's end. */
typedef struct {
    size_t from;
    size_t to;
    bool ended;
    Buffer mended;     /* without needless white space: equal tokens give equal text */
    Buffer brackets;   /* those that are still open */
    RepairMarks marks; /* what the mending took */
} Span;

/* Prepares a span for any number of mendings, each of which reuses its memory. */
void span_init(Span *span, Arena *arena);

/* Finds the end of the span whose bracket is at `from`, and mends it. Linear in the span. */
void span_mend(Span *span, Text text, size_t from);

/* The offset in `text` of what became the byte at `offset` of `span->mended`. */
size_t span_source_of(Span *span, Text text, size_t offset);

/* JSON's spelling of `True`, `False` or `None`; if the word is `cut`, of their starts too.
 * Absent for any other word. */
Text python_literal_in_json(Text word, bool cut);

#endif
