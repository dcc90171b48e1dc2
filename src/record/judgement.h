/* What the stages found out about one line. */
#ifndef JLSIFT_RECORD_JUDGEMENT_H
#define JLSIFT_RECORD_JUDGEMENT_H

#include "base/text_list.h"
#include "record/budget.h"
#include "record/finding.h"
#include "json/parse.h"

typedef enum { VERDICT_ACCEPTED, VERDICT_REJECTED, VERDICT_DEAD_LETTER, VERDICT_COUNT } Verdict;

typedef enum {
    REASON_NONE,
    /* Rejected: it is JSON, and breaks the contract. */
    REASON_SCHEMA,
    REASON_RULE,
    REASON_DUPLICATE_KEY,
    REASON_DUPLICATE_ID,
    /* Dead letters: it cannot be judged. */
    REASON_TRUNCATED,
    REASON_SYNTAX,
    REASON_ENCODING,
    REASON_LIMIT,
    REASON_NO_PAYLOAD,
    REASON_REFUSAL,
    REASON_PROVIDER_ERROR,
    REASON_MISSING,
    REASON_AMBIGUOUS,
    REASON_UNDECIDED,
    REASON_RETRY_EXHAUSTED,
    REASON_MEANING_CHANGED,
    REASON_COUNT
} Reason;

typedef enum {
    /* Extraction: text around the value is dropped. */
    REPAIR_REASONING,
    REPAIR_FENCE,
    REPAIR_PROSE,
    /* Mending: tokens of the value are rewritten. */
    REPAIR_CONTROL_CHARS,
    REPAIR_TRAILING_COMMA,
    REPAIR_COMMENTS,
    REPAIR_SINGLE_QUOTES,
    REPAIR_PYTHON_LITERALS,
    REPAIR_BARE_KEYS,
    REPAIR_NUMBERS,
    /* New kinds go last, since a contract's fingerprint holds these bits. */
    REPAIR_ESCAPES,
    REPAIR_LATEX,
    /* Made by a rules file, not by --repair. */
    REPAIR_FILL,
    /* The start of the answer was joined to it from its request. */
    REPAIR_PREFILL,
    REPAIR_KIND_COUNT
} RepairKind;

/* A set of kinds. */
typedef unsigned RepairKinds;
#define REPAIR_BIT(kind) (1u << (kind))
#define REPAIRS_EXTRACTING (REPAIR_BIT(REPAIR_CONTROL_CHARS) - 1)
#define REPAIRS_USUAL (REPAIR_BIT(REPAIR_NUMBERS) - 1) /* those of a bare --repair */
#define REPAIRS_OF_BACKSLASHES (REPAIR_BIT(REPAIR_ESCAPES) | REPAIR_BIT(REPAIR_LATEX))
#define REPAIRS_OF_TEXT (REPAIRS_USUAL | REPAIRS_OF_BACKSLASHES)
#define REPAIRS_MENDING ((REPAIR_BIT(REPAIR_FILL) - 1) & ~REPAIRS_EXTRACTING)

/* As records spell them. REASON_NONE has NULL. */
extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const reason_names[REASON_COUNT];
extern const char *const repair_names[REPAIR_KIND_COUNT];

/* What each kind removes, as the cause of a syntax error; or CAUSE_NONE. */
extern const Cause repair_causes[REPAIR_KIND_COUNT];

/* Later uses of a kind of --repair are made but not listed, so that no text can make its record
 * huge. */
enum { LISTED_OF_ONE_REPAIR = 100 };

/* One change, at `path` if that is present, else at the byte `at` of the text that was repaired. */
typedef struct Repair {
    struct Repair *next;
    RepairKind kind;
    Text path;
    size_t at;
} Repair;

typedef struct {
    Repair *first;
    Repair *last;
    size_t count;
    RepairKinds kinds;
} Repairs;

#define EACH_REPAIR(repair, repairs)                                                               \
    for (Repair *repair = (repairs)->first; repair; repair = repair->next)

typedef struct {
    bool has_input, has_output;
    uint64_t input_tokens, output_tokens;
} Usage;

/* Under --tag or --tools, the names of the schemas that a record counts for. Only a line with calls
 * of several tools has `others`: all that it calls or, in a letter, those that are at fault. */
typedef struct {
    Text first; /* absent if none applies */
    TextList others;
} SchemaNames;

/* Everything here borrows from the line, its arena or the contract. */
typedef struct {
    Reason reason;
    Findings errors;
    Findings warnings;
    Repairs repairs;
    RepairKinds repairable; /* the kinds, some not allowed, with which the text would parse */
    const Json *line;       /* the whole line, if it parsed */
    const Json *request;    /* its line of --requests, if a stage needs it */
    Text payload_text;      /* the payload as it came, if that was text */
    Text prefill;           /* the start of `payload_text`, if that came from the request */
    const Json *payload_at; /* the node that held it, unless it was joined from parts */
    const Json *value;      /* what is judged, once it is known */
    const Json *unfilled;   /* `value` as it was, if a fill has changed it */
    SchemaNames schemas;
    const Json *id;
    Text model;
    Usage usage;
    Budget budget;
    const char *outage; /* what was down, if that is why it is undecided; quotes no record */
} Judgement;

static inline Verdict reason_verdict(Reason reason) {
    if (reason == REASON_NONE)
        return VERDICT_ACCEPTED;
    return reason < REASON_TRUNCATED ? VERDICT_REJECTED : VERDICT_DEAD_LETTER;
}

static inline bool judgement_is_critical(const Judgement *judgement) {
    EACH_FINDING (finding, &judgement->errors)
        if (finding->severity == SEVERITY_CRITICAL)
            return true;
    return false;
}

/* The name of the schema that a finding belongs to, or absent. */
static inline Text finding_schema(const Finding *finding, const Judgement *judgement) {
    if (finding->schema.data || finding_is(finding, CAUSE_UNKNOWN_TOOL))
        return finding->schema;
    return judgement->schemas.first;
}

/* Sets the reason and adds an error, for the caller to complete. */
Finding *judgement_fail(Judgement *judgement, Reason reason, Text stage, Cause cause, Text message,
                        Arena *arena);

/* The same for text that did not parse. */
Finding *judgement_fail_parse(Judgement *judgement, const JsonFault *fault, Layer layer,
                              Arena *arena);

/* Records a change, for the caller to give a place. */
Repair *repairs_add(Repairs *repairs, RepairKind kind, Arena *arena);

/* Writes the member `usage`, if either count is known; and reads its value, which may be NULL. */
void usage_put(Buffer *out, const Usage *usage);
Usage usage_read(const Json *object);

#endif
