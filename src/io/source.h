/* The bytes of a file or of standard input, as they are stored. */
#ifndef JLSIFT_IO_SOURCE_H
#define JLSIFT_IO_SOURCE_H

#include "base/cancel.h"

typedef struct {
    int descriptor;
    const Cancel *cancel;
    bool may_wait;         /* it is a pipe, a terminal or the like */
    bool drains;           /* see `input_drain_when_stopping` */
    int64_t drain_wait_ms; /* spent so far */
    bool is_queue;         /* a regular file that starts as a file of records does */
    bool within_line;      /* the last byte read was no newline */
    bool ended;
    int failure; /* an errno; EINTR if it was cancelled */
    uint64_t consumed;
} Source;

/* "-" is standard input. A failure leaves the source ended. */
void source_open(Source *source, const char *path, const Cancel *cancel);
void source_close(Source *source);

/* Waits for at least one byte, and no longer. Returns 0 once it has ended. A queue does not end
 * within a record that a writer is still appending. */
size_t source_read(Source *source, void *bytes, size_t capacity);

#endif
