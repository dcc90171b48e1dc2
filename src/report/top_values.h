/* The commonest of a stream of values, in bounded memory: the Space-Saving algorithm of Metwally,
 * Agrawal and El Abbadi. A value that makes up more than one in COMMONEST_SLOTS is never lost. */
#ifndef JLSIFT_REPORT_TOP_VALUES_H
#define JLSIFT_REPORT_TOP_VALUES_H

#include "base/buffer.h"

enum { COMMONEST_SLOTS = 64 };

typedef struct {
    Buffer text;
    uint64_t count;     /* since it took this slot, so never above the truth */
    uint64_t inherited; /* the most that it may have come before; 0 if `count` is exact */
} CommonValue;

/* A zeroed one is empty. */
typedef struct {
    CommonValue *values;
    size_t count;
} TopValues;

/* Counts a short value. True if it was not among those that are kept. */
bool top_values_add(TopValues *top, Text value, Arena *arena);

/* Puts the commonest first. */
void top_values_sort(TopValues *top);

#endif
