/* Whether a cause is new, growing or gone, against the period before. */
#ifndef JLSIFT_REPORT_TREND_H
#define JLSIFT_REPORT_TREND_H

#include "report/aggregate.h"

/* Both parts always come from the same source, or from two that agree. */
typedef struct {
    uint64_t count;
    uint64_t lines; /* 0 if the rate is not known */
} Rate;

/* A count for each period. */
typedef struct {
    uint64_t earlier, later;
} Periods;

/* Two periods of one length. With --since, the later is the selected one; without, it is the seven
 * days that end with the last on which anything was recorded. */
typedef struct {
    bool possible;               /* something was recorded in both */
    int64_t earlier, later, end; /* where each starts, and where the later ends */
    int64_t last_day;
    Periods days; /* on which there are records: the measure of volume, for lack of totals */
} PeriodPair;

typedef enum { TREND_NONE, TREND_NEW, TREND_GROWING, TREND_GONE, TREND_COUNT } Trend;

/* TREND_NONE has NULL. */
extern const char *const trend_names[TREND_COUNT];

typedef struct {
    Trend trend;
    Periods counts;
} TrendResult;

PeriodPair comparison_of(const Aggregate *aggregate);

Periods periods_of(const Aggregate *aggregate, const PeriodPair *comparison,
                   const Timeline *timeline);

/* `recorded` and `summarised` are one cause's entries in the two count tables. Either may be NULL.
 */
TrendResult change_of(const Aggregate *aggregate, const PeriodPair *comparison,
                      const CauseEntry *recorded, const CauseEntry *summarised);

#endif
