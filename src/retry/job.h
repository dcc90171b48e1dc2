/* One letter, from its first output through each later answer to its new record.
 *
 * The answers of earlier runs are in the letter's `retries`, and take the same way as new ones. So
 * it makes no difference how the calls are spread over runs. */
#ifndef JLSIFT_RETRY_JOB_H
#define JLSIFT_RETRY_JOB_H

#include "retry/checker.h"

typedef struct RetryJob RetryJob;

/* NULL if the record is not one that asking could mend. `text` is the line that it was read from,
 * which the job copies. */
RetryJob *job_open(AnswerChecker *checker, const Record *record, Text text);
void job_free(RetryJob *job);

/* Whether the model should be asked, once more. */
bool job_wants_answer(const RetryJob *job);

/* The body of that request, which lasts as long as the job. Absent if it needs a model and has
 * none.
 */
Text job_write_request(RetryJob *job, Error *error);

/* How many answers the letter has had, in all runs. */
size_t job_answer_count(const RetryJob *job);

/* Roughly the bytes that the job holds. */
size_t job_size(const RetryJob *job);

/* The letters whose original requests cannot be made again. It starts zeroed. */
typedef struct {
    uint64_t count;
    Error first; /* why, for one of them */
} Obstacles;

/* Counts the job, if its letter is one. */
void obstacles_note(Obstacles *obstacles, const RetryJob *job);

#define OBSTACLES_WARNING                                                                          \
    "warning: %" PRIu64 " of the letters could not be retried; for the first, %s"

/* Judges a provider's response, which is JSON text. `latency_ms` is -1 if it is not known. */
void job_take_reply(RetryJob *job, Text reply, int64_t latency_ms);

/* What has come of it. It borrows from the job. */
typedef struct {
    Record record;
    Text unchanged; /* the letter's own line, if that is to be passed on; else absent */
    bool retried;   /* it got an answer in this run */
} JobResult;

JobResult job_conclude(RetryJob *job);

/* The letter's key. */
Text job_key(const RetryJob *job);

#endif
