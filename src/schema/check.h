/* Checks a value against a node.
 *
 * One walk serves both to decide and to explain. It tracks no path and builds no text until a
 * keyword fails, and then only if `errors` is set; without that it stops at the first failure. */
#ifndef JLSIFT_SCHEMA_CHECK_H
#define JLSIFT_SCHEMA_CHECK_H

#include "record/budget.h"
#include "schema/memo.h"
#include "json/pointer.h"

enum { BYTES_PER_WORK = 16 };

/* Why a check could not finish. */
typedef struct {
    const Node *node;
    Keyword keyword; /* that of a pattern; KEYWORD_NONE for too deep a recursion */
    const Json *value;
} UndecidedCause;

/* What lasts for one record. */
typedef struct {
    Arena *arena;
    const Json *root;
    Findings *errors;    /* NULL while only the outcome is wanted */
    bool sampling;       /* `errors` is a list of the explainer's own, for one error */
    uintptr_t stack_end; /* the stack grows down */
    Budget *budget;
    Memo outcomes, small_outcomes;
    const Json *cleared_at; /* the value in hand when `small_outcomes` was last cleared */
    Memo samples;
    Memo errors_given;
    Memo large_objects;
    PointerTrail trail; /* of the errors' paths */
    uint64_t work;      /* the values that have been checked; a long text counts as several */
    UndecidedCause undecided_cause;
    bool may_break_strict; /* see `check_strictly` */
} CheckRun;

struct SchemaChecker {
    CheckRun run;
    const struct Schema *schema;
    PatternMatcher *matcher;
    Map schema_paths; /* of the places that errors have named, by their addresses */
    Arena kept;       /* those paths */
    Arena scratch;    /* for one `uniqueItems` at a time */
    struct SchemaWalk *walk;
};

/* check.c */

/* For linking, once every node's `memoised` is settled. */
Route check_route_for(const Node *node, JsonType type);

static ALWAYS_INLINE Outcome check_value(SchemaChecker *checker, const Node *node,
                                         const Json *value) {
    const Route *route = &node->routes[value->type];
    if (value->length - route->sure_from < route->sure_count)
        return VALID;
    return route->step(checker, route->node, value, NULL);
}

static inline Outcome check_in_place(SchemaChecker *checker, const Node *node, const Json *value,
                                     Marks *marks) {
    const Route *route = &node->routes[value->type];
    return route->step(checker, route->node, value, marks);
}

/* Gives no errors, and leaves `marks` alone unless the value is valid. */
Outcome check_quietly(SchemaChecker *checker, const Node *node, const Json *value, Marks *marks);

/* Whether there is no point in going on. */
static inline bool check_is_over(const SchemaChecker *checker, Outcome outcome) {
    return outcome == INVALID && !checker->run.errors;
}

/* Notes why there is no answer. Returns UNDECIDED. */
Outcome check_gives_up(SchemaChecker *checker, const Node *node, Keyword keyword,
                       const Json *value);

/* The step for a value that is too deep. */
Step check_cannot_descend;

static inline uintptr_t stack_position(void) {
    return (uintptr_t)__builtin_frame_address(0);
}

static inline bool check_is_too_deep(const SchemaChecker *checker) {
    return stack_position() < checker->run.stack_end;
}

/* check_scalar.c */

Step check_choices;

/* The quickest step for a node's `choices`, `number` or `string`, which is not NULL. */
Step *check_choices_step(const Node *node, JsonType type);
Step *check_number_step(const Node *node);
Step *check_string_step(const Node *node);

/* The slow half of `check_match`, which draws on the record's budget. */
Outcome check_match_slowly(SchemaChecker *checker, const Node *node, Keyword keyword,
                           const Pattern *pattern, const Json *string);

/* VALID for a match. */
static inline Outcome check_match(SchemaChecker *checker, const Node *node, Keyword keyword,
                                  const Pattern *pattern, const Json *string) {
    checker->run.work += 1 + string->length / BYTES_PER_WORK;
    Match match = pattern_search_quickly(pattern, checker->matcher, json_text(string));
    if (match == MATCH_UNDECIDED)
        return check_match_slowly(checker, node, keyword, pattern, string);
    return match == MATCH_YES ? VALID : INVALID;
}

/* Whether a number is written without a fraction or an exponent. */
bool is_plain_integer(const Json *number);

/* check_array.c, check_object.c and check_logic.c */

Step check_logic;

Step *check_array_step(const Node *node);
Step *check_object_step(const Node *node);

/* Whether `value` is an object with this member. A large one is indexed when it is first asked. */
bool check_has_member(SchemaChecker *checker, const Json *value, Text name);

#endif
