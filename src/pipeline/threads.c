#include "pipeline/threads.h"

#include <sched.h>

#include "base/memory.h"
#include "judge/judge.h"

enum {
    MOST_JOBS = 256,
    CAP_PER_JOB = 64 << 20, /* under a cap on memory, most of it is left for a very long line */
};

static size_t processors_available(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
}

void threads_plan(ThreadBudget *budget, size_t jobs) {
    size_t wanted = jobs ? jobs : processors_available();
    size_t most = memory_cap() / CAP_PER_JOB;
    if (most > MOST_JOBS)
        most = MOST_JOBS;
    budget->most = wanted <= most ? wanted : most ? most : 1;
    budget->spare = budget->most - 1;
}

bool threads_start(ThreadBudget *budget, pthread_t *thread, void *(*body)(void *), void *context) {
    size_t spare = budget->spare;
    do
        if (spare == 0)
            return false;
    while (!atomic_compare_exchange_weak(&budget->spare, &spare, spare - 1));

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, JUDGE_STACK_SIZE);
    /* One that cannot be started stays out of the budget, so that it is not tried again. */
    bool started = pthread_create(thread, &attributes, body, context) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
