/* The places at which a text needs repair, noted before it is known whether they are allowed. */
#ifndef JLSIFT_REPAIR_MARKS_H
#define JLSIFT_REPAIR_MARKS_H

#include "record/judgement.h"

typedef struct {
    RepairKind kind;
    uint32_t at;
} RepairMark;

/* Large, and not to be zeroed or copied: start with `marks_clear`. */
typedef struct {
    RepairKinds kinds;
    size_t count;
    uint8_t count_of[REPAIR_FILL];
    RepairMark items[REPAIR_FILL * LISTED_OF_ONE_REPAIR];
} RepairMarks;

static inline void marks_clear(RepairMarks *marks) {
    marks->kinds = 0;
    marks->count = 0;
    memset(marks->count_of, 0, sizeof marks->count_of);
}

/* `kind` is one of REPAIRS_OF_TEXT. */
static inline void marks_add(RepairMarks *marks, RepairKind kind, size_t at) {
    if (marks->count_of[kind] == LISTED_OF_ONE_REPAIR)
        return;
    marks->kinds |= REPAIR_BIT(kind);
    marks->count_of[kind]++;
    marks->items[marks->count++] = (RepairMark){kind, (uint32_t)at};
}

#endif
