#include "base/arena.h"

#include <stdarg.h>

#include "base/buffer.h"
#include "base/memory.h"

enum { FIRST_CHUNK = 16 << 10, LARGEST_KEPT_CHUNK = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

static void use_chunk(Arena *arena, ArenaChunk *chunk) {
    *arena = (Arena){.next = chunk->bytes, .room = chunk->size, .chunk = chunk};
}

void arena_add_chunk(Arena *arena, size_t size) {
    size_t wanted = arena->chunk ? 2 * arena->chunk->size : FIRST_CHUNK;
    if (wanted > LARGEST_KEPT_CHUNK)
        wanted = LARGEST_KEPT_CHUNK;
    if (wanted <= size)
        wanted = size + FIRST_CHUNK;
    ArenaChunk *chunk = memory_resize(NULL, sizeof *chunk + wanted, 1);
    chunk->older = arena->chunk;
    chunk->size = wanted;
    use_chunk(arena, chunk);
}

static bool has_large_chunk_to_itself(const Arena *arena, const char *block, size_t size) {
    return size > LARGEST_KEPT_CHUNK && block == arena->chunk->bytes &&
           block + arena_aligned(size) == arena->next;
}

void *arena_resize(Arena *arena, void *block, size_t old_size, size_t size) {
    if (!has_large_chunk_to_itself(arena, block, old_size)) {
        void *copy = arena_alloc(arena, size);
        return block ? memcpy(copy, block, old_size < size ? old_size : size) : copy;
    }
    /* The copies that it outgrew would add up to twice its size. */
    ArenaChunk *chunk = memory_resize(arena->chunk, sizeof *chunk + size + FIRST_CHUNK, 1);
    chunk->size = size + FIRST_CHUNK;
    use_chunk(arena, chunk);
    return arena_alloc(arena, size);
}

void *arena_new(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX)
        memory_exhausted();
    return memset(arena_alloc(arena, total), 0, total);
}

void *arena_extend(Arena *arena, void *items, size_t count, size_t size) {
    /* The capacity is implied: the array is full when its count is a power of two. */
    if (count & (count - 1)) {
        memset((char *)items + count * size, 0, size);
        return items;
    }
    void *grown = arena_new(arena, count ? 2 * count : 1, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

Text arena_copy(Arena *arena, Text text) {
    char *copy = arena_alloc(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (Text){copy, text.length};
}

Text arena_printf(Arena *arena, const char *format, ...) {
    Buffer text = buffer_in(arena);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    arena_shrink(arena, text.data, arena_aligned(text.capacity), arena_aligned(text.length + 1));
    return buffer_text(&text);
}

void arena_drop_chunks(Arena *arena, const ArenaChunk *kept) {
    while (arena->chunk != kept) {
        ArenaChunk *chunk = arena->chunk;
        /* A modest first chunk stays, empty, or a loop would allocate it on every turn. */
        if (chunk->older == kept && chunk->size <= LARGEST_KEPT_CHUNK) {
            use_chunk(arena, chunk);
            return;
        }
        arena->chunk = chunk->older;
        arena->next = NULL;
        arena->room = 0;
        free(chunk);
    }
}

void arena_reset(Arena *arena) {
    ArenaChunk *kept = NULL;
    for (ArenaChunk *chunk = arena->chunk, *older; chunk; chunk = older) {
        older = chunk->older;
        if (!kept && chunk->size <= LARGEST_KEPT_CHUNK)
            kept = chunk;
        else
            free(chunk);
    }
    *arena = (Arena){0};
    if (kept) {
        kept->older = NULL;
        use_chunk(arena, kept);
    }
}

void arena_free(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunk, *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk);
    }
    *arena = (Arena){0};
}
