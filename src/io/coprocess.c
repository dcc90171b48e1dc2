#include "io/coprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "io/deadline.h"

enum { READ_SIZE = 64 << 10, EXIT_CHECK_MS = 2, LAST_WORDS_MS = 500 };
enum { READ_END, WRITE_END };

struct Coprocess {
    pid_t pid;
    int to, from;
    size_t longest_line;
    Buffer queued;
    size_t written; /* of `queued` */
    Buffer received;
    size_t taken;   /* of `received`, as lines */
    size_t scanned; /* of `received`, for a newline */
    Grace grace;
};

/* Returns an errno, as posix_spawn does. */
static int spawn(const CoprocessOptions *options, int input, int output, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    bool lacks_memory =
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) ||
        (options->folder && posix_spawn_file_actions_addchdir_np(&actions, options->folder));
    int cause = lacks_memory ? ENOMEM
                             : posix_spawnp(pid, options->arguments[0], &actions, &attributes,
                                            options->arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

Coprocess *coprocess_start(const CoprocessOptions *options, Error *error) {
    Coprocess *coprocess = NEW(Coprocess);
    int to[2] = {-1, -1};
    int from[2] = {-1, -1};
    pid_t pid = 0;
    bool piped = pipe2(to, O_CLOEXEC) == 0 && pipe2(from, O_CLOEXEC) == 0;
    int cause = piped ? spawn(options, to[READ_END], from[WRITE_END], &pid) : errno;
    close_if_open(to[READ_END]);
    close_if_open(from[WRITE_END]);
    if (cause) {
        close_if_open(to[WRITE_END]);
        close_if_open(from[READ_END]);
        free(coprocess);
        if (cause == ENOMEM)
            memory_exhausted();
        errno = cause;
        fail_errno(error, "cannot start %s", options->arguments[0]);
        errno = cause;
        return NULL;
    }
    fcntl(to[WRITE_END], F_SETFL, O_NONBLOCK);
    fcntl(from[READ_END], F_SETFL, O_NONBLOCK);
    *coprocess = (Coprocess){.pid = pid,
                             .to = to[WRITE_END],
                             .from = from[READ_END],
                             .longest_line = options->longest_line,
                             .grace = {options->cancel}};
    return coprocess;
}

/* Leaves the process unreaped, so that its number cannot pass to another before it is killed. */
static siginfo_t await_exit(const Coprocess *coprocess, int patience_ms) {
    int64_t deadline = clock_elapsed_ms() + patience_ms;
    siginfo_t ending = {0};
    while (waitid(P_PID, (id_t)coprocess->pid, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !ending.si_pid && clock_elapsed_ms() < deadline)
        poll(NULL, 0, EXIT_CHECK_MS);
    return ending;
}

void coprocess_send(Coprocess *coprocess, Text line) {
    buffer_add(&coprocess->queued, line);
    buffer_add_byte(&coprocess->queued, '\n');
}

/* Forgets the bytes before `*used` once they are the greater part, so that moving them is cheap. */
static void drop_used(Buffer *buffer, size_t *used) {
    if (*used <= buffer->length / 2)
        return;
    buffer->length -= *used;
    memmove(buffer->data, buffer->data + *used, buffer->length);
    *used = 0;
}

/* As write(), but a command that has died raises no SIGPIPE, however the process handles that. */
static ssize_t write_quietly(int descriptor, Text bytes) {
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    ssize_t count = write(descriptor, bytes.data, bytes.length);
    if (count < 0 && errno == EPIPE && sigtimedwait(&broken_pipe, NULL, &(struct timespec){0}) < 0)
        errno = EPIPE;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count;
}

static void write_queued(Coprocess *coprocess) {
    Text rest = text_from(buffer_text(&coprocess->queued), coprocess->written);
    if (!rest.length)
        return;
    ssize_t count = write_quietly(coprocess->to, rest);
    if (count >= 0)
        coprocess->written += (size_t)count;
    else if (errno != EAGAIN) /* It reads no more, but what it has written still counts. */
        coprocess->written = coprocess->queued.length;
    drop_used(&coprocess->queued, &coprocess->written);
}

static ssize_t read_more(Coprocess *coprocess) {
    Buffer *received = &coprocess->received;
    drop_used(received, &coprocess->taken);
    coprocess->scanned = received->length;
    ssize_t count = read(coprocess->from, buffer_reserve(received, READ_SIZE), READ_SIZE);
    if (count > 0)
        received->length += (size_t)count;
    return count;
}

/* Sets `line` to as much of the next one as has come. Returns whether that is all of it. */
static bool take_line(Coprocess *coprocess, Text *line) {
    Text received = buffer_text(&coprocess->received);
    Text unscanned = text_from(received, coprocess->scanned);
    const char *newline = memchr(unscanned.data, '\n', unscanned.length);
    size_t end = newline ? (size_t)(newline - received.data) : received.length;
    *line = text_slice(received, coprocess->taken, end);
    if (newline)
        coprocess->taken = coprocess->scanned = end + 1;
    return newline;
}

static void describe_end(const Coprocess *coprocess, Error *error) {
    siginfo_t ending = await_exit(coprocess, LAST_WORDS_MS);
    if (!ending.si_pid)
        fail(error, "closed its output");
    else if (ending.si_code == CLD_EXITED)
        fail(error, "exited with status %d", ending.si_status);
    else
        fail(error, "was killed by signal %d", ending.si_status);
}

CoprocessResult coprocess_receive(Coprocess *coprocess, int64_t deadline_ms, Text *line,
                                  Error *error) {
    for (;;) {
        write_queued(coprocess);
        bool whole = take_line(coprocess, line);
        if (line->length > coprocess->longest_line) {
            fail(error, "wrote a line of more than %zu bytes", coprocess->longest_line);
            return COPROCESS_FAILED;
        }
        if (whole)
            return COPROCESS_LINE;
        ssize_t count = read_more(coprocess);
        if (count > 0)
            continue;
        if (count == 0 || errno != EAGAIN) {
            describe_end(coprocess, error);
            return COPROCESS_FAILED;
        }
        struct pollfd watches[COPROCESS_WATCHES + 1];
        coprocess_watch(coprocess, watches);
        if (!deadline_poll(watches, COPROCESS_WATCHES, deadline_ms, &coprocess->grace))
            return COPROCESS_NOTHING;
    }
}

bool coprocess_has_output(Coprocess *coprocess) {
    return coprocess->taken < coprocess->received.length || read_more(coprocess) > 0;
}

void coprocess_watch(const Coprocess *coprocess, struct pollfd watches[COPROCESS_WATCHES]) {
    bool writing = coprocess->written < coprocess->queued.length;
    watches[0] = (struct pollfd){.fd = coprocess->from, .events = POLLIN};
    watches[1] = (struct pollfd){.fd = writing ? coprocess->to : -1, .events = POLLOUT};
}

bool coprocess_end(Coprocess *coprocess, int patience_ms) {
    if (!coprocess)
        return true;
    close(coprocess->to);
    await_exit(coprocess, patience_ms);
    kill(-coprocess->pid, SIGKILL);
    kill(coprocess->pid, SIGKILL); /* it may have left its group */
    waitpid(coprocess->pid, NULL, 0);
    char last[PIPE_BUF]; /* not on the heap, since it also ends for want of memory */
    ssize_t count = read(coprocess->from, last, sizeof last);
    Text unreceived = text_from(buffer_text(&coprocess->received), coprocess->taken);
    bool was_silent = !text_trim(unreceived).length &&
                      (count <= 0 || !text_trim((Text){last, (size_t)count}).length);
    close(coprocess->from);
    buffer_free(&coprocess->queued);
    buffer_free(&coprocess->received);
    free(coprocess);
    return was_silent;
}
