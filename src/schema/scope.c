#include "schema/scope.h"

#include "schema/node.h"

typedef struct {
    SchemaScope scope;
    Map added; /* by the nodes' addresses */
    Arena *arena;
} ScopeBuilder;

static void add(ScopeBuilder *builder, const Node *node) {
    if (node && !map_put(&builder->added, (Text){(const char *)&node, sizeof(Node *)})->count++)
        *ARENA_PUSH(builder->arena, builder->scope.nodes, builder->scope.count) = node;
}

static void add_in_place(ScopeBuilder *builder, const Node *node) {
    for (size_t i = 0; node->object && i < node->object->dependency_count; i++)
        add(builder, node->object->dependencies[i].schema);
    const Logic *logic = node->logic;
    if (!logic)
        return;
    for (size_t i = 0; i < logic->part_count; i++)
        add(builder, logic->parts[i]);
    for (size_t i = 0; i < logic->union_count; i++)
        for (size_t branch = 0; branch < logic->unions[i].count; branch++)
            add(builder, logic->unions[i].branches[branch].schema);
    add(builder, logic->condition);
    add(builder, logic->then);
    add(builder, logic->otherwise);
}

static SchemaScope finish(ScopeBuilder *builder) {
    for (size_t i = 0; i < builder->scope.count; i++)
        add_in_place(builder, builder->scope.nodes[i]);
    map_free(&builder->added);
    return builder->scope;
}

SchemaScope scope_of_root(const Schema *schema, Arena *arena) {
    ScopeBuilder builder = {.arena = arena};
    add(&builder, schema_root_node(schema));
    return finish(&builder);
}

/* `true` allows a member and `false` forbids it, but neither describes it. */
static void add_catch_all(ScopeBuilder *builder, const Node *node) {
    add(builder, node);
    builder->scope.is_declared |=
        node && node->possible && (node->possible != TYPE_ANY || node->object || node->array);
}

/* No verdict depends on it, so it gets few steps beyond those for the key's length. */
static bool key_matches(const Pattern *pattern, PatternMatcher *matcher, Text key) {
    enum { SPARE_STEPS = 100000 };
    Match match = pattern_search_quickly(pattern, matcher, key);
    if (match == MATCH_UNDECIDED)
        match = pattern_search_slowly(pattern, matcher, key, &(int64_t){SPARE_STEPS});
    return match == MATCH_YES;
}

static void add_member(ScopeBuilder *builder, const ObjectRules *rules, Text key,
                       PatternMatcher *matcher) {
    bool is_named = key.data && names_have(&rules->names, key);
    const Node *property = is_named ? member_find(rules, key)->schema : NULL;
    add(builder, property);
    bool matches = false;
    for (size_t i = 0; i < rules->pattern_count; i++)
        if (!key.data || key_matches(rules->patterns[i].pattern, matcher, key)) {
            add(builder, rules->patterns[i].schema);
            matches = true;
        }
    if (!key.data || (!property && !matches))
        add_catch_all(builder, rules->additional);
    builder->scope.is_named |= is_named;
    builder->scope.is_declared |= is_named || matches;
}

SchemaScope scope_of_member(const SchemaScope *object, Text key, Arena *arena) {
    ScopeBuilder builder = {.arena = arena};
    PatternMatcher *matcher = pattern_matcher_new();
    for (size_t i = 0; i < object->count; i++)
        if (object->nodes[i]->object)
            add_member(&builder, object->nodes[i]->object, key, matcher);
    pattern_matcher_free(matcher);
    for (size_t i = 0; i < object->count && !builder.scope.is_declared; i++)
        add_catch_all(&builder, object->nodes[i]->unevaluated_members);
    return finish(&builder);
}

SchemaScope scope_of_items(const SchemaScope *array, Arena *arena) {
    ScopeBuilder builder = {.arena = arena};
    for (size_t i = 0; i < array->count; i++) {
        const ArrayRules *rules = array->nodes[i]->array;
        add(&builder, array->nodes[i]->unevaluated_items);
        if (!rules)
            continue;
        for (size_t item = 0; item < rules->prefix_count; item++)
            add(&builder, rules->prefix[item]);
        add(&builder, rules->rest);
        add(&builder, rules->contains);
    }
    return finish(&builder);
}
