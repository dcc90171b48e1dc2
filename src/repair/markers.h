/* The tags and special tokens that models write around reasoning, tool calls and answers. */
#ifndef JLSIFT_REPAIR_MARKERS_H
#define JLSIFT_REPAIR_MARKERS_H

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

/* Whether a marker stands at `at`, which is within the text. Constant time. */
bool marker_starts(Text text, size_t at);

/* Whether the name of a marker, or a fence's language, has a word such as "think". Linear time. */
bool names_reasoning(Text name);

/* Whether the text has a known marker of a tool call anywhere. Linear time. */
bool markers_show_call(Text text);

/* The marker at `at`. Linear in its length, except at the start of the text. */
Marker marker_read(Text text, size_t at);

#endif
