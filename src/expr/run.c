#include "expr/run.h"

enum {
    FREE_STEPS_PER_WEIGHT = 100,
    BUDGET_STEPS_PER_STEP = 4, /* an operator is more work than reading a byte */
    STEPS_AHEAD = 1000,
};

void run_forget_indexes(Run *run) {
    map_free(&run->indexes);
    arena_free(&run->index_arena);
}

void run_release(Run *run) {
    run_forget_indexes(run);
    pattern_matcher_free(run->matcher);
    pattern_free(run->last_pattern);
    buffer_free(&run->last_pattern_source);
}

bool run_refuse(Run *run, const ExprNode *node, const Value *value, const char *complaint) {
    run->fault = (RunError){.outcome = EXPR_FAILED, .node = node, .complaint = complaint};
    if (value)
        run->fault.value = *value;
    return false;
}

bool run_want(Run *run, const ExprNode *node, const Value *value, Kind wanted) {
    run->fault =
        (RunError){.outcome = EXPR_FAILED, .node = node, .value = *value, .wanted = wanted};
    return false;
}

bool run_give_up(Run *run, ExprOutcome outcome, const ExprNode *node, const char *complaint) {
    run->fault = (RunError){.outcome = outcome, .node = node, .complaint = complaint};
    run->met_pending |= outcome == EXPR_PENDING;
    return false;
}

void run_ask_ahead(Run *run, const ExprNode *node, size_t next) {
    if (run->fault.outcome != EXPR_PENDING)
        return;
    RunError first = run->fault;
    for (Value unused; next < node->count; next++)
        evaluate(run, node->operands[next], &unused);
    run->fault = first;
}

void run_rehearse(Run *run) {
    run->cost.steps = 0;
    run->rehearsal = *run->budget;
    run->rehearsal.spent = run->spent_before;
    run->budget = &run->rehearsal;
}

/* A few steps ahead, so that most need no call. */
static bool draw_on_budget(Run *run) {
    int64_t steps = run->cost.steps - run->cost.allowed + STEPS_AHEAD;
    if (steps > budget_left(run->budget, run->input->root) / BUDGET_STEPS_PER_STEP)
        return false;
    run->budget->spent += steps * BUDGET_STEPS_PER_STEP;
    run->cost.allowed += steps;
    return true;
}

bool run_may_go_on(Run *run) {
    const ExprInput *input = run->input;
    ExprCost *cost = &run->cost;
    if (input && !cost->is_measured)
        cost->allowed +=
            FREE_STEPS_PER_WEIGHT *
            (tape_weight(input->root) + tape_weight(input->line) + tape_weight(input->request));
    cost->is_measured = true;
    return cost->steps <= cost->allowed || (input && draw_on_budget(run)) ||
           run_give_up(run, EXPR_OVER_BUDGET, NULL, "takes too many steps on this record");
}

bool run_afford(Run *run, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > RUN_MOST_MEMORY - run->memory)
        return run_give_up(run, EXPR_OVER_BUDGET, NULL, "takes too much memory on this record");
    run->memory += bytes;
    return run_spend(run, (int64_t)(bytes / sizeof(Value)));
}

char *run_new_string(Run *run, size_t length, Value *result) {
    if (!run_afford(run, arena_aligned(length), 1))
        return NULL;
    char *bytes = arena_alloc(&run->scratch, length);
    set_string(result, (Text){bytes, length});
    return bytes;
}

Value *run_new_items(Run *run, size_t count) {
    if (!run_afford(run, count, sizeof(Value)))
        return NULL;
    return arena_alloc(&run->scratch, count * sizeof(Value));
}

bool run_collect(Run *run, Kind kind, const Value *items, size_t count, Value *result) {
    int64_t weight = 1;
    unsigned depth = 1;
    for (size_t i = 0; i < count; i++) {
        int64_t more = value_weight(&items[i]);
        if (!run_spend(run, more))
            return false;
        weight += more;
        if (items[i].kind & KIND_COLLECTION && !items[i].node && items[i].depth >= depth)
            depth = items[i].depth + 1;
    }
    if (depth > EXPR_MOST_DEPTH)
        return run_give_up(run, EXPR_OVER_BUDGET, NULL, "builds a value that is nested too deeply");
    *result = (Value){.kind = kind,
                      .items = items,
                      .count = kind == KIND_MAP ? count / 2 : count,
                      .weight = weight,
                      .depth = depth};
    return true;
}
