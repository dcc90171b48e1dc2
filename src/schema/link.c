/* Finishes a compiled graph: refuses loops, and works out what makes checking quick. */
#include "schema/branch_filter.h"
#include "schema/check.h"
#include "schema/compiler.h"

enum {
    LONGEST_CHAIN = 1000, /* walks along in-place edges may recurse, with small frames */
    /* The explainer and the walk check the rest of a chain again from each of its links. */
    LONGEST_UNMEMOISED = 8,
};

static Unit *unit_of(const Compiler *compiler, const Node *node) {
    return compiler->units[node->number_in_graph];
}

static bool fail_at(Compiler *compiler, const Edge *edge, const char *cause) {
    return fail(compiler->error, "%s: %s", place_name(edge->origin, &compiler->scratch), cause);
}

/* The types that some branch allows. Fills in `sole`. */
static Types find_sole_branches(Union *choice) {
    Types once = 0, twice = 0;
    for (size_t i = 0; i < choice->count; i++) {
        const Node *branch = choice->branches[i].schema;
        twice |= once & branch->possible;
        once |= branch->possible;
        for (JsonType type = 0; type <= JSON_OBJECT; type++)
            if (branch->possible & JSON_TYPE_BIT(type))
                choice->sole[type] = twice & JSON_TYPE_BIT(type) ? NULL : branch;
    }
    return once;
}

/* Whether the node's `type`, if any, and its logic are all that it has. */
static bool has_no_value_rules(const Node *node) {
    return !node->choices && !node->number && !node->string && !node->array && !node->object;
}

static Types possible_types(const Node *node) {
    Types types = node->types;
    for (const Choices *choices = node->choices; choices; choices = choices->next)
        types &= choices->types;
    const Logic *logic = node->logic;
    if (!logic)
        return types;
    for (size_t i = 0; i < logic->part_count; i++)
        types &= logic->parts[i]->possible;
    for (size_t i = 0; i < logic->union_count; i++)
        types &= find_sole_branches(&logic->unions[i]);
    /* Zod writes an optional X as `anyOf: [{"not": {}}, X]`. */
    if (logic->negated && !logic->negated->logic && has_no_value_rules(logic->negated))
        types &= ~logic->negated->types;
    if (logic->then && logic->otherwise)
        types &= logic->then->possible | logic->otherwise->possible;
    return types;
}

/* Whether all that the node does is to apply one other schema. */
static bool is_bare_reference(const Node *node) {
    const Logic *logic = node->logic;
    return logic && logic->part_count == 1 && !logic->union_count && !logic->negated &&
           !logic->condition && node->types == TYPE_ANY && has_no_value_rules(node);
}

/* Finishes the nodes that apply to the same value as this one, and then this one. */
static bool settle(Compiler *compiler, Unit *unit, size_t depth) {
    unit->state = LINK_OPEN;
    for (const Edge *edge = unit->edges; edge; edge = edge->next) {
        if (!edge->in_place)
            continue;
        Unit *next = unit_of(compiler, *edge->target);
        if (next->state == LINK_OPEN)
            return fail_at(compiler, edge,
                           "this leads back to itself without going into a member or an item, so "
                           "that a check would never end");
        if (depth + next->height >= LONGEST_CHAIN)
            return fail_at(compiler, edge, "schemas for one value are nested more than 1000 deep");
        if (next->state == LINK_NEW && !settle(compiler, next, depth + 1))
            return false;
        if (next->height >= unit->height)
            unit->height = next->height + 1;
        if (next->unmemoised > unit->unmemoised)
            unit->unmemoised = next->unmemoised;
        *edge->target = next->stands_for;
    }
    Node *node = unit->node;
    node->possible = possible_types(node);
    unit->stands_for = is_bare_reference(node) ? node->logic->parts[0] : node;
    if (unit->stands_for == node && ++unit->unmemoised == LONGEST_UNMEMOISED) {
        node->memoised = true;
        unit->unmemoised = 0;
    }
    unit->state = LINK_DONE;
    return true;
}

static void redirect(Compiler *compiler, Node **target) {
    *target = unit_of(compiler, *target)->stands_for;
    (*target)->memoised |= ++unit_of(compiler, *target)->uses > 1;
}

bool link_graph(Compiler *compiler) {
    Graph *graph = compiler->graph;
    Unit **units = compiler->units;
    for (size_t i = 0; i < graph->node_count; i++)
        if (units[i]->state == LINK_NEW && !settle(compiler, units[i], 0))
            return false;

    redirect(compiler, &graph->root);
    for (size_t i = 0; i < graph->node_count; i++)
        if (units[i]->stands_for == units[i]->node)
            for (const Edge *edge = units[i]->edges; edge; edge = edge->next)
                redirect(compiler, edge->target);

    for (size_t i = 0; i < graph->node_count; i++) {
        Node *node = units[i]->node;
        for (size_t j = 0; node->logic && j < node->logic->union_count; j++) {
            union_find_tag(&node->logic->unions[j]);
            branch_filter_prepare(&node->logic->unions[j], compiler->arena);
        }
        for (JsonType type = 0; type <= JSON_OBJECT; type++)
            node->routes[type] = check_route_for(node, type);
    }
    return true;
}
