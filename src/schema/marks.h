/* The members or items of one container that have been evaluated, for `unevaluated*`.
 * Where nothing asks for them the marks are NULL, and adding to them does nothing. */
#ifndef JLSIFT_SCHEMA_MARKS_H
#define JLSIFT_SCHEMA_MARKS_H

#include "json/tape.h"

enum { MARKS_PER_WORD = 64 };

/* Only a large container's take memory from the arena. */
typedef struct {
    uint64_t first;
    uint64_t *rest; /* NULL if `first` holds them all */
    bool unsure;    /* something that is undecided might have marked more */
} Marks;

/* The words of `rest`, where it is not NULL. */
static inline size_t marks_rest_count(const Json *container) {
    return ((size_t)container->length - 1) / MARKS_PER_WORD;
}

static inline Marks marks_none(const Json *container, Arena *arena) {
    if (container->length <= MARKS_PER_WORD)
        return (Marks){0};
    return (Marks){.rest = ARENA_ARRAY(arena, uint64_t, marks_rest_count(container))};
}

static inline bool marks_have(const Marks *marks, size_t index) {
    uint64_t word = index < MARKS_PER_WORD ? marks->first : marks->rest[index / MARKS_PER_WORD - 1];
    return word >> index % MARKS_PER_WORD & 1;
}

/* A quick test that may miss: true only if all are marked. */
static inline bool marks_are_full(const Marks *marks) {
    return marks->first == UINT64_MAX && !marks->rest;
}

static inline void marks_add(Marks *marks, size_t index) {
    if (!marks)
        return;
    uint64_t *word =
        index < MARKS_PER_WORD ? &marks->first : &marks->rest[index / MARKS_PER_WORD - 1];
    *word |= UINT64_C(1) << index % MARKS_PER_WORD;
}

static inline void marks_add_all(Marks *marks, const Json *container) {
    if (!marks)
        return;
    marks->first = UINT64_MAX;
    if (marks->rest)
        memset(marks->rest, 0xFF, marks_rest_count(container) * sizeof(uint64_t));
}

static inline void marks_make_unsure(Marks *marks) {
    if (marks)
        marks->unsure = true;
}

static inline void marks_merge(Marks *marks, const Marks *more, const Json *container) {
    if (!marks)
        return;
    marks->unsure |= more->unsure;
    marks->first |= more->first;
    for (size_t i = 0; marks->rest && i < marks_rest_count(container); i++)
        marks->rest[i] |= more->rest[i];
}

#endif
