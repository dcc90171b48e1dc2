/* The inputs, one after another, as batches of lines. For one thread at a time. */
#ifndef JLSIFT_PIPELINE_BATCH_READER_H
#define JLSIFT_PIPELINE_BATCH_READER_H

#include "io/path.h"
#include "pipeline/layout.h"
#include "pipeline/long_line.h"
#include "record/summary.h"

typedef struct {
    const FileList *inputs;
    Cancel *cancel;
    const char *stdin_name; /* or NULL, for "-" */
    const char *spill;      /* or NULL */
    size_t max_line;
    LayoutOptions layout; /* has the framing */
    bool is_strict;       /* an input that may lack records is damaged, and not only warned of */
    bool drains;          /* what is at hand is still read after a cancellation */
} BatchReaderOptions;

/* Some lines of one input; or, with none, word that the input has ended. A zeroed InputBatch is
 * ready for use. */
typedef struct {
    Text source;           /* borrowed from the options, so it outlives the batch */
    size_t input;          /* its index among the inputs */
    Block block;           /* its reader frees the bytes, after the last batch */
    uint64_t bytes_read;   /* from all the files so far */
    uint64_t lines, bytes; /* of this input so far, after decompression */
    const char *warning;   /* a constant, at an input's end, or NULL */
    InputSummary ended;    /* has a source only at an input's end */
    LayoutAdvice advice;   /* at the end of an input that is not what it was read as */
    Error problem;         /* holds `ended.message` */
} InputBatch;

/* As `long_line_finish`, for a line of the batch that is too long. `spill` may be NULL. */
bool batch_keep_long_line(InputBatch *batch, const char *spill, const Line *line, Record *letter,
                          Arena *arena, Error *error);

typedef struct BatchReader BatchReader;

/* Copies `options`, and borrows what they point to. */
BatchReader *batch_reader_new(const BatchReaderOptions *options);

/* Takes NULL. */
void batch_reader_free(BatchReader *reader);

/* Waits for the next batch. False after the last input, or a cancellation, unless it drains. */
bool batch_reader_next(BatchReader *reader, InputBatch *batch);

/* For when memory ran out in that call. The error names the first line that was not given. */
bool batch_reader_fail_for_memory(const BatchReader *reader, Error *error);

/* The codec that the first input can be written back with, or NULL. Call before the first batch. */
const Codec *batch_reader_codec(BatchReader *reader);

/* From any thread. The first ends the reading, and the second also a wait for input, by the token.
 */
void batch_reader_stop(BatchReader *reader);
void batch_reader_cancel(BatchReader *reader);

/* Whether every input was read to its end without a fault. */
bool batch_reader_was_whole(const BatchReader *reader);

#endif
