/* Matches the members that an answer has gained with those in which the output before it may have
 * held their values: a wrapper, or a misspelt key. */
#ifndef JLSIFT_GUARD_MOVES_H
#define JLSIFT_GUARD_MOVES_H

#include "record/redact.h"

typedef enum {
    /* Members of the earlier output. */
    MOVE_KEPT,    /* the answer has it too, but it is undeclared */
    MOVE_LOST,    /* the answer lacks it, and must have all its values elsewhere */
    MOVE_DROPPED, /* the answer lacks it, and an error allows that */
    /* Members of the answer. */
    MOVE_ADDED,    /* it must have come from somewhere */
    MOVE_SUPPLIED, /* an error asked for it, so it may be new */
} MoveKind;

typedef struct {
    MoveKind kind;
    Text path;
    Text key;
    const Json *value;
} Move;

typedef struct {
    Move *items;
    size_t count;
} Moves;

typedef struct {
    KnownNames known;
    /* Holds the value at `path` to an earlier one. Either is NULL where nothing accounts for the
     * other. */
    void (*compare)(void *context, Text path, const Json *before, const Json *after);
    void *context;
    size_t *steps; /* that are left: the time is the product of the two sides' sizes */
    Arena *arena;
} MoveMatching;

static inline bool is_known_name(KnownNames known, Text name) {
    return known.knows && known.knows(known.context, name);
}

/* Calls `compare` for each match, and for each member that needed one and has none. Leaves in
 * `moves` the values that were dropped and have not come back. */
void moves_match(Moves *moves, const MoveMatching *matching);

#endif
