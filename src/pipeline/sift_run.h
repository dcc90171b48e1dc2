/* Shares the lines or letters of some inputs among threads, and delivers their records. */
#ifndef JLSIFT_PIPELINE_SIFT_RUN_H
#define JLSIFT_PIPELINE_SIFT_RUN_H

#include "pipeline/streams.h"
#include "pipeline/workers.h"

/* What all the inputs of a run share. */
typedef struct {
    const Contract *contract;
    WallClock clock;
    bool replay, force, fail_fast, drift;
    BatchReaderOptions reading; /* all but the inputs */
    Streams *streams;
    ThreadBudget threads;
    atomic_bool saw_unique_value;
    atomic_bool has_failed_fast; /* so some lines were judged, and then dropped */

    pthread_mutex_t lock; /* guards `idle` */
    struct Sifter *idle;  /* threads' state, kept between inputs for its connections and caches */
} SiftRun;

/* A reader of `inputs`, which it borrows. */
BatchReader *sift_open_reader(const SiftRun *run, const FileList *inputs);

/* Sifts all that `reader` gives of `inputs` into `destination` and the run's streams. Several
 * threads may do so at once. Verdicts that depend on earlier lines go by these inputs alone. */
bool sift_inputs(SiftRun *run, const FileList *inputs, BatchReader *reader,
                 Destination *destination, Error *error);

/* Under --drift, gives the summary its members. Frees what the run has kept. */
void sift_end(SiftRun *run);

#endif
