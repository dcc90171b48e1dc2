#include "cli/program.h"

#include <fcntl.h>
#include <gmp.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/signals.h"

/* Linux's default. The limits on the depth of values, schemas and rules are set to fit it. */
enum { STACK_SIZE = 8 << 20 };

typedef struct {
    ProgramBody *body;
    int argc;
    char **argv;
    Status status;
    Error error;
} ProgramCall;

/* Otherwise a data file could take a closed one's number, and get its messages. Each is opened the
 * wrong way round, so that using it fails as it would have; and an output is /dev/full, so that
 * writing to it as /dev/stdout fails too. */
static bool secure_standard_descriptors(Error *error) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        bool is_input = descriptor == STDIN_FILENO;
        const char *device = is_input ? "/dev/null" : "/dev/full";
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open(device, is_input ? O_WRONLY : O_RDONLY) != descriptor)
            return fail_errno(error, "cannot open %s", device);
    }
    return true;
}

/* GMP's own allocator aborts when it fails. */
static void *gmp_allocate(size_t size) {
    return memory_resize(NULL, size, 1);
}

static void *gmp_reallocate(void *block, size_t old_size, size_t size) {
    (void)old_size;
    return memory_resize(block, size, 1);
}

/* GMP's own call of free() would leave the block in the ledger of base/memory.c. */
static void gmp_free(void *block, size_t size) {
    (void)size;
    free(block);
}

/* By default glibc gives each thread a heap that reserves 64 MiB, and keeps what a long line left
 * in it. Workers seldom allocate, so one heap serves, and large blocks go back to the system. */
static void configure_allocators(void) {
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_free);
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}

static void *call_body(void *context) {
    ProgramCall *call = context;
    Arena arena = {0};
    call->status = call->body(call->argc, call->argv, &arena, &call->error);
    arena_free(&arena);
    return NULL;
}

static bool stack_is_small(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < STACK_SIZE;
}

/* `ulimit -s` may forbid a larger stack to the first thread, but not to another. */
static void call_on_new_stack(ProgramCall *call) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, call_body, call);
    pthread_attr_destroy(&attributes);
    if (failure)
        fail(&call->error,
             "ulimit -s is below 8 MiB, and no thread can be started in its place: %s",
             strerror(failure));
    else
        pthread_join(thread, NULL);
}

int program_conclude(Status status, const Error *error) {
    /* A reader that has seen enough, such as head(1), is no cause for a message. */
    if (status == STATUS_FAILED && error->code == ERROR_BROKEN_PIPE)
        signals_die_by_broken_pipe();
    if (status == STATUS_FAILED)
        diag_say("%s", error->message);
    signals_die_if_stopped();
    return (int)status;
}

int program_run(ProgramBody *body, int argc, char **argv) {
    configure_allocators();
    signals_let_writes_fail();
    ProgramCall call = {body, argc, argv, .status = STATUS_FAILED};
    if (secure_standard_descriptors(&call.error)) {
        if (stack_is_small())
            call_on_new_stack(&call);
        else
            call_body(&call);
    }
    return program_conclude(call.status, &call.error);
}
