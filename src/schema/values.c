#include "schema/values.h"

#include "json/compare.h"

enum { MOST_SCANNED = 4 };

Values values_new(size_t capacity, Arena *arena) {
    if (capacity <= MOST_SCANNED)
        return (Values){.slots = ARENA_ARRAY(arena, ValueSlot, capacity + 1)};
    size_t slot_count = MOST_SCANNED;
    while (slot_count < capacity + capacity / 3)
        slot_count *= 2;
    return (Values){.slots = ARENA_ARRAY(arena, ValueSlot, slot_count),
                    .slot_mask = slot_count - 1};
}

void values_grow(Values *values, size_t capacity, Arena *arena) {
    Values larger = values_new(capacity, arena);
    for (const ValueSlot *old = values->slots; old <= values->slots + values->slot_mask; old++) {
        if (!old->value)
            continue;
        size_t i = old->hash;
        while (larger.slots[i & larger.slot_mask].value)
            i++;
        larger.slots[i & larger.slot_mask] = *old;
    }
    values->slots = larger.slots;
    values->slot_mask = larger.slot_mask;
}

static uint32_t hash_of(const Values *values, const Json *value) {
    return values->slot_mask ? (uint32_t)json_hash(value) : 0;
}

/* The slot that holds an equal value, or the empty one where it belongs. */
static ValueSlot *probe(const Values *values, const Json *value, uint32_t hash, Arena *scratch) {
    for (size_t i = hash;; i++) {
        ValueSlot *slot = &values->slots[values->slot_mask ? i & values->slot_mask : i];
        if (!slot->value || (slot->hash == hash && slot->value->span == value->span &&
                             json_equal(slot->value, value, scratch)))
            return slot;
    }
}

size_t values_add(Values *values, const Json *value, size_t number, Arena *scratch) {
    uint32_t hash = hash_of(values, value);
    ValueSlot *slot = probe(values, value, hash, scratch);
    if (!slot->value) {
        *slot = (ValueSlot){value, hash, (uint32_t)number};
        values->count++;
        if (value->span > values->largest_span)
            values->largest_span = value->span;
    }
    return slot->number;
}

const ValueSlot *values_find(const Values *values, const Json *value, Arena *scratch) {
    if (value->span > values->largest_span)
        return NULL;
    const ValueSlot *slot = probe(values, value, hash_of(values, value), scratch);
    return slot->value ? slot : NULL;
}
