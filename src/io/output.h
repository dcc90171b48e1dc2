/* A file or standard output, to which only whole records are written. */
#ifndef JLSIFT_IO_OUTPUT_H
#define JLSIFT_IO_OUTPUT_H

#include "io/path.h"

typedef enum {
    OUTPUT_REPLACE,         /* written anew */
    OUTPUT_REPLACE_PRIVATE, /* written anew; a new file is readable by its owner only */
    OUTPUT_QUEUE,           /* appended to under a lock, beside other programs; private too */
} OutputMode;

typedef struct Output Output;

/* "-" is standard output. Borrows `path`. NULL on failure. */
Output *output_open(const char *path, OutputMode mode, Error *error);

bool output_is_terminal(const Output *output);

/* Writes at once, without buffering; a plain file gets all of `records` or none. */
bool output_write(Output *output, Text records, Error *error);

/* Frees the output, which may be NULL, whatever the result. */
bool output_close(Output *output, Error *error);

/* Opens, writes and closes. */
bool output_save(const char *path, OutputMode mode, Text contents, Error *error);

#endif
