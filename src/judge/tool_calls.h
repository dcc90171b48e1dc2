/* --tools: holds each call in a judgement's list to its own tool's parameters. */
#ifndef JLSIFT_JUDGE_TOOL_CALLS_H
#define JLSIFT_JUDGE_TOOL_CALLS_H

#include "judge/selector.h"

/* As `schema_check`, after `schema_unquote_numbers` if `unquotes`. The errors borrow from `arena`
 * alone. Of a judgement that has a reason already, it only drops a name that is no tool's. */
void tool_calls_check(Selector *selector, bool unquotes, Judgement *judgement, Arena *arena);

/* After the last check: names the tools that the judgement and each of its errors belong to. */
void tool_calls_name_schemas(Judgement *judgement, Arena *arena);

/* A schema for the whole list, made of the tools that it calls; or of all, if those are not known.
 * Absent if there are no tools. */
Text tool_calls_schema_text(Selector *selector, const Judgement *judgement, Arena *arena);

#endif
