/* Finishes nodes. Records have no declared types, so a mistake is what no record could mend. */
#include "base/suggest.h"
#include "expr/access.h"
#include "expr/compiler.h"
#include "expr/function.h"
#include "expr/operators.h"

/* Folding stops at this many steps, and leaves the rest to each run. */
enum { FOLDING_STEPS = 100000 };

/* `advice` may be NULL. */
static bool require_or_advise(CelCompiler *compiler, const ExprNode *operand, Kind wanted,
                              const char *advice) {
    if (operand->kinds & wanted)
        return true;
    if (wanted & KIND_TIME && operand->kinds & KIND_STRING)
        advice = "read it with timestamp(), date() or duration()";
    return cel_fail(compiler, operand->source.data, "this is %.*s, not %.*s%s%s",
                    TEXT_ARG(kinds_name(operand->kinds & KIND_ANY, compiler->arena)),
                    TEXT_ARG(kinds_name(wanted & KIND_ANY, compiler->arena)), advice ? "; " : "",
                    advice ? advice : "");
}

static bool require(CelCompiler *compiler, const ExprNode *operand, Kind wanted) {
    return require_or_advise(compiler, operand, wanted, NULL);
}

static bool is_row(const ExprNode *node) {
    return node->op == OP_SELECT && node->operands[0]->op == OP_TABLE;
}

static bool check_column(CelCompiler *compiler, const ExprNode *row, const ExprNode *column) {
    if (!is_row(row))
        return true;
    const ExprTable *table = &compiler->scope->tables[row->operands[0]->index];
    Suggestion suggestion = {.wrong = node_string(column)};
    for (size_t i = 0; i < table->column_count; i++) {
        if (text_equal(table->columns[i], suggestion.wrong))
            return true;
        suggest_offer(&suggestion, table->columns[i]);
    }
    return !table->columns || cel_fail_unknown(compiler, column->source.data, "column",
                                               suggestion.wrong, suggestion.nearest);
}

/* Each `kinds_of_` function gives 0 after a mistake. */
static Kind kinds_of_selection(CelCompiler *compiler, const ExprNode *node) {
    const ExprNode *from = node->operands[0], *key = node->operands[1];
    if (!require(compiler, from, KIND_COLLECTION))
        return 0;
    if (node_string(key).data) {
        map_put(&compiler->expr->members, node_string(key))->count += !is_row(from);
        if (!check_column(compiler, from, key))
            return 0;
    }
    if (node->op == OP_HAS)
        return KIND_BOOL;
    Kind kinds = from->op == OP_TABLE                    ? KIND_MAP
                 : (from->kinds & KIND_ANY) == KIND_JSON ? KIND_JSON
                 : is_row(from)                          ? KIND_JSON
                                                         : KIND_ANY;
    return node->optional ? kinds | KIND_NONE : kinds;
}

static Kind kinds_of_operation(CelCompiler *compiler, const ExprNode *node) {
    const ExprNode *left = node->operands[0], *right = node->operands[1];
    Kind kinds = operator_kinds(node->op, left->kinds, right->kinds);
    /* A string is never equal to a time, but who compares them means it to be. */
    if (op_compares(node->op) && !(left->kinds & right->kinds) &&
        (left->kinds | right->kinds) & KIND_TIME && (left->kinds | right->kinds) & KIND_STRING)
        kinds = 0;
    if (kinds)
        return kinds;
    const char *advice = "";
    if (op_compares(node->op) && op_compares(left->op))
        advice = "; write a < b && b < c";
    else if ((left->kinds | right->kinds) & KIND_TIME)
        advice = "; a time comes from timestamp(), date() or duration('24h')";
    cel_fail(compiler, node->source.data, "%.*s and %.*s cannot be %s%s",
             TEXT_ARG(kinds_name(left->kinds, compiler->arena)),
             TEXT_ARG(kinds_name(right->kinds, compiler->arena)),
             op_compares(node->op) ? "compared" : "put together by this operator", advice);
    return 0;
}

/* max(a, b) is max([a, b]). */
static bool gather_operands(CelCompiler *compiler, ExprNode *call) {
    ExprNode *list = ARENA_NEW(compiler->arena, ExprNode);
    *list = (ExprNode){
        .op = OP_LIST, .operands = call->operands, .count = call->count, .source = call->source};
    call->operands = ARENA_NEW(compiler->arena, ExprNode *);
    call->count = 1;
    return (call->operands[0] = cel_check_node(compiler, list));
}

static Kind kinds_of_call(CelCompiler *compiler, ExprNode *call) {
    const Function *function = call->function;
    if (function->gathers && call->count > 1 && !gather_operands(compiler, call))
        return 0;
    size_t most = function_most_arguments(function);
    if (call->count > most || call->count < most - function->optional) {
        cel_fail(compiler, call->source.data, "%s() has too %s arguments here", function->name,
                 call->count > most ? "many" : "few");
        return 0;
    }
    const char *advice = call->operands[0]->kinds & KIND_LIST ? function->list_advice : NULL;
    for (size_t i = 0; i < call->count; i++)
        if (!require_or_advise(compiler, call->operands[i], function->parameters[i], advice))
            return 0;
    ExprNode *last = call->operands[call->count - 1];
    Error error;
    if (function->prepare && node_string(last).data &&
        !function->prepare(call, node_string(last), compiler->expr, &error)) {
        cel_fail(compiler, last->source.data, "%s", error.message);
        return 0;
    }
    return function->result;
}

