#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/deadline.h"

enum { WRITER_WAIT_MS = 5000 };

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

/* A write to a queue can be seen half done, but its writer holds the lock until it is whole. The
 * wait is bounded, since the lock may instead be that of a `flock` command around this program. */
static ssize_t read_after_writer(Source *source, void *bytes, size_t capacity) {
    int64_t deadline = clock_elapsed_ms() + WRITER_WAIT_MS;
    /* Standard input may share its lock with the program that opened it. */
    int lock = source->descriptor == STDIN_FILENO ? open("/dev/stdin", O_RDONLY | O_CLOEXEC)
                                                  : fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    while (flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           clock_elapsed_ms() < deadline && !cancel_requested(source->cancel))
        poll(NULL, 0, 1);
    ssize_t count = read(source->descriptor, bytes, capacity);
    int failure = errno;
    if (lock >= 0) {
        flock(lock, LOCK_UN);
        close(lock);
    }
    errno = failure;
    return count;
}

size_t source_read(Source *source, void *bytes, size_t capacity) {
    while (!source->ended) {
        if (cancel_requested(source->cancel) && !has_more_to_drain(source))
            return end_with(source, EINTR);
        if (!is_ready(source))
            continue;
        ssize_t count = read(source->descriptor, bytes, capacity);
        if (count == 0 && source->is_queue && source->within_line) {
            count = read_after_writer(source, bytes, capacity);
            if (count == 0 && cancel_requested(source->cancel))
                return end_with(source, EINTR);
        }
        if (count > 0) {
            Text text = {bytes, (size_t)count};
            source->is_queue |= !source->consumed && !source->may_wait &&
                                text_starts_with(text, TEXT("{\"jlsift\":"));
            source->within_line = !text_ends_with(text, TEXT("\n"));
            source->consumed += (size_t)count;
            return (size_t)count;
        }
        if (count == 0 || (errno != EINTR && errno != EAGAIN))
            end_with(source, count ? errno : 0);
    }
    return 0;
}
