/* A walk over a record that knows, at each value, all the schemas that apply to it at once.
 *
 * The checker meets those schemas one at a time, and so cannot ask what none of them declares, or
 * what all of them allow. --strict and the `numbers` repair ask just that. */
#ifndef JLSIFT_SCHEMA_WALK_H
#define JLSIFT_SCHEMA_WALK_H

#include "record/judgement.h"
#include "schema/check.h"

typedef uint32_t ClauseId;

/* Two clauses are constants. SILENT is what a schema that lists its members says of another one:
 * unlike ANYTHING, it leaves the word to the other branches of a union. */
enum { CLAUSE_ANYTHING, CLAUSE_SILENT, FIRST_CLAUSE };

/* A schema, or two earlier clauses of which both or either must hold. */
typedef struct {
    const Node *node; /* NULL for a pair */
    bool either;
    ClauseId left, right;
    unsigned image; /* scratch, for one pass over a formula */
} Clause;

/* The schemas of one value: a run of the walk's clauses. A schema that `root` does not lead to
 * demands nothing, but still declares its members. */
typedef struct {
    ClauseId first, end;
    ClauseId root;
} Formula;

typedef struct SchemaWalk SchemaWalk;

typedef struct {
    /* Whether a string or a number is worth a formula. */
    bool (*wants)(const Json *scalar);
    void (*visit_scalar)(SchemaWalk *walk, Formula formula, const Json *scalar);
    /* For a key that no schema of its object declares or allows. May be NULL. */
    void (*visit_undeclared)(SchemaWalk *walk, Formula formula, const Json *object,
                             const Json *key);
    /* Follow the branches that a value passes, rather than all that it might pass once mended. */
    bool is_strict;
    void *context;
    bool is_refused; /* the verdict is known, so the walk only explains */
} Visitor;

/* What a node came to, in the round that last met it. */
typedef struct {
    uint64_t round;
    ClauseId clause;
} Expansion;

/* Scratch space for one thread. */
struct SchemaWalk {
    SchemaChecker *checker;
    const Visitor *visitor;
    Clause *clauses;
    size_t clause_count, clause_capacity;
    Expansion *expansions; /* by node */
    uint64_t round;
    bool unsure; /* something that it depended on was undecided */
};

/* `node_count` is that of the graph. */
SchemaWalk *walk_new(SchemaChecker *checker, size_t node_count);
void walk_free(SchemaWalk *walk);

/* Walks `checker->run.root`. */
void walk_run(SchemaChecker *checker, const Node *root, const Visitor *visitor);

/* Adds the schemas that apply in place: parts, branches, conditionals and dependencies. */
Formula walk_expand(SchemaWalk *walk, Formula formula, const Json *value);

/* Combines a set of bits for each schema, by "and" and "or". A constant has all of them. */
unsigned walk_fold(SchemaWalk *walk, Formula formula, unsigned (*bits_of)(const Node *node));

/* For walk.c and walk_expand.c. Each may add a clause, and so move `walk->clauses`. A NULL
 * node is CLAUSE_ANYTHING. */
ClauseId walk_add_schema(SchemaWalk *walk, const Node *node);
ClauseId walk_both(SchemaWalk *walk, ClauseId left, ClauseId right);
ClauseId walk_either(SchemaWalk *walk, ClauseId left, ClauseId right);

/* What a pass over a formula has made of a clause. */
static inline ClauseId walk_image(const SchemaWalk *walk, ClauseId clause) {
    return clause < FIRST_CLAUSE ? clause : walk->clauses[clause].image;
}

/* The same pair, of the images of its clauses. */
ClauseId walk_map_pair(SchemaWalk *walk, ClauseId pair);

/* strict.c */

/* The errors that --strict adds to those of the schema itself, which came to `so_far`.
 *
 * A valid record needs no walk unless the checker has set `may_break_strict`: it met a member that
 * a list of properties leaves out, an integer with a fraction or an exponent, or an `unevaluated*`
 * schema, which the walk may apply to more than the checker did. The branches that the checker left
 * untried do not matter, since a union objects only if all that pass do. */
Outcome check_strictly(SchemaChecker *checker, const Node *root, Outcome so_far);

/* unquote.c */

void unquote_numbers(SchemaChecker *checker, const Node *root, Judgement *judgement);

#endif
