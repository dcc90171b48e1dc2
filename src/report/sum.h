/* Several summaries as one: the parts of a Spark job, say, or the nights of a week. */
#ifndef JLSIFT_REPORT_SUM_H
#define JLSIFT_REPORT_SUM_H

#include "record/summary.h"

/* A zeroed Sum is empty. It has the earliest time, the worst status, and what else all its parts
 * have in common. */
typedef struct {
    Summary summary;
    uint64_t parts;
} Sum;

void sum_add(Sum *sum, const Summary *part, bool redact, Arena *scratch);

/* Says that some input, which may have been a summary, could not be read. */
void sum_note_lost_part(Sum *sum);

#endif
