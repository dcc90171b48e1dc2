/* What a marker is, and how one that the table of markers.c lacks is told by its shape. */
#ifndef JLSIFT_REPAIR_MARKER_SHAPES_H
#define JLSIFT_REPAIR_MARKER_SHAPES_H

#include "base/text.h"

typedef enum {
    MARKER_NONE,
    MARKER_REASONING,     /* a whole block, to the end of its closing marker */
    MARKER_REASONING_END, /* a lone closing marker: all before it was reasoning */
    MARKER_REASONING_CUT, /* a block that the text ends in */
    MARKER_CALL,          /* of a tool call, of which any JSON is only a part */
    MARKER_WRAPPER,       /* stands around a whole answer */
    MARKER_TURN_END,
    /* The rest are known only by their shape. */
    MARKER_OPENING_TAG, /* <plan> */
    MARKER_LABEL,       /* [PLAN], which may open a block or be a log's level */
    MARKER_CLOSING_TAG, /* </plan> or [/PLAN] */
    MARKER_TOKEN,       /* <|plan|>, which may open a block or close one */
} MarkerKind;

typedef struct {
    MarkerKind kind;
    size_t to;
    Text name; /* of a tag or a label */
} Marker;

/* The tag, label or token at `at`, which is within the text. Constant time. */
Marker marker_read_by_shape(Text text, size_t at);

/* The text, up to where the longest marker at `at` would end. */
Text marker_clip(Text text, size_t at);

/* Whether only a little white space stands before `at`. */
bool marker_leads_text(Text text, size_t at);

/* Whether the name of a marker, or a fence's language, has a word such as "think". Linear time. */
bool names_reasoning(Text name);

#endif
