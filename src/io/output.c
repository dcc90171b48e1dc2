#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/memory.h"

struct Output {
    const char *path;
    int descriptor;
    OutputMode mode;
    bool is_own_file;   /* a regular file, opened by its name */
    off_t whole_size;   /* of such a file, up to the end of its last whole record */
    const char *draft;  /* the hidden name of an atomic output, while it has that */
    const char *target; /* the name that it is to get */
    int lock; /* keeps the draft from other programs, from before it is written until it is gone */
    Arena arena;
};

static bool open_by_name(Output *output, Error *error) {
    output->is_own_file = output_is_plain_file(output->path);
    /* A queue's last byte is read, to see if it is torn. A pipe opened so would never break. */
    int flags = output->mode == OUTPUT_QUEUE && output->is_own_file ? O_RDWR | O_APPEND : O_WRONLY;
    bool is_private = output->mode == OUTPUT_REPLACE_PRIVATE || output->mode == OUTPUT_QUEUE;
    if (output->mode == OUTPUT_REPLACE || output->mode == OUTPUT_REPLACE_PRIVATE)
        flags |= O_TRUNC;
    output->descriptor = open(output->path, flags | O_CREAT | O_CLOEXEC, is_private ? 0600 : 0666);
    return output->descriptor >= 0 || fail_errno(error, "cannot write to %s", output->path);
}

static bool still_has_name(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && file_is_same(&held, &named);
}

/* The name is the same in every run, so that the next run takes over what a killed one left. */
static const char *draft_name(const char *target, Arena *arena) {
    const char *name = file_base_name(target);
    return file_beside(target,
                       arena_printf(arena, ".jlsift-%016" PRIx64 ".part",
                                    (uint64_t)XXH3_64bits(name, strlen(name))),
                       arena);
}

