#include "record/budget.h"

/* About the length of its compact text, however it was spaced, escaped or wrapped. */
static int64_t size_of(const Json *record) {
    int64_t size = 0;
    for (const Json *node = record; node < json_next(record); node++)
        size += 2 + (node->type < JSON_ARRAY ? node->length : 0);
    return size;
}

int64_t budget_left(Budget *budget, const Json *record) {
    if (!budget->for_size)
        budget->for_size = BUDGET_STEPS_PER_BYTE * size_of(record);
    return BUDGET_FIXED_STEPS + budget->for_size - budget->spent;
}

bool budget_can_explain(Budget *budget, const Json *record, int64_t steps) {
    int64_t excess = budget->spent_explaining + steps - BUDGET_FIXED_STEPS_TO_EXPLAIN;
    if (excess <= 0)
        return true;
    return steps <= budget_left(budget, record) && excess <= budget->for_size;
}
