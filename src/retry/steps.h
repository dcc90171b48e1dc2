/* The steps of a retry that jlsift-retry and the library must take alike. */
#ifndef JLSIFT_RETRY_STEPS_H
#define JLSIFT_RETRY_STEPS_H

#include "guard/guard.h"
#include "judge/contract.h"
#include "provider/reply.h"

/* Whether a model can be told what was wrong with an output that failed for this reason. */
bool retry_takes_feedback(Reason reason);

/* Whether the judgement is final: accepted, critical or meaning-changed. */
bool retry_is_settled(const Judgement *judgement);

/* Whether the line has no schema, which no answer can give it. */
bool retry_lacks_schema(const Judgement *judgement);

/* What no answer may change: the user's pointers, which it borrows, and the tag. */
TextList retry_list_kept(const TextList *given, const Contract *contract, Arena *arena);

/* A guard that has learnt nothing, and lacks its `root_types`. It borrows its arguments. */
Guard retry_new_guard(const Contract *contract, const TextList *kept, TextList freed,
                      JsonParser *parser, Arena *arena);

/* Makes the judgement meaning-changed if `guard_check` finds a change. `parsed` may be NULL. */
void retry_apply_guard(Guard *guard, const Contract *contract, const Json *parsed,
                       Judgement *judgement);

/* The last answer's judgement, as that of the first output's line, if no more are asked for. */
Judgement retry_final_judgement(const Judgement *first, const Judgement *last);

/* The tool calls in all of a reply's choices. */
ToolCalls retry_find_calls(const Reply *reply, Arena *arena);

/* Learns the tools that the first response with a call names, and makes a later one that calls
 * another `meaning-changed`. `response` is a provider's line, or any other value, or NULL. */
void retry_guard_tools(Guard *guard, const Contract *contract, const Json *response,
                       Judgement *judgement);

#endif
