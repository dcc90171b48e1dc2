/* Compiles the keywords of arrays and objects, and those that combine schemas. */
#include "schema/compiler.h"

static size_t size_of(const Compiler *compiler, Keyword keyword) {
    const Json *value = compiler->values[keyword];
    return value ? value->length : 0;
}

/* Links each schema of a list, and returns how many there were. */
static size_t link_list(Compiler *compiler, Node **targets, Keyword keyword) {
    size_t count = 0;
    if (compiler->values[keyword]) {
        JSON_EACH_ELEMENT (schema, compiler->values[keyword])
            compiler_link(compiler, &targets[count++], keyword, schema);
    }
    return count;
}

static bool compile_array(Compiler *compiler, Node *node) {
    if (!compiler_has_any(compiler, KEYWORD_PREFIX_ITEMS, KEYWORD_UNIQUE_ITEMS))
        return true;
    const Json *items = compiler->values[KEYWORD_ITEMS];
    bool is_tuple = json_is(items, JSON_ARRAY);
    if (is_tuple && compiler->values[KEYWORD_PREFIX_ITEMS])
        return compiler_fail(compiler, items,
                             "beside \"prefixItems\" this must be one schema, not a list");
    if (is_tuple && compiler->dialect.draft == DRAFT_2020)
        lint_other_form(compiler, items, "a list of schemas belongs in \"prefixItems\"",
                        DRAFT_2019);

    ArrayRules *rules = ARENA_NEW(compiler->arena, ArrayRules);
    node->array = rules;
    rules->size = compile_range(compiler, KEYWORD_MIN_ITEMS, KEYWORD_MAX_ITEMS);
    rules->unique = json_is_true(compiler->values[KEYWORD_UNIQUE_ITEMS]);

    Keyword prefix = is_tuple ? KEYWORD_ITEMS : KEYWORD_PREFIX_ITEMS;
    rules->prefix = ARENA_ARRAY(compiler->arena, Node *, size_of(compiler, prefix));
    rules->prefix_count = link_list(compiler, rules->prefix, prefix);
    compiler_link_keyword(compiler, &rules->rest,
                          is_tuple ? KEYWORD_ADDITIONAL_ITEMS : KEYWORD_ITEMS);
    compiler_link_keyword(compiler, &node->unevaluated_items, KEYWORD_UNEVALUATED_ITEMS);

    compiler_link_keyword(compiler, &rules->contains, KEYWORD_CONTAINS);
    rules->matches = compile_range(compiler, KEYWORD_MIN_CONTAINS, KEYWORD_MAX_CONTAINS);
    if (!compiler->values[KEYWORD_MIN_CONTAINS])
        rules->matches.min = 1;
    rules->matches_are_evaluated = compiler->dialect.draft == DRAFT_2020;
    return true;
}

static Member *member_named(Compiler *compiler, ObjectRules *rules, const Json *name) {
    map_put(&compiler->graph->member_names, json_text(name));
    Member *member = &rules->members[names_add(&rules->names, json_text(name))];
    member->name = name_from(json_text(name));
    return member;
}

static void compile_members(Compiler *compiler, ObjectRules *rules) {
    const Json *properties = compiler->values[KEYWORD_PROPERTIES];
    const Json *required = compiler->values[KEYWORD_REQUIRED];
    size_t most = size_of(compiler, KEYWORD_PROPERTIES) + size_of(compiler, KEYWORD_REQUIRED);
    rules->names = names_new(most, compiler->arena);
    rules->members = ARENA_ARRAY(compiler->arena, Member, most + 1);
    /* A discriminator's guard names the tag, but must not close the object under --strict. */
    rules->lists_properties = properties && !compiler->unit->node->place.document->stands_for.json;
    if (properties) {
        JSON_EACH_MEMBER (key, properties)
            compiler_link(compiler, &member_named(compiler, rules, key)->schema, KEYWORD_PROPERTIES,
                          json_value_of(key));
    }
    if (required) {
        JSON_EACH_ELEMENT (name, required) {
            Member *member = member_named(compiler, rules, name);
            rules->required_count += !member->required;
            member->required = true;
        }
    }
    rules->members[rules->names.count].name.text.length = SIZE_MAX;
}

static bool compile_pattern_members(Compiler *compiler, ObjectRules *rules) {
    const Json *patterns = compiler->values[KEYWORD_PATTERN_PROPERTIES];
    if (!patterns)
        return true;
    rules->patterns = ARENA_ARRAY(compiler->arena, PatternMember, patterns->length);
    JSON_EACH_MEMBER (key, patterns) {
        PatternMember *member = &rules->patterns[rules->pattern_count++];
        member->pattern = compile_pattern(compiler, key);
        if (!member->pattern)
            return false;
        compiler_link(compiler, &member->schema, KEYWORD_PATTERN_PROPERTIES, json_value_of(key));
    }
    return true;
}

