/* One run of jlsift-retry, from its letters to its exit status.
 *
 *   input ─▶ job ─▶ queue ─▶ streams      A job writes a request (prompt, conversation,
 *              │   ▲                            chat), and has each answer judged (checker) and
 *              ▼   │                            held to the first output (guard). The scheduler
 * sends scheduler ◀─▶ transport             it to an endpoint, a command or a batch's results.
 *
 * One thread does it all but the reading (input) and the calls on their way (threaded transport).
 */
#ifndef JLSIFT_RETRY_RETRY_H
#define JLSIFT_RETRY_RETRY_H

#include "retry/checker.h"

Status retry_run(AnswerChecker *checker, Error *error);

/* Writes the next request of each letter as a batch, and no stream: --write-batch and --dry-run. */
Status retry_write_batch(AnswerChecker *checker, Error *error);

#endif
