/* The counts of a run, as jlsift-record(5) gives them. Written and read only here. */
#ifndef JLSIFT_RECORD_SUMMARY_H
#define JLSIFT_RECORD_SUMMARY_H

#include "base/map.h"
#include "record/record.h"

typedef enum {
    TALLY_LINES,
    TALLY_BLANK,
    TALLY_ACCEPTED, /* the three verdicts, in their order */
    TALLY_REJECTED,
    TALLY_DEAD_LETTER,
    TALLY_REPAIRED, /* accepted after a repair or a fill */
    TALLY_DUPLICATES,
    TALLY_WARNED,
    TALLY_REPAIRABLE, /* letters that would parse with more repairs allowed */
    TALLY_SKIPPED,    /* accepted records and summaries that a replay passed over */
    TALLY_BYTES,      /* of the inputs, after decompression */
                      /* The funnel: how the accepted values were had. */
    TALLY_AS_IT_CAME,
    TALLY_EXTRACTED,
    TALLY_MENDED,
    /* The usage that records carry. */
    TALLY_INPUT_TOKENS,
    TALLY_OUTPUT_TOKENS,
    /* Of jlsift-retry. */
    TALLY_RETRIED,
    TALLY_RECOVERED,
    TALLY_CALLS,
    TALLY_SPENT_INPUT_TOKENS,
    TALLY_SPENT_OUTPUT_TOKENS,
    TALLY_COUNT
} Tally;

/* A kind of fault. Array indexes in `path` are folded to `*`. */
typedef struct {
    Text reason;
    Text rule;
    Text path;      /* may be absent */
    uint64_t count; /* records */
    Text schema;    /* absent unless the run had several */
} CauseCount;

/* The records of one schema of --tag, or of one tool. */
typedef struct {
    Text name;
    uint64_t verdicts[VERDICT_COUNT];
} SchemaCount;

/* Under --drift, a member and the accepted or rejected records that have it. */
typedef struct {
    Text schema; /* absent unless the run had several */
    Text path;   /* with `*` for an index, and for keys that are data */
    uint64_t count;
    bool declared;
} MemberCount;

#define INPUT_SKIPPED "skipped"

typedef struct {
    Text source;
    uint64_t lines;
    Text status;              /* "ok", "unreadable", "damaged", "interrupted" or "skipped" */
    Text message;             /* why, or absent */
    uint64_t unverified_from; /* of a damaged archive: the first line no checksum vouches for */
    uint64_t bytes;           /* only their sum is written */
                              /* Under --output-dir. */
    uint64_t records;         /* of a skipped input, when it was read */
    Text output;              /* the file that has its accepted records, or absent */
    bool withheld;            /* it was read, but got no output */
    Text stale;               /* an older output of it, which has stayed; or absent */
} InputSummary;

/* For each entry of a map, the number of the last record that was counted in it. */
typedef struct {
    uint64_t *records;
    size_t count;
} Stamps;

/* A zeroed Summary is empty. It owns its maps and `arena`, which holds the inputs. */
typedef struct {
    Text program;
    bool replay; /* its lines are letters, which an earlier summary has counted */
    Text time;
    Text contract;
    TextList options; /* that gave the contract, each as one word: "--schema=s.json" */
    Labels labels;
    bool complete;
    bool has_status, is_timed;
    Status status;
    uint64_t milliseconds;
    uint64_t tallies[TALLY_COUNT];
    uint64_t reasons[REASON_COUNT];
    uint64_t repairs[REPAIR_KIND_COUNT]; /* records in which each kind was used */
    Map causes;                          /* see `summary_causes` */
    Map rules;                           /* a rule's name to the records that failed it */
    Map schemas;                         /* a name to its SchemaCount; see `summary_schemas` */
    bool has_members;                    /* the run had --drift */
    bool members_cut;                    /* some are left out, so absence proves nothing */
    Map members;                         /* each value is a MemberCount */
    InputSummary *inputs;
    size_t input_count;
    Arena arena;
    /* For counting a record. */
    Buffer scratch;
    uint64_t records_with_findings;
    Stamps cause_stamps, rule_stamps;
} Summary;

/* The records that have a verdict, whichever it is. */
static inline uint64_t summary_judged(const Summary *summary) {
    const uint64_t *tallies = summary->tallies;
    return tallies[TALLY_ACCEPTED] + tallies[TALLY_REJECTED] + tallies[TALLY_DEAD_LETTER];
}

/* Counts a record's verdict and all that goes with it. */
void summary_count(Summary *summary, const Judgement *judgement);

/* Past a thousand causes, a new one is counted without its path; past two thousand, without its
 * schema too. */
void summary_add_cause(Summary *summary, const CauseCount *cause);

/* Past ten thousand schemas, a new one is not counted. */
void summary_add_schema(Summary *summary, const SchemaCount *schema);

/* Copies its text, and adds to the count of an equal path. Past ten thousand members, a new one
 * only sets `members_cut`. */
void summary_add_member(Summary *summary, const MemberCount *member);

/* Copies the input's text. */
void summary_add_input(Summary *summary, const InputSummary *input);

/* Adds the counts and inputs of `part`. The members before `tallies` are left alone. */
void summary_merge(Summary *summary, const Summary *part);

/* The causes, largest first; there are `summary->causes.count`. Their text is the summary's. */
CauseCount *summary_causes(const Summary *summary, Arena *arena);

/* The schemas, by name; there are `summary->schemas.count`. Their text is the summary's. */
SchemaCount *summary_schemas(const Summary *summary, Arena *arena);

/* Appends the summary and a newline. */
void summary_write(Buffer *out, const Summary *summary);

bool is_summary(const Json *line);

/* Fills an empty summary from a parsed line, from which the members before `tallies` borrow. */
bool summary_read(Summary *summary, const Json *line, Error *error);

/* Leaves it empty. */
void summary_free(Summary *summary);

#endif
