/* A token by which any thread, or a signal handler, asks some work to stop. */
#ifndef JLSIFT_BASE_CANCEL_H
#define JLSIFT_BASE_CANCEL_H

#include <stdatomic.h>

#include "base/diag.h"

typedef struct {
    atomic_bool requested;
    int descriptor; /* an eventfd that is readable from then on; with -1, waits are not cut short */
} Cancel;

#define CANCEL_INITIALIZER                                                                         \
    { false, -1 }

/* Safe in a signal handler. Returns whether this was the first request. */
bool cancel_request(Cancel *cancel);

/* These two take NULL, for work that cannot be cancelled. */
static inline bool cancel_requested(const Cancel *cancel) {
    return cancel && cancel->requested;
}

static inline int cancel_descriptor(const Cancel *cancel) {
    return cancel ? cancel->descriptor : -1;
}

#endif
