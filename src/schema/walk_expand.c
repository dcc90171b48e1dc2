/* Which of a schema's subschemas apply to the value itself. */
#include "schema/branch_filter.h"
#include "schema/explain.h"
#include "schema/walk.h"

static ClauseId expand(SchemaWalk *walk, const Node *node, const Json *value);

static Outcome try_schema(SchemaWalk *walk, const Node *node, const Json *value) {
    Outcome outcome = check_quietly(walk->checker, node, value, NULL);
    walk->unsure |= outcome == UNDECIDED;
    return outcome;
}

/* No repair adds a member, so a branch that misses one is not what was meant. */
static bool has_required_members(SchemaWalk *walk, const Node *node, const Json *value) {
    const ObjectRules *rules = node->object;
    if (!rules || value->type != JSON_OBJECT)
        return true;
    for (size_t i = 0; i < rules->names.count; i++)
        if (rules->members[i].required &&
            !check_has_member(walk->checker, value, rules->names.items[i].text))
            return false;
    return true;
}

static ClauseId or_branch(SchemaWalk *walk, ClauseId clause, const Node *branch,
                          const Json *value) {
    return walk_either(walk, clause, expand(walk, branch, value));
}

/* The last resort: all the branches that allow the value's type. */
static ClauseId expand_by_type(SchemaWalk *walk, const Union *choice, const Json *value) {
    ClauseId clause = CLAUSE_SILENT;
    for (size_t i = 0; i < choice->count; i++)
        if (node_may_allow(choice->branches[i].schema, value))
            clause = or_branch(walk, clause, choice->branches[i].schema, value);
    return clause == CLAUSE_SILENT ? CLAUSE_ANYTHING : clause;
}

/* For --strict: the branches that the value passes. */
static ClauseId expand_passed(SchemaWalk *walk, const Union *choice, const Json *value) {
    BranchFilter list = branch_filter_passable(choice, value, walk->checker->run.arena);
    ClauseId clause = CLAUSE_SILENT;
    for (const Branch *branch; (branch = branch_filter_next(&list));)
        if (try_schema(walk, branch->schema, value) != INVALID)
            clause = or_branch(walk, clause, branch->schema, value);
    if (clause != CLAUSE_SILENT)
        return clause;

    /* What is left is to add no misleading error. The guess can bear on a verdict, though, since a
     * valid record may fail a union within an `if`. */
    BestBranches best = best_branches(walk->checker, choice, value, walk->visitor->is_refused);
    if (best.count == 1)
        return expand(walk, best.branches[0], value);
    expand_by_type(walk, choice, value); /* only to declare */
    return CLAUSE_ANYTHING;
}

/* For the repair: the branches that the value might pass once it is mended. */
static ClauseId expand_mendable(SchemaWalk *walk, const Union *choice, const Json *value) {
    BranchFilter list = branch_filter_plausible(choice, value, walk->checker->run.arena);
    ClauseId clause = CLAUSE_SILENT;
    for (const Branch *branch; (branch = branch_filter_next(&list));)
        if (has_required_members(walk, branch->schema, value))
            clause = or_branch(walk, clause, branch->schema, value);
    return clause == CLAUSE_SILENT ? expand_by_type(walk, choice, value) : clause;
}

static ClauseId expand_union(SchemaWalk *walk, const Union *choice, const Json *value) {
    if (choice->sole[value->type])
        return expand(walk, choice->sole[value->type], value);
    return walk->visitor->is_strict ? expand_passed(walk, choice, value)
                                    : expand_mendable(walk, choice, value);
}

static ClauseId expand_conditional(SchemaWalk *walk, const Logic *logic, const Json *value) {
    if (walk->visitor->is_strict) /* it only asks, and so only declares */
        expand(walk, logic->condition, value);
    Outcome condition = try_schema(walk, logic->condition, value);
    if (condition != UNDECIDED)
        return expand(walk, condition == VALID ? logic->then : logic->otherwise, value);
    ClauseId then = expand(walk, logic->then, value);
    return walk_either(walk, then, expand(walk, logic->otherwise, value));
}

static ClauseId expand_logic(SchemaWalk *walk, const Logic *logic, const Json *value) {
    ClauseId clause = CLAUSE_ANYTHING;
    for (size_t i = 0; i < logic->part_count; i++)
        clause = walk_both(walk, clause, expand(walk, logic->parts[i], value));
    for (size_t i = 0; i < logic->union_count; i++)
        clause = walk_both(walk, clause, expand_union(walk, &logic->unions[i], value));
    if (logic->condition)
        clause = walk_both(walk, clause, expand_conditional(walk, logic, value));
    return clause;
}

/* Each node is expanded once for a value, however many ways lead to it. */
static ClauseId expand(SchemaWalk *walk, const Node *node, const Json *value) {
    if (!node)
        return CLAUSE_ANYTHING;
    Expansion *known = &walk->expansions[node->number_in_graph];
    if (known->round == walk->round)
        return known->clause;

    ClauseId clause = walk_add_schema(walk, node);
    if (node->logic)
        clause = walk_both(walk, clause, expand_logic(walk, node->logic, value));
    const ObjectRules *rules = node->object;
    for (size_t i = 0; rules && i < rules->dependency_count; i++)
        if (check_has_member(walk->checker, value, rules->dependencies[i].trigger))
            clause = walk_both(walk, clause, expand(walk, rules->dependencies[i].schema, value));
    *known = (Expansion){walk->round, clause};
    return clause;
}

Formula walk_expand(SchemaWalk *walk, Formula formula, const Json *value) {
    ClauseId first = (ClauseId)walk->clause_count;
    walk->round++;
    for (ClauseId i = formula.first; i < formula.end; i++) {
        const Node *node = walk->clauses[i].node;
        ClauseId image = node ? expand(walk, node, value) : walk_map_pair(walk, i);
        walk->clauses[i].image = image;
    }
    return (Formula){first, (ClauseId)walk->clause_count, walk_image(walk, formula.root)};
}
