/* From a reply's answers to one value. */
#ifndef JLSIFT_PAYLOAD_ANSWER_H
#define JLSIFT_PAYLOAD_ANSWER_H

#include "payload/decode.h"
#include "provider/reply.h"

/* Puts `prefill` before each text that is not an answer by itself. Returns whether there was any.
 */
bool answers_join_prefill(Answers *answers, Text prefill, JsonParser *parser, Arena *arena);

/* Sets the judgement's `value` or, returning false, its reason. There is at least one answer. */
bool answers_decode(const Answers *answers, const DecodeOptions *options, JsonParser *parser,
                    Judgement *judgement, Arena *arena);

/* Makes the `truncated` letter of answers, or of none, that stopped at the limit of tokens.
 * Returns false. */
bool answers_fail_at_limit(const Answers *answers, const DecodeOptions *options, JsonParser *parser,
                           Judgement *judgement, Arena *arena);

/* Likewise, where the server says that it stopped a loop. */
bool answers_fail_in_loop(Judgement *judgement, Arena *arena);

#endif
