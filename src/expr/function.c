#include "expr/function.h"

#include "base/suggest.h"

static const Function *const tables[] = {
    conversion_functions, format_functions, list_functions,   number_functions,
    search_functions,     set_functions,    string_functions, time_functions,
};

/* What other languages call them. */
static const char *const foreign_names[][2] = {
    {"len", "size"},         {"length", "size"},       {"count", "size"},
    {"lower", "lowerAscii"}, {"upper", "upperAscii"},  {"toLowerCase", "lowerAscii"},
    {"strip", "trim"},       {"includes", "contains"}, {"toUpperCase", "upperAscii"},
    {"str", "string"},       {"float", "double"},      {"number", "double"},
    {"any", "exists"},       {"some", "exists"},       {"every", "all"},
    {"unique", "distinct"},
};

const Function *function_named(Text name) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Function *function = tables[i]; function->name; function++)
            if (text_is(name, function->name))
                return function;
    return NULL;
}

Text function_suggest(Text name) {
    for (size_t i = 0; i < COUNT_OF(foreign_names); i++)
        if (text_is(name, foreign_names[i][0]))
            return text_of(foreign_names[i][1]);
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Function *function = tables[i]; function->name; function++)
            suggest_offer(&suggestion, text_of(function->name));
    return suggestion.nearest;
}

size_t function_most_arguments(const Function *function) {
    size_t count = 0;
    while (count < FUNCTION_MOST_ARGUMENTS && function->parameters[count])
        count++;
    return count;
}

bool function_call(Run *run, const ExprNode *node, Value *result) {
    const Function *function = node->function;
    FunctionCall call;
    call.run = run;
    call.node = node;
    call.variant = function->variant;
    call.count = node->count;
    if (!evaluate_operands(run, node, call.count, call.arguments))
        return false;
    for (size_t i = 0; i < call.count; i++) {
        const Value *argument = &call.arguments[i];
        if (!(argument->kind & function->parameters[i])) {
            run_want(run, node->operands[i], argument, function->parameters[i]);
            return call.arguments[0].kind == KIND_LIST && run_advise(run, function->list_advice);
        }
        if (!(argument->kind & KIND_COLLECTION) && !run_spend(run, value_weight(argument)))
            return false;
    }
    return function->body(&call, result);
}

bool call_integer(FunctionCall *call, size_t argument, int64_t least, int64_t most,
                  int64_t *integer) {
    const Number *number = &call->arguments[argument].number;
    if (!number_is_integer(number))
        return call_refuse(call, argument, "not a whole number");
    return (number_to_int64(number, integer) && *integer >= least && *integer <= most) ||
           call_refuse(call, argument, "out of range");
}

bool call_position(FunctionCall *call, size_t argument, size_t *offset) {
    Text text = call->arguments[0].text;
    int64_t position = 0;
    if (!call_integer(call, argument, 0, (int64_t)count_characters(text), &position))
        return false;
    for (*offset = 0; position; position--)
        *offset += first_character(text_from(text, *offset)).length;
    return true;
}
