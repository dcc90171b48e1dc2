/* What to do next about a cause. */
#ifndef JLSIFT_REPORT_ADVICE_H
#define JLSIFT_REPORT_ADVICE_H

#include "report/count_table.h"

typedef struct {
    const char *action; /* a word for scripts, such as "raise-token-limit" */
    Text text;          /* sentences that quote no record */
    Text repair;        /* the option that it asks a replay to add, or absent */
} Advice;

/* The cause's values have been sorted. */
Advice advice_for(const CauseEntry *cause, Arena *arena);

#endif
