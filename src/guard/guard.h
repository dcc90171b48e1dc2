/* Holds a model's later answers to what its first output said. */
#ifndef JLSIFT_GUARD_GUARD_H
#define JLSIFT_GUARD_GUARD_H

#include "guard/atoms.h"
#include "guard/changes.h"
#include "provider/calls.h"
#include "record/judgement.h"

typedef enum {
    BASELINE_NONE,   /* nothing has been said yet */
    BASELINE_ATOMS,  /* broken text that no repair can read, or that repeats a key */
    BASELINE_TEXT,   /* text that was cut, or that a repair can read */
    BASELINE_PARSED, /* the last output that parsed */
} Baseline;

/* Set the first four, and `filled`, `freed` and `known` of `allowed`, and leave the rest zero. It
 * borrows from all that it is given. */
typedef struct {
    const TextList *kept; /* that must not change, whatever the errors name */
    JsonTypes root_types;
    JsonParser *parser;
    Arena *arena;
    Baseline baseline;
    Atoms atoms;
    const Json *value;
    size_t open;            /* containers of `value` that a cut left open */
    const Json *written;    /* `value`, with every member of a key that is repeated */
    TextList repeated;      /* the pointers of those keys */
    AllowedChanges allowed; /* by the errors of `value` */
    DroppedMembers dropped; /* by all the answers that were checked */
    ToolCalls calls;        /* of the first response that called a tool */
} Guard;

void guard_free(Guard *guard);

/* Takes note of an output that failed the contract, and that `guard_check` has passed unless it is
 * the first. False if no answer could be held to it, because it is not clear what it said. */
bool guard_learn(Guard *guard, Text output, const Judgement *judgement);

/* Whether no answer could both pass the guard and mend this output, since all that is wrong is its
 * value as a whole. `schema` is JSON text, or absent. */
bool guard_forbids_mending(const Guard *guard, const Judgement *judgement, Text schema);

/* As `guard_learn`, for an output that came as a value but may have had more members. */
void guard_learn_cut_value(Guard *guard, const Json *value);

/* Lists what an answer has changed that it must not. `parsed` is its value as it came, and the
 * judgement has that value as the contract left it. */
void guard_check(Guard *guard, const Json *parsed, const Judgement *judgement, Findings *changes);

#endif
