/* Tells a model's answer from a failure on the way to it, and one kind of failure from another. */
#ifndef JLSIFT_RETRY_CLASSIFY_H
#define JLSIFT_RETRY_CLASSIFY_H

#include "record/judgement.h"
#include "retry/transport.h"

typedef enum {
    FAILURE_NONE,
    FAILURE_UNSENT,  /* no call was made */
    FAILURE_PASSING, /* the same call may succeed later */
    FAILURE_BUSY,    /* likewise, but all calls should wait */
    FAILURE_REQUEST, /* this call will never succeed */
    FAILURE_SPENT,   /* none will for a long time */
    FAILURE_SETUP,   /* none will until the user changes the key, the URL or the model */
} FailureKind;

typedef struct {
    FailureKind kind;
    const Json *reply; /* without failure: the parsed response */
    Usage usage;
    Text what;          /* with failure: "answered with HTTP status 500" */
    Text detail;        /* the server's own words, which may quote the request; or absent */
    const char *advice; /* on an option that would help, or NULL */
    int64_t delay_ms;   /* that the server asks for, in a header or in the body; or 0 */
} Classification;

/* Borrows from the response and `arena`. */
Classification classify_response(const Response *response, JsonParser *parser, Arena *arena);

#endif
