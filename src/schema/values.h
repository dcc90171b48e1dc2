/* A set of JSON values, by JSON's equality: the choices of an `enum`, or the items seen so far. */
#ifndef JLSIFT_SCHEMA_VALUES_H
#define JLSIFT_SCHEMA_VALUES_H

#include "json/tape.h"

typedef struct {
    const Json *value;
    uint32_t hash;
    uint32_t number;
} ValueSlot;

/* It borrows its values. */
typedef struct {
    ValueSlot *slots;
    size_t slot_mask; /* 0 in a set that is quicker to scan than to hash */
    size_t count;
    size_t largest_span;
} Values;

Values values_new(size_t capacity, Arena *arena);

/* Makes room for more in a set that was made for more than a few. */
void values_grow(Values *values, size_t capacity, Arena *arena);

/* Adds a value with a number of the caller's choosing. If an equal one is there already, returns
 * that one's number instead. */
size_t values_add(Values *values, const Json *value, size_t number, Arena *scratch);

/* The slot of an equal value, or NULL. */
const ValueSlot *values_find(const Values *values, const Json *value, Arena *scratch);

#endif
