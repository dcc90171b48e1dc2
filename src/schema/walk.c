#include "schema/walk.h"

#include "base/memory.h"

enum { FIRST_CAPACITY = 64 };

static ClauseId add_clause(SchemaWalk *walk, Clause clause) {
    if (walk->clause_count >= walk->clause_capacity) {
        if (walk->clause_capacity > UINT32_MAX / 2)
            memory_exhausted();
        walk->clause_capacity = walk->clause_capacity ? 2 * walk->clause_capacity : FIRST_CAPACITY;
        walk->clauses = memory_resize(walk->clauses, walk->clause_capacity, sizeof(Clause));
    }
    walk->clauses[walk->clause_count] = clause;
    return (ClauseId)walk->clause_count++;
}

ClauseId walk_add_schema(SchemaWalk *walk, const Node *node) {
    return node ? add_clause(walk, (Clause){.node = node}) : CLAUSE_ANYTHING;
}

/* Whether `pair` already joins `clause` to another in this way. */
static bool absorbs(const SchemaWalk *walk, ClauseId pair, ClauseId clause, bool either) {
    if (pair < FIRST_CLAUSE)
        return false;
    const Clause *joined = &walk->clauses[pair];
    return !joined->node && joined->either == either &&
           (joined->left == clause || joined->right == clause);
}

static ClauseId add_pair(SchemaWalk *walk, ClauseId left, ClauseId right, bool either) {
    if (left == right || right == CLAUSE_SILENT || absorbs(walk, left, right, either))
        return left;
    if (left == CLAUSE_SILENT || absorbs(walk, right, left, either))
        return right;
    return add_clause(walk, (Clause){.either = either, .left = left, .right = right});
}

ClauseId walk_both(SchemaWalk *walk, ClauseId left, ClauseId right) {
    if (left == CLAUSE_ANYTHING || right == CLAUSE_ANYTHING)
        return left == CLAUSE_ANYTHING ? right : left;
    return add_pair(walk, left, right, false);
}

ClauseId walk_either(SchemaWalk *walk, ClauseId left, ClauseId right) {
    if (left == CLAUSE_ANYTHING || right == CLAUSE_ANYTHING)
        return CLAUSE_ANYTHING;
    return add_pair(walk, left, right, true);
}

ClauseId walk_map_pair(SchemaWalk *walk, ClauseId pair) {
    Clause clause = walk->clauses[pair];
    ClauseId left = walk_image(walk, clause.left), right = walk_image(walk, clause.right);
    return clause.either ? walk_either(walk, left, right) : walk_both(walk, left, right);
}

unsigned walk_fold(SchemaWalk *walk, Formula formula, unsigned (*bits_of)(const Node *node)) {
    Clause *clauses = walk->clauses;
    for (ClauseId i = formula.first; i < formula.end; i++) {
        if (clauses[i].node) {
            clauses[i].image = bits_of(clauses[i].node);
        } else {
            unsigned left = clauses[clauses[i].left].image, right = clauses[clauses[i].right].image;
            clauses[i].image = clauses[i].either ? left | right : left & right;
        }
    }
    return formula.root < FIRST_CLAUSE ? ~0u : clauses[formula.root].image;
}

/* A member or an item, while its formula is being made. */
typedef struct {
    const Json *key; /* NULL for an item */
    size_t index;
    bool is_wanted;   /* or else it only matters whether it is declared */
    bool is_declared; /* some schema names or allows it */
    bool is_leftover; /* no schema evaluates it, so that `unevaluated*` does */
} Child;

static ClauseId add_child_schema(SchemaWalk *walk, Child *child, ClauseId clause,
                                 const Node *schema) {
    child->is_declared = true;
    return child->is_wanted ? walk_both(walk, clause, walk_add_schema(walk, schema)) : clause;
}

static bool depends_on(const ObjectRules *rules, Text name) {
    return rules->dependency_count && names_have(&rules->depended_on, name);
}

static ClauseId member_clause(SchemaWalk *walk, const Node *node, Child *child) {
    const ObjectRules *rules = node->object;
    Text name = json_text(child->key);
    const Node *declared = member_find(rules, name)->schema;
    bool evaluated = declared;
    ClauseId clause =
        declared ? add_child_schema(walk, child, CLAUSE_ANYTHING, declared) : CLAUSE_ANYTHING;
    for (size_t i = 0; i < rules->pattern_count; i++) {
        Outcome match = check_match(walk->checker, node, KEYWORD_PATTERN_PROPERTIES,
                                    rules->patterns[i].pattern, child->key);
        if (match == VALID)
            clause = add_child_schema(walk, child, clause, rules->patterns[i].schema);
        walk->unsure |= match == UNDECIDED;
        evaluated |= match != INVALID;
    }
    if (evaluated)
        return clause;
    const Node *other = rules->additional;
    if (!other && child->is_leftover)
        other = node->unevaluated_members;
    if (other)
        return add_child_schema(walk, child, clause, other);
    child->is_declared |=
        child->is_leftover && (names_have(&rules->names, name) || depends_on(rules, name));
    return rules->lists_properties && walk->visitor->is_strict ? CLAUSE_SILENT : CLAUSE_ANYTHING;
}

