/* Compares an answer with the gold, member by member. */
#ifndef JLSIFT_EVAL_COMPARE_H
#define JLSIFT_EVAL_COMPARE_H

#include "base/map.h"
#include "base/text_list.h"
#include "eval/pairing.h"

typedef struct {
    Text field;       /* where the compared values stand in an answer; absent for the whole of it */
    TextList ignored; /* pointers, in which the token `*` stands for any one */
    TextList unordered; /* such pointers, to arrays */
    bool normalize;
    Text tolerance; /* a JSON number, or absent */
} CompareOptions;

typedef struct {
    uint64_t correct, total;
    uint64_t invented; /* given where the gold is null */
    uint64_t extra;    /* given where the gold has no such member */
    uint64_t omitted;  /* left out of an accepted answer, or null there against the gold */
} MemberScore;

/* By pointer, with `*` for array indexes, in the order first met. */
typedef struct {
    Map scores;
    Map ignored;   /* those of the ignored pointers that have named a member */
    Map unordered; /* and of the unordered ones, those that have named an array of the gold */
    Arena arena;
} MemberScores;

/* The first place where two values differ. A value that is absent there is NULL. */
typedef struct {
    Text path;
    const Json *expected, *got;
} Difference;

/* Either value may be NULL, for absent. `difference` is set if they differ, and its path belongs to
 * `scratch`. `members` may be NULL. For a case with no answer, `got` and `difference` are NULL, and
 * each member of the gold counts as wrong. */
bool compare_answer(const CompareOptions *comparison, const Json *expected, const Json *got,
                    MemberScores *members, Difference *difference, Arena *scratch);

/* Adds the member if it is new. */
MemberScore *member_score(MemberScores *members, Text pointer);

void member_scores_free(MemberScores *members);

/* JSON text that is the same for equal scalars. */
Text comparable_text(const Json *value, bool normalize, Arena *arena);

/* The elements of the arrays at `path`, paired as the comparison pairs them. */
ElementPairs compare_pairs(const CompareOptions *comparison, Text path, const Json *expected,
                           const Json *got, Arena *scratch);

#endif
