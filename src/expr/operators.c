#include "expr/operators.h"

#include <inttypes.h>

#include "expr/duration.h"
#include "json/arithmetic.h"

#define FIRST_SECOND_OF_YEAR_1 INT64_C(-62135596800)

static const struct {
    Op op;
    Kind left, right, result;
} overloads[] = {
    {OP_ADD, KIND_STRING, KIND_STRING, KIND_STRING},
    {OP_ADD, KIND_LIST, KIND_LIST, KIND_LIST},
    {OP_ADD, KIND_TIMESTAMP, KIND_DURATION, KIND_TIMESTAMP},
    {OP_ADD, KIND_DURATION, KIND_TIMESTAMP, KIND_TIMESTAMP},
    {OP_ADD, KIND_DURATION, KIND_DURATION, KIND_DURATION},
    {OP_SUBTRACT, KIND_TIMESTAMP, KIND_TIMESTAMP, KIND_DURATION},
    {OP_SUBTRACT, KIND_TIMESTAMP, KIND_DURATION, KIND_TIMESTAMP},
    {OP_SUBTRACT, KIND_DURATION, KIND_DURATION, KIND_DURATION},
};

Kind operator_kinds(Op op, Kind left, Kind right) {
    if (op == OP_EQUAL || op == OP_UNEQUAL)
        return KIND_BOOL;
    if (op_compares(op))
        return left & right & KIND_ORDERED ? KIND_BOOL : 0;
    Kind kinds = left & right & KIND_NUMBER;
    for (size_t i = 0; i < COUNT_OF(overloads); i++)
        if (overloads[i].op == op && overloads[i].left & left && overloads[i].right & right)
            kinds |= overloads[i].result;
    return kinds;
}

/* The kinds that one operand could have had, beside a partner of these kinds. */
static Kind fitting_kinds(const ExprNode *node, size_t side, Kind partner) {
    Kind fitting = 0;
    for (Kind kind = 1; kind < KIND_NONE; kind <<= 1)
        if (side ? operator_kinds(node->op, partner, kind)
                 : operator_kinds(node->op, kind, partner))
            fitting |= kind;
    return fitting & node->operands[side]->kinds;
}

/* Names the operand that the record more likely has wrong: in `"3" + 4`, the string. */
static bool mismatch(Run *run, const ExprNode *node, const Value values[2]) {
    Kind wanted[] = {fitting_kinds(node, 0, values[1].kind),
                     fitting_kinds(node, 1, values[0].kind)};
    size_t side = wanted[1] && (!wanted[0] || values[0].kind == KIND_NUMBER);
    if (!wanted[side])
        wanted[side] = fitting_kinds(node, side, node->operands[1]->kinds);
    return run_want(run, node->operands[side], &values[side], wanted[side]);
}

/* What arithmetic on big numbers goes over: their digits, and the zeros that align them. */
static int64_t digits_at_work(Op op, const Number *a, const Number *b) {
    int64_t zeros = op == OP_MULTIPLY || op == OP_DIVIDE ? 0 : imaxabs(a->exponent - b->exponent);
    return (int64_t)(a->digits.length + b->digits.length) +
           (zeros < ARITHMETIC_DIGITS ? zeros : ARITHMETIC_DIGITS);
}

static bool calculate(Run *run, const ExprNode *node, Op op, const Value *a, const Value *b,
                      Value *result) {
    static NumberOperation *const operations[] = {
        [OP_ADD] = number_add,
        [OP_SUBTRACT] = number_subtract,
        [OP_MULTIPLY] = number_multiply,
        [OP_DIVIDE] = number_divide,
        [OP_REMAINDER] = number_remainder,
    };
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && !number_sign(&b->number))
        return run_refuse(run, node->operands[1], b, "not allowed as a divisor");
    if (!run_spend(run, digits_at_work(op, &a->number, &b->number)))
        return false;
    RunMark mark = run_mark(run);
    Number number;
    if (operations[op](&a->number, &b->number, &number, &run->scratch))
        return run_keep_number(run, &mark, number, result);
    run_rewind(run, &mark);
    return run_give_up(run, EXPR_OVER_BUDGET, node, "needs a number of over 10,000 digits");
}

static bool join_strings(Run *run, Text a, Text b, Value *result) {
    char *bytes = run_new_string(run, a.length + b.length, result);
    if (!bytes)
        return false;
    memcpy(bytes, a.data, a.length);
    memcpy(bytes + a.length, b.data, b.length);
    return true;
}

