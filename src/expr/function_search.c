/* Functions that look for something in a string. */
#include "expr/function.h"

static bool contains(FunctionCall *call, Value *result) {
    return set_bool(result, text_find(call->arguments[0].text, call->arguments[1].text));
}

static bool starts_with(FunctionCall *call, Value *result) {
    return set_bool(result, text_starts_with(call->arguments[0].text, call->arguments[1].text));
}

static bool ends_with(FunctionCall *call, Value *result) {
    return set_bool(result, text_ends_with(call->arguments[0].text, call->arguments[1].text));
}

/* Gives the characters before `place`, or -1 for NULL. */
static bool set_position(Value *result, Text text, const char *place) {
    if (!place)
        return set_number(result, number_of(-1));
    size_t before = count_characters(text_slice(text, 0, (size_t)(place - text.data)));
    return set_number(result, number_of((int64_t)before));
}

static bool find_first(FunctionCall *call, Value *result) {
    Text text = call->arguments[0].text;
    size_t from = 0;
    return (call->count < 3 || call_position(call, 2, &from)) &&
           set_position(result, text, text_find(text_from(text, from), call->arguments[1].text));
}

static bool find_last(FunctionCall *call, Value *result) {
    Text text = call->arguments[0].text, part = call->arguments[1].text;
    size_t at = text.length;
    if (call->count > 2 && !call_position(call, 2, &at))
        return false;
    int64_t steps = value_weight(&call->arguments[1]);
    while (!text_starts_with(text_from(text, at), part)) {
        if (!at--)
            return set_position(result, text, NULL);
        if (!run_spend(call->run, steps))
            return false;
    }
    return set_position(result, text, text.data + at);
}

/* The variant is true for the last. */
static bool index_of(FunctionCall *call, Value *result) {
    if (call->arguments[0].kind == KIND_LIST && call->count == 2)
        return list_index_of(call, call->variant, result);
    for (size_t i = 0; i < 2; i++)
        if (call->arguments[i].kind != KIND_STRING)
            return run_want(call->run, call->node->operands[i], &call->arguments[i], KIND_STRING);
    return (call->variant ? find_last : find_first)(call, result);
}

static bool prepare_pattern(ExprNode *call, Text source, Expr *expr, Error *error) {
    Pattern *pattern = pattern_compile_re2(source, error);
    if (pattern)
        call->pattern = *ARENA_PUSH(&expr->arena, expr->patterns, expr->pattern_count) = pattern;
    return pattern;
}

/* For a pattern that comes from a record or a table, and so is often the same as the last. */
static const Pattern *compile_pattern(FunctionCall *call) {
    enum { COMPILING_STEPS = 10000, STEPS_PER_BYTE = 16 };
    Run *run = call->run;
    Text source = call->arguments[1].text;
    bool known = run->last_pattern && text_equal(source, buffer_text(&run->last_pattern_source));
    if (!known || !run->last_pattern_paid)
        run->cost.steps += COMPILING_STEPS + STEPS_PER_BYTE * (int64_t)source.length;
    run->last_pattern_paid = true;
    if (known)
        return run->last_pattern;
    pattern_free(run->last_pattern);
    run->last_pattern_source.length = 0;
    buffer_add(&run->last_pattern_source, source);
    Error unused;
    return run->last_pattern = pattern_compile_re2(source, &unused);
}

static Match search_slowly(Run *run, const Pattern *pattern, Text text) {
    if (!run->budget)
        return MATCH_UNDECIDED;
    int64_t left = budget_left(run->budget, run->input->root);
    int64_t offered = left > 0 ? left : 0, spare = offered;
    Match match = pattern_search_slowly(pattern, run->matcher, text, &spare);
    run->budget->spent += offered - spare;
    /* It has used up its free steps too, and a loop could do that on each of its turns. */
    if (match == MATCH_UNDECIDED)
        run->cost.steps += BYTES_PER_STEP * (int64_t)text.length;
    return match;
}

static bool matches(FunctionCall *call, Value *result) {
    Run *run = call->run;
    const Pattern *pattern = call->node->pattern ? call->node->pattern : compile_pattern(call);
    if (!pattern)
        return call_refuse(call, 1, "not a regular expression");
    if (!run->matcher)
        run->matcher = pattern_matcher_new();
    Match match = pattern_search_quickly(pattern, run->matcher, call->arguments[0].text);
    if (match == MATCH_UNDECIDED)
        match = search_slowly(run, pattern, call->arguments[0].text);
    if (match != MATCH_UNDECIDED)
        return set_bool(result, match == MATCH_YES);
    return run_give_up(run, EXPR_OVER_BUDGET, call->node, "takes too many steps on this text");
}

#define TEST KIND_BOOL, .parameters = {KIND_STRING, KIND_STRING}
#define SEARCH KIND_NUMBER, {KIND_STRING | KIND_LIST, KIND_ANY, KIND_NUMBER}, .optional = 1

const Function search_functions[] = {
    {"contains", contains, TEST, .verb = "contain",
     .list_advice = "to look in a list, write x in list"},
    {"startsWith", starts_with, TEST, .verb = "start with"},
    {"endsWith", ends_with, TEST, .verb = "end with"},
    {"matches", matches, TEST, .verb = "match", .prepare = prepare_pattern},
    {"indexOf", index_of, SEARCH},
    {"lastIndexOf", index_of, SEARCH, .variant = true},
    {0},
};
