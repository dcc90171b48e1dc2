/* Preloaded into a program, this makes one of its calls to glibc go wrong.
 *
 *   FAULT_CALL    allocate, read, write or close (with fdatasync)
 *   FAULT_AT      which such call, from 1; or 0, for every read or write to be short or interrupted
 *   FAULT_SIGNAL  a signal to raise there, in place of a failure
 *   FAULT_NOTE    a folder to make, to show that the call was reached
 *
 * A write goes wrong halfway, as on a disk that fills. The program's children are left alone. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

enum { STUTTER = 7 };

static const char *chosen_call, *note;
static long chosen_turn, chosen_signal;
static atomic_long turns;
static _Thread_local bool is_halfway;
static _Thread_local ino_t last_synced;

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

/* This runs after other libraries' constructors, whose failures no program could handle. */
__attribute__((constructor)) static void arm(void) {
    chosen_turn = setting("FAULT_AT");
    chosen_signal = setting("FAULT_SIGNAL");
    note = getenv("FAULT_NOTE");
    unsetenv("LD_PRELOAD");
    chosen_call = getenv("FAULT_CALL");
}

static bool is_chosen(const char *call) {
    return chosen_call && strcmp(call, chosen_call) == 0;
}

static bool is_due(const char *call) {
    return is_chosen(call) && chosen_turn && ++turns == chosen_turn;
}

/* Whether the call is to fail. */
static bool strike(int cause) {
    if (note)
        mkdir(note, 0700);
    if (chosen_signal)
        raise((int)chosen_signal);
    errno = cause;
    return !chosen_signal;
}

/* Whether the call is to be interrupted. If not, it may be shortened. */
static bool stutters(const char *call, size_t *size) {
    if (!is_chosen(call) || chosen_turn)
        return false;
    if (*size > STUTTER)
        *size = STUTTER;
    long turn = ++turns % 3;
    return turn && strike(turn == 1 ? EINTR : EAGAIN);
}

void *malloc(size_t size) {
    return is_due("allocate") && strike(ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return is_due("allocate") && strike(ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return is_due("allocate") && strike(ENOMEM) ? NULL : __libc_realloc(block, size);
}

ssize_t read(int descriptor, void *bytes, size_t size) {
    if (stutters("read", &size) || (is_due("read") && strike(EIO)))
        return -1;
    return syscall(SYS_read, descriptor, bytes, size);
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    if (is_halfway) {
        is_halfway = false;
        if (strike(ENOSPC))
            return -1;
    } else if (is_due("write")) {
        is_halfway = true;
        size /= 2;
    } else if (stutters("write", &size)) {
        return -1;
    }
    return syscall(SYS_write, descriptor, bytes, size);
}

int fdatasync(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) == 0)
        last_synced = status.st_ino;
    return is_due("close") && strike(EDQUOT) ? -1 : (int)syscall(SYS_fdatasync, descriptor);
}

/* Only a file that was written to, and not synced since, has a delayed error to report. */
int close(int descriptor) {
    struct stat status;
    bool was_written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY &&
                       fstat(descriptor, &status) == 0 && status.st_ino != last_synced;
    int result = (int)syscall(SYS_close, descriptor);
    return was_written && is_due("close") && strike(EDQUOT) ? -1 : result;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
