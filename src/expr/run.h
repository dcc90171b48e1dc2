/* The state of a run, its budget, and how it fails. A function that evaluates returns false after
 * setting `fault`, which holds no text: most failures are absorbed by && or ||, and never shown. */
#ifndef JLSIFT_EXPR_RUN_H
#define JLSIFT_EXPR_RUN_H

#include "expr/node.h"

enum {
    RUN_MOST_MEMORY = 128 << 20,
    BUFFER_OVERHEAD = 4, /* what a byte may take of an arena, in a buffer that grows */
    BUFFER_LEAST = 128,  /* and what the shortest buffer takes */
};

typedef struct {
    ExprOutcome outcome;
    const ExprNode *node;  /* whose value is wrong, or that has none */
    Value value;           /* that value; its kind is 0 if there is none */
    const char *complaint; /* "not a date"; or NULL, and one of these says what is wrong: */
    Kind wanted;
    const ExprNode *selection; /* that found nothing in `within` for `value` */
    const Json *within;
    const char *advice;  /* for a mistake that is common in rules, or NULL */
    bool in_loop;        /* so the loop's variables have moved on since */
    const Json *element; /* of the innermost loop that was over a part of the record, or NULL */
} RunError;

struct ExprEvaluator {
    ExprLookup *lookup;
    void *context;
    const ExprInput *input; /* NULL while constants are folded */
    ExprCost cost;
    Budget *budget;       /* the record's, or `rehearsal`; NULL while constants are folded */
    int64_t spent_before; /* of the record's budget, when this run started */
    Budget rehearsal;
    Arena scratch;
    const char *scratch_start; /* its `next` when it was last empty; most runs leave it so */
    size_t memory;             /* afforded so far, which covers all that stays in `scratch` */
    RunError fault;
    bool met_pending;
    Value locals[EXPR_MOST_LOCALS];

    Map indexes; /* of the record's large containers, for one rule on one record */
    Arena index_arena;

    PatternMatcher *matcher;
    Pattern *last_pattern; /* of those that came from records */
    Buffer last_pattern_source;
    bool last_pattern_paid; /* by this rule; no verdict may depend on the record before */
};

void run_forget_indexes(Run *run);

/* Frees all but `scratch`. */
void run_release(Run *run);

/* These set the fault, and return false. `value` may be NULL. */
bool run_refuse(Run *run, const ExprNode *node, const Value *value, const char *complaint);
bool run_want(Run *run, const ExprNode *node, const Value *value, Kind wanted);
bool run_give_up(Run *run, ExprOutcome outcome, const ExprNode *node, const char *complaint);

/* Adds to the fault. Returns false. */
static inline bool run_advise(Run *run, const char *advice) {
    run->fault.advice = advice;
    return false;
}

static inline bool evaluate(Run *run, const ExprNode *node, Value *result) {
    return node->evaluation(run, node, result);
}

/* As `evaluate`, and fails unless the value is of one of the kinds. */
static inline bool evaluate_as(Run *run, const ExprNode *node, Kind wanted, Value *result) {
    return evaluate(run, node, result) &&
           (result->kind & wanted || run_want(run, node, result, wanted));
}

/* After an operand that is pending, evaluates those from `next` on, to ask for their keys too. */
void run_ask_ahead(Run *run, const ExprNode *node, size_t next);

/* `count` is the node's, and often known to the caller. */
static inline bool evaluate_operands(Run *run, const ExprNode *node, size_t count, Value *values) {
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++)
        if (!evaluate(run, node->operands[i], &values[i])) {
            run_ask_ahead(run, node, i + 1);
            return false;
        }
    return true;
}

static inline void run_clear_scratch(Run *run) {
    if (run->scratch.next != run->scratch_start) {
        arena_reset(&run->scratch);
        run->scratch_start = run->scratch.next;
    }
}

/* A state of the scratch space to return to, once what was computed since is of no more use. */
typedef struct {
    Arena scratch;
    size_t memory;
} RunMark;

static inline RunMark run_mark(const Run *run) {
    return (RunMark){run->scratch, run->memory};
}

static inline void run_rewind(Run *run, const RunMark *mark) {
    arena_rewind(&run->scratch, mark->scratch);
    run->memory = mark->memory;
}

/* Keeps in `worst` the first of the faults that say least: what is not known yet outranks what is
 * not known, which outranks an error, since either might have decided the result. */
static inline void run_note_fault(const Run *run, RunError *worst) {
    if (run->fault.outcome > worst->outcome)
        *worst = run->fault;
}

/* Before a part of the last run is evaluated again to explain it. The part may cost what the whole
 * could, and the record is not charged. */
void run_rehearse(Run *run);

/* The slow half of `run_spend`. */
bool run_may_go_on(Run *run);

static inline bool run_spend(Run *run, int64_t steps) {
    return (run->cost.steps += steps) <= run->cost.allowed || run_may_go_on(run);
}

/* Before taking that much from `scratch`. */
bool run_afford(Run *run, size_t count, size_t size);

/* The same for a Buffer that grows to that length. */
static inline bool run_afford_buffer(Run *run, size_t length) {
    return run_afford(run, length + BUFFER_LEAST / BUFFER_OVERHEAD, BUFFER_OVERHEAD);
}

/* Sets a string of that length, and gives its bytes to be filled in. NULL past the budget. */
char *run_new_string(Run *run, size_t length, Value *result);

/* Sets a number that was computed in `scratch` since the mark, and pays for what it keeps there. */
static inline bool run_keep_number(Run *run, const RunMark *mark, Number number, Value *result) {
    if (!number.digits.data)
        run_rewind(run, mark);
    else if (!run_afford_buffer(run, number.digits.length + BUFFER_LEAST / BUFFER_OVERHEAD))
        return false;
    return set_number(result, number);
}

/* Room for a list's elements, or a map's keys and values. NULL past the budget. */
Value *run_new_items(Run *run, size_t count);

/* Makes a list or map of `count` items, and pays for its weight. */
bool run_collect(Run *run, Kind kind, const Value *items, size_t count, Value *result);

/* Whether `node` is `value` or inside it. Either may be NULL. */
static inline bool tape_holds(const Json *value, const Json *node) {
    return value && (uintptr_t)node - (uintptr_t)value < value->span * sizeof *node;
}

#endif
