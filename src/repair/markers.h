/* The tags and special tokens that models write around reasoning, tool calls and answers. */
#ifndef JLSIFT_REPAIR_MARKERS_H
#define JLSIFT_REPAIR_MARKERS_H

#include "repair/marker_shapes.h"

/* Whether a marker stands at `at`, which is within the text. Constant time. */
bool marker_starts(Text text, size_t at);

/* Whether the text has a known marker that opens a tool call, outside reasoning. Linear time. */
bool markers_show_call(Text text);

/* The marker at `at`. Linear in its length, except at the start of the text. */
Marker marker_read(Text text, size_t at);

#endif
