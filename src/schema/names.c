#include "schema/names.h"

/* A small set can afford to be sparse, which spares most second probes. */
enum { MOST_SPARSE = 64 };

Names names_new(size_t capacity, Arena *arena) {
    size_t slot_count = 2;
    while (slot_count < (capacity <= MOST_SPARSE ? 8 : 2) * capacity)
        slot_count *= 2;
    return (Names){.items = ARENA_ARRAY(arena, Name, capacity),
                   .slots = ARENA_ARRAY(arena, uint32_t, slot_count),
                   .slot_mask = slot_count - 1,
                   .shift = 64 - (unsigned)__builtin_ctzll(slot_count),
                   .seed = hash_text(TEXT("names"), 0) | 1};
}

static OUT_OF_LINE uint32_t *probe_long(const Names *names, Text text) {
    for (size_t i = hash_text(text, 0);; i++) {
        uint32_t *slot = &names->slots[i & names->slot_mask];
        if (!*slot || text_equal(text, names->items[*slot - 1].text))
            return slot;
    }
}

uint32_t *names_probe(const Names *names, Text text) {
    if (text.length > LONGEST_SHORT_NAME)
        return probe_long(names, text);
    Name name = name_from(text);
    return names_probe_short(names, &name);
}

size_t names_add(Names *names, Text text) {
    uint32_t *slot = names_probe(names, text);
    if (!*slot) {
        names->items[names->count++] = name_from(text);
        *slot = (uint32_t)names->count;
    }
    return *slot - 1;
}
