/* Requests to OpenAI's chat API, and the lines that carry them in a batch. */
#ifndef JLSIFT_RETRY_CHAT_H
#define JLSIFT_RETRY_CHAT_H

#include "retry/conversation.h"
#include "retry/options.h"
#include "retry/prompt.h"

/* The body that asks for `fault` to be mended; or, if that is NULL, asks the conversation again. */
Text chat_write_body(const ChatOptions *options, const Prompt *prompt,
                     const Conversation *conversation, const FailedOutput *fault, Arena *arena);

/* Appends a line of a batch's input, without its newline. */
void chat_write_batch_line(Buffer *out, Text id, Text body);

#endif
