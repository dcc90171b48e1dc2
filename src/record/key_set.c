#include "record/key_set.h"

#include "base/map.h"
#include "base/memory.h"

enum { FIRST_SLOT_COUNT = 8 };

/* Two hashes of a key's text, which stand for it. */
typedef struct KeySlot {
    uint64_t place; /* its low bits choose the table, and its high bits the slot */
    uint64_t check; /* its low bits are the marks; 0 in an empty slot */
} KeySlot;

static KeySlot slot_for(Text key) {
    return (KeySlot){hash_text(key, 0), hash_text(key, 1) & ~(uint64_t)KEY_ALL_MARKS};
}

static KeySlot *probe(const KeyTable *table, KeySlot wanted) {
    for (size_t i = (wanted.place >> 32) * table->slot_count >> 32;;
         i = i + 1 < table->slot_count ? i + 1 : 0) {
        KeySlot *slot = &table->slots[i];
        if (!slot->check ||
            (slot->place == wanted.place && (slot->check ^ wanted.check) <= KEY_ALL_MARKS))
            return slot;
    }
}

static void grow(KeyTable *table) {
    KeyTable old = *table;
    table->slot_count = old.slot_count ? old.slot_count / 2 * 3 : FIRST_SLOT_COUNT;
    table->slots = memory_new(table->slot_count, sizeof *table->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].check)
            *probe(table, old.slots[i]) = old.slots[i];
    free(old.slots);
}

KeyMarks key_set_mark(KeySet *set, Text key, KeyMarks marks) {
    if (!key.data)
        return 0;
    KeySlot wanted = slot_for(key);
    KeyTable *table = &set->tables[wanted.place % KEY_TABLES];
    if (table->count >= table->slot_count / 5 * 4)
        grow(table);
    KeySlot *slot = probe(table, wanted);
    KeyMarks earlier = slot->check & KEY_ALL_MARKS;
    table->count += !earlier;
    *slot = (KeySlot){wanted.place, wanted.check | earlier | marks};
    return earlier;
}

KeyMarks key_set_marks(const KeySet *set, Text key) {
    KeySlot wanted = slot_for(key);
    const KeyTable *table = &set->tables[wanted.place % KEY_TABLES];
    return table->count ? probe(table, wanted)->check & KEY_ALL_MARKS : 0;
}

bool key_set_add(KeySet *set, Text key) {
    return !key_set_mark(set, key, 1);
}

bool key_set_has(const KeySet *set, Text key) {
    return key_set_marks(set, key);
}

void key_set_free(KeySet *set) {
    for (size_t i = 0; i < KEY_TABLES; i++)
        free(set->tables[i].slots);
    *set = (KeySet){0};
}
