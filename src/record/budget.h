/* The work that one record may cause, beyond what is linear in its size anyway.
 *
 * It is counted in steps, each about the work of reading one byte, so that no verdict depends on
 * the clock or the machine. A record gets a fixed number, and more for each byte. Explanations may
 * use only a small part of the fixed ones; the rest is kept for reaching a verdict. */
#ifndef JLSIFT_RECORD_BUDGET_H
#define JLSIFT_RECORD_BUDGET_H

#include "json/tape.h"

enum {
    BUDGET_FIXED_STEPS = 100000000,
    BUDGET_FIXED_STEPS_TO_EXPLAIN = 2000000,
    BUDGET_STEPS_PER_BYTE = 128,
};

/* A zeroed Budget is unspent. */
typedef struct {
    int64_t spent;
    int64_t spent_explaining; /* a part of `spent` */
    int64_t for_size;         /* 0 until the record has been measured */
} Budget;

/* The steps that are left, or fewer than 0. The first call measures `record`. */
int64_t budget_left(Budget *budget, const Json *record);

/* Whether explanations may take this many more steps. */
bool budget_can_explain(Budget *budget, const Json *record, int64_t steps);

static inline void budget_spend_explaining(Budget *budget, int64_t steps) {
    budget->spent += steps;
    budget->spent_explaining += steps;
}

#endif
