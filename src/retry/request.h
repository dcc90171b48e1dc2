/* The body of a retry: the user's own request, with turns added. */
#ifndef JLSIFT_RETRY_REQUEST_H
#define JLSIFT_RETRY_REQUEST_H

#include "retry/conversation.h"
#include "retry/prompt.h"

/* The body that asks for `failed` to be mended; or, if that has no output, asks the conversation
 * again. */
Text request_write(const RequestOptions *options, const Prompt *prompt,
                   const Conversation *conversation, const FailedOutput *failed, Arena *arena);

/* The limit on the tokens of its answer, or 0. */
uint64_t request_token_limit(const RequestOptions *options, const Conversation *conversation);

/* Whether it would name no model that the API's vendor could know. */
bool request_lacks_model(const RequestOptions *options, const Conversation *conversation);

#endif
