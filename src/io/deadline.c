#include "io/deadline.h"

#include <errno.h>
#include <limits.h>

#include "base/clock.h"
#include "base/memory.h"

int64_t grace_deadline(Grace *grace, int64_t now_ms) {
    if (!grace->ends_ms && cancel_requested(grace->cancel))
        grace->ends_ms = now_ms + GRACE_MS;
    return grace->ends_ms ? grace->ends_ms : INT64_MAX;
}

struct pollfd grace_watch(const Grace *grace) {
    return (struct pollfd){grace->ends_ms ? -1 : cancel_descriptor(grace->cancel), POLLIN, 0};
}

bool deadline_poll(struct pollfd *watches, size_t count, int64_t deadline_ms, Grace *grace) {
    for (;;) {
        int64_t now = clock_elapsed_ms();
        if (grace_deadline(grace, now) < deadline_ms)
            deadline_ms = grace->ends_ms;
        if (now >= deadline_ms)
            return false;

        struct pollfd *stop = &watches[count];
        *stop = grace_watch(grace);
        int64_t left = deadline_ms - now;
        int ready = poll(watches, count + 1, left < INT_MAX ? (int)left : INT_MAX);
        if (ready < 0 && errno == ENOMEM)
            memory_exhausted();
        if (ready > (stop->revents != 0))
            return true;
    }
}
