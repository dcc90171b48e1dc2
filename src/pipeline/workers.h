/* Sifts batches on many threads, and delivers them in input order.
 *
 * There is no reader or writer thread. Each worker reads a batch in its turn and sifts it, and the
 * one that finishes the oldest batch delivers all that are ready. Only a few may wait for delivery,
 * so a slow reader downstream slows the input and memory stays flat. */
#ifndef JLSIFT_PIPELINE_WORKERS_H
#define JLSIFT_PIPELINE_WORKERS_H

#include "pipeline/sifter.h"
#include "pipeline/streams.h"

/* Returns once the feed has ended and all is delivered, or after the first failure. `jobs` is the
 * most threads to use, the caller's among them; 0 is one for each processor. */
bool workers_run(SiftShared *shared, BatchReader *reader, Streams *streams, size_t jobs,
                 Error *error);

#endif
