/* One output of accepted records, and the counts that decide whether it is good. A run has one; or,
 * under --output-dir, one for each input. For one thread at a time. */
#ifndef JLSIFT_PIPELINE_DESTINATION_H
#define JLSIFT_PIPELINE_DESTINATION_H

#include "pipeline/output_batch.h"

typedef struct {
    Routes routes; /* the run's, with this output's name and codec */
    Output *output;
    Encoder *encoder;
    uint64_t records, bad, bytes_read;
    bool wrote_letters;
    bool had_no_stream; /* for a bad line */
    bool is_degraded;   /* an input or a service failed, or a line was not kept whole */
    bool failed_fast;   /* reading was given up under --fail-fast */
} Destination;

/* Close it whatever the result. */
bool destination_open(Destination *destination, const Routes *routes, Error *error);

/* Writes the batch's accepted records, and takes note of the rest. */
bool destination_write(Destination *destination, const OutputBatch *batch, Error *error);

bool destination_exceeds_max_bad(const Destination *destination);

/* What a run of only these records would end with, --min-lines aside. */
Status destination_status(const Destination *destination);

/* Ends the archive, if it is one, and closes an output that is not atomic. */
bool destination_finish(Destination *destination, Error *error);

/* Drops an atomic output that was not committed. */
void destination_close(Destination *destination);

#endif
