#include "rules/outage.h"

#include <pthread.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/recovery.h"

enum { MOST_OUTAGES = 100 };

enum {
    SLOW_FAILURES_ALLOWED = 3,
    QUICK_FAILURES_ALLOWED = 10,
    SLOW_MS = 1000,
    FIRST_PAUSE_MS = 250,
    LONGEST_PAUSE_MS = 16000,
    PAUSE_PER_COST = 4,
};

struct Outages {
    pthread_mutex_t lock;
    Map messages;
};

Outages *outages_new(void) {
    Outages *outages = NEW(Outages);
    pthread_mutex_init(&outages->lock, NULL);
    return outages;
}

void outages_free(Outages *outages) {
    pthread_mutex_destroy(&outages->lock);
    map_free(&outages->messages);
    free(outages);
}

static void unlock(void *outages) {
    pthread_mutex_unlock(&((Outages *)outages)->lock);
}

const char *outages_keep(Outages *outages, const Error *error) {
    Text message = text_of(error->message);
    pthread_mutex_lock(&outages->lock);
    recovery_enter_shared(outages, unlock);
    if (outages->messages.count >= MOST_OUTAGES && !map_find(&outages->messages, message))
        message = TEXT("a table or a command failed in yet another way");
    const char *kept = map_put(&outages->messages, message)->key.data;
    recovery_leave_shared(outages);
    unlock(outages);
    return kept;
}

void backoff_fail(Backoff *backoff, int64_t began_ms, int64_t now_ms) {
    int64_t cost_ms = now_ms - began_ms;
    backoff->wasted_ms += cost_ms;
    unsigned allowed =
        backoff->wasted_ms < SLOW_MS ? QUICK_FAILURES_ALLOWED : SLOW_FAILURES_ALLOWED;
    if (++backoff->failures < allowed)
        return;
    if (backoff->pause_ms < LONGEST_PAUSE_MS)
        backoff->pause_ms = backoff->pause_ms ? 2 * backoff->pause_ms : FIRST_PAUSE_MS;
    backoff->resume_ms = now_ms + backoff->pause_ms + PAUSE_PER_COST * cost_ms;
}
