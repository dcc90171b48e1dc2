/* One thing that is wrong with a record: an item of its `errors` or `warnings`. */
#ifndef JLSIFT_RECORD_FINDING_H
#define JLSIFT_RECORD_FINDING_H

#include "base/buffer.h"
#include "base/cause.h"
#include "json/tape.h"

#define STAGE_FRAME TEXT("frame")
#define STAGE_PARSE TEXT("parse")
#define STAGE_PAYLOAD TEXT("payload")
#define STAGE_REPAIR TEXT("repair")
#define STAGE_SCHEMA TEXT("schema")
#define STAGE_RULES TEXT("rules")
#define STAGE_UNIQUE TEXT("unique")
#define STAGE_RETRY TEXT("retry")

enum { DEFAULT_MAX_ERRORS = 100 };

/* A list with a limit ends early once its paths have used this much for each place in it, or one
 * huge key would be repeated in them all. */
enum { PATH_ALLOWANCE = 1 << 10 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_CRITICAL, SEVERITY_COUNT } Severity;

/* The text that a byte offset counts in. */
typedef enum { LAYER_NONE, LAYER_LINE, LAYER_PAYLOAD, LAYER_COUNT } Layer;

extern const char *const severity_names[SEVERITY_COUNT];

/* What an `enum` or its like allows in place of a wrong value. Zeroed for any other error. */
typedef struct {
    JsonList values;
    bool is_unlisted; /* there was not the time to list them */
} AllowedValues;

/* It borrows from the record's arena or from the contract. What is absent is not written. */
typedef struct Finding {
    struct Finding *next;
    Text stage;
    Text rule;
    Text message;         /* a sentence without the path: "-2 is below the minimum, 1" */
    size_t advice_length; /* the end of `message` that is only for jlsift's user; not stored */
    Severity severity;
    Text path; /* a JSON Pointer into the value */
    Text got;  /* JSON text */
    bool shortened;
    Text limit;            /* JSON text */
    AllowedValues allowed; /* not stored */
    Text schema;           /* its schema's name, if the record has several; see `finding_schema` */
    Text schema_path;
    Layer layer;
    size_t at; /* counts only with a layer */
} Finding;

/* A zeroed list is empty, and has no limit. */
typedef struct {
    Finding *first;
    Finding *last;
    size_t count;
    size_t limit;
    size_t path_bytes; /* of all but the last */
    bool overflowed;   /* there was more to say than the limit allows */
} Findings;

#define EACH_FINDING(finding, findings)                                                            \
    for (Finding *finding = (findings)->first; finding; finding = finding->next)

/* Adds a finding of severity `error`, for the caller to complete. Past the limit the finding is
 * not listed and the list is `overflowed`, at which a check may stop looking for more. */
Finding *findings_add(Findings *findings, Text stage, Text rule, Text message, Arena *arena);

static inline bool finding_is(const Finding *finding, Cause cause) {
    return text_equal(finding->rule, cause_name(cause));
}

/* Ends the message with advice on jlsift's options or on the input, which no model is shown. */
void finding_advise(Finding *finding, Text advice, Arena *arena);

/* Sets `got`, shortened if it is long. Returns it, for use in a message. */
Text finding_set_got(Finding *finding, const Json *value, Arena *arena);

/* Writes the list as the member `name`, unless it is empty. */
void findings_put(Buffer *out, const char *name, const Findings *findings);

/* Reads such a member's value, which may be NULL. The list borrows from it and from `arena`. */
Findings findings_read(const Json *array, Arena *arena);

#endif
