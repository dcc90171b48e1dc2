/* One run of jlsift-retry, from its letters to its exit status.
 *
 *   letter_input ─▶ job ─▶ reorder_queue ─▶ streams
 *                   │ ▲
 *                   ▼ │
 *                scheduler ◀─▶ transport (an endpoint, a command or a batch's results) ─▶ journal
 *
 * A job reads a letter's original request (conversation) and writes the next (request, prompt) in
 * the terms of an API (api). It has each answer checked (checker) and compared with the first
 * (guard). Only reading and calling have their own threads.
 */
#ifndef JLSIFT_RETRY_RETRY_H
#define JLSIFT_RETRY_RETRY_H

#include "retry/checker.h"

Status retry_run(AnswerChecker *checker, Error *error);

/* Writes the next request of each letter as a batch, and no stream: --write-batch and --dry-run. */
Status retry_write_batch(AnswerChecker *checker, Error *error);

#endif
