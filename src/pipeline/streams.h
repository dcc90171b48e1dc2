/* What a run writes: the queues, standard error, the summary and the exit status; and the accepted
 * output, if it has just one. Between opening and closing, any thread may use it. */
#ifndef JLSIFT_PIPELINE_STREAMS_H
#define JLSIFT_PIPELINE_STREAMS_H

#include "base/clock.h"
#include "pipeline/destination.h"

typedef struct Streams Streams;

typedef struct {
    const char *program;
    bool replay;
    const FileList *inputs;
    const WallClock *clock;
} RunInfo;

/* Opens every output, and makes the folder to spill to. Borrows `routes` and the program's name.
 * NULL on failure. */
Streams *streams_open(const Routes *routes, const RunInfo *run, Error *error);

/* The run's one accepted output. There is none under --output-dir. */
Destination *streams_destination(Streams *streams);

/* Writes a sealed batch. Letters go first, so that no accepted line is ever ahead of an earlier
 * line's letter. `bytes_read` is how much of the destination's inputs lies behind it, or 0. */
bool streams_deliver(Streams *streams, Destination *destination, const OutputBatch *batch,
                     uint64_t bytes_read, Error *error);

/* Makes a finished atomic output appear, once the letters of its inputs are safe on the disk. */
bool streams_commit(Streams *streams, Destination *destination, Error *error);

/* Lets a destination's fate count in the run's status, and says so if it is past --max-bad.
 * `source` is its one input, or absent. */
void streams_conclude(Streams *streams, const Destination *destination, Text source);

/* As `diag_say`, clear of the progress line. */
void streams_say(Streams *streams, const char *format, ...) PRINTF_LIKE(2, 3);

/* The counts of all that has been delivered. Only while no other thread delivers. */
Summary *streams_summary(Streams *streams);

/* Closes the outputs, writes the summary and frees `streams`. If the run did not succeed, `error`
 * already says why, and stays. */
Status streams_close(Streams *streams, bool succeeded, Error *error);

#endif
