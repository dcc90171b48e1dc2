/* Keeps the records in input order while the model's answers come in any order. */
#ifndef JLSIFT_RETRY_REORDER_QUEUE_H
#define JLSIFT_RETRY_REORDER_QUEUE_H

#include "judge/duplicate_ids.h"
#include "pipeline/streams.h"
#include "retry/job.h"
#include "retry/journal.h"

/* The records that need no answer, and then one letter that does. */
typedef struct QueueEntry {
    struct QueueEntry *next;
    OutputBatch output;
    RetryJob *job; /* NULL in the last entry, which is still being filled */
    Call call;
    char call_name[CALL_NAME_SIZE];
    bool is_waiting; /* for that call */
    size_t job_size; /* as it was last counted */
    size_t size;     /* of those records */
} QueueEntry;

typedef struct {
    const Routes *routes;
    Streams *streams;
    DuplicateIds ids;
    QueueEntry *first, *last;
    size_t job_count, size;
    uint64_t unanswered; /* letters that were passed on with calls left to them */
    Arena scratch;
} ReorderQueue;

void reorder_queue_open(ReorderQueue *queue, const Routes *routes, Streams *streams);
void reorder_queue_close(ReorderQueue *queue);

/* Whether so much waits behind one slow call that no more should be read. */
bool reorder_queue_is_full(const ReorderQueue *queue);

/* Adds a record as it stands; or, if `text` is absent, a new one. */
void reorder_queue_add_record(ReorderQueue *queue, Record *record, Text text);

/* Adds a job, and owns it. */
QueueEntry *reorder_queue_add_job(ReorderQueue *queue, RetryJob *job);

/* Counts what the entry's job holds, which grows with each request and answer. */
void reorder_queue_recount(ReorderQueue *queue, QueueEntry *entry);

/* Writes all that comes before the first letter which is waiting. */
bool reorder_queue_deliver(ReorderQueue *queue, uint64_t bytes_read, Error *error);

#endif
