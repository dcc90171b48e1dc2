#include "report/top_values.h"

#include <stdlib.h>

static uint64_t upper_bound(const CommonValue *value) {
    return value->count + value->inherited;
}

static CommonValue *free_slot(TopValues *top, Arena *arena) {
    if (top->count < COMMONEST_SLOTS) {
        CommonValue *added = ARENA_PUSH(arena, top->values, top->count);
        added->text = buffer_in(arena);
        return added;
    }
    CommonValue *rarest = top->values;
    for (size_t i = 1; i < top->count; i++)
        if (upper_bound(&top->values[i]) < upper_bound(rarest))
            rarest = &top->values[i];
    rarest->inherited = upper_bound(rarest);
    buffer_clear(&rarest->text);
    return rarest;
}

bool top_values_add(TopValues *top, Text value, Arena *arena) {
    for (size_t i = 0; i < top->count; i++) {
        if (text_equal(buffer_text(&top->values[i].text), value)) {
            top->values[i].count++;
            return false;
        }
    }
    CommonValue *slot = free_slot(top, arena);
    buffer_add(&slot->text, value);
    slot->count = 1;
    return true;
}

static int commoner_first(const void *left, const void *right) {
    const CommonValue *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return text_compare(buffer_text(&a->text), buffer_text(&b->text));
}

void top_values_sort(TopValues *top) {
    if (top->count)
        qsort(top->values, top->count, sizeof *top->values, commoner_first);
}
