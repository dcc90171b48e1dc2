/* Turns a batch of lines into an output batch: the work of one thread. */
#ifndef JLSIFT_PIPELINE_SIFTER_H
#define JLSIFT_PIPELINE_SIFTER_H

#include "judge/request_tracker.h"
#include "pipeline/batch_reader.h"
#include "pipeline/ordered_lock.h"
#include "pipeline/output_batch.h"
#include "record/key.h"

/* What the sifters of a run share. A verdict that depends on earlier lines is reached behind a
 * ordered lock, in input order, so that it does not depend on the number of threads. */
typedef struct {
    const Routes *routes;
    WallClock clock;
    bool replay, force;
    KeySet replayed_keys;
    OrderedLock keys_lock;
    RequestTracker *tracker; /* or NULL */
    OrderedLock tracker_lock;
} SiftShared;

typedef struct Sifter Sifter;

/* Borrows `shared`. */
Sifter *sifter_new(SiftShared *shared);
void sifter_free(Sifter *sifter);

/* `ticket` is the batch's place in the run; every ticket must be sifted. On failure the output
 * batch holds the lines before the one at fault. */
bool sifter_sift(Sifter *sifter, InputBatch *batch, uint64_t ticket, OutputBatch *output,
                 Error *error);

#endif
