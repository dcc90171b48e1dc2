/* A letter's `retries`: the answers that jlsift-retry has had for it. */
#ifndef JLSIFT_RECORD_RETRIES_H
#define JLSIFT_RECORD_RETRIES_H

#include "record/judgement.h"

/* Borrows everything. */
typedef struct {
    Judgement judgement; /* its reason, errors, model, usage and `payload_text` are kept */
    uint64_t max_tokens; /* at which it was cut, or 0 */
    int64_t latency_ms;  /* -1 if that is not known */
    bool is_resent;      /* by --resend: it answers the original request, and not feedback */
    const Json
        *stored; /* if it was read: it is written back whole, with any members of later releases */
} Retry;

typedef struct {
    Retry *items;
    size_t count;
} Retries;

/* Writes the member `retries`, unless there are none; and reads its value, which may be NULL. */
void retries_put(Buffer *out, const Retries *retries);
Retries retries_read(const Json *array, Arena *arena);

#endif
