#include "base/memory.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/recovery.h"

static pthread_mutex_t exit_lock = PTHREAD_MUTEX_INITIALIZER;

void memory_hold_exit(void) {
    pthread_mutex_lock(&exit_lock);
}

void memory_release_exit(void) {
    pthread_mutex_unlock(&exit_lock);
}

void memory_exhausted(void) {
    memory_hold_exit();
    diag_write(text_of(program_invocation_short_name));
    diag_write(TEXT(": out of memory\n"));
    _exit(STATUS_FAILED);
}

void *memory_new(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
    block = reallocarray(block, count ? count : 1, size);
    if (!block)
        memory_exhausted();
    return block;
}

void recovery_note(void *resource, Release *release) {
    (void)resource, (void)release;
}

void recovery_forget(void *resource) {
    (void)resource;
}

void recovery_enter_shared(void *object, Release *abandon) {
    (void)object, (void)abandon;
}

void recovery_leave_shared(void *object) {
    (void)object;
}
