/* The tool calls in a response or a transcript, in any provider's shape. */
#ifndef JLSIFT_PROVIDER_CALLS_H
#define JLSIFT_PROVIDER_CALLS_H

#include "json/tape.h"

typedef struct {
    const Json *name;      /* NULL if it has none; any value */
    const Json *arguments; /* NULL if it has none */
    bool is_text;          /* they are a string that holds JSON */
    const Json *source;    /* what it was read from */
} ToolCall;

/* It borrows from what it was found in, and from the arena. */
typedef struct {
    ToolCall *items;
    size_t count;
} ToolCalls;

/* The turns of a line that is a transcript, or NULL. */
const Json *transcript_turns(const Json *line);

/* The array of a response's alternative answers, or NULL if it has no such array. */
const Json *response_choices(const Json *response);

/* Adds the calls in a response, a choice, a message, or an array of them. Those of tools that the
 * provider runs itself are left out. */
void calls_find(ToolCalls *calls, const Json *value, Arena *arena);

/* The same for a value that may also be just a call, or a list of calls. */
void calls_read(ToolCalls *calls, const Json *value, Arena *arena);

/* Whether a turn or a block is what a tool gave back, or the step of a built-in tool. */
bool call_is_result(const Json *object);

/* Whether a block or item calls a tool that the provider runs itself. */
bool call_is_providers(const Json *call);

#endif
