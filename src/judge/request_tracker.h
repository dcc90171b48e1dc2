/* Accounts for each request of a batch: it should get exactly one accepted result. */
#ifndef JLSIFT_JUDGE_REQUEST_TRACKER_H
#define JLSIFT_JUDGE_REQUEST_TRACKER_H

#include "judge/contract.h"

typedef struct RequestTracker RequestTracker;

/* Borrows the contract, which has requests. */
RequestTracker *request_tracker_new(const Contract *contract);

/* Takes NULL. */
void request_tracker_free(RequestTracker *tracker);

/* Enters a judged result. Results must come in input order, from one thread at a time. A second
 * accepted result for an id is rejected, and an id that no request has draws a warning. */
void request_tracker_add(RequestTracker *tracker, Record *result, Arena *arena);

/* Fills in the letter of the next request that had no result. False when there is none.
 * The letter borrows from the contract and `arena`. */
bool request_tracker_next_missing(RequestTracker *tracker, Record *letter, Arena *arena);

#endif