static bool lock_draft(Output *output, const char *draft, Error *error) {
    do {
        if (output->lock >= 0)
            close(output->lock);
        output->lock = open(draft, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (output->lock < 0 || flock(output->lock, LOCK_EX | LOCK_NB) != 0)
            return errno == EWOULDBLOCK ? fail(error, "another run is writing %s", output->path)
                                        : fail_errno(error, "cannot write beside %s", output->path);
    } while (!still_has_name(output->lock, draft));
    return true;
}

static bool open_draft(Output *output, Error *error) {
    output->is_own_file = true;
    output->target = file_follow_links(output->path, &output->arena);
    const char *draft = draft_name(output->target, &output->arena);
    if (!lock_draft(output, draft, error))
        return false;
    output->draft = draft;
    /* A private file stays private, as it would if it were written in place. */
    struct stat old;
    if (stat(output->target, &old) == 0)
        fchmod(output->lock, (old.st_mode & 0777) | S_IWUSR);
    return (ftruncate(output->lock, 0) == 0 &&
            (output->descriptor = fcntl(output->lock, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) >= 0) ||
           fail_errno(error, "cannot write beside %s", output->path);
}

void output_remove_draft(const char *path) {
    Arena arena = {0};
    unlink(draft_name(file_follow_links(path, &arena), &arena));
    arena_free(&arena);
}

static void free_output(Output *output) {
    if (output->draft)
        unlink(output->draft);
    if (output->lock >= 0)
        close(output->lock);
    arena_free(&output->arena);
    free(output);
}

Output *output_open(const char *path, OutputMode mode, Error *error) {
    Output *output = NEW(Output);
    *output = (Output){
        .path = path, .mode = mode, .descriptor = output_standard_descriptor(path), .lock = -1};
    if (output->descriptor < 0 &&
        !(mode == OUTPUT_ATOMIC ? open_draft : open_by_name)(output, error)) {
        free_output(output);
        return NULL;
    }
    return output;
}

bool output_is_terminal(const Output *output) {
    return isatty(output->descriptor);
}

bool output_is_own_file(const Output *output) {
    return output->is_own_file;
}

/* Half a record helps no one, and an archive's trailer may yet follow. A file that the shell opened
 * may have other writers, so it is cut only if those bytes are its last. */
static bool take_back(const Output *output, size_t count) {
    struct stat status;
    off_t end = lseek(output->descriptor, 0, SEEK_CUR);
    if (fstat(output->descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        (!count && !output->is_own_file))
        return true;
    off_t whole = output->is_own_file ? output->whole_size : end - (off_t)count;
    return (output->is_own_file || status.st_size == end) &&
           ftruncate(output->descriptor, whole) == 0 && lseek(output->descriptor, 0, SEEK_END) >= 0;
}

/* `count` bytes of the records had been written. */
static bool write_failed(const Output *output, size_t count, Error *error) {
    int cause = errno;
    fail_errno(error, "cannot write to %s", output_shown_name(output->path));
    if (cause == EPIPE && output->descriptor == STDOUT_FILENO)
        fail_as(error, ERROR_BROKEN_PIPE);
    if (!take_back(output, count))
        diag_warn("%s may end in part of a record", output_shown_name(output->path));
    return false;
}

/* Returns how many it wrote. If that is not all, errno says why. */
static size_t write_fully(int descriptor, Text bytes) {
    size_t written = 0;
    while (written < bytes.length) {
        ssize_t count = write(descriptor, bytes.data + written, bytes.length - written);
        if (count >= 0)
            written += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            break;
    }
    return written;
}

static bool write_all(Output *output, Text bytes, Error *error) {
    memory_hold_exit();
    size_t written = write_fully(output->descriptor, bytes);
    memory_release_exit();
    if (written < bytes.length)
        return write_failed(output, written, error);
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
        struct stat held;
        if (flock(output->descriptor, LOCK_EX) != 0 || fstat(output->descriptor, &held) != 0)
            return fail_errno(error, "cannot lock %s", output->path);
        output->whole_size = held.st_size;
        if (!output->is_own_file || still_has_name(output->descriptor, output->path))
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

/* The file is cut only afterwards, so that it is never empty. */
static bool rewrite(Output *output, Text contents, Error *error) {
    output->whole_size = 0;
    lseek(output->descriptor, 0, SEEK_SET);
    return write_all(output, contents, error) &&
           (ftruncate(output->descriptor, output->whole_size) == 0 ||
            write_failed(output, 0, error));
}

bool output_write(Output *output, Text records, Error *error) {
    if (output->mode == OUTPUT_REWRITTEN && output->is_own_file)
        return rewrite(output, records, error);
    if (output->mode != OUTPUT_QUEUE || output->descriptor <= STDERR_FILENO || records.length == 0)
        return write_all(output, records, error);
    bool written = lock_queue(output, error) && end_torn_line(output, error) &&
                   write_all(output, records, error);
    if (output->descriptor >= 0)
        flock(output->descriptor, LOCK_UN);
    return written;
}

bool output_sync(Output *output, Error *error) {
    return !output->is_own_file || fdatasync(output->descriptor) == 0 ||
           fail_errno(error, "cannot finish writing to %s", output->path);
}

bool output_commit(Output *output, Error *error) {
    if (!output_sync(output, error) || !close_descriptor(output, error))
        return false;
    if (rename(output->draft, output->target) != 0)
        return fail_errno(error, "cannot write to %s", output->path);
    output->draft = NULL;
    return file_sync_name(output->target, error);
}

bool output_close(Output *output, Error *error) {
    if (!output)
        return true;
    bool closed = output->descriptor < 0 || close_descriptor(output, error);
    free_output(output);
    return closed;
}

bool output_save(const char *path, OutputMode mode, Text contents, Error *error) {
    Output *output = output_open(path, mode, error);
    if (output && output_write(output, contents, error) &&
        (mode != OUTPUT_ATOMIC || output_commit(output, error)))
        return output_close(output, error);
    output_close(output, &(Error){0});
    return false;
}
