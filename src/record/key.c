#include "record/key.h"

#include <xxhash.h>

#include "base/buffer.h"
#include "base/memory.h"

enum { SHORT_LINE = 64 << 10 };

static void add_place(Buffer *out, KeyPlace place) {
    buffer_add(out, place.source);
    buffer_add_byte(out, '\0');
    buffer_add_count(out, place.line);
    if (place.frame == FRAME_VALUES) {
        buffer_add_byte(out, ':');
        buffer_add_count(out, place.offset);
    }
    buffer_add_byte(out, '\0');
}

static Text spell(XXH128_hash_t hash, Arena *arena) {
    char *digits = arena_alloc(arena, KEY_DIGITS);
    for (size_t i = KEY_DIGITS / 2; i-- > 0; hash.high64 >>= 4, hash.low64 >>= 4) {
        digits[i] = "0123456789abcdef"[hash.high64 & 15];
        digits[KEY_DIGITS / 2 + i] = "0123456789abcdef"[hash.low64 & 15];
    }
    return (Text){digits, KEY_DIGITS};
}

Text key_of_line(KeyPlace place, Text raw, Arena *arena) {
    if (raw.length > SHORT_LINE) {
        KeyHasher *hasher = key_hasher_new(place);
        key_hasher_add(hasher, raw);
        return key_hasher_finish(hasher, arena);
    }
    /* A copy costs less than the state that hashing in pieces needs. */
    Buffer whole = buffer_in(arena);
    buffer_reserve(&whole, place.source.length + raw.length);
    add_place(&whole, place);
    buffer_add(&whole, raw);
    return spell(XXH3_128bits(whole.data, whole.length), arena);
}

static XXH3_state_t *state_of(KeyHasher *hasher) {
    return (XXH3_state_t *)hasher;
}

KeyHasher *key_hasher_new(KeyPlace place) {
    Buffer start = {0};
    add_place(&start, place);
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        memory_exhausted();
    XXH3_128bits_reset(state);
    XXH3_128bits_update(state, start.data, start.length);
    buffer_free(&start);
    return (KeyHasher *)state;
}

void key_hasher_add(KeyHasher *hasher, Text piece) {
    XXH3_128bits_update(state_of(hasher), piece.data, piece.length);
}

Text key_hasher_finish(KeyHasher *hasher, Arena *arena) {
    XXH128_hash_t hash = XXH3_128bits_digest(state_of(hasher));
    key_hasher_free(hasher);
    return spell(hash, arena);
}

void key_hasher_free(KeyHasher *hasher) {
    XXH3_freeState(state_of(hasher));
}
