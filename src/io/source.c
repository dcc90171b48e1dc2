#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/deadline.h"

static size_t end_with(Source *source, int failure) {
    source->ended = true;
    source->failure = failure;
    return 0;
}

void source_open(Source *source, const char *path, const Cancel *cancel) {
    /* Without O_NONBLOCK, opening a named pipe would wait where no signal could end the wait. */
    int descriptor =
        strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *source = (Source){descriptor, cancel};
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        end_with(source, errno);
    else
        source->may_wait = !S_ISREG(status.st_mode);
}

void source_close(Source *source) {
    if (source->descriptor > STDIN_FILENO)
        close(source->descriptor);
}

static bool is_ready(const Source *source) {
    struct pollfd events[] = {{source->descriptor, POLLIN, 0},
                              {cancel_descriptor(source->cancel), POLLIN, 0}};
    return !source->may_wait || (poll(events, COUNT_OF(events), -1) > 0 && events[0].revents);
}

static bool has_more_to_drain(Source *source) {
    struct pollfd event = {source->descriptor, POLLIN, 0};
    while (source->drains && source->drain_wait_ms < GRACE_MS) {
        int64_t start = clock_elapsed_ms();
        int ready = poll(&event, 1, (int)(GRACE_MS - source->drain_wait_ms));
        source->drain_wait_ms += clock_elapsed_ms() - start;
        if (ready > 0)
            return true;
    }
    return false;
}

size_t source_read(Source *source, void *bytes, size_t capacity) {
    while (!source->ended) {
        if (cancel_requested(source->cancel) && !has_more_to_drain(source))
            return end_with(source, EINTR);
        if (!is_ready(source))
            continue;
        ssize_t count = read(source->descriptor, bytes, capacity);
        if (count > 0) {
            source->consumed += (size_t)count;
            return (size_t)count;
        }
        if (count == 0 || (errno != EINTR && errno != EAGAIN))
            end_with(source, count ? errno : 0);
    }
    return 0;
}
