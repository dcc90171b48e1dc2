/* Conversions, types, and what ends a selection that may find nothing. */
#include "expr/function.h"
#include "json/arithmetic.h"

static bool identity(FunctionCall *call, Value *result) {
    *result = call->arguments[0];
    return true;
}

/* JSON's grammar, but for a plus sign and leading zeros. */
static bool read_number(Text text, Number *number) {
    size_t start = text_starts_with(text, TEXT("-")) || text_starts_with(text, TEXT("+"));
    while (start + 1 < text.length && text.data[start] == '0' && is_digit(text.data[start + 1]))
        start++;
    Text digits = text_from(text, start);
    if (!number_is_valid(digits) || digits.data[0] == '-')
        return false;
    *number = text.data[0] == '-' ? number_negate(number_parse(digits)) : number_parse(digits);
    return true;
}

typedef enum { TO_DOUBLE, TO_INT, TO_UINT } NumberConversion;

static bool to_number(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    Number number;
    if (value->kind == KIND_NUMBER)
        number = value->number;
    else if (value->kind == KIND_TIMESTAMP)
        number = number_of(value->time.seconds);
    else if (!read_number(value->text, &number))
        return call_refuse(call, 0, "not a number");
    else if (call->variant != TO_DOUBLE && !number_is_integer(&number))
        return call_refuse(call, 0, "not a whole number");
    if (call->variant == TO_DOUBLE)
        return set_number(result, number);
    RunMark mark = run_mark(call->run);
    number = number_round(&number, 0, ROUND_TO_ZERO, &call->run->scratch);
    if (call->variant == TO_UINT && number_sign(&number) < 0)
        return call_refuse(call, 0, "below zero");
    return run_keep_number(call->run, &mark, number, result);
}

static bool to_string(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    if (value->kind == KIND_STRING)
        return identity(call, result);
    Text text = value_spell(value, &call->run->scratch);
    return run_afford(call->run, text.length + 1, BUFFER_OVERHEAD) && set_string(result, text);
}

static bool to_bool(FunctionCall *call, Value *result) {
    static const char *const spellings[] = {"0",    "1",     "f",    "t",     "false",
                                            "true", "False", "True", "FALSE", "TRUE"};
    const Value *value = &call->arguments[0];
    if (value->kind == KIND_BOOL)
        return identity(call, result);
    int index = text_index(value->text, spellings, COUNT_OF(spellings));
    return index < 0 ? call_refuse(call, 0, "not true or false") : set_bool(result, index % 2);
}

static bool type_of(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    bool is_integer = value->kind == KIND_NUMBER && number_is_integer(&value->number);
    *result = (Value){.kind = KIND_TYPE, .type = value->kind | (is_integer ? TYPE_INT : 0u)};
    return true;
}

static bool has_value(FunctionCall *call, Value *result) {
    return set_bool(result, call->arguments[0].kind != KIND_NONE);
}

static bool or_value(FunctionCall *call, Value *result) {
    *result = call->arguments[call->arguments[0].kind == KIND_NONE];
    return true;
}

static bool unwrap(FunctionCall *call, Value *result) {
    if (call->arguments[0].kind == KIND_NONE)
        return run_refuse(call->run, call->node->operands[0], NULL, "missing");
    return identity(call, result);
}

#define NUMERIC (KIND_NUMBER | KIND_STRING)
#define OPTIONAL (KIND_ANY | KIND_NONE)

const Function conversion_functions[] = {
    {"double", to_number, KIND_NUMBER, .parameters = {NUMERIC}, .variant = TO_DOUBLE},
    {"int", to_number, KIND_NUMBER, .parameters = {NUMERIC | KIND_TIMESTAMP}, .variant = TO_INT},
    {"uint", to_number, KIND_NUMBER, .parameters = {NUMERIC}, .variant = TO_UINT},
    {"string", to_string, KIND_STRING, .parameters = {KIND_ORDERED | KIND_TYPE}},
    {"bool", to_bool, KIND_BOOL, .parameters = {KIND_BOOL | KIND_STRING}},
    {"dyn", identity, KIND_ANY, .parameters = {KIND_ANY}},
    {"type", type_of, KIND_TYPE, .parameters = {KIND_ANY}},
    {"hasValue", has_value, KIND_BOOL, .parameters = {OPTIONAL}},
    {"orValue", or_value, KIND_ANY, .parameters = {OPTIONAL, KIND_ANY}},
    {"value", unwrap, KIND_ANY, .parameters = {OPTIONAL}},
    {0},
};
