/* Members that are new, gone, much rarer, or likely to have been renamed. */
#ifndef JLSIFT_REPORT_DRIFT_H
#define JLSIFT_REPORT_DRIFT_H

#include "report/trend.h"

/* In the order in which they are listed. */
typedef enum {
    DRIFT_RENAMED,
    DRIFT_GONE,
    DRIFT_RARER,
    DRIFT_NEW,
    DRIFT_UNDECLARED, /* stands for DRIFT_NEW where there is no earlier day to compare with */
    DRIFT_NONE
} DriftKind;

extern const char *const drift_names[DRIFT_NONE];

typedef struct Drift {
    DriftKind kind;
    const MemberRecord *record;
    Text path;        /* as it may be shown */
    Rate before, now; /* the records that had it; of the one that it is not about, `lines` is 0 */
    int64_t time;     /* of the first day with it, or without it; NO_TIME if it is only rarer */
    struct Drift *became; /* the new member, of DRIFT_RENAMED */
} Drift;

typedef struct {
    Drift *items; /* what lies within a member that has changed alike is left out */
    size_t count;
    bool was_counted; /* a summary has members */
    bool was_compared;
    bool is_cut; /* a summary left members out */
} DriftList;

DriftList drift_of(const Aggregate *aggregate, const PeriodPair *comparison, Arena *arena);

#endif
