/* Waiting for another program, with a time limit. */
#ifndef JLSIFT_IO_DEADLINE_H
#define JLSIFT_IO_DEADLINE_H

#include <poll.h>

#include "base/cancel.h"

enum { GRACE_MS = 2000 };

/* After a cancellation, the waits for one peer share a last GRACE_MS: a quick peer finishes the
 * records in hand, and a slow one does not hold up the stop. Set `cancel`, which may be NULL. */
typedef struct {
    const Cancel *cancel;
    int64_t ends_ms;
} Grace;

/* When the time is up, counting from the first call that sees the cancellation; else INT64_MAX. */
int64_t grace_deadline(Grace *grace, int64_t now_ms);

/* Wakes a poll() for a cancellation that `grace_deadline` has yet to see. */
struct pollfd grace_watch(const Grace *grace);

/* As poll(), until `clock_elapsed_ms` reaches the deadline. False if nothing was ready by then.
 * `watches` has room for one more than `count`. */
bool deadline_poll(struct pollfd *watches, size_t count, int64_t deadline_ms, Grace *grace);

#endif
