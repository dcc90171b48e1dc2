/* One thread's part of a run: from a batch of lines, or of letters, to its records. */
#ifndef JLSIFT_PIPELINE_SIFTER_H
#define JLSIFT_PIPELINE_SIFTER_H

#include "judge/duplicate_ids.h"
#include "judge/replay.h"
#include "pipeline/ordered_lock.h"
#include "pipeline/sift_run.h"
#include "profile/profile.h"

typedef struct {
    OrderedLock lock;
    bool is_broken; /* memory ran out under it, so the run ends before any later ticket's batch */
} SiftLock;

/* What the sifters of one destination share. A verdict that depends on earlier lines is reached
 * under an ordered lock, so that it does not depend on the number of threads. */
typedef struct {
    SiftRun *run;
    BatchReader *reader;
    Destination *destination;
    const Routes *routes;
    KeySet replayed_keys;
    SiftLock keys_lock;
    DuplicateIds ids;
    SiftLock ids_lock;
    _Atomic uint64_t accepted_without[CHECK_COUNT]; /* letters, by the check that was dropped */
} SiftShared;

typedef struct {
    OutputBatch output; /* after a failure, of the lines before the one at fault */
    uint64_t bytes_read, lines, bytes;
    Text source;
    const char *warning; /* about that input, or NULL */
    LayoutAdvice advice;
    bool ok;
    Error error;
} SiftResult;

/* For `WorkerCallbacks`, whose context is a SiftShared and whose result is a SiftResult. A sifter
 * belongs to the run, and waits in its `idle` list while no thread has it. */
void *sifter_take(void *context);
void sifter_return(void *worker);
void sifter_sift(void *worker, InputBatch *batch, uint64_t ticket, void *result);

/* Once all are idle: adds what they have counted under --drift. False if some of it was lost. */
bool sifters_merge_profiles(const SiftRun *run, Profile *profile);

void sifters_free(SiftRun *run);

#endif
