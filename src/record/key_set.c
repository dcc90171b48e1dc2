#include "record/key.h"

#include "base/map.h"
#include "base/memory.h"

enum { FIRST_SLOT_COUNT = 1024 };

/* Two hashes of a key's text, as a key that was read back may be any string. */
typedef struct KeySlot {
    uint64_t place;
    uint64_t check; /* 0 in an empty slot */
} KeySlot;

static KeySlot *probe(const KeySet *set, KeySlot wanted) {
    for (size_t i = (size_t)wanted.place;; i++) {
        KeySlot *slot = &set->slots[i & (set->slot_count - 1)];
        if (!slot->check || (slot->check == wanted.check && slot->place == wanted.place))
            return slot;
    }
}

static void grow(KeySet *set) {
    KeySet old = *set;
    set->slot_count = old.slot_count ? 2 * old.slot_count : FIRST_SLOT_COUNT;
    set->slots = memory_new(set->slot_count, sizeof *set->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].check)
            *probe(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

bool key_set_add(KeySet *set, Text key) {
    if (!key.data)
        return true;
    if (set->count == set->slot_count / 4 * 3)
        grow(set);
    KeySlot wanted = {hash_text(key, 0), hash_text(key, 1) | 1};
    KeySlot *slot = probe(set, wanted);
    if (slot->check)
        return false;
    *slot = wanted;
    set->count++;
    return true;
}

void key_set_free(KeySet *set) {
    free(set->slots);
    *set = (KeySet){0};
}
