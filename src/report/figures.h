/* A report's figures, worked out once for the terminal, the page and JSON. */
#ifndef JLSIFT_REPORT_FIGURES_H
#define JLSIFT_REPORT_FIGURES_H

#include "report/advice.h"
#include "report/aggregate.h"
#include "report/drift.h"

enum { VALUES_SHOWN = 5 };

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
    int64_t first_seen; /* in any period, or INT64_MAX */
    Rate schema_rate;   /* among the lines of its schema */
    Advice advice;
    CauseCommands commands;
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

enum { FUNNEL_STEPS = 4, MOST_DAYS_CHARTED = 92 };

typedef struct {
    Text name;
    Measure letters;
} SchemaFigures;

/* What has become of the bad lines. Those that are neither mended nor open are in no file given. */
typedef struct {
    Measure bad;
    uint64_t mended, open;
    bool is_estimate; /* summaries say how many were mended, but no record says which */
    bool is_bound;    /* several such runs may have mended one line, so `mended` may be too high */
    bool is_news;     /* it tells more than the number of letters does */
} Progress;

static inline uint64_t progress_elsewhere(const Progress *progress) {
    return progress->bad.count - progress->mended - progress->open;
}

typedef struct {
    const Aggregate *aggregate;
    ReadCounts reading;
    const CountTable *listed; /* whose causes are shown: the summaries', if there are no records */
    const CountTable *totals; /* which knows how many lines there were, or NULL */
    bool lacks_skipped_lines; /* there are more letters than the summaries count, and skipped inputs
                               */
    Measure letters;
    Progress progress;
    FunnelStep funnel[FUNNEL_STEPS]; /* with `totals` */
    PeriodPair comparison;
    Rate earlier_rate, later_rate; /* of letters, in the compared periods; both known or neither */
    CauseList causes;              /* of letters */
    CauseList audit;               /* of accepted lines */
    CauseList gone;                /* of letters in the earlier period alone, largest then first */
    const CauseFigures **changes;  /* those of `causes` that are new, and then those that grow */
    size_t change_count;
    DriftList drift;
    SchemaFigures *schemas; /* most letters first */
    size_t schema_count;
    GroupFigures *groups;
    size_t group_count;
    const Day **days; /* those of `listed` in the selected period, in order */
    size_t day_count;
    int64_t first_charted, last_charted; /* days; the first is the later if there are none */
    Text scope;                          /* the period and the selection, in words */
    Text failures;                       /* how many inputs failed, and how; absent if none did */
    TextList cautions; /* why the figures may be wrong, or not those that were meant */
    TextList notes;    /* where they come from */
} Figures;

/* Sorts the values of a finished aggregate. The figures borrow from it and from `arena`. */
Figures figures_of(Aggregate *aggregate, ReadCounts reading, Arena *arena);

/* Its `first` and `last` are those of the selected records and summaries together. */
Timeline figures_times_seen(const Figures *figures);

/* All the lines of a day, or 0 if that is not known. */
uint64_t figures_lines_of_day(const Figures *figures, int64_t day);

#endif
