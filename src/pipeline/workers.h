/* Works on batches of input on many threads, and delivers the results in input order.
 *
 * There is no reader or writer thread. Each worker reads a batch in its turn and works on it, and
 * the one that finishes the oldest batch delivers all that are ready. Only a few may wait for
 * delivery, so a slow reader downstream slows the input and memory stays flat. */
#ifndef JLSIFT_PIPELINE_WORKERS_H
#define JLSIFT_PIPELINE_WORKERS_H

#include "pipeline/batch_reader.h"
#include "pipeline/threads.h"

typedef struct {
    void *context;
    /* What one thread keeps between batches. */
    void *(*worker_new)(void *context);
    void (*worker_free)(void *worker);
    /* A result starts zeroed, and is used again once `deliver` has emptied it. */
    size_t result_size;
    void (*result_free)(void *result);
    /* Gets every batch, on any thread. `ticket` is its place in the run, from 0. */
    void (*process)(void *worker, InputBatch *batch, uint64_t ticket, void *result);
    /* One at a time, in input order. It is not called again once it has failed. */
    bool (*deliver)(void *context, void *result, Error *error);
} WorkerCallbacks;

/* Returns once all is read and delivered. A failure to deliver cancels the reader's token. It
 * also fails if there is no memory to read with. The caller's thread works too, and others are
 * started as the budget and the input allow. */
__attribute__((warn_unused_result)) bool workers_run(const WorkerCallbacks *callbacks,
                                                     BatchReader *reader, ThreadBudget *budget,
                                                     Error *error);

#endif
