/* The examples, commonest values and counts of one cause, in bounded space. */
#ifndef JLSIFT_REPORT_DETAILS_H
#define JLSIFT_REPORT_DETAILS_H

#include "pipeline/record_reader.h"
#include "report/excerpt.h"
#include "report/top_values.h"

enum { EXAMPLES_KEPT = 3, CONTRACTS_KEPT = 32 };

/* When redacting, it has only a source and a line. */
typedef struct {
    Text source;
    uint64_t line;
    Text id; /* JSON text */
    Text message;
    Excerpt excerpt;
    bool is_repeat; /* its wrong value had been seen before, so a new one may take its place */
} Example;

/* Zeroed, it is empty. The counts are of records. */
typedef struct {
    TopValues values; /* JSON text */
    Example examples[EXAMPLES_KEPT];
    size_t example_count;
    uint64_t repairable;
    RepairKinds repairs; /* that those need */
    uint64_t retryable;  /* a model's answers with no critical error */
    uint64_t critical;
    uint64_t fragments; /* which are never checked again */
    uint64_t
        in_repairable_runs;    /* in summaries: of runs with any letter that a repair would mend */
    uint64_t answers;          /* of a model; in summaries, the lines of runs that used tokens */
    uint64_t in_answer_text;   /* the text at fault is a payload, not a line */
    uint64_t stopped_normally; /* by the provider, of answers that are cut off or empty */
    uint64_t unverified;       /* from a damaged archive; in summaries, of runs that read one */
    /* For its commands. */
    TextList
        contracts; /* its letters' fingerprints; if there are CONTRACTS_KEPT, perhaps not all */
    Checks checks;
    bool hides_path; /* redaction has changed a letter's path */
} CauseDetails;

/* A record, for all its causes. Set the first four members, and leave the rest zero. */
typedef struct {
    const RecordItem *item;
    JsonParser *parser; /* allows RECORD_DEEPEST */
    Arena *scratch;     /* is reset after each cause */
    bool redact;
    bool was_studied, is_answer;
    size_t searched; /* bytes, for the places of its faults */
} StudiedRecord;

/* Copies what it keeps of the record into `arena`. */
void details_add(CauseDetails *details, StudiedRecord *studied, const Finding *finding,
                 Arena *arena);

#endif
