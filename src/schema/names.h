/* A fixed set of names, numbered in the order of their adding, for quick look-up of keys. */
#ifndef JLSIFT_SCHEMA_NAMES_H
#define JLSIFT_SCHEMA_NAMES_H

#include "base/map.h"

/* For the checker's inner loops. The rarer half of a step is out of line, so that the common half
 * saves fewer registers. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

enum { LONGEST_SHORT_NAME = 16 };

/* A text with its two ends as machine words. With the length, they are all of a short name. */
typedef struct {
    Text text;
    uint64_t head, tail;
} Name;

/* It borrows its names. */
typedef struct {
    Name *items;
    size_t count;
    uint32_t *slots; /* numbers from 1, by hash */
    size_t slot_mask;
    unsigned shift; /* leaves the top bits of a hash, which are the best mixed */
    uint64_t seed;  /* differs from run to run, so that input cannot be made to collide */
} Names;

Names names_new(size_t capacity, Arena *arena);

/* The number of the name, which is added if it is new. */
size_t names_add(Names *names, Text text);

static ALWAYS_INLINE Name name_from(Text text) {
    Name name = {text};
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.length >= 8) {
        memcpy(&name.head, bytes, 8);
        memcpy(&name.tail, bytes + text.length - 8, 8);
    } else if (text.length >= 4) {
        uint32_t head, tail;
        memcpy(&head, bytes, 4);
        memcpy(&tail, bytes + text.length - 4, 4);
        name.head = head;
        name.tail = tail;
    } else if (text.length >= 2) {
        uint16_t head;
        memcpy(&head, bytes, 2);
        name.head = head;
        name.tail = bytes[text.length - 1];
    } else if (text.length) {
        name.head = bytes[0];
    }
    return name;
}

/* For short names this is equality. */
static ALWAYS_INLINE bool name_ends_equal(const Name *a, const Name *b) {
    return a->head == b->head && a->tail == b->tail && a->text.length == b->text.length;
}

/* The slot that holds a short name, or the empty one where it belongs. */
static ALWAYS_INLINE uint32_t *names_probe_short(const Names *names, const Name *name) {
    uint64_t hash = (name->head + names->seed) * names->seed;
    hash = (((hash >> 32 | hash << 32) ^ name->tail) + name->text.length) * names->seed;
    for (size_t i = (size_t)(hash >> names->shift);; i = (i + 1) & names->slot_mask) {
        uint32_t *slot = &names->slots[i];
        if (!*slot || name_ends_equal(name, &names->items[*slot - 1]))
            return slot;
    }
}

/* The same for a name of any length. */
uint32_t *names_probe(const Names *names, Text text);

/* The number of the name, or `names->count`. */
static inline size_t names_find(const Names *names, Text text) {
    uint32_t number = *names_probe(names, text);
    return number ? number - 1 : names->count;
}

static inline bool names_have(const Names *names, Text text) {
    return *names_probe(names, text);
}

#endif
