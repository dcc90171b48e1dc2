/* The record: one line's verdict, as jlsift-record(5) gives it. Written and read only here. */
#ifndef JLSIFT_RECORD_RECORD_H
#define JLSIFT_RECORD_RECORD_H

#include "framing/framing.h"
#include "record/labels.h"
#include "record/retries.h"

enum { RECORD_VERSION = 1 };

/* What a reader of records allows: a record holds its line escaped, and its value a level down.
 * Under a cap on memory the length is less, so that a reader can pass over what it cannot hold. */
enum { RECORD_DEEPEST = JSON_DEEPEST };
size_t record_longest(void);

typedef enum {
    CHECK_PAYLOAD,
    CHECK_SCHEMA,
    CHECK_RULES,
    CHECK_STRICT,
    CHECK_UNIQUE,
    CHECK_TAG,
    CHECK_TOOLS,
    CHECK_COUNT
} Check;

/* A set of checks. */
typedef unsigned Checks;
#define CHECK_BIT(check) (1u << (check))
#define CHECKS_MAIN (CHECK_BIT(CHECK_STRICT) - 1) /* those that a replay may not leave out */

extern const char *const check_names[CHECK_COUNT];

/* Everything is borrowed. What is absent is not written. */
typedef struct {
    Text source;
    uint64_t line;
    uint64_t offset;
    Frame frame;
    Text key;
    Text time;
    Text replayed;
    Text contract;
    Checks checks;
    Labels labels;
    Text raw;         /* the line's own bytes, which need not be UTF-8 */
    bool raw_partial; /* `raw` is only the start of the line */
    bool is_fragment; /* it is no whole record, and is never judged again */
    uint64_t length;  /* of a line that was too long, or 0 */
    Text raw_file;    /* where that line was spilled */
    Text request;     /* JSON text, on a `missing` letter */
    Text payload_at;  /* a JSON Pointer into `raw` */
    Retries retries;
    Judgement judgement;
} Record;

static inline Verdict record_verdict(const Record *record) {
    return reason_verdict(record->judgement.reason);
}

/* Appends the record and a newline. An accepted record always has its value; a rejected one has it
 * only with `with_rejected_value`. */
void record_write(Buffer *out, const Record *record, bool with_rejected_value);

/* Appends the value alone, on one line. The judgement must have one. */
void record_write_value(Buffer *out, const Judgement *judgement);

/* Reads a parsed line. The record borrows from it and from `arena`. It fails on what is not a
 * record, or is one of a later version; a summary is not a record. */
bool record_read(Record *record, const Json *line, Arena *arena, Error *error);

/* Fails if a letter's `raw` was edited so that it cannot be what is checked again. */
bool record_check_raw(const Json *line, Error *error);

/* Whether a parsed line has a `jlsift` member that names a version this program can read. */
bool record_check_version(const Json *line, Error *error);

#endif
