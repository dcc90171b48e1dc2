/* --strict. It looks at a record after the schema has, and can only add errors: `if`, `not` and the
 * branches of a union keep their standard meaning. */
#include "schema/explain.h"
#include "schema/walk.h"

enum { ALLOWS = 1 };

static bool lists_properties(const Node *node) {
    return node->object && node->object->lists_properties;
}

static unsigned allows_undeclared(const Node *node) {
    return lists_properties(node) ? 0 : ALLOWS;
}

static unsigned allows_fraction(const Node *node) {
    return wants_integer(node) ? 0 : ALLOWS;
}

/* The first schema that refuses, if the formula as a whole does. */
static const Node *first_refusing(SchemaWalk *walk, Formula formula,
                                  unsigned (*allows)(const Node *)) {
    if (walk_fold(walk, formula, allows) & ALLOWS)
        return NULL;
    ClauseId clause = formula.root;
    while (!walk->clauses[clause].node) {
        const Clause *pair = &walk->clauses[clause];
        clause = walk->clauses[pair->left].image & ALLOWS ? pair->right : pair->left;
    }
    return walk->clauses[clause].node;
}

static bool has_fraction_or_exponent(const Json *scalar) {
    return scalar->type == JSON_NUMBER && !is_plain_integer(scalar);
}

static void visit_number(SchemaWalk *walk, Formula formula, const Json *number) {
    const Node *node = first_refusing(walk, walk_expand(walk, formula, number), allows_fraction);
    if (node)
        *(Outcome *)walk->visitor->context = refuse_type(walk->checker, node, number);
}

static void visit_undeclared(SchemaWalk *walk, Formula formula, const Json *object,
                             const Json *key) {
    const Node *node = first_refusing(walk, formula, allows_undeclared);
    if (!node)
        return;
    *(Outcome *)walk->visitor->context = INVALID;
    SchemaChecker *checker = walk->checker;
    if (!checker->run.errors)
        return;

    ErrorDraft error = error_draft_start(checker, node, KEYWORD_PROPERTIES, json_value_of(key));
    error.finding.rule = keywords[KEYWORD_ADDITIONAL_PROPERTIES].name;
    Text name = explain_name(json_text(key), checker->run.arena);
    buffer_printf(&error.message, "the member %.*s is not declared", TEXT_ARG(name));
    Suggestion suggestion = {.wrong = json_text(key)};
    bool offered_all = true;
    for (ClauseId i = formula.first; i < formula.end && offered_all; i++)
        if (walk->clauses[i].node)
            offered_all = offer_absent_members(checker, &suggestion, walk->clauses[i].node, object);
    if (offered_all)
        error_draft_suggest(&error, suggestion.nearest);
    error_draft_finish(checker, &error);
}

Outcome check_strictly(SchemaChecker *checker, const Node *root, Outcome so_far) {
    if (so_far == VALID && !checker->run.may_break_strict && !checker->run.undecided_cause.node)
        return VALID;
    Outcome outcome = VALID;
    Visitor visitor = {has_fraction_or_exponent, visit_number, visit_undeclared, true, &outcome,
                       so_far == INVALID};
    walk_run(checker, root, &visitor);
    return outcome | (checker->walk->unsure ? UNDECIDED : VALID);
}
