/* Decides when each call is sent: how many at once, when again, and when no more. */
#ifndef JLSIFT_RETRY_SCHEDULER_H
#define JLSIFT_RETRY_SCHEDULER_H

#include "retry/transport.h"

/* How a call ended. It borrows from the scheduler until that is next used. */
typedef struct {
    Call *call;
    Text reply;         /* JSON text; absent if the model was not reached */
    int64_t latency_ms; /* of the sending that was answered; -1 if that is not known */
    const char *outage; /* what failed, if anything did */
} CallResult;

typedef struct {
    uint64_t calls;
    uint64_t input_tokens, output_tokens;
    uint64_t guessed_tokens;   /* for responses that gave no usage */
    const char *limit_reached; /* the option that has kept a call from being sent, or NULL */
} Spending;

typedef struct Scheduler Scheduler;

/* Opens the transport that the options name. Borrows them, and the journal, which may be NULL. */
Scheduler *scheduler_open(const RetryOptions *options, Journal *journal, size_t longest_response,
                          Error *error);
void scheduler_free(Scheduler *scheduler);

/* Queues a call. One that `continues` a letter goes first, so that begun letters get finished. */
void scheduler_submit(Scheduler *scheduler, Call *call, bool continues);

/* Whether so many calls wait to be sent that more would only take up memory. */
bool scheduler_has_backlog(const Scheduler *scheduler);

/* Sends what is due. False if no call has ended; never waits. Once the program is stopping nothing
 * is sent, and the calls in flight have two seconds. */
bool scheduler_next(Scheduler *scheduler, CallResult *result);

/* After `scheduler_next` was false, waits until it may be true or `descriptor` (or -1) is readable.
 */
void scheduler_wait(Scheduler *scheduler, int descriptor);

const Spending *scheduler_spending(const Scheduler *scheduler);

const BatchNotes *scheduler_batch_notes(const Scheduler *scheduler);

/* False if the key, the URL or the model was refused, or the journal could not be written, at which
 * the program began to stop. */
bool scheduler_check_setup(const Scheduler *scheduler, Error *error);

#endif
