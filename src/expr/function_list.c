#include <stdlib.h>

#include "expr/function.h"
#include "expr/operators.h"

static bool size(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    size_t count = value->kind == KIND_STRING ? count_characters(value->text) : value->count;
    return set_number(result, number_of((int64_t)count));
}

/* Pays for an element that was just read, which must be of one of the kinds. */
static inline bool accept(FunctionCall *call, const Value *element, Kind kinds) {
    if (!(element->kind & kinds))
        return run_want(call->run, NULL, element, kinds);
    return run_spend(call->run, value_reading_steps(element) + value_weight(element));
}

static bool sum(FunctionCall *call, Value *result) {
    Cursor cursor = cursor_on(&call->arguments[0]);
    if (!cursor_next(&cursor, result, NULL))
        return set_number(result, number_of(0));
    if (!accept(call, result, KIND_NUMBER | KIND_DURATION))
        return false;
    for (Value element; cursor_next(&cursor, &element, NULL);)
        if (!accept(call, &element, result->kind) ||
            !operator_add(call->run, call->node, result, &element, result))
            return false;
    result->node = NULL; /* the sum of one is no more that element than the sum of two is */
    return true;
}

/* The variant is 1 for the greatest, and -1 for the least. */
static bool extreme(FunctionCall *call, Value *result) {
    Cursor cursor = cursor_on(&call->arguments[0]);
    if (!cursor_next(&cursor, result, NULL))
        return call_refuse(call, 0, "empty");
    if (!accept(call, result, KIND_ORDERED))
        return false;
    for (Value element; cursor_next(&cursor, &element, NULL);) {
        if (!accept(call, &element, result->kind) ||
            !run_spend(call->run, value_comparing_steps(&element, result)))
            return false;
        int order = value_order(&element, result);
        if (call->variant > 0 ? order > 0 : order < 0)
            *result = element;
    }
    return true;
}

static bool is_sorted(FunctionCall *call, Value *result) {
    Cursor cursor = cursor_on(&call->arguments[0]);
    bool sorted = true;
    for (Value previous = {0}, element; cursor_next(&cursor, &element, NULL); previous = element) {
        if (!accept(call, &element, previous.kind ? previous.kind : KIND_ORDERED))
            return false;
        sorted &= !previous.kind || value_order(&previous, &element) <= 0;
    }
    return set_bool(result, sorted);
}

/* A copy of the first argument's elements, which is paid for. NULL past the budget. */
static Value *copy_elements(FunctionCall *call) {
    const Value *list = &call->arguments[0];
    Value *items = run_new_items(call->run, list->count);
    if (!items || !run_spend(call->run, value_weight(list)))
        return NULL;
    Cursor cursor = cursor_on(list);
    for (size_t i = 0; i < list->count; i++)
        cursor_next(&cursor, &items[i], NULL);
    return items;
}

/* Equal numbers may be spelt differently, so the order of the record breaks ties. */
static int compare_elements(const void *left, const void *right) {
    const Value *a = left, *b = right;
    int order = value_order(a, b);
    uintptr_t x = (uintptr_t)a->node, y = (uintptr_t)b->node;
    return order ? order : (x > y) - (x < y);
}

static bool sort(FunctionCall *call, Value *result) {
    size_t count = call->arguments[0].count;
    Value *items = copy_elements(call);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!accept(call, &items[i], i ? items[0].kind : KIND_ORDERED))
            return false;
    qsort(items, count, sizeof *items, compare_elements);
    return run_collect(call->run, KIND_LIST, items, count, result);
}

bool list_reverse(FunctionCall *call, Value *result) {
    size_t count = call->arguments[0].count;
    Value *items = copy_elements(call);
    if (!items)
        return false;
    for (size_t i = 0; i < count / 2; i++) {
        Value swapped = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = swapped;
    }
    return run_collect(call->run, KIND_LIST, items, count, result);
}

