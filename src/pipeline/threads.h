/* The threads that a run may have, shared by all that start one. */
#ifndef JLSIFT_PIPELINE_THREADS_H
#define JLSIFT_PIPELINE_THREADS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    size_t most; /* the first thread among them */
    atomic_size_t spare;
} ThreadBudget;

/* `jobs` is 0 for one thread for each processor. A cap on memory lowers it. */
void threads_plan(ThreadBudget *budget, size_t jobs);

/* Starts a thread with the stack that judging needs. False if there is none to be had, which is no
 * failure: fewer threads give the same output. */
bool threads_start(ThreadBudget *budget, pthread_t *thread, void *(*body)(void *), void *context);

/* Says that a thread has no more work, so that another may be started. */
static inline void threads_release(ThreadBudget *budget) {
    budget->spare++;
}

#endif
