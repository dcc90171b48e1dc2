/* An expression on the first line, and a record after it: it gives JSON or an explanation. A whole
 * rules file is not fuzzed, as it can start programs. */
#include "fuzz.h"

#include "expr/expr.h"
#include "json/pointer.h"

static LookupAnswer look_up(void *record, size_t table, const Json *key, const Json **row) {
    (void)table;
    if (row)
        *row = record;
    return key->length % 2 ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

static void check_explanation(ExprEvaluator *evaluator, const Expr *expr, const ExprInput *input,
                              Arena *arena) {
    ExprExplanation why = expr_explain(evaluator, expr, input, arena);
    Error error;
    assert(why.message.length && text_is_utf8(why.message) && pointer_check(why.path, &error));
}

static void fuzz(Text input, Arena *arena) {
    Text source = take_line(&input);
    const Json *record = parse_value(input, arena);
    ExprScope scope = {.tables = &(ExprTable){.name = TEXT("catalog")}, .table_count = 1};
    Error error;
    Expr *expr = text_is_utf8(source) ? expr_compile(source, &scope, &error) : NULL;
    if (expr && record) {
        ExprEvaluator *evaluator = expr_evaluator_new(look_up, (void *)record);
        ExprInput subject = {
            .self = record, .root = record, .line = record, .budget = &(Budget){0}};
        if (expr_check(evaluator, expr, &subject) != EXPR_TRUE)
            check_explanation(evaluator, expr, &subject, arena);
        const Json *value;
        if (expr_evaluate(evaluator, expr, &subject, &value, arena) == EXPR_TRUE)
            assert(text_is_utf8(json_to_text(value, arena)));
        else
            check_explanation(evaluator, expr, &subject, arena);
        expr_evaluator_free(evaluator);
    }
    expr_free(expr);
}
