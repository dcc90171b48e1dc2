#include "expr/loops.h"

typedef struct {
    const ExprNode *node;
    Cursor cursor;
    Value *item; /* the local for a list's element; or a map's key, or its value if that is named */
    int64_t position;
    int64_t steps; /* for each turn */
    RunError worst;
} Loop;

static bool loop_start(Run *run, const ExprNode *node, Loop *loop) {
    Value range;
    if (!evaluate_as(run, node->operands[0], KIND_COLLECTION, &range))
        return false;
    loop->node = node;
    loop->cursor = cursor_on(&range);
    loop->item = &run->locals[node->index + node->binds_two];
    loop->position = 0;
    loop->steps = node->size - node->operands[0]->size;
    loop->worst.outcome = EXPR_TRUE;
    return true;
}

/* Binds the index or key before the item, and the item. */
static bool bind_two(Loop *loop, Value *item) {
    if (loop->cursor.in_map)
        return cursor_next(&loop->cursor, item - 1, item);
    set_number(item - 1, number_of(loop->position++));
    return cursor_next(&loop->cursor, item, NULL);
}

/* Binds the next item. False at the end, or past the budget. */
static inline bool loop_next(Run *run, Loop *loop) {
    Value *item = loop->item;
    if (!(loop->node->binds_two ? bind_two(loop, item) : cursor_next(&loop->cursor, item, NULL)))
        return false;
    if (run_spend(run, loop->steps + value_reading_steps(item)))
        return true;
    run_note_fault(run, &loop->worst);
    return false;
}

/* Notes the fault of this turn. Unless it is the worst so far, nothing of the turn is needed. */
static void fail_turn(Run *run, Loop *loop, const RunMark *mark) {
    if (run->fault.outcome <= loop->worst.outcome) {
        run_rewind(run, mark);
        return;
    }
    loop->worst = run->fault;
    loop->worst.in_loop = true;
    const Json *element = loop->item->node;
    if (!loop->worst.element && tape_holds(run->input->root, element))
        loop->worst.element = element;
}

/* Whether the test gives `truth` for this item. A fault is noted, and counts as no. */
static bool loop_test(Run *run, Loop *loop, bool truth) {
    RunMark mark = run_mark(run);
    Value value;
    if (!evaluate_as(run, loop->node->operands[1], KIND_BOOL, &value)) {
        fail_turn(run, loop, &mark);
        return false;
    }
    run_rewind(run, &mark);
    return value.truth == truth;
}

/* False, with the fault, if there was one. */
static bool loop_finish(Run *run, const Loop *loop) {
    if (loop->worst.outcome != EXPR_TRUE)
        run->fault = loop->worst;
    return loop->worst.outcome == EXPR_TRUE;
}

static bool seek(Run *run, Loop *loop, bool truth) {
    while (loop_next(run, loop))
        if (loop_test(run, loop, truth))
            return true;
    return false;
}

const Value *loop_seek(Run *run, const ExprNode *node, bool truth) {
    Loop loop;
    return loop_start(run, node, &loop) && seek(run, &loop, truth) ? loop.item : NULL;
}

static bool collect(Run *run, Loop *loop, Value *result) {
    Value *items = run_new_items(run, loop->cursor.left);
    size_t count = 0;
    if (!items)
        return false;
    const ExprNode *test = loop->node->operands[1];
    bool keeps_all = test->op == OP_CONSTANT && test->kinds == KIND_BOOL && test->constant.truth;
    while (loop_next(run, loop)) {
        if (!keeps_all && !loop_test(run, loop, true))
            continue;
        RunMark mark = run_mark(run);
        if (!evaluate(run, loop->node->operands[2], &items[count]))
            fail_turn(run, loop, &mark);
        else if (value_is_detached(&items[count++]))
            run_rewind(run, &mark);
    }
    return loop_finish(run, loop) && run_collect(run, KIND_LIST, items, count, result);
}

bool loop_evaluate(Run *run, const ExprNode *node, Value *result) {
    Loop loop;
    if (!loop_start(run, node, &loop))
        return false;
    if (node->op == OP_COLLECT)
        return collect(run, &loop, result);
    if (node->op == OP_EXISTS_ONE) {
        size_t count = 0;
        while (seek(run, &loop, true))
            count++;
        return loop_finish(run, &loop) && set_bool(result, count == 1);
    }
    /* One item that decides outweighs faults in the others, as with && and ||. */
    bool decisive = node->op == OP_EXISTS;
    if (seek(run, &loop, decisive))
        return set_bool(result, decisive);
    return loop_finish(run, &loop) && set_bool(result, !decisive);
}
