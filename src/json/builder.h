/* The handlers that fill a tape. yajl calls them through its callbacks, and the scanner inlines
 * them. They check no grammar, and no room: the tape is large enough for any outcome. */
#ifndef JLSIFT_JSON_BUILDER_H
#define JLSIFT_JSON_BUILDER_H

#include "json/duplicates.h"

/* The scanner keeps its builder in registers, which a single call with its address would undo. */
#define BUILDER_INLINE static inline __attribute__((always_inline))

enum { BUILDER_FEW_KEYS = 32 }; /* up to here, a new key is compared with those before it */

/* A container that is open; or, at the bottom of the stack, the text itself. */
typedef struct {
    Json *node;
    uint64_t key_bits; /* a Bloom filter of its keys */
    uint32_t count;
} OpenContainer;

typedef struct {
    Json *next;
    OpenContainer level;
    OpenContainer *outer; /* where the next level to be left open goes */
    OpenContainer *stack, *stack_end;
    Arena *arena;
    bool has_duplicate_keys;
} TapeBuilder;

/* The tape borrows the text of a scalar or a key. */
BUILDER_INLINE void builder_add_scalar(TapeBuilder *builder, JsonType type, Text text) {
    *builder->next++ = json_scalar(type, text);
    builder->level.count++;
}

BUILDER_INLINE void builder_add_key(TapeBuilder *builder, Text text) {
    Json *key = builder->next++;
    *key = json_scalar(JSON_STRING, text);
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t mix = text.length ? text.length * 5 + bytes[0] + bytes[text.length - 1] * 9u : 0;
    uint64_t bit = UINT64_C(1) << (mix & 63);
    if (builder->level.key_bits & bit && builder->level.count < BUILDER_FEW_KEYS)
        for (const Json *earlier = builder->level.node + 1; earlier < key;
             earlier = json_next(json_value_of(earlier)))
            if (text_equal_short(json_text(earlier), text))
                builder->has_duplicate_keys = true;
    builder->level.key_bits |= bit;
}

/* False if it would be too deep. */
BUILDER_INLINE bool builder_open(TapeBuilder *builder, JsonType type) {
    if (builder->outer == builder->stack_end)
        return false;
    *builder->outer++ =
        (OpenContainer){builder->level.node, builder->level.key_bits, builder->level.count + 1};
    builder->level = (OpenContainer){.node = builder->next};
    *builder->next++ = (Json){.type = type};
    return true;
}

BUILDER_INLINE void builder_close(TapeBuilder *builder) {
    Json *node = builder->level.node;
    node->length = builder->level.count;
    node->span = (uint32_t)(builder->next - node) & JSON_MOST_NODES;
    builder->level = *--builder->outer;
    if (node->length > BUILDER_FEW_KEYS && node->type == JSON_OBJECT &&
        !builder->has_duplicate_keys)
        builder->has_duplicate_keys = json_repeats_a_key(node, builder->arena);
}

/* What would close the innermost open container, or 0 outside any. */
BUILDER_INLINE char builder_closer(const TapeBuilder *builder) {
    if (!builder->level.node)
        return 0;
    return builder->level.node->type == JSON_OBJECT ? '}' : ']';
}

#endif
