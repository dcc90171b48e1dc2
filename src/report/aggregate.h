/* All that a report keeps of its input: each letter's key and place, and counts of bounded size. */
#ifndef JLSIFT_REPORT_AGGREGATE_H
#define JLSIFT_REPORT_AGGREGATE_H

#include "report/commands.h"
#include "report/damage.h"
#include "report/letter_index.h"
#include "report/member_history.h"
#include "report/run_faults.h"

/* Runs of replay, or of retry, and the letters that they took. */
typedef struct {
    uint64_t runs;
    uint64_t tried;
    uint64_t accepted;
} RerunCounts;

/* The caller sets the first five members; the rest starts as zero. */
typedef struct {
    const Selection *selection;
    Text by; /* a label's key, or absent */
    bool redact;
    bool is_indexed; /* `index` is wanted */
    Standing
        *standing; /* of the selected letters; under --open, it has the accepted keys already */

    CountTable records;
    CountTable summaries; /* of first runs, since the others count the same lines again */
    Map groups;           /* the values of `by`, in the order of their numbers from GROUP_FIRST */
    KeySet keys[PERIOD_SELECTED + 1][GROUP_COUNT]; /* counted; see `is_first_of_key` */
    Damage damage;
    Commands commands;
    LetterIndex index;
    MemberHistory members;
    JsonParser *parser; /* these two are for a letter's own line */
    Arena line_arena;
    uint64_t serial;
    uint64_t undated;    /* records and summaries whose time cannot be read */
    bool has_good_lines; /* the records are not just letters and audits, but a run's whole output */

    /* These count within the selection. */
    uint64_t repeats;
    uint64_t without_id; /* letters; under --id, all that have none */
    uint64_t runs;
    RunFaults faults;
    RerunCounts replays, retries;
} Aggregate;

/* The key in `groups` of the records that lack the label. No label has this value. */
#define NO_GROUP_VALUE TEXT("\xFF")

void aggregate_add(Aggregate *aggregate, const RecordItem *item);

/* Call once, after the last item. */
void aggregate_finish(Aggregate *aggregate);

void aggregate_free(Aggregate *aggregate);

#endif
