/* What is said when a keyword fails.
 *
 * Each `refuse` function returns INVALID, and adds an error only if errors are wanted and that one
 * has not been given. When the list overflows, errors are no longer wanted.
 *
 * Hints, and guesses at a union's branch, draw on the record's budget, and are left out past it. */
#ifndef JLSIFT_SCHEMA_EXPLAIN_H
#define JLSIFT_SCHEMA_EXPLAIN_H

#include "base/suggest.h"
#include "schema/check.h"

#define COLD __attribute__((cold))

/* explain.c */

/* The steps of the budget for checking one value again, and for comparing one name or choice. */
enum { STEPS_PER_VALUE = 4, STEPS_PER_CHOICE = 32 };

/* Takes the steps for work that is about to be done, if the budget has them. */
bool explain_afford(SchemaChecker *checker, size_t steps);

/* Takes the steps for the checking that was done since `run.work` was `work_before`. */
void explain_charge(SchemaChecker *checker, uint64_t work_before);

/* An error in the making. */
typedef struct {
    Finding finding;
    const Json *value;
    Buffer message;
    Text advice; /* for jlsift's user, or absent */
} ErrorDraft;

/* Starts an error about a value, with all but its message. */
ErrorDraft error_draft_start(SchemaChecker *checker, const Node *node, Keyword keyword,
                             const Json *value);

/* The same for a member that an object lacks. */
ErrorDraft error_draft_start_missing(SchemaChecker *checker, const Node *node, Keyword keyword,
                                     const Json *object, Text name);

/* Ends the message with "did you mean", unless `nearest` is absent. */
void error_draft_suggest(ErrorDraft *error, Text nearest);

/* Adds the error. Returns INVALID. */
Outcome error_draft_finish(SchemaChecker *checker, ErrorDraft *error);

/* Adds a copy of a finished error, while errors are wanted. Returns INVALID. */
Outcome explain_add(SchemaChecker *checker, const Finding *finding);

/* The first error that a node has for a value that it refuses, or NULL if that is out of reach. */
const Finding *explain_sample(SchemaChecker *checker, const Node *node, const Json *value);

/* Adds the error for `checker->run.undecided_cause`. */
void explain_undecided(SchemaChecker *checker);

/* A name or a value as JSON text, short enough for a message. */
Text explain_name(Text name, Arena *arena);
Text explain_value(const Json *value, Arena *arena);

/* explain_value.c */

/* For `multipleOf`, `pattern` and `format`. */
COLD Outcome refuse(SchemaChecker *checker, const Node *node, Keyword keyword, const Json *value);

/* For `type`, and for the schema `false`. */
COLD Outcome refuse_type(SchemaChecker *checker, const Node *node, const Json *value);

COLD Outcome refuse_bound(SchemaChecker *checker, const Node *node, const Bound *bound,
                          const Json *value);
COLD Outcome refuse_choice(SchemaChecker *checker, const Node *node, const Choices *choices,
                           const Json *value);
COLD Outcome refuse_count(SchemaChecker *checker, const Node *node, Keyword keyword,
                          const Json *value, size_t count);

/* For a length or a size. The keyword of the maximum comes after `min_keyword`. */
static inline Outcome check_count(SchemaChecker *checker, const Node *node, Keyword min_keyword,
                                  Range range, const Json *value, size_t count) {
    Outcome outcome = VALID;
    if (count < range.min)
        outcome = refuse_count(checker, node, min_keyword, value, count);
    if (count > range.max)
        outcome = refuse_count(checker, node, min_keyword + 1, value, count);
    return outcome;
}

/* Writes that the value is of none of these types, which may be none at all. */
void describe_wrong_type(SchemaChecker *checker, ErrorDraft *error, Types types);

/* Writes that the value is in none of these sets. With several, the caller has paid for reading
 * each choice. */
void describe_wrong_choice(SchemaChecker *checker, ErrorDraft *error, const Choices *const *sets,
                           size_t count);

/* explain_nested.c */

/* `first` is the index of the item that this one repeats. */
COLD Outcome refuse_repeat(SchemaChecker *checker, const Node *node, const Json *item,
                           size_t first);

/* For `contains` and its bounds. */
COLD Outcome refuse_matches(SchemaChecker *checker, const Node *node, const Json *array,
                            size_t matches);

/* `cause` is the member that calls for this one, or absent. */
COLD Outcome refuse_missing(SchemaChecker *checker, const Node *node, Keyword keyword,
                            const Json *object, Text name, Text cause);

/* For a member that may not be there. */
COLD Outcome refuse_member(SchemaChecker *checker, const Node *node, Keyword keyword,
                           const Json *object, const Json *key);

/* For `propertyNames`. */
COLD Outcome refuse_name(SchemaChecker *checker, const Node *node, const Json *key);

COLD Outcome refuse_negated(SchemaChecker *checker, const Node *node, const Json *value);

/* Offers the names that the node declares and the object lacks. False if the budget ran out. */
bool offer_absent_members(SchemaChecker *checker, Suggestion *suggestion, const Node *node,
                          const Json *object);

/* explain_union.c */

/* For a value that no branch takes. */
COLD Outcome refuse_union(SchemaChecker *checker, const Node *node, const Union *choice,
                          const Json *value, Marks *marks);

/* For a value that two branches of a `oneOf` take. */
COLD Outcome refuse_overlap(SchemaChecker *checker, const Node *node, const Json *value,
                            size_t first, size_t second);

/* best_branch.c */

enum { MOST_BEST_BRANCHES = 4 };

/* The branches that a value comes equally near to, and nearer than to the others. */
typedef struct {
    const Node *branches[MOST_BEST_BRANCHES]; /* the first few */
    size_t count;                             /* 0 if its type or tag rules all of them out */
    bool gave_up;                             /* for want of steps; `count` is then 0 */
} BestBranches;

/* It draws on the budget, and may give up, only if it `only_explains`. */
BestBranches best_branches(SchemaChecker *checker, const Union *choice, const Json *value,
                           bool only_explains);

#endif
