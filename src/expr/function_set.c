/* Functions that take lists as sets, in linear time. */
#include "expr/function.h"
#include "expr/set.h"

/* Fills `set` with the list's elements. Its `values` are the first of each, and `count` of them. */
static bool gather(Run *run, const Value *list, ValueSet *set, uint32_t *count) {
    Value *items = run_new_items(run, list->count);
    if (!items || !run_afford(run, list->count, SET_BYTES_PER_PLACE) ||
        !run_spend(run, value_weight(list)))
        return false;
    *set = (ValueSet){.values = items};
    value_set_open(set, list->count, &run->scratch);
    *count = 0;
    for (Cursor cursor = cursor_on(list); cursor_next(&cursor, &items[*count], NULL);) {
        uint32_t *slot = value_set_slot(set, &items[*count], &run->scratch);
        if (!*slot)
            *slot = ++*count;
    }
    return true;
}

static bool distinct(FunctionCall *call, Value *result) {
    ValueSet set;
    uint32_t count;
    return gather(call->run, &call->arguments[0], &set, &count) &&
           run_collect(call->run, KIND_LIST, set.values, count, result);
}

typedef enum { SETS_CONTAIN, SETS_EQUIVALENT, SETS_INTERSECT } Relation;

static bool relate(FunctionCall *call, Value *result) {
    ValueSet first, second;
    uint32_t in_first, in_second, in_both = 0;
    if (!gather(call->run, &call->arguments[0], &first, &in_first) ||
        !gather(call->run, &call->arguments[1], &second, &in_second))
        return false;
    for (uint32_t i = 0; i < in_second; i++)
        in_both += *value_set_slot(&first, &second.values[i], &call->run->scratch) != 0;
    if (call->variant == SETS_INTERSECT)
        return set_bool(result, in_both > 0);
    return set_bool(result,
                    in_both == in_second && (call->variant == SETS_CONTAIN || in_both == in_first));
}

#define RELATION(relation) relate, KIND_BOOL, {KIND_LIST, KIND_LIST}, .variant = relation

const Function set_functions[] = {
    {"distinct", distinct, KIND_LIST, .parameters = {KIND_LIST}},
    {"sets.contains", RELATION(SETS_CONTAIN)},
    {"sets.equivalent", RELATION(SETS_EQUIVALENT)},
    {"sets.intersects", RELATION(SETS_INTERSECT)},
    {0},
};
