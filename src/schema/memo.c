#include "schema/memo.h"

enum { FIRST_SLOT_COUNT = 16, CROWD = 4096 };

/* The slot that holds the entry, or the empty one where it belongs. */
static MemoEntry *probe(const Memo *memo, const Json *value, uint64_t about) {
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = (uint64_t)(uintptr_t)value * golden;
    hash = (hash ^ (hash >> 32) ^ about) * golden;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        MemoEntry *slot = &memo->slots[i & (memo->slot_count - 1)];
        if (!slot->value || (slot->value == value && slot->about == about))
            return slot;
    }
}

MemoEntry *memo_look_up(const Memo *memo, const Json *value, uint64_t about) {
    MemoEntry *slot = probe(memo, value, about);
    return slot->value ? slot : NULL;
}

static void grow(Memo *memo, Arena *arena) {
    Memo old = *memo;
    memo->slot_count = old.slot_count ? 2 * old.slot_count : FIRST_SLOT_COUNT;
    memo->slots = ARENA_ARRAY(arena, MemoEntry, memo->slot_count);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].value)
            *probe(memo, old.slots[i].value, old.slots[i].about) = old.slots[i];
}

MemoEntry *memo_put(Memo *memo, const Json *value, uint64_t about, Arena *arena) {
    if (memo->count == memo->slot_count - memo->slot_count / 4)
        grow(memo, arena);
    MemoEntry *slot = probe(memo, value, about);
    if (!slot->value) {
        *slot = (MemoEntry){.value = value, .about = about};
        memo->count++;
    }
    return slot;
}

bool memo_clear_if_crowded(Memo *memo) {
    if (memo->count < CROWD || memo->count < memo->slot_count / 2)
        return false;
    memset(memo->slots, 0, memo->slot_count * sizeof *memo->slots);
    memo->count = 0;
    return true;
}
