/* What is common to databases and commands that let a run down. */
#ifndef JLSIFT_RULES_OUTAGE_H
#define JLSIFT_RULES_OUTAGE_H

#include "base/diag.h"

/* The messages that say what was down. They last for the run, and any thread may add one. */
typedef struct Outages Outages;

Outages *outages_new(void);
void outages_free(Outages *outages);

/* The lasting copy of an error's message, which must quote no record. */
const char *outages_keep(Outages *outages, const Error *error);

/* When to ask a failing peer again. A few failures in a row may be the records' own doing; after
 * more it is left alone for a while, so that no run pays a time limit for each record. A zeroed
 * Backoff has seen no failure. Times are those of `clock_elapsed_ms`. */
typedef struct {
    unsigned failures; /* in a row */
    int64_t wasted_ms; /* on those */
    int64_t pause_ms;
    int64_t resume_ms;
} Backoff;

/* Notes that an attempt has failed. */
void backoff_fail(Backoff *backoff, int64_t began_ms, int64_t now_ms);

static inline bool backoff_allows(const Backoff *backoff, int64_t now_ms) {
    return now_ms >= backoff->resume_ms;
}

#endif
