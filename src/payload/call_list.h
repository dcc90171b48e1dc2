/* From tool calls to the value of --tools: [{"name":...,"arguments":...},...]. */
#ifndef JLSIFT_PAYLOAD_CALL_LIST_H
#define JLSIFT_PAYLOAD_CALL_LIST_H

#include "payload/decode.h"
#include "provider/calls.h"

/* Sets the judgement's `value` or, returning false, its reason. Its `payload_text` is then the list
 * with each call's arguments as they were written, and its schema is the name in the broken call,
 * which may be that of no tool. */
bool call_list_decode(const ToolCalls *calls, const DecodeOptions *options, JsonParser *parser,
                      Judgement *judgement, Arena *arena);

/* The list as text that breaks off in the last call's arguments. There is at least one call. */
Text call_list_cut_text(const ToolCalls *calls, Arena *arena);

/* A pointer into the arguments of one call, as a pointer into the list. */
Text call_list_path(size_t index, Text path, Arena *arena);

#endif
