/* A rules file as it is compiled, for the files of this folder. */
#ifndef JLSIFT_RULES_PROGRAM_H
#define JLSIFT_RULES_PROGRAM_H

#include "expr/expr.h"
#include "rules/command.h"
#include "rules/rules.h"
#include "rules/table.h"
#include "json/document.h"

/* What a rule costs to run, which is the order in which they run. */
typedef enum { COST_MEMORY, COST_LOOKUP, COST_COMMAND, COST_COUNT } Cost;

/* An item of "rules" or of "fill". */
typedef struct {
    const Json *source;
    Text name;
    Text each;        /* absent if `self` is the whole value */
    Expr *expr;       /* its "check" or "value"; NULL if it has a command */
    Command *command; /* or NULL */
    Cost cost;
    Severity severity;
    Text path;    /* from `self`, or absent */
    Text message; /* or absent */
    Text field;   /* that a fill sets */
} Rule;

typedef struct {
    Rule *items;
    size_t count;
} RuleList;

struct Rules {
    Arena arena;
    Log log;
    JsonDocument document;
    FileList files;
    Outages *outages;
    Table *tables;
    size_t table_count;
    RuleList checks;             /* in the file's order */
    RuleList stages[COST_COUNT]; /* copies of those, which own nothing */
    RuleList fills;
    bool uses_request;
    bool prefers_batches;
};

/* `schema` may be NULL. */
void rules_lint(const Rules *rules, const Schema *schema);

#endif
