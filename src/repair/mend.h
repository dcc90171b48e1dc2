/* Rewrites the tokens of one span as JSON spells them. It adds no token, and judges nothing. */
#ifndef JLSIFT_REPAIR_MEND_H
#define JLSIFT_REPAIR_MEND_H

#include "repair/escapes.h"
#include "repair/marks.h"

/* Text from a bracket to the one that brings its depth back to zero, or else to the text's end. */
typedef struct {
    size_t from;
    size_t to;
    bool ended;
    bool abandoned; /* it never ends, and `to` has been moved back to its fault */
    EscapeMode escapes;
    size_t elided;     /* where a comment stands for data that was left out, or 0 */
    Buffer mended;     /* without needless white space: equal tokens give equal text */
    Buffer brackets;   /* those that are still open */
    RepairMarks marks; /* what the mending took */
    bool is_parsed;
    JsonResult parsed;
} Span;

/* Prepares a span for any number of mendings, each of which reuses its memory. */
void span_init(Span *span, EscapeMode escapes, Arena *arena);

/* Finds the end of the span whose bracket is at `from`, and mends it. Linear in the span. If
 * no bracket is there, the span is one token. */
void span_mend(Span *span, Text text, size_t from);

/* Parses the mended text, only once. The result is valid until the span is mended again. */
const JsonResult *span_parse(Span *span, JsonParser *parser, Arena *arena);

/* The offset in `text` of what became the byte at `offset` of `span->mended`. */
size_t span_source_of(Span *span, Text text, size_t offset);

/* JSON's spelling of `True`, `False` or `None`; if the word is `cut`, of their starts too.
 * Absent for any other word. */
Text python_literal_in_json(Text word, bool cut);

#endif
