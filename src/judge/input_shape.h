/* Tells, from the start of an input or a record, whether --frame or --each would suit it. */
#ifndef JLSIFT_JUDGE_INPUT_SHAPE_H
#define JLSIFT_JUDGE_INPUT_SHAPE_H

#include "base/arena.h"

typedef struct {
    bool is_cri;
    bool is_spread;     /* its first value takes several lines */
    bool is_glued;      /* another value follows that one on its last line */
    bool is_only_array; /* the array of `each` is all that the value holds */
    /* Where an array of objects makes up most of that value, quoted for a shell; or absent. A
     * pointer that would need more than plain quotes is given as POINTER. */
    Text each;
} InputShape;

/* Looks no further than the first 64 KiB. The result borrows from `arena`. */
InputShape input_shape_of(Text start, Arena *arena);

/* Whether a lone CR stands between two records, or before a container log's prefix. */
bool seems_to_end_lines_in_cr(Text line);

#endif
