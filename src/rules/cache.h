/* One thread's way to a database table: its connection, and the answers that it has had. */
#ifndef JLSIFT_RULES_CACHE_H
#define JLSIFT_RULES_CACHE_H

#include "expr/expr.h"
#include "rules/table.h"

typedef struct Cache Cache;

/* Why a check could not finish. */
typedef struct {
    const char *message; /* lasts as a row does */
    const char *outage;  /* lasts for the run; NULL if nothing was down */
} CheckFailure;

/* Borrows both. It connects when it first has to. */
Cache *cache_new(const Table *table, Outages *outages);

/* Takes NULL. */
void cache_free(Cache *cache);

/* Forgets answers that are too old, and makes room for a batch of records. */
void cache_start_batch(Cache *cache);

/* Forgets all answers if the batch has needed too many. Rows last until this or the above. */
void cache_trim(Cache *cache);

/* A key with no answer yet is LOOKUP_PENDING, and is noted for `cache_fetch`. */
LookupAnswer cache_peek(Cache *cache, const Json *key, const Json **row, CheckFailure *failure);

/* Asks for the noted keys together, as far as there is room. False if it learnt nothing. */
bool cache_fetch(Cache *cache);

/* Asks at once if it must, so it is never LOOKUP_PENDING. Sets `failure` with LOOKUP_DOWN. */
LookupAnswer cache_get(Cache *cache, const Json *key, const Json **row, CheckFailure *failure);

#endif
