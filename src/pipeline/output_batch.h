/* What a stretch of input turns into: bytes for each sink, messages and counts. Any thread can
 * pack one; they are then delivered in input order. A zeroed OutputBatch is empty. */
#ifndef JLSIFT_PIPELINE_OUTPUT_BATCH_H
#define JLSIFT_PIPELINE_OUTPUT_BATCH_H

#include "pipeline/routes.h"
#include "record/summary.h"

typedef struct {
    Buffer bytes[MOST_SINKS];
    EncodedPiece encoded; /* of the accepted sink's bytes */
    Buffer descriptions;  /* of bad lines that have no stream */
    Map outages;          /* its keys say what was down */
    bool cut_a_line;      /* a letter holds only the start of its line */
    Summary summary;
} OutputBatch;

/* Adds a record that this run has judged, stamping it with the run's contract and labels, and with
 * a key if it has none. `arena` is the record's. */
void output_batch_add(OutputBatch *output, const Routes *routes, Record *record, Arena *arena);

/* Adds a record of an earlier run as it stands. `text` is the line that it was read from. */
void output_batch_pass_on(OutputBatch *output, const Routes *routes, const Record *record,
                          Text text, Arena *arena);

/* Counts a line that gives no record: TALLY_BLANK, TALLY_DUPLICATES or TALLY_SKIPPED. */
void output_batch_count_line(OutputBatch *output, Tally tally);

/* Call after the last record, to do the compression outside the delivering thread. */
void output_batch_seal(OutputBatch *output, const Routes *routes);

/* Empties it for its next use. */
void output_batch_clear(OutputBatch *output);
void output_batch_free(OutputBatch *output);

#endif
