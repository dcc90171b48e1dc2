/* A rules file: compiled once, and then run over tapes from any number of threads. */
#ifndef JLSIFT_RULES_RULES_H
#define JLSIFT_RULES_RULES_H

#include "base/calendar.h"
#include "base/cancel.h"
#include "io/path.h"
#include "record/judgement.h"
#include "schema/schema.h"

typedef struct Rules Rules;

/* What the rest of the contract offers to a rules file. */
typedef struct {
    const char *path;
    Text text;            /* if present, stands for what the file holds */
    const Cancel *cancel; /* cuts waits for databases and commands short; or NULL */
    const Schema *schema; /* or NULL */
    bool has_requests;    /* without them, a rule that uses `request` is a mistake */
    bool only_examples;   /* no input is read, so the request of a rule's examples will do */
    bool no_commands, no_databases; /* the library's caller has not allowed them */
} RulesOptions;

/* Borrows the token, and the context of `log`. */
Rules *rules_load(const RulesOptions *options, const Log *log, Error *error);

/* Also ends the commands that were started. */
void rules_free(Rules *rules);

/* After the last record: ends the commands. Fails if one wrote what nobody asked for, at any time,
 * so that its verdicts are in doubt. It may be called again. */
bool rules_finish(const Rules *rules, Error *error);

/* The rules file, and the files of its tables and commands. */
const FileList *rules_files(const Rules *rules);

/* A hash of the rules file, the same on any machine, and whatever its layout. */
uint64_t rules_fingerprint(const Rules *rules);

bool rules_have_fill(const Rules *rules);
bool rules_use_request(const Rules *rules);

/* Whether a database or a command is asked, so that many records at once go faster. */
bool rules_prefer_batches(const Rules *rules);

/* Whether a rule selects a member of this name. */
bool rules_name_member(const Rules *rules, Text name);

/* The members that fills set whatever the record had there, as pointers in which `*` stands for
 * every element. */
Text *rules_overwritten_members(const Rules *rules, size_t *count, Arena *arena);

/* Runs the examples, and logs each that fails. */
typedef struct {
    size_t passed, failed;
    bool outage;
} ExampleCounts;

ExampleCounts rules_run_examples(const Rules *rules, Instant now);

/* What changes while running: connections, caches, match data. One for each thread. */
typedef struct RulesRunner RulesRunner;

RulesRunner *rules_runner_new(const Rules *rules);
void rules_runner_free(RulesRunner *runner);

/* One record to run the rules on. Its judgement has `value`, `line` and, if used, `request`. */
typedef struct {
    Judgement *judgement;
    Instant now;
} RulesSubject;

/* Both pass over a subject that already has a reason. They may give one REASON_RULE or
 * REASON_UNDECIDED, and findings that borrow from `arena` and the rules. */

/* Gives each judgement its filled value, and records each change. */
void rules_fill(RulesRunner *runner, const RulesSubject *subjects, size_t count, Arena *arena);

/* Runs the rules in memory, then those with lookups, then the commands. */
void rules_check(RulesRunner *runner, const RulesSubject *subjects, size_t count, Arena *arena);

#endif
