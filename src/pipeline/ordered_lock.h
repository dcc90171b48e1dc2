/* Lets threads through one at a time, in the order of their tickets: 0, 1, 2 and so on. */
#ifndef JLSIFT_PIPELINE_ORDERED_LOCK_H
#define JLSIFT_PIPELINE_ORDERED_LOCK_H

#include <pthread.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t released;
    uint64_t next;
} OrderedLock;

#define ORDERED_LOCK_INITIALIZER                                                                   \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0 }

static inline void ordered_lock_acquire(OrderedLock *ordered, uint64_t ticket) {
    pthread_mutex_lock(&ordered->lock);
    while (ordered->next != ticket)
        pthread_cond_wait(&ordered->released, &ordered->lock);
}

static inline void ordered_lock_release(OrderedLock *ordered) {
    ordered->next++;
    pthread_cond_broadcast(&ordered->released);
    pthread_mutex_unlock(&ordered->lock);
}

#endif
