/* A report's figures, worked out once for the terminal, the page and JSON. */
#ifndef JLSIFT_REPORT_FIGURES_H
#define JLSIFT_REPORT_FIGURES_H

#include "report/advice.h"
#include "report/aggregate.h"
#include "report/trend.h"

enum { VALUES_SHOWN = 5 };

/* Both parts always come from the same source, or from two that agree. */
typedef struct {
    uint64_t count;
    uint64_t lines; /* 0 if the rate is not known */
} Rate;

/* A count of letters, and how common their fault is among all lines. */
typedef struct {
    uint64_t count;
    Rate rate;
} Measure;

typedef struct {
    const CauseEntry *entry;
    CauseName name; /* as it may be shown */
    Text title;     /* "schema: enum at /category" */
    Measure all;
    Measure *groups; /* as `Figures.groups` */
    TrendResult change;
    Advice advice;
    const CommonValue *values;
    size_t value_count;
} CauseFigures;

typedef struct {
    CauseFigures *items; /* largest first */
    size_t count;
    uint64_t records; /* of which each cause has a share */
} CauseList;

typedef struct {
    size_t number;
    Text value; /* absent for the records without the label, and for GROUP_OTHERS */
    Text title;
    Measure letters;
} GroupFigures;

typedef struct {
    const char *name; /* for scripts */
    const char *title;
    uint64_t lines;
} FunnelStep;

enum { FUNNEL_STEPS = 4 };

typedef struct {
    const Aggregate *aggregate;
    ReadCounts reading;
    const CountTable *listed; /* whose causes are shown: the summaries', if there are no records */
    const CountTable *totals; /* which knows how many lines there were, or NULL */
    Measure letters;
    FunnelStep funnel[FUNNEL_STEPS]; /* with `totals` */
    PeriodPair comparison;
    Rate earlier_rate, later_rate; /* of letters, in the compared periods; both known or neither */
    CauseList causes;              /* of letters */
    CauseList audit;               /* of accepted lines */
    CauseList gone;                /* of letters in the earlier period alone, largest then first */
    GroupFigures *groups;
    size_t group_count;
    const Day **days; /* those of `listed` in the selected period, in order */
    size_t day_count;
    Text scope;        /* the period and the selection, in words */
    Text failures;     /* how many inputs failed, and how; absent if none did */
    TextList cautions; /* why the figures may be wrong, or not those that were meant */
    TextList notes;    /* where they come from */
} Figures;

/* Completes the aggregate, so call it once. The figures borrow from it and from `arena`. */
Figures figures_of(Aggregate *aggregate, ReadCounts reading, Arena *arena);

/* All the lines of a day, or 0 if that is not known. */
uint64_t figures_lines_of_day(const Figures *figures, int64_t day);

#endif
