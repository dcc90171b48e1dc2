/* A file or standard output, to which only whole records are written. */
#ifndef JLSIFT_IO_OUTPUT_H
#define JLSIFT_IO_OUTPUT_H

#include "io/path.h"

typedef enum {
    OUTPUT_REPLACE,         /* written anew */
    OUTPUT_REPLACE_PRIVATE, /* written anew; a new file is readable by its owner only */
    OUTPUT_QUEUE,           /* appended to under a lock, beside other programs; private too */
    OUTPUT_ATOMIC,          /* a plain file, written under a hidden name until `output_commit` */
    OUTPUT_REWRITTEN, /* as OUTPUT_REPLACE; but in a plain file, each write replaces what it held */
} OutputMode;

typedef struct Output Output;

/* "-" is standard output. Borrows `path`. NULL on failure. */
Output *output_open(const char *path, OutputMode mode, Error *error);

bool output_is_terminal(const Output *output);

/* Whether it is a plain file, in the sense of `output_is_plain_file`. */
bool output_is_own_file(const Output *output);

/* Writes at once, without buffering; a plain file gets all of `records` or none. */
bool output_write(Output *output, Text records, Error *error);

/* Waits until what was written to a plain file is on the disk. */
bool output_sync(Output *output, Error *error);

/* Puts an atomic output, synced, in the place of what had its name. Close it afterwards. */
bool output_commit(Output *output, Error *error);

/* Removes what a killed program left of an atomic output. */
void output_remove_draft(const char *path);

/* Drops an atomic output that was not committed. Frees the output, which may be NULL, whatever the
 * result. */
bool output_close(Output *output, Error *error);

/* Opens, writes and closes. */
bool output_save(const char *path, OutputMode mode, Text contents, Error *error);

#endif