static ClauseId item_clause(SchemaWalk *walk, const Node *node, Child *child) {
    const Node *schema = item_schema(node->array, child->index);
    if (!schema && child->is_leftover)
        schema = node->unevaluated_items;
    if (node->array->contains) /* it picks items out, and so only declares */
        add_child_schema(walk, child, CLAUSE_ANYTHING, node->array->contains);
    return schema ? add_child_schema(walk, child, CLAUSE_ANYTHING, schema) : CLAUSE_ANYTHING;
}

static Formula map_to_child(SchemaWalk *walk, Formula formula, Child *child) {
    ClauseId first = (ClauseId)walk->clause_count;
    for (ClauseId i = formula.first; i < formula.end; i++) {
        const Node *node = walk->clauses[i].node;
        ClauseId image = CLAUSE_ANYTHING;
        if (!node)
            image = walk_map_pair(walk, i);
        else if (child->key && node->object)
            image = member_clause(walk, node, child);
        else if (!child->key && node->array)
            image = item_clause(walk, node, child);
        walk->clauses[i].image = image;
    }
    return (Formula){first, (ClauseId)walk->clause_count, walk_image(walk, formula.root)};
}

/* The common way to be declared, which needs no formula for the member. */
static bool is_in_properties(const SchemaWalk *walk, Formula formula, const Json *key) {
    for (ClauseId i = formula.first; i < formula.end; i++) {
        const Node *node = walk->clauses[i].node;
        if (node && node->object && member_find(node->object, json_text(key))->schema)
            return true;
    }
    return false;
}

static void descend(SchemaWalk *walk, Formula formula, const Json *value);

static void walk_child(SchemaWalk *walk, Formula formula, const Json *container, const Json *value,
                       size_t index) {
    const Visitor *visitor = walk->visitor;
    Child child = {.key = container->type == JSON_OBJECT ? value - 1 : NULL, .index = index};
    child.is_wanted = value->type >= JSON_ARRAY || visitor->wants(value);
    bool reports = child.key && visitor->visit_undeclared;
    if (!child.is_wanted && (!reports || is_in_properties(walk, formula, child.key)))
        return;

    size_t clause_count = walk->clause_count;
    Formula own = map_to_child(walk, formula, &child);
    if (!child.is_declared) {
        child.is_leftover = true;
        own = map_to_child(walk, formula, &child);
    }
    if (!child.is_declared && reports)
        visitor->visit_undeclared(walk, formula, container, child.key);
    else if (own.root >= FIRST_CLAUSE)
        descend(walk, own, value);
    walk->clause_count = clause_count;
}

static void descend(SchemaWalk *walk, Formula formula, const Json *value) {
    if (value->type < JSON_ARRAY) {
        walk->visitor->visit_scalar(walk, formula, value);
        return;
    }
    if (check_is_too_deep(walk->checker)) {
        check_cannot_descend(walk->checker, walk->clauses[formula.first].node, value, NULL);
        walk->unsure = true;
        return;
    }
    formula = walk_expand(walk, formula, value);
    const Json *child = value + 1;
    for (size_t i = 0; i < value->length; i++, child = json_next(child)) {
        child += value->type == JSON_OBJECT;
        walk_child(walk, formula, value, child, i);
    }
}

void walk_run(SchemaChecker *checker, const Node *root, const Visitor *visitor) {
    SchemaWalk *walk = checker->walk;
    walk->visitor = visitor;
    walk->clause_count = FIRST_CLAUSE;
    walk->unsure = false;
    const Json *value = checker->run.root;
    ClauseId clause = walk_add_schema(walk, root);
    if (value->type >= JSON_ARRAY || visitor->wants(value))
        descend(walk, (Formula){clause, clause + 1, clause}, value);
}

SchemaWalk *walk_new(SchemaChecker *checker, size_t node_count) {
    SchemaWalk *walk = NEW(SchemaWalk);
    walk->checker = checker;
    walk->expansions = memory_new(node_count, sizeof(Expansion));
    return walk;
}

void walk_free(SchemaWalk *walk) {
    free(walk->clauses);
    free(walk->expansions);
    free(walk);
}
