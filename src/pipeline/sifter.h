/* Turns a batch of lines into an output batch: the work of one thread. */
#ifndef JLSIFT_PIPELINE_SIFTER_H
#define JLSIFT_PIPELINE_SIFTER_H

#include "base/clock.h"
#include "judge/request_tracker.h"
#include "pipeline/ordered_lock.h"
#include "pipeline/streams.h"
#include "pipeline/workers.h"
#include "record/key.h"

/* What the sifters of a run share. A verdict that depends on earlier lines is reached behind a
 * ordered lock, in input order, so that it does not depend on the number of threads. */
typedef struct {
    const Routes *routes;
    Streams *streams;
    WallClock clock;
    bool replay, force;
    KeySet replayed_keys;
    OrderedLock keys_lock;
    RequestTracker *tracker; /* or NULL */
    OrderedLock tracker_lock;
} SiftShared;

/* The work that judges each line, or each letter again, and writes to `shared->streams`. */
WorkerCallbacks sifter_callbacks(SiftShared *shared);

#endif
