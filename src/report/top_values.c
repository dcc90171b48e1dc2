#include "report/top_values.h"

#include <stdlib.h>

static uint64_t upper_bound(const CommonValue *value) {
    return value->count + value->inherited;
}

static CommonValue *free_slot(TopValues *commonest, Arena *arena) {
    if (commonest->count < COMMONEST_SLOTS) {
        CommonValue *added = ARENA_PUSH(arena, commonest->values, commonest->count);
        added->text = buffer_in(arena);
        return added;
    }
    CommonValue *rarest = commonest->values;
    for (size_t i = 1; i < commonest->count; i++)
        if (upper_bound(&commonest->values[i]) < upper_bound(rarest))
            rarest = &commonest->values[i];
    rarest->inherited = upper_bound(rarest);
    buffer_clear(&rarest->text);
    return rarest;
}

bool top_values_add(TopValues *commonest, Text value, Arena *arena) {
    for (size_t i = 0; i < commonest->count; i++) {
        if (text_equal(buffer_text(&commonest->values[i].text), value)) {
            commonest->values[i].count++;
            return false;
        }
    }
    CommonValue *slot = free_slot(commonest, arena);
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

void top_values_sort(TopValues *commonest) {
    if (commonest->count)
        qsort(commonest->values, commonest->count, sizeof *commonest->values, commoner_first);
}
