/* Where two values differ, as findings that a person can read. */
#ifndef JLSIFT_GUARD_CHANGES_H
#define JLSIFT_GUARD_CHANGES_H

#include "base/text_list.h"
#include "guard/faults.h"
#include "guard/moves.h"
#include "json/parse.h"

/* An undeclared member that an answer has dropped. A later one may not bring it back changed. */
typedef struct {
    Text element; /* the pointer of the innermost element that held it, or of the root */
    Move member;
} DroppedMember;

typedef struct {
    DroppedMember *items;
    size_t count;
} DroppedMembers;

/* Zeroed, it allows no change. */
typedef struct {
    Faults faults;          /* of the earlier value */
    DroppedMembers dropped; /* on the way to that value */
    TextList filled;        /* by the rules, whatever the model wrote */
    TextList freed;         /* by --free */
    KnownNames known;       /* to the contract */
} AllowedChanges;

/* Whether one of the patterns names the place, or something that holds it. */
bool is_within_any(Text pointer, const TextList *patterns);

/* Each finding has the new value as `got` and the old as `limit`. */
typedef struct {
    const AllowedChanges *allowed;
    Text rule;
    Findings *findings;
    DroppedMembers *dropped; /* gains those that the later value drops */
    JsonParser *parser;
    Arena *arena;
} Comparison;

/* Compares what `pointer` names in each. A `*` in it stands for every element of an array. */
void changes_list(const Comparison *comparison, const Json *before, const Json *after,
                  Text pointer);

/* Compares with a value that was cut while `open` containers, each the last item of the one
 * before, were still open. Those may have gained items. */
void changes_list_since_cut(const Comparison *comparison, const Json *before, const Json *after,
                            size_t open);

/* Whether the rules overwrite what is at `path`, or the user has freed it. */
bool changes_is_unguarded(const AllowedChanges *allowed, Text path);

/* Adds one finding. Either value may be NULL, for one that was added or dropped. */
Finding *changes_add(Findings *findings, Text rule, const Json *before, const Json *after,
                     Arena *arena);

#endif
