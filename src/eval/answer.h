/* What scoring needs of each record of a run. */
#ifndef JLSIFT_EVAL_ANSWER_H
#define JLSIFT_EVAL_ANSWER_H

#include "pipeline/record_reader.h"

/* How far a case got. Each level includes those before it. */
typedef enum {
    LEVEL_NONE,
    LEVEL_ANSWERED,   /* it has a record */
    LEVEL_PARSED,     /* that is JSON */
    LEVEL_STRUCTURAL, /* that fits the schema */
    LEVEL_ACCEPTED,   /* and the rules */
    LEVEL_SEMANTIC,   /* and equals the gold */
    LEVEL_COUNT
} Level;

typedef enum {
    FAULT_REASON,
    FAULT_SCHEMA,
    FAULT_RULE,
    FAULT_WARNING,
    FAULT_KIND_COUNT
} RunFaultKind;

typedef struct {
    RunFaultKind kind;
    Text name; /* a reason, "enum at /category", or a rule's name */
} RunFault;

typedef struct {
    const Json *id; /* or NULL */
    Text source;
    uint64_t line;
    Level level; /* at most LEVEL_ACCEPTED */
    Reason reason;
    bool repaired;
    const Json *value; /* or NULL */
    RunFault *faults;  /* each once */
    size_t fault_count;
    Labels labels; /* with the model, the tokens and the cost of retries among them */
} RunRecord;

typedef struct {
    RunRecord *items;
    size_t count;
    ReadCounts reading;
} RunRecords;

/* Everything belongs to `arena`. Fails if the files have lines, but no record among them. */
bool answers_read(RunRecords *answers, const FileList *files, Arena *arena, Error *error);

#endif
