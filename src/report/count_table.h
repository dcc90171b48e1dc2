/* Counts of lines by cause, day and group. A report keeps one count table of what the records say
 * and one of what the summaries say, so that no rate mixes the two by accident. */
#ifndef JLSIFT_REPORT_COUNT_TABLE_H
#define JLSIFT_REPORT_COUNT_TABLE_H

#include "report/details.h"
#include "report/timeline.h"

enum { MOST_CAUSES = 10000, MOST_PATHS_OF_RULE = 1000, MOST_SCHEMAS = 10000, LONGEST_NAME = 300 };

/* Counts are kept for all lines together, and for each value of --by. */
enum { GROUP_ALL, GROUP_FIRST, GROUP_OTHERS = 50 + GROUP_FIRST, GROUP_COUNT };

/* Where a line is counted. */
typedef struct {
    Period period;
    int64_t time;
    size_t group;  /* GROUP_ALL if it is in no other */
    bool is_older; /* it would be selected, but is from before --since, however long */
} Bucket;

typedef struct {
    uint64_t reasons[REASON_COUNT]; /* REASON_NONE has the accepted lines */
    uint64_t repaired, warned;      /* of the accepted lines */
} Totals;

/* What the lines of one cause share. With REASON_NONE, it is a repair or a warning. */
typedef struct {
    Reason reason;
    bool is_repair;
    Text rule;   /* or the kind of repair */
    Text path;   /* folded, or absent */
    bool pooled; /* it stands for all the paths, or rules, for which there was no room */
    Text schema; /* absent unless the run had several */
} CauseName;

typedef struct CauseDay {
    struct CauseDay *next;
    int64_t day;
    uint64_t count;
} CauseDay;

typedef struct {
    CauseName name;
    size_t number;  /* its place in the table */
    CauseDay *days; /* of the selected period, in no order */
    Timeline timeline;
    uint64_t counts[GROUP_COUNT];
    uint64_t last_line; /* keeps a line with a fault in several places from counting twice */
    CauseDetails details;
} CauseEntry;

typedef struct {
    int64_t day;
    bool in_period[PERIOD_SELECTED + 1];
    uint64_t lines;                  /* this and the next count only the selected period */
    uint64_t letters[VERDICT_COUNT]; /* those with a selected cause */
} Day;

/* The lines of one schema, in the selected period. */
typedef struct {
    uint64_t lines, bad;
    uint64_t letters; /* those of the bad ones with a selected cause */
} SchemaLines;

/* A zeroed count table is empty. */
typedef struct {
    Totals totals[GROUP_COUNT]; /* of the selected period, whatever the cause */
    Timeline lines;
    Timeline bad_lines;                           /* those with a selected cause */
    uint64_t letters[GROUP_COUNT][VERDICT_COUNT]; /* those with a selected cause */
    Map causes;                                   /* to CauseEntry */
    Map path_counts;                              /* of each reason and rule, in all schemas */
    Map days;                                     /* to Day */
    Day *last_day;                                /* which the next line most likely shares */
    Map cause_days;                               /* to CauseDay */
    Map first_seen; /* a cause to its earliest time, if that is before the selected period */
    Map schemas;    /* to SchemaLines */
    Buffer key;
    Arena arena;
} CountTable;

/* A letter's reason, "repaired" or "warning". */
Text cause_reason(const CauseName *name);

uint64_t totals_lines(const Totals *totals);
uint64_t totals_of_verdict(const Totals *totals, Verdict verdict);

/* Those of the selected period that were not accepted, whatever the cause. */
uint64_t count_table_bad_lines(const CountTable *table);

void count_table_add_lines(CountTable *table, Bucket bucket, const Totals *lines);

/* Notes that some of those lines have a selected cause. */
void count_table_add_letters(CountTable *table, Bucket bucket, Verdict verdict, uint64_t count);

/* The entry of a cause, added if it is new. Past the limits it is a pooled one. */
CauseEntry *count_table_cause(CountTable *table, CauseName name);

/* NULL if there is none. */
const CauseEntry *count_table_find_cause(const CountTable *table, const CauseName *name,
                                         Arena *scratch);
const Day *count_table_find_day(const CountTable *table, int64_t day);

const SchemaLines *count_table_find_schema(const CountTable *table, Text name);

void count_table_add_cause(CountTable *table, CauseEntry *cause, Bucket bucket, uint64_t count);
void count_table_add_schema(CountTable *table, Text name, SchemaLines lines);

/* Notes that a cause was seen before the selected period. */
void count_table_add_sighting(CountTable *table, const CauseName *name, int64_t time);

/* When it was first seen, in any period; or INT64_MAX. */
int64_t count_table_first_seen(const CountTable *table, const CauseName *name, Arena *scratch);

/* Whether another cause differs from this one only in having a path or a schema. */
bool count_table_has_narrower_cause(const CountTable *table, const CauseName *name);

void count_table_free(CountTable *table);

#endif