static bool add_dependency(Compiler *compiler, ObjectRules *rules, Keyword keyword,
                           const Json *key) {
    Dependency *dependency = &rules->dependencies[rules->dependency_count++];
    *dependency = (Dependency){.keyword = keyword, .trigger = json_text(key)};
    const Json *value = json_value_of(key);
    if (keyword == KEYWORD_DEPENDENT_REQUIRED ||
        (keyword == KEYWORD_DEPENDENCIES && value->type == JSON_ARRAY)) {
        dependency->required = value;
        return compiler_expect(compiler, value, SHAPE_NAMES);
    }
    compiler_link(compiler, &dependency->schema, keyword, value);
    return true;
}

static void list_depended_on(ObjectRules *rules, Arena *arena) {
    const Dependency *end = rules->dependencies + rules->dependency_count;
    size_t most = 0;
    for (const Dependency *dependency = rules->dependencies; dependency < end; dependency++)
        most += 1 + (dependency->required ? dependency->required->length : 0);
    rules->depended_on = names_new(most, arena);
    for (const Dependency *dependency = rules->dependencies; dependency < end; dependency++) {
        names_add(&rules->depended_on, dependency->trigger);
        if (dependency->required) {
            JSON_EACH_ELEMENT (name, dependency->required)
                names_add(&rules->depended_on, json_text(name));
        }
    }
}

static bool compile_dependencies(Compiler *compiler, ObjectRules *rules) {
    size_t count = 0;
    for (Keyword keyword = KEYWORD_DEPENDENCIES; keyword <= KEYWORD_DEPENDENT_SCHEMAS; keyword++)
        count += size_of(compiler, keyword);
    rules->dependencies = ARENA_ARRAY(compiler->arena, Dependency, count);
    for (Keyword keyword = KEYWORD_DEPENDENCIES; keyword <= KEYWORD_DEPENDENT_SCHEMAS; keyword++) {
        if (!compiler->values[keyword])
            continue;
        JSON_EACH_MEMBER (key, compiler->values[keyword])
            if (!add_dependency(compiler, rules, keyword, key))
                return false;
    }
    if (count)
        list_depended_on(rules, compiler->arena);
    return true;
}

static bool compile_object(Compiler *compiler, Node *node) {
    if (!compiler_has_any(compiler, KEYWORD_PROPERTIES, KEYWORD_DEPENDENT_SCHEMAS))
        return true;
    ObjectRules *rules = ARENA_NEW(compiler->arena, ObjectRules);
    node->object = rules;
    rules->size = compile_range(compiler, KEYWORD_MIN_PROPERTIES, KEYWORD_MAX_PROPERTIES);
    compile_members(compiler, rules);
    compiler_link_keyword(compiler, &rules->additional, KEYWORD_ADDITIONAL_PROPERTIES);
    compiler_link_keyword(compiler, &rules->property_names, KEYWORD_PROPERTY_NAMES);
    compiler_link_keyword(compiler, &node->unevaluated_members, KEYWORD_UNEVALUATED_PROPERTIES);
    rules->is_simple =
        !compiler->values[KEYWORD_PATTERN_PROPERTIES] && !rules->property_names &&
        !compiler_has_any(compiler, KEYWORD_MIN_PROPERTIES, KEYWORD_DEPENDENT_SCHEMAS);
    return compile_pattern_members(compiler, rules) && compile_dependencies(compiler, rules);
}

static void compile_union(Compiler *compiler, Logic *logic, Keyword keyword) {
    const Json *list = compiler->values[keyword];
    if (!list)
        return;
    Union *choice = ARENA_PUSH(compiler->arena, logic->unions, logic->union_count);
    choice->keyword = keyword;
    choice->branches = ARENA_ARRAY(compiler->arena, Branch, list->length);
    JSON_EACH_ELEMENT (schema, list)
        compiler_link(compiler, &choice->branches[choice->count++].schema, keyword, schema);
}

static bool compile_logic(Compiler *compiler, Node *node) {
    if (!compiler_has_any(compiler, KEYWORD_REF, KEYWORD_IF))
        return true;
    Logic *logic = node->logic = ARENA_NEW(compiler->arena, Logic);
    size_t most = KEYWORD_ALL_OF - KEYWORD_REF + size_of(compiler, KEYWORD_ALL_OF);
    logic->parts = ARENA_ARRAY(compiler->arena, Node *, most);
    for (Keyword keyword = KEYWORD_REF; keyword < KEYWORD_ALL_OF; keyword++)
        if (compiler->values[keyword] &&
            !compiler_link_reference(compiler, &logic->parts[logic->part_count++], keyword))
            return false;
    logic->part_count += link_list(compiler, logic->parts + logic->part_count, KEYWORD_ALL_OF);

    compile_union(compiler, logic, KEYWORD_ANY_OF);
    compile_union(compiler, logic, KEYWORD_ONE_OF);
    compiler_link_keyword(compiler, &logic->negated, KEYWORD_NOT);
    compiler_link_keyword(compiler, &logic->condition, KEYWORD_IF);
    if (logic->condition) {
        compiler_link_keyword(compiler, &logic->then, KEYWORD_THEN);
        compiler_link_keyword(compiler, &logic->otherwise, KEYWORD_ELSE);
    }
    return true;
}

bool compile_nested_rules(Compiler *compiler, Node *node) {
    return compile_array(compiler, node) && compile_object(compiler, node) &&
           compile_logic(compiler, node);
}
