/* A run's outputs: the sinks, stderr, the summary and the exit status. For one thread at a time. */
#ifndef JLSIFT_PIPELINE_STREAMS_H
#define JLSIFT_PIPELINE_STREAMS_H

#include "pipeline/output_batch.h"

typedef struct Streams Streams;

typedef struct {
    const char *program;
    bool replay;
    const FileList *inputs;
    Instant start;
} RunInfo;

/* Opens every output, and makes the folder to spill to. Borrows `routes` and the program's name.
 * NULL on failure. */
Streams *streams_open(const Routes *routes, const RunInfo *run, Error *error);

/* Writes a sealed output batch. Letters go first, so that no accepted line is ever ahead of an
 * earlier line's letter. `bytes_read` is how much of the input files lies behind it. */
bool streams_deliver(Streams *streams, const OutputBatch *output, uint64_t bytes_read,
                     Error *error);

/* As `diag_say`, clear of the progress line. */
void streams_say(Streams *streams, const char *format, ...) PRINTF_LIKE(2, 3);

/* The counts of all that has been delivered. */
const Summary *streams_summary(const Streams *streams);

/* Closes the outputs, writes the summary and frees `streams`. If the run did not succeed, `error`
 * already says why, and stays. */
Status streams_close(Streams *streams, bool succeeded, Error *error);

#endif
