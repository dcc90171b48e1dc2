/* Where two values differ, as findings that a person can read. */
#ifndef JLSIFT_RETRY_CHANGES_H
#define JLSIFT_RETRY_CHANGES_H

#include "base/map.h"
#include "base/text_list.h"
#include "record/finding.h"

/* Members that may differ, by their pointers. Zeroed, it frees none. */
typedef struct {
    Map named;       /* by errors */
    Map repeats;     /* named elements that repeat another, and so may go without leaving a gap */
    TextList filled; /* by the rules, whatever the model wrote */
} AllowedChanges;

/* Each finding has the new value as `got` and the old as `limit`. */
typedef struct {
    const AllowedChanges *allowed;
    Text rule;
    Findings *findings;
    Arena *arena;
} ChangeSearch;

/* Compares what `pointer` names in each. A `*` in it stands for every element of an array. */
void changes_list(const ChangeSearch *comparison, const Json *before, const Json *after,
                  Text pointer);

/* Compares with a value that was cut while `open` containers, each the last item of the one
 * before, were still open. Those may have gained items. */
void changes_list_since_cut(const ChangeSearch *comparison, const Json *before, const Json *after,
                            size_t open);

/* Adds one finding. Either value may be NULL, for one that was added or dropped. */
Finding *changes_add(Findings *findings, Text rule, const Json *before, const Json *after,
                     Arena *arena);

#endif
