/* What a provider's line says, in terms that are the same for every provider. */
#ifndef JLSIFT_PROVIDER_REPLY_H
#define JLSIFT_PROVIDER_REPLY_H

#include "provider/shapes.h"
#include "provider/stop.h"
#include "record/judgement.h"

/* Either text to be parsed, which is not blank, or a value. */
typedef struct {
    Text text;
    const Json *value;
    const Json *node; /* that holds it; NULL if it was joined from parts */
    bool is_call;     /* the arguments of a tool call */
} Answer;

typedef struct {
    Answer *items;
    size_t count;
} Answers;

/* Everything borrows from the line or from the arena. What the line does not say is zero. */
typedef struct {
    const ReplyShape *shape;
    const Json *response;     /* what is left of the line without its wrappers */
    const Json *error;        /* the provider's account of a failure */
    const Json *http_status;  /* one that is not a success */
    const Json *batch_result; /* likewise */
    const Json *refusal;
    Stop stop; /* the worst, if there are several */
    const Json *stop_value;
    bool never_has_stop; /* its API gives no stop reason */
    bool has_empty_call; /* whose arguments are blank or absent, and so no answer */
    Answers answers;     /* of each choice, its tool calls or else its messages */
    const Json *thought; /* the text of the last part that is marked as one */
    const Json *id;
    Text model;
    Usage usage;
} Reply;

/* `line` is any value. Linear in its length. */
void reply_read(Reply *reply, const Json *line, JsonParser *parser, Arena *arena);

/* The string in which the reply has the model's reasoning, or NULL. */
const Json *reply_reasoning(const Reply *reply);

#endif
