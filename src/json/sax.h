/* Text to tape through yajl's callbacks. One pass also tells cut-off text from wrong text, and
 * finds how far the text was in order. */
#ifndef JLSIFT_JSON_SAX_H
#define JLSIFT_JSON_SAX_H

#include "json/builder.h"

typedef enum { CUT_NOWHERE, CUT_IN_STRING, CUT_OUTSIDE_STRING } Cut;

typedef enum { AFTER_NOTHING, AFTER_OPENER, AFTER_KEY, AFTER_VALUE } LastEvent;

/* yajl's own offset may lie before, in or after the token at fault, so the place is taken from
 * the last event instead. */
typedef struct {
    size_t end;     /* of the last token that was in order, not counting commas and colons */
    LastEvent last; /* what that token was */
    char closer;    /* what would close the innermost open container, or 0 outside any */
} ErrorPosition;

typedef struct {
    bool is_whole;
    bool too_deep;
    bool has_decoded; /* some string on the tape had an escape */
    Cut cut;          /* unless CUT_NOWHERE, some JSON text starts with this one */
    ErrorPosition position;
} SaxResult;

/* Leaves to its caller what json/screen.h checks. Unless the text is whole, `builder` is left as
 * the last token that was in order left it. */
SaxResult sax_read(TapeBuilder *builder, Text text, Arena *scratch);

#endif
