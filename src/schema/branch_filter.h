/* The branches of a union that are worth trying for one value, in their order.
 *
 * A wide union is indexed by the values that its branches name, so that the list costs no more
 * than its length. */
#ifndef JLSIFT_SCHEMA_BRANCH_FILTER_H
#define JLSIFT_SCHEMA_BRANCH_FILTER_H

#include "schema/node.h"

typedef struct {
    const Json *value;
    const Json *tag; /* the value of the union's tag, or NULL */
    Arena *scratch;
    const BranchList *named, *open; /* what is left, to be merged */
} BranchFilter;

/* For linking, once the union's tag is found. The indexes live in `arena`. */
void branch_filter_prepare(Union *choice, Arena *arena);

/* The branches that the value's type and tag allow: those that its writer may have meant. */
BranchFilter branch_filter_plausible(const Union *choice, const Json *value, Arena *scratch);

/* The same, but it may also leave out those whose `const` or `enum` refuses the value. */
BranchFilter branch_filter_passable(const Union *choice, const Json *value, Arena *scratch);

/* NULL after the last. */
const Branch *branch_filter_next(BranchFilter *list);

#endif
