/* The ways to a model. Each takes many calls at once, and none blocks but in `wait`. */
#ifndef JLSIFT_RETRY_TRANSPORT_H
#define JLSIFT_RETRY_TRANSPORT_H

#include <poll.h>

#include "retry/options.h"

/* One request. Its owner keeps it in place until it has ended. */
typedef struct Call {
    Text id;
    Text body;
    void *owner;
    Text name; /* in the journal, if there is one */
    /* The rest belongs to the `Scheduler`. */
    struct Call *next;
    uint64_t failures;
    int64_t due_ms;
    bool goes_alone;
} Call;

/* Whether sending the call again could help. */
typedef enum {
    AGAIN_UNSAID,
    AGAIN_YES,
    AGAIN_NO,
    AGAIN_NEVER, /* nor could any other call of this run succeed */
} RetryHint;

/* What came of a call. Its text is valid until the transport is next used. */
typedef struct {
    Call *call;
    Text text;           /* a response's body or a batch's line; absent if none came */
    const char *failure; /* why none did; NULL if the call was never made */
    int status;          /* HTTP's, unless the text holds it */
    Text request_id;     /* the server's name for the call, or absent */
    int64_t delay_ms;    /* that the server asks for, or 0 */
    RetryHint again;
    bool is_shared;              /* the failure ended several calls, and may be another's doing */
    int64_t latency_ms;          /* which a threaded transport measures */
    const char *journal_failure; /* why the answer could not be kept, or NULL */
} Response;

enum { MOST_WATCHES = 2 };

/* What was amiss in a batch's results. All zero for the other ways. */
typedef struct {
    Text damage;   /* why some of the file was of no use, or absent */
    size_t unused; /* results that no call has asked for */
    size_t rivals; /* further answers for an id, which differ from its first */
} BatchNotes;

typedef struct Transport Transport;
typedef struct Journal Journal;

struct Transport {
    const char *name; /* for messages: "the endpoint" */
    bool is_live;     /* it asks a model now, and so can ask again */
    void (*send)(Transport *transport, Call *call);
    /* False if no call has ended. */
    bool (*receive)(Transport *transport, Response *response);
    /* Returns when a call may have ended, one of the MOST_WATCHES is ready, or time is up.
     * NULL if every call ends as soon as it is sent. */
    void (*wait)(Transport *transport, const struct pollfd *watches, int timeout_ms);
    /* Abandons the calls that have not ended. */
    void (*free)(Transport *transport);
    BatchNotes batch;
};

/* Each borrows its arguments, and refuses a response of more than `longest` bytes. Those with an
 * `error` return NULL on failure. */
Transport *endpoint_open(const RetryOptions *options, size_t longest, Error *error);
Transport *command_open(const RetryOptions *options, size_t longest);
Transport *results_open(const char *path, size_t longest, Error *error);

/* The same as `inner`, which is live, but on a thread of its own. Owns it, even on failure.
 * That thread adds each answer to the journal, which may be NULL. */
Transport *threaded_transport_open(Transport *inner, Journal *journal, Error *error);

#endif
