/* Walks the tree. */
#include "base/memory.h"
#include "expr/access.h"
#include "expr/function.h"
#include "expr/loops.h"
#include "expr/operators.h"
#include "expr/set.h"
#include "json/arithmetic.h"

enum { FREE_STEPS = 100000 }; /* for each rule, however small the record */

static bool read_constant(Run *run, const ExprNode *node, Value *result) {
    (void)run;
    *result = node->constant;
    return true;
}

static bool read_local(Run *run, const ExprNode *node, Value *result) {
    *result = run->locals[node->index];
    return true;
}

static bool read_variable(Run *run, const ExprNode *name, Value *result) {
    const ExprInput *input = run->input;
    size_t variable = name->index;
    const Json *node = variable == EXPR_SELF   ? input->self
                       : variable == EXPR_ROOT ? input->root
                       : variable == EXPR_LINE ? input->line
                                               : input->request;
    if (variable == EXPR_NOW)
        *result = (Value){.kind = KIND_TIMESTAMP, .time = input->now};
    else if (node)
        value_read(result, node);
    else
        *result = (Value){.kind = KIND_NULL};
    return run_spend(run, value_reading_steps(result));
}

static bool check_keys(Run *run, const ExprNode *map, const Value *items) {
    ValueSet keys = {.values = items};
    if (!run_afford(run, map->count / 2, SET_BYTES_PER_PLACE))
        return false;
    value_set_open(&keys, map->count / 2, &run->scratch);
    for (uint32_t i = 0; i < map->count; i += 2) {
        if (!(items[i].kind & KIND_KEY))
            return run_want(run, map->operands[i], &items[i], KIND_KEY);
        uint32_t *slot = value_set_slot(&keys, &items[i], &run->scratch);
        if (*slot)
            return run_refuse(run, map->operands[i], &items[i], "already a key of this map");
        *slot = i + 1;
    }
    return true;
}

static bool build_collection(Run *run, const ExprNode *node, Value *result) {
    Value *items = run_new_items(run, node->count);
    return items && evaluate_operands(run, node, node->count, items) &&
           (node->op == OP_LIST || check_keys(run, node, items)) &&
           run_collect(run, node->kinds, items, node->count, result);
}

/* An operand that decides the result does so wherever it stands, whatever befalls the others. */
static bool connect(Run *run, const ExprNode *node, Value *result) {
    bool decisive = node->op == OP_OR;
    RunError worst;
    worst.outcome = EXPR_TRUE;
    for (size_t i = 0; i < node->count; i++) {
        if (!evaluate_as(run, node->operands[i], KIND_BOOL, result))
            run_note_fault(run, &worst);
        else if (result->truth == decisive)
            return set_bool(result, decisive);
    }
    if (worst.outcome == EXPR_TRUE)
        return set_bool(result, !decisive);
    run->fault = worst;
    return false;
}

static bool choose(Run *run, const ExprNode *node, Value *result) {
    return evaluate_as(run, node->operands[0], KIND_BOOL, result) &&
           evaluate(run, node->operands[result->truth ? 1 : 2], result);
}

static bool invert(Run *run, const ExprNode *node, Value *result) {
    return evaluate_as(run, node->operands[0], KIND_BOOL, result) &&
           set_bool(result, !result->truth);
}

static bool negate(Run *run, const ExprNode *node, Value *result) {
    return evaluate_as(run, node->operands[0], KIND_NUMBER, result) &&
           set_number(result, number_negate(result->number));
}

Evaluation *evaluation_of(const ExprNode *node) {
    switch (node->op) {
    case OP_CONSTANT:
    case OP_TABLE:
        return read_constant;
    case OP_VARIABLE:
        return read_variable;
    case OP_LOCAL:
        return read_local;
    case OP_LIST:
    case OP_MAP:
        return build_collection;
    case OP_SELECT:
    case OP_HAS:
    case OP_IN:
        return access_evaluation(node);
    case OP_CALL:
        return function_call;
    case OP_NOT:
        return invert;
    case OP_AND:
    case OP_OR:
        return connect;
    case OP_CONDITIONAL:
        return choose;
    case OP_NEGATE:
        return negate;
    default:
        return op_loops(node->op) ? loop_evaluate : operator_evaluation(node->op);
    }
}

ExprEvaluator *expr_evaluator_new(ExprLookup *lookup, void *context) {
    Run *run = NEW(Run);
    run->lookup = lookup;
    run->context = context;
    return run;
}

void expr_evaluator_free(ExprEvaluator *evaluator) {
    if (!evaluator)
        return;
    run_release(evaluator);
    arena_free(&evaluator->scratch);
    free(evaluator);
}

static inline void start_run(Run *run, const ExprInput *input) {
    run->cost = input->cost;
    if (!input->cost.steps) {
        run->cost.allowed = FREE_STEPS;
        if (run->indexes.count)
            run_forget_indexes(run);
        run->last_pattern_paid = false;
    }
    run_clear_scratch(run);
    run->input = input;
    run->budget = input->budget;
    run->spent_before = input->budget->spent;
    run->memory = input->cost.kept_bytes;
    run->met_pending = false;
}

static ExprOutcome outcome_of_failure(const Run *run) {
    return run->met_pending ? EXPR_PENDING : run->fault.outcome;
}

ExprOutcome expr_check(ExprEvaluator *evaluator, const Expr *expr, ExprInput *input) {
    start_run(evaluator, input);
    Value result;
    bool ok = run_spend(evaluator, expr->root->size) &&
              evaluate_as(evaluator, expr->root, KIND_BOOL, &result);
    input->cost = evaluator->cost;
    if (ok && result.truth)
        return EXPR_TRUE;
    if (ok)
        evaluator->fault.outcome = EXPR_FALSE;
    return outcome_of_failure(evaluator);
}

/* The caller keeps the value of each element, so the budget counts them together. */
static const Json *hand_over(Run *run, const ExprNode *root, const Value *value, Arena *arena) {
    size_t weight = (size_t)(value_weight(value) + value_reading_steps(value));
    if (!run_afford(run, weight, TAPE_BYTES_PER_WEIGHT))
        return NULL;
    run->cost.kept_bytes += weight * TAPE_BYTES_PER_WEIGHT;
    const Json *tape = value_to_json(value, &run->scratch);
    if (tape)
        return json_copy(tape, arena);
    run_refuse(run, root, NULL, "not JSON, whose keys are strings");
    return NULL;
}

ExprOutcome expr_evaluate(ExprEvaluator *evaluator, const Expr *expr, ExprInput *input,
                          const Json **value, Arena *arena) {
    start_run(evaluator, input);
    Value result;
    bool ok = run_spend(evaluator, expr->root->size) && evaluate(evaluator, expr->root, &result);
    *value = ok ? hand_over(evaluator, expr->root, &result, arena) : NULL;
    input->cost = evaluator->cost;
    return *value ? EXPR_TRUE : outcome_of_failure(evaluator);
}
