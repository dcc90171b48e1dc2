/* How a program ends for want of memory. The library has a `memory_exit` of its own. */
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/memory.h"
#include "base/recovery.h"

static pthread_mutex_t exit_lock = PTHREAD_MUTEX_INITIALIZER;

void memory_hold_exit(void) {
    pthread_mutex_lock(&exit_lock);
}

void memory_release_exit(void) {
    pthread_mutex_unlock(&exit_lock);
}

void memory_exit(void) {
    memory_hold_exit();
    diag_write(text_of(program_invocation_short_name));
    diag_write(TEXT(": out of memory\n"));
    _exit(STATUS_FAILED);
}
