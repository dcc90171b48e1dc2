#include "library/stack.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_SIZE = 64 << 10, MAPPED_SIZE = GUARD_SIZE + SPARE_STACK_SIZE };

static _Thread_local struct {
    bool is_measured;
    uintptr_t bottom, top;    /* both 0 if they could not be learnt */
    void (*function)(void *); /* for `start`, since makecontext() passes only integers */
    void *context;
} thread;

static void measure(void) {
    pthread_attr_t attributes;
    void *bottom;
    size_t size;
    thread.is_measured = true;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    if (pthread_attr_getstack(&attributes, &bottom, &size) == 0) {
        thread.bottom = (uintptr_t)bottom;
        thread.top = thread.bottom + size;
    }
    pthread_attr_destroy(&attributes);
}

/* A coroutine's stack lies outside its thread's, and so counts as full. */
static size_t room_left(void) {
    if (!thread.is_measured)
        measure();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > thread.bottom && here < thread.top ? here - thread.bottom : 0;
}

static bool map(SpareStack *spare) {
    char *bottom = mmap(NULL, MAPPED_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (bottom == MAP_FAILED)
        return false;
    spare->bottom = bottom;
    if (mprotect(bottom, GUARD_SIZE, PROT_NONE) != 0)
        spare_stack_free(spare);
    return spare->bottom;
}

static void start(void) {
    thread.function(thread.context);
}

static bool call_on(const SpareStack *spare) {
    ucontext_t caller, callee;
    if (getcontext(&callee) != 0)
        return false;
    callee.uc_stack = (stack_t){.ss_sp = spare->bottom + GUARD_SIZE, .ss_size = SPARE_STACK_SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, start, 0);
    return swapcontext(&caller, &callee) == 0;
}

bool stack_call(SpareStack *spare, size_t needed, void (*function)(void *), void *context) {
    if (room_left() >= needed) {
        function(context);
        return true;
    }
    thread.function = function;
    thread.context = context;
    return (spare->bottom || map(spare)) && call_on(spare);
}

void spare_stack_free(SpareStack *spare) {
    if (spare->bottom)
        munmap(spare->bottom, MAPPED_SIZE);
    spare->bottom = NULL;
}
