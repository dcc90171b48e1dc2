/* Gives each gold case its record. An uncertain match gets a warning or an error. */
#ifndef JLSIFT_EVAL_JOIN_H
#define JLSIFT_EVAL_JOIN_H

#include "eval/answer.h"
#include "eval/gold.h"

typedef struct {
    const RunRecord **answers; /* one for each case, or NULL */
    bool by_line;
    uint64_t unmatched; /* records without a case */
    uint64_t surplus;   /* records whose case had one already */
} Join;

/* `run` names the records in messages. The join belongs to `arena`, and borrows `answers`. */
bool join_answers(Join *join, const Gold *gold, const RunRecords *answers, bool by_line,
                  const char *run, Arena *arena, Error *error);

#endif
