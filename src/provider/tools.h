/* The tools that a request, a transcript or a file declares, in any provider's shape. */
#ifndef JLSIFT_PROVIDER_TOOLS_H
#define JLSIFT_PROVIDER_TOOLS_H

#include "json/parse.h"

enum { MOST_TOOLS = 10000, LONGEST_TOOL_NAME = 256 };

typedef struct {
    Text name;      /* not empty, and without a NUL */
    Text schema;    /* of its arguments, as JSON text */
    bool is_gemini; /* that schema is in Gemini's dialect */
} Tool;

typedef struct {
    Tool *items;
    size_t count;
} Tools;

/* Adds the tools of a request or a line, which may be NULL or declare none. Those that have no
 * name, which the provider runs itself, are left out. They borrow from `holder` and `arena`. */
bool tools_find(Tools *tools, const Json *holder, JsonParser *parser, Arena *arena, Error *error);

/* The same for a whole file, which may also be just a list of tools, or one tool. */
bool tools_read(Tools *tools, const Json *root, JsonParser *parser, Arena *arena, Error *error);

#endif
