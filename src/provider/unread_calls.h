/* Signs of a tool call in a shape that calls.h does not read. */
#ifndef JLSIFT_PROVIDER_UNREAD_CALLS_H
#define JLSIFT_PROVIDER_UNREAD_CALLS_H

#include "provider/calls.h"

/* The first part of a transcript's line that looks like a call, but is none of `calls`; or NULL.
 * `shows_call` is asked about each text of the model's. Linear in the line. */
const Json *calls_find_unread(const ToolCalls *calls, const Json *line, bool (*shows_call)(Text),
                              Arena *arena);

#endif
