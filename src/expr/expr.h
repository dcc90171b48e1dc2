/* CEL expressions over JSON values, as jlsift-cel(7) gives them. An expression is compiled once,
 * and may then be run from any number of threads, each with an evaluator of its own. */
#ifndef JLSIFT_EXPR_EXPR_H
#define JLSIFT_EXPR_EXPR_H

#include "base/calendar.h"
#include "record/budget.h"

typedef enum { EXPR_SELF, EXPR_ROOT, EXPR_LINE, EXPR_REQUEST, EXPR_NOW } ExprVariable;

/* An expression asks a table `key in table` or `table[key]`, and nothing else. */
typedef struct {
    Text name;
    const Text *columns; /* if not NULL, `table[key].other` is a mistake */
    size_t column_count;
} ExprTable;

typedef struct {
    const ExprTable *tables;
    size_t table_count;
    bool is_check; /* then what can never be true or false is a mistake */
} ExprScope;

/* Whether a table may have this name: an identifier that the language has no other use for. */
bool expr_check_table_name(Text name, Error *error);

typedef struct Expr Expr;

/* Borrows nothing. The error is a sentence, and then two indented lines: the line of `source` with
 * the mistake, and a caret. `source` is valid UTF-8. */
Expr *expr_compile(Text source, const ExprScope *scope, Error *error);
void expr_free(Expr *expr);

bool expr_uses_variable(const Expr *expr, ExprVariable variable);

/* Why one of its patterns may not match what CEL says, as a sentence for a warning; or NULL. */
const char *expr_caveat(const Expr *expr);

/* `table` is an index into the scope's tables. */
bool expr_uses_table(const Expr *expr, size_t table);

/* Whether it has `.name`, `["name"]` or `"name" in`, on any value. */
bool expr_selects_member(const Expr *expr, Text name);

/* The same, but a column of `table[key]` does not count. */
bool expr_selects_record_member(const Expr *expr, Text name);

typedef enum { LOOKUP_FOUND, LOOKUP_ABSENT, LOOKUP_PENDING, LOOKUP_DOWN } LookupAnswer;

/* `key` is a string, a boolean, or a number as `number_write` spells it, and lasts only for the
 * call. (A key of another type is in no table.) With LOOKUP_FOUND, sets `row`, unless that is NULL,
 * to a value that lasts until the run has been explained. */
typedef LookupAnswer ExprLookup(void *context, size_t table, const Json *key, const Json **row);

/* What changes while running. One for each thread; it needs 2 MiB of that thread's stack. */
typedef struct ExprEvaluator ExprEvaluator;

/* `lookup` may be NULL if no expression uses a table. */
ExprEvaluator *expr_evaluator_new(ExprLookup *lookup, void *context);
void expr_evaluator_free(ExprEvaluator *evaluator);

/* What a rule has spent on a record. Steps in proportion to the record's size are free, and the
 * rest come out of the record's budget. */
typedef struct {
    int64_t steps;
    int64_t allowed;   /* steps that are free or paid for */
    bool is_measured;  /* the record is, once the rule has proved costly */
    size_t kept_bytes; /* in the values that `expr_evaluate` has given */
} ExprCost;

/* No value has duplicate keys. */
typedef struct {
    const Json *self; /* `root`, or a node within it */
    const Json *root;
    const Json *line;    /* NULL counts as null */
    const Json *request; /* likewise */
    Instant now;
    Budget *budget; /* the record's */
    ExprCost cost;  /* zero it for each rule, and keep it across the elements of an `each` */
} ExprInput;

typedef enum {
    EXPR_TRUE, /* or, from `expr_evaluate`, there is a value */
    EXPR_FALSE,
    EXPR_FAILED,      /* it cannot be evaluated on this record: a member is missing, say */
    EXPR_OVER_BUDGET, /* of steps, memory, nesting, a number's digits, or a pattern */
    EXPR_DOWN,        /* the result depends on a lookup that is down */
    EXPR_PENDING,     /* run it again, at no cost so far, once the pending keys are fetched */
} ExprOutcome;

/* A run goes on past a pending key wherever it can, so as to ask for many. Whatever else was
 * pending, EXPR_TRUE is certain. The other outcomes wait until nothing is, so that what is reported
 * never depends on what was cached. */
ExprOutcome expr_check(ExprEvaluator *evaluator, const Expr *expr, ExprInput *input);

/* Sets `value` with EXPR_TRUE, to a tape that borrows from `arena` alone. Never EXPR_FALSE. */
ExprOutcome expr_evaluate(ExprEvaluator *evaluator, const Expr *expr, ExprInput *input,
                          const Json **value, Arena *arena);

/* It borrows from the arena and from `root`, and from nothing else. */
typedef struct {
    Text path;       /* a JSON Pointer into `root`, at worst that of `self`; may be missing there */
    const Json *got; /* or NULL; not shortened */
    const Json *limit; /* or NULL; a long one is left out */
    Text message;      /* "120 is above the subtotal, 100"; long values are shortened */
} ExprExplanation;

/* Why `expr_check` or `expr_evaluate` just gave EXPR_FALSE, EXPR_FAILED or EXPR_OVER_BUDGET. Call
 * it before the evaluator's next run, with the same input. It may run parts of the expression
 * again, and so repeat lookups; that is not charged to the input's budget. */
ExprExplanation expr_explain(ExprEvaluator *evaluator, const Expr *expr, const ExprInput *input,
                             Arena *arena);

#endif