static bool slice(FunctionCall *call, Value *result) {
    int64_t count = (int64_t)call->arguments[0].count, from = 0, to = 0;
    if (!call_integer(call, 1, 0, count, &from) || !call_integer(call, 2, from, count, &to))
        return false;
    const Value *items = copy_elements(call);
    return items && run_collect(call->run, KIND_LIST, items + from, (size_t)(to - from), result);
}

/* The variant is true for the last. */
static bool end_element(FunctionCall *call, Value *result) {
    Cursor cursor = cursor_on(&call->arguments[0]);
    *result = (Value){.kind = KIND_NONE};
    while (cursor_next(&cursor, result, NULL)) {
        if (!run_spend(call->run, 1 + value_reading_steps(result)))
            return false;
        if (!call->variant)
            break;
    }
    return true;
}

/* By one level. */
static bool flatten(FunctionCall *call, Value *result) {
    size_t outer = call->arguments[0].count, count = 0;
    const Value *elements = copy_elements(call);
    if (!elements)
        return false;
    for (size_t i = 0; i < outer; i++)
        count += elements[i].kind == KIND_LIST ? elements[i].count : 1;
    Value *items = run_new_items(call->run, count), *next = items;
    if (!items)
        return false;
    for (size_t i = 0; i < outer; i++)
        if (elements[i].kind != KIND_LIST)
            *next++ = elements[i];
        else
            for (Cursor cursor = cursor_on(&elements[i]); cursor_next(&cursor, next, NULL);)
                next++;
    return run_collect(call->run, KIND_LIST, items, count, result);
}

bool list_index_of(FunctionCall *call, bool last, Value *result) {
    const Value *wanted = &call->arguments[1];
    Cursor cursor = cursor_on(&call->arguments[0]);
    int64_t position = -1, at = 0;
    for (Value element; (last || position < 0) && cursor_next(&cursor, &element, NULL); at++) {
        if (!run_spend(call->run,
                       value_reading_steps(&element) + value_comparing_steps(wanted, &element)))
            return false;
        if (value_equal(wanted, &element, &call->run->scratch))
            position = at;
    }
    return set_number(result, number_of(position));
}

static bool join(FunctionCall *call, Value *result) {
    const Value *list = &call->arguments[0];
    Text separator = call->count > 1 ? call->arguments[1].text : TEXT("");
    if (!run_afford_buffer(call->run, 0))
        return false;
    Buffer joined = buffer_in(&call->run->scratch);
    Cursor cursor = cursor_on(list);
    for (Value element; cursor_next(&cursor, &element, NULL);) {
        if (!accept(call, &element, KIND_STRING) ||
            !run_afford(call->run, element.text.length + separator.length, BUFFER_OVERHEAD))
            return false;
        buffer_add(&joined, element.text);
        if (cursor.left)
            buffer_add(&joined, separator);
    }
    return set_string(result, buffer_text(&joined));
}

#define EXTREME(sign) extreme, KIND_ORDERED, {KIND_LIST}, .variant = sign, .gathers = true

const Function list_functions[] = {
    {"size", size, KIND_NUMBER, .parameters = {KIND_STRING | KIND_COLLECTION}},
    {"sum", sum, KIND_NUMBER | KIND_DURATION, .parameters = {KIND_LIST}},
    {"min", EXTREME(-1)},
    {"math.least", EXTREME(-1)},
    {"max", EXTREME(1)},
    {"math.greatest", EXTREME(1)},
    {"isSorted", is_sorted, KIND_BOOL, .parameters = {KIND_LIST}},
    {"sort", sort, KIND_LIST, .parameters = {KIND_LIST}},
    {"slice", slice, KIND_LIST, .parameters = {KIND_LIST, KIND_NUMBER, KIND_NUMBER}},
    {"first", end_element, KIND_ANY | KIND_NONE, .parameters = {KIND_LIST}},
    {"last", end_element, KIND_ANY | KIND_NONE, .parameters = {KIND_LIST}, .variant = true},
    {"flatten", flatten, KIND_LIST, .parameters = {KIND_LIST}},
    {"join", join, KIND_STRING, {KIND_LIST, KIND_STRING}, .optional = 1},
    {0},
};
