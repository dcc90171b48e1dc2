/* Memory with one lifetime: many allocations, released together. A zeroed Arena is empty. */
#ifndef JLSIFT_BASE_ARENA_H
#define JLSIFT_BASE_ARENA_H

#include "base/diag.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next;
    size_t room;
    ArenaChunk *chunk; /* the newest, which links to the older ones */
} Arena;

enum { ARENA_ALIGNMENT = 8 };

/* The slow half of `arena_alloc`. */
void arena_add_chunk(Arena *arena, size_t size);

static inline size_t arena_aligned(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Uninitialised memory, aligned for pointers and 64-bit integers. Never NULL. */
static inline void *arena_alloc(Arena *arena, size_t size) {
    size = arena_aligned(size);
    if (size >= arena->room)
        arena_add_chunk(arena, size);
    void *block = arena->next;
    arena->next += size;
    arena->room -= size;
    return block;
}

/* Gives back the end of a block, if nothing was allocated after it. Both sizes are aligned. */
static inline void arena_shrink(Arena *arena, void *block, size_t size, size_t kept) {
    if ((char *)block + size == arena->next) {
        arena->next -= size - kept;
        arena->room += size - kept;
    }
}

/* As realloc(): the old block must no longer be used. It may be NULL, with a size of 0. */
void *arena_resize(Arena *arena, void *block, size_t old_size, size_t size);

/* `count` zeroed items. */
void *arena_new(Arena *arena, size_t count, size_t size);

#define ARENA_NEW(arena, type) ((type *)arena_new(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_new(arena, count, sizeof(type)))

/* Makes room for one more item in an array that has only ever grown this way. */
void *arena_extend(Arena *arena, void *items, size_t count, size_t size);

/* Adds a zeroed item to such an array and gives its address. Earlier items may move. */
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_extend(arena, items, count, sizeof *(items)), &(items)[(count)++])

/* These return NUL-terminated text. */
Text arena_copy(Arena *arena, Text text);
Text arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

static inline Text arena_copy_if_present(Arena *arena, Text text) {
    return text.data ? arena_copy(arena, text) : NO_TEXT;
}

/* The slow half of `arena_rewind`. */
void arena_drop_chunks(Arena *arena, const ArenaChunk *kept);

/* Forgets what was allocated since `mark` was copied from the arena. In between, no older block
 * may have been resized, and the arena may not have been reset. */
static inline void arena_rewind(Arena *arena, Arena mark) {
    if (arena->chunk == mark.chunk)
        *arena = mark;
    else
        arena_drop_chunks(arena, mark.chunk);
}

/* Forgets every allocation. Keeps a modest chunk, so that steady use stays off the heap. */
void arena_reset(Arena *arena);

void arena_free(Arena *arena);

#endif
