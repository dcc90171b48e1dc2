#include "expr/place.h"

static const Json *own_place(Run *run, const ExprNode *node) {
    RunMark mark = run_mark(run);
    Value value;
    bool in_root = evaluate(run, node, &value) && tape_holds(run->input->root, value.node);
    run_rewind(run, &mark);
    return in_root ? value.node : NULL;
}

static const Json *first_place(Run *run, const ExprNode *node, size_t count, bool loosely) {
    const Json *place = NULL;
    for (size_t i = 0; i < count && !place; i++)
        place = place_of(run, node->operands[i], loosely);
    return place;
}

const Json *place_of(Run *run, const ExprNode *node, bool loosely) {
    if (node->op == OP_VARIABLE && node->index != EXPR_SELF && node->index != EXPR_ROOT && !loosely)
        return NULL;
    if (node->op == OP_VARIABLE || node->op == OP_LOCAL)
        return own_place(run, node);
    Value test;
    if (node->op == OP_CONDITIONAL && evaluate_as(run, node->operands[0], KIND_BOOL, &test))
        return place_of(run, node->operands[test.truth ? 1 : 2], loosely);

    /* A loop's other operands need its variables. */
    bool by_first = op_loops(node->op) || (node->op == OP_SELECT && !loosely);
    const Json *source = first_place(run, node, by_first ? 1 : node->count, loosely);
    const Json *own = source ? own_place(run, node) : NULL;
    return own ? own : source;
}
