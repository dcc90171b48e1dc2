/* A letter's original request, as far as it can be made in the API of the retry. */
#ifndef JLSIFT_RETRY_CONVERSATION_H
#define JLSIFT_RETRY_CONVERSATION_H

#include "retry/options.h"

typedef struct {
    Speaker speaker;
    Text text;
} Turn;

/* Zeroed, it stands for no request. */
typedef struct {
    const Json *body; /* if it is of that API already, and is kept whole */
    Turn *turns;      /* otherwise, if they are all text */
    size_t turn_count;
    Text lost;               /* the name of something that those turns leave out, or absent */
    const Api *fits;         /* then an API in which nothing would be lost, or NULL */
    const Json *model;       /* or NULL */
    bool is_other_vendors;   /* and so is its model */
    const Json *temperature; /* or NULL */
    uint64_t max_tokens;     /* or 0 */
    bool limits_reasoning;   /* that limit has one of the names that reasoning models need */
} Conversation;

/* `request` is a line of any provider's batch, or a bare body; or NULL. `id_pointer` may be absent.
 * Borrows from `request` and `arena`. */
Conversation conversation_read(const Json *request, Text id_pointer, const RequestOptions *options,
                               Arena *arena);

/* Whether more turns can be added to it. */
static inline bool conversation_continues(const Conversation *conversation) {
    return conversation->body || conversation->turn_count;
}

#endif
