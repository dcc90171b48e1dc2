/* A command that is started once, without a shell, and then spoken to in lines.
 *
 * It shares the program's stderr and no other descriptor. It leads a process group of its own, so
 * that ending it ends what it started. One thread at a time may use it. */
#ifndef JLSIFT_IO_COPROCESS_H
#define JLSIFT_IO_COPROCESS_H

#include <poll.h>

#include "base/cancel.h"

typedef struct Coprocess Coprocess;

typedef struct {
    char *const *arguments; /* ends with NULL; a first one without a '/' is sought on the PATH */
    const char *folder;     /* where it runs; NULL for where the program does */
    size_t longest_line;    /* that it may write */
    const Cancel *cancel;   /* or NULL */
} CoprocessOptions;

/* On failure, errno also says why. */
Coprocess *coprocess_start(const CoprocessOptions *options, Error *error);

/* Ends its input, gives it `patience_ms` to exit, kills its group and frees it. Takes NULL. False
 * if it had written more than white space that was not received. */
bool coprocess_end(Coprocess *coprocess, int patience_ms);

/* Queues a line and a newline, which `coprocess_receive` writes. Never waits. */
void coprocess_send(Coprocess *coprocess, Text line);

typedef enum {
    COPROCESS_LINE,    /* valid until the next call; it has no LF */
    COPROCESS_NOTHING, /* no whole line came by the deadline */
    COPROCESS_FAILED,  /* the error says why, without a subject; only ending it is left */
} CoprocessResult;

/* Writes and reads together, so that full pipes cannot deadlock, until a line has come or
 * `clock_elapsed_ms` reaches the deadline. With a deadline of 0 it never waits for one. After a
 * cancellation, all waits share a last two seconds. */
CoprocessResult coprocess_receive(Coprocess *coprocess, int64_t deadline_ms, Text *line,
                                  Error *error);

/* Whether it has written anything that has not been received. Never waits. */
bool coprocess_has_output(Coprocess *coprocess);

/* For a caller with its own poll(): what to wait for after COPROCESS_NOTHING. */
enum { COPROCESS_WATCHES = 2 };
void coprocess_watch(const Coprocess *coprocess, struct pollfd watches[COPROCESS_WATCHES]);

#endif
