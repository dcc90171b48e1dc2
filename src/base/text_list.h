/* A short list of borrowed texts. A zeroed one is empty. */
#ifndef JLSIFT_BASE_TEXT_LIST_H
#define JLSIFT_BASE_TEXT_LIST_H

#include "base/arena.h"

typedef struct {
    Text *items;
    size_t count;
} TextList;

static inline void text_list_add(TextList *list, Text text, Arena *arena) {
    *ARENA_PUSH(arena, list->items, list->count) = text;
}

static inline bool text_list_has(const TextList *list, Text text) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], text))
            return true;
    return false;
}

#endif
