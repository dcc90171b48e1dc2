#include "base/map.h"

#define XXH_INLINE_ALL /* keys are short, and the call would cost as much as the hash */
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_SLOT_COUNT = 16 };

typedef struct MapSlot {
    uint32_t hash;
    uint32_t entry; /* from 1; 0 is an empty slot */
} MapSlot;

uint64_t hash_text(Text text, uint64_t salt) {
    /* Address-space randomisation moves this object in each run. */
    static const char anchor = 0;
    return XXH3_64bits_withSeed(text.data, text.length, salt + (uintptr_t)&anchor);
}

/* The slot that holds `key`, or the empty one where it belongs. */
static inline MapSlot *probe(const Map *map, Text key, uint32_t hash) {
    for (size_t i = hash;; i++) {
        MapSlot *slot = &map->slots[i & (map->slot_count - 1)];
        if (!slot->entry ||
            (slot->hash == hash && text_equal_short(map->entries[slot->entry - 1].key, key)))
            return slot;
    }
}

static void grow(Map *map) {
    MapSlot *old = map->slots;
    size_t old_count = map->slot_count;
    if (old_count > UINT32_MAX / 2)
        memory_exhausted();
    /* In this order, the map is whole wherever memory runs out. */
    size_t slot_count = old_count ? 2 * old_count : FIRST_SLOT_COUNT;
    map->entries = memory_resize(map->entries, slot_count / 2, sizeof *map->entries);
    map->slots = memory_new(slot_count, sizeof *map->slots);
    map->slot_count = slot_count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].entry)
            *probe(map, map->entries[old[i].entry - 1].key, old[i].hash) = old[i];
    free(old);
}

MapEntry *map_find(const Map *map, Text key) {
    if (map->count == 0)
        return NULL;
    const MapSlot *slot = probe(map, key, (uint32_t)hash_text(key, 0));
    return slot->entry ? &map->entries[slot->entry - 1] : NULL;
}

MapEntry *map_put(Map *map, Text key) {
    if (map->count == map->slot_count / 2)
        grow(map);
    uint32_t hash = (uint32_t)hash_text(key, 0);
    MapSlot *slot = probe(map, key, hash);
    if (!slot->entry) {
        Text copy = arena_copy(&map->keys, key);
        map->entries[map->count++] = (MapEntry){.key = copy, .count = 0};
        *slot = (MapSlot){hash, (uint32_t)map->count};
    }
    return &map->entries[slot->entry - 1];
}

void map_free(Map *map) {
    free(map->entries);
    free(map->slots);
    arena_free(&map->keys);
    *map = (Map){0};
}
