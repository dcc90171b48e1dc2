#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

struct Output {
    const char *path;
    int descriptor;
    OutputMode mode;
    bool is_own_file; /* a regular file, opened by its name */
    off_t whole_size; /* of such a file, up to the end of its last whole record */
};

static bool open_by_name(Output *output, Error *error) {
    output->is_own_file = output_is_plain_file(output->path);
    /* A queue's last byte is read, to see if it is torn. A pipe opened so would never break. */
    int flags = output->mode != OUTPUT_QUEUE ? O_WRONLY | O_TRUNC
                : output->is_own_file        ? O_RDWR | O_APPEND
                                             : O_WRONLY;
    output->descriptor = open(output->path, flags | O_CREAT | O_CLOEXEC,
                              output->mode == OUTPUT_REPLACE ? 0666 : 0600);
    return output->descriptor >= 0 || fail_errno(error, "cannot write to %s", output->path);
}

Output *output_open(const char *path, OutputMode mode, Error *error) {
    Output *output = NEW(Output);
    *output = (Output){.path = path, .mode = mode, .descriptor = output_standard_descriptor(path)};
    if (output->descriptor < 0 && !open_by_name(output, error)) {
        free(output);
        return NULL;
    }
    return output;
}

bool output_is_terminal(const Output *output) {
    return isatty(output->descriptor);
}

static bool write_failed(const Output *output, Error *error) {
    int cause = errno;
    fail_errno(error, "cannot write to %s", output_shown_name(output->path));
    if (cause == EPIPE && output->descriptor == STDOUT_FILENO)
        fail_as(error, ERROR_BROKEN_PIPE);
    /* Half a record helps no one. A gzip trailer may yet follow. */
    if (output->is_own_file && (ftruncate(output->descriptor, output->whole_size) != 0 ||
                                lseek(output->descriptor, 0, SEEK_END) < 0))
        diag_warn("%s may end in part of a record", output->path);
    return false;
}

static bool write_fully(int descriptor, Text bytes) {
    while (bytes.length) {
        ssize_t count = write(descriptor, bytes.data, bytes.length);
        if (count >= 0)
            bytes = text_from(bytes, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool write_all(Output *output, Text bytes, Error *error) {
    memory_hold_exit();
    bool written = write_fully(output->descriptor, bytes);
    memory_release_exit();
    if (!written)
        return write_failed(output, error);
    output->whole_size += (off_t)bytes.length;
    return true;
}

static bool close_descriptor(Output *output, Error *error) {
    int descriptor = output->descriptor;
    output->descriptor = -1;
    /* Closing a copy shows a delayed write error, and leaves a standard descriptor in place. */
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO)
        descriptor = dup(descriptor);
    return descriptor < 0 || close(descriptor) == 0 ||
           fail_errno(error, "cannot finish writing to %s", output_shown_name(output->path));
}

/* Locks the file that now has the queue's name, and finds its size. */
static bool lock_queue(Output *output, Error *error) {
    for (;;) {
        struct stat held, named;
        if (flock(output->descriptor, LOCK_EX) != 0 || fstat(output->descriptor, &held) != 0)
            return fail_errno(error, "cannot lock %s", output->path);
        output->whole_size = held.st_size;
        if (!output->is_own_file ||
            (stat(output->path, &named) == 0 && file_is_same(&held, &named)))
            return true;
        if (!close_descriptor(output, error) || !open_by_name(output, error))
            return false;
    }
}

static bool end_torn_line(Output *output, Error *error) {
    char last = '\n';
    if (output->is_own_file && output->whole_size &&
        pread(output->descriptor, &last, 1, output->whole_size - 1) < 0)
        return fail_errno(error, "cannot read the end of %s", output->path);
    return last == '\n' || write_all(output, TEXT("\n"), error);
}

bool output_write(Output *output, Text records, Error *error) {
    if (output->mode != OUTPUT_QUEUE || output->descriptor <= STDERR_FILENO || records.length == 0)
        return write_all(output, records, error);
    bool written = lock_queue(output, error) && end_torn_line(output, error) &&
                   write_all(output, records, error);
    if (output->descriptor >= 0)
        flock(output->descriptor, LOCK_UN);
    return written;
}

bool output_close(Output *output, Error *error) {
    bool closed = !output || close_descriptor(output, error);
    free(output);
    return closed;
}

bool output_save(const char *path, OutputMode mode, Text contents, Error *error) {
    Output *output = output_open(path, mode, error);
    if (output && output_write(output, contents, error))
        return output_close(output, error);
    output_close(output, &(Error){0});
    return false;
}