static bool join_lists(Run *run, const Value *a, const Value *b, Value *result) {
    Value *items = run_new_items(run, a->count + b->count);
    if (!items)
        return false;
    size_t count = 0;
    Cursor in_a = cursor_on(a), in_b = cursor_on(b);
    while (cursor_next(&in_a, &items[count], NULL) || cursor_next(&in_b, &items[count], NULL))
        run->cost.steps += value_reading_steps(&items[count++]);
    return run_collect(run, KIND_LIST, items, count, result);
}

bool operator_set_time(Run *run, const ExprNode *node, Kind kind, Instant time, Value *result) {
    int64_t nanos;
    if (kind == KIND_DURATION && !duration_to_nanos(time, &nanos))
        return run_refuse(run, node, NULL, "more than 292 years");
    if (time.seconds < FIRST_SECOND_OF_YEAR_1 || time.seconds > LAST_SECOND_OF_9999)
        return run_refuse(run, node, NULL, "outside the years 1 to 9999");
    *result = (Value){.kind = kind, .time = time};
    return true;
}

static bool shift_time(Run *run, const ExprNode *node, Op op, const Value *a, const Value *b,
                       Value *result) {
    Kind kind = operator_kinds(op, a->kind, b->kind);
    Instant time = duration_add(a->time, op == OP_ADD ? b->time : duration_negate(b->time));
    bool stays_date = kind == KIND_TIMESTAMP && (a->is_date || b->is_date) && !time.nanos &&
                      time.seconds % SECONDS_PER_DAY == 0;
    if (!operator_set_time(run, node, kind, time, result))
        return false;
    result->is_date = stays_date;
    return true;
}

bool operator_add(Run *run, const ExprNode *node, const Value *a, const Value *b, Value *result) {
    Number sum;
    switch (a->kind) {
    case KIND_NUMBER:
        return number_add_small(&a->number, &b->number, &sum)
                   ? set_number(result, sum)
                   : calculate(run, node, OP_ADD, a, b, result);
    case KIND_STRING:
        return join_strings(run, a->text, b->text, result);
    case KIND_LIST:
        return join_lists(run, a, b, result);
    default:
        return shift_time(run, node, OP_ADD, a, b, result);
    }
}

static bool compute(Run *run, const ExprNode *node, Value *result) {
    Value values[2];
    const Value *a = &values[0], *b = &values[1];
    Op op = node->op;
    if (!evaluate_operands(run, node, 2, values))
        return false;
    if ((a->kind | b->kind) != KIND_NUMBER) {
        if (!operator_kinds(op, a->kind, b->kind))
            return mismatch(run, node, values);
        return op == OP_ADD ? operator_add(run, node, a, b, result)
                            : shift_time(run, node, op, a, b, result);
    }
    /* Small numbers take one step and no memory, so there is nothing to pay. */
    Number number;
    Number addend = op == OP_SUBTRACT ? number_negate(b->number) : b->number;
    if (op == OP_MULTIPLY ? number_multiply_small(&a->number, &b->number, &number)
                          : op <= OP_SUBTRACT && number_add_small(&a->number, &addend, &number))
        return set_number(result, number);
    return calculate(run, node, op, a, b, result);
}

static bool test_equality(Run *run, const ExprNode *node, Value *result) {
    Value values[2];
    const Value *a = &values[0], *b = &values[1];
    return evaluate_operands(run, node, 2, values) && run_spend(run, value_comparing_steps(a, b)) &&
           set_bool(result, value_equal(a, b, &run->scratch) == (node->op == OP_EQUAL));
}

static bool test_order(Run *run, const ExprNode *node, Value *result) {
    Value values[2];
    const Value *a = &values[0], *b = &values[1];
    if (!evaluate_operands(run, node, 2, values))
        return false;
    if (a->kind != b->kind || !(a->kind & KIND_ORDERED))
        return mismatch(run, node, values);
    int order = value_order(a, b);
    bool holds = node->op == OP_LESS      ? order < 0
                 : node->op == OP_AT_MOST ? order <= 0
                 : node->op == OP_GREATER ? order > 0
                                          : order >= 0;
    return run_spend(run, value_comparing_steps(a, b)) && set_bool(result, holds);
}

Evaluation *operator_evaluation(Op op) {
    if (op == OP_EQUAL || op == OP_UNEQUAL)
        return test_equality;
    return op_compares(op) ? test_order : compute;
}
