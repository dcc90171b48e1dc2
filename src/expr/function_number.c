#include "expr/duration.h"
#include "expr/function.h"
#include "json/arithmetic.h"

static bool absolute(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    if (value->kind == KIND_NUMBER)
        return set_number(result, number_sign(&value->number) < 0 ? number_negate(value->number)
                                                                  : value->number);
    *result = *value;
    if (value->time.seconds < 0)
        result->time = duration_negate(value->time);
    return true;
}

static bool round_number(FunctionCall *call, Value *result) {
    int64_t places = 0;
    if (call->count > 1 && !call_integer(call, 1, -ARITHMETIC_DIGITS, ARITHMETIC_DIGITS, &places))
        return false;
    RunMark mark = run_mark(call->run);
    Number rounded = number_round(&call->arguments[0].number, -places, (Rounding)call->variant,
                                  &call->run->scratch);
    return run_keep_number(call->run, &mark, rounded, result);
}

#define ROUNDING(rounding)                                                                         \
    round_number, KIND_NUMBER, {KIND_NUMBER, KIND_NUMBER}, .optional = 1, .variant = rounding

#define SIGNED (KIND_NUMBER | KIND_DURATION)

const Function number_functions[] = {
    {"abs", absolute, SIGNED, .parameters = {SIGNED}},
    {"math.abs", absolute, SIGNED, .parameters = {SIGNED}},
    {"round", ROUNDING(ROUND_HALF_AWAY)},
    {"math.round", ROUNDING(ROUND_HALF_AWAY)},
    {"floor", ROUNDING(ROUND_FLOOR)},
    {"math.floor", ROUNDING(ROUND_FLOOR)},
    {"ceil", ROUNDING(ROUND_CEILING)},
    {"math.ceil", ROUNDING(ROUND_CEILING)},
    {"trunc", ROUNDING(ROUND_TO_ZERO)},
    {"math.trunc", ROUNDING(ROUND_TO_ZERO)},
    {0},
};