static Kind kinds_of(CelCompiler *compiler, ExprNode *node) {
    ExprNode **operands = node->operands;
    switch (node->op) {
    case OP_CONSTANT:
        return node->constant.kind;
    case OP_VARIABLE:
    case OP_LOCAL:
        return node->kinds;
    case OP_TABLE:
        return node->constant.kind = KIND_MAP;
    case OP_LIST:
        return KIND_LIST;
    case OP_MAP:
        return KIND_MAP;
    case OP_SELECT:
    case OP_HAS:
        return kinds_of_selection(compiler, node);
    case OP_IN:
        if (node_string(operands[0]).data)
            map_put(&compiler->expr->members, node_string(operands[0]))->count++;
        if (operands[1]->kinds == KIND_STRING)
            cel_fail(compiler, operands[1]->source.data, ADVICE_FOR_IN);
        else if (require(compiler, operands[1], KIND_COLLECTION))
            return KIND_BOOL;
        return 0;
    case OP_CALL:
        return kinds_of_call(compiler, node);
    case OP_NOT:
        return require(compiler, operands[0], KIND_BOOL) ? KIND_BOOL : 0;
    case OP_AND:
    case OP_OR:
        return KIND_BOOL;
    case OP_CONDITIONAL:
        if (!require(compiler, operands[0], KIND_BOOL))
            return 0;
        return operands[1]->kinds | operands[2]->kinds;
    case OP_NEGATE:
        return require(compiler, operands[0], KIND_NUMBER) ? KIND_NUMBER : 0;
    default:
        if (!op_loops(node->op))
            return kinds_of_operation(compiler, node);
        if (!require(compiler, operands[0], KIND_COLLECTION) ||
            !require(compiler, operands[1], KIND_BOOL))
            return 0;
        return node->op == OP_COLLECT ? KIND_LIST : KIND_BOOL;
    }
}

/* Tables and optional values are no values in their own right. `parent` is NULL for the root. */
static bool check_use(CelCompiler *compiler, const ExprNode *parent, size_t position,
                      const ExprNode *node) {
    bool is_selected = parent && (parent->op == OP_SELECT || parent->op == OP_HAS) && position == 0;
    bool is_searched = parent && parent->op == OP_IN && position == 1;
    bool is_unwrapped = parent && parent->op == OP_CALL && position < FUNCTION_MOST_ARGUMENTS &&
                        parent->function->parameters[position] & KIND_NONE;
    if (node->op == OP_TABLE && !is_selected && !is_searched)
        return cel_fail(compiler, node->source.data,
                        "a table can only be asked \"key in %.*s\" or \"%.*s[key]\"",
                        TEXT_ARG(node->source), TEXT_ARG(node->source));
    if (node->kinds & KIND_NONE && !is_selected && !is_unwrapped)
        return cel_fail(compiler, node->source.data,
                        "this may be absent; follow it with orValue() or hasValue()");
    return true;
}

/* A failure is a mistake only in a function's argument: `false && 1 / 0 > 0` has a value. */
static bool fold(CelCompiler *compiler, ExprNode *node) {
    Run run = {.scratch = *compiler->arena, .cost.allowed = FOLDING_STEPS};
    Value value;
    bool folded = evaluate(&run, node, &value);
    *compiler->arena = run.scratch;
    run_release(&run);
    if (folded) {
        /* What dyn() gives keeps its wider kinds. */
        Kind kinds = node->op == OP_CALL ? node->kinds : value.kind;
        *node = (ExprNode){.kinds = kinds, .depth = 1, .size = 1, .source = node->source};
        node->constant = value;
        node->evaluation = evaluation_of(node);
    } else if (node->op == OP_CALL && run.fault.outcome == EXPR_FAILED && run.fault.complaint) {
        const char *advice = run.fault.advice;
        return cel_fail(compiler, run.fault.node->source.data, "this is %s%s%s",
                        run.fault.complaint, advice ? "; " : "", advice ? advice : "");
    }
    return true;
}

ExprNode *cel_check_node(CelCompiler *compiler, ExprNode *node) {
    for (size_t i = 0; i < node->count; i++)
        if (!check_use(compiler, node, i, node->operands[i]))
            return NULL;
    if (!(node->kinds = kinds_of(compiler, node)))
        return NULL;
    node->evaluation = evaluation_of(node);

    /* A selection stays as it is, as has() may yet need it. */
    bool foldable = node->op >= OP_LIST && node->op != OP_SELECT && !op_loops(node->op);
    node->size = node->depth = 1;
    for (size_t i = 0; i < node->count; i++) {
        const ExprNode *operand = node->operands[i];
        foldable &= operand->op == OP_CONSTANT;
        node->size += operand->size;
        if (node->depth <= operand->depth)
            node->depth = operand->depth + 1;
    }
    if (node->depth > EXPR_MOST_DEPTH)
        return cel_fail(compiler, node->source.data, "the expression is nested too deeply");
    return !foldable || fold(compiler, node) ? node : NULL;
}

bool cel_check_root(CelCompiler *compiler, const ExprNode *root) {
    return check_use(compiler, NULL, 0, root) &&
           (!compiler->scope->is_check || require(compiler, root, KIND_BOOL));
}
