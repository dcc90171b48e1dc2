/* Which element of an answer's array stands for which of the gold's. */
#ifndef JLSIFT_EVAL_PAIRING_H
#define JLSIFT_EVAL_PAIRING_H

#include "json/tape.h"

/* Either is NULL if the other has no partner. */
typedef struct {
    const Json *expected, *got;
} ElementPair;

/* The gold's elements in their order, and then those that only the answer has. */
typedef struct {
    ElementPair *items;
    size_t count;
} ElementPairs;

/* What equal elements have in common. */
typedef struct {
    uint64_t hash;
    Text number; /* the first that may differ by a tolerance, which `hash` leaves out; or absent */
} ElementSignature;

typedef struct {
    bool equal;
    size_t equal_parts;
} Likeness;

typedef struct {
    ElementSignature (*sign)(void *context, const Json *element);
    Likeness (*compare)(void *context, const Json *expected, const Json *got);
    void *context;
} ElementJudge;

/* A value that is NULL, or no array, has no elements. */
ElementPairs pair_in_order(const Json *expected, const Json *got, Arena *arena);

/* Pairs as many equal elements as can be, and each of the rest with the one most like it. */
ElementPairs pair_in_any_order(const Json *expected, const Json *got, const ElementJudge *judge,
                               Arena *arena);

#endif
