/* References that lead nowhere are passed over here: the compiler reports those that are used. */
#include "schema/inheritance.h"

enum { LONGEST_ALIAS_CHAIN = 32 };

Place inheritance_follow(Compiler *compiler, Place reference) {
    Place target;
    bool found = json_is(reference.json, JSON_STRING) &&
                 catalog_resolve(compiler->catalog, reference, &target, &(Error){0});
    return found ? inheritance_skip_aliases(compiler, target) : (Place){0};
}

static bool is_alias(const Json *schema) {
    if (!json_is(keyword_value(schema, KEYWORD_REF), JSON_STRING))
        return false;
    JSON_EACH_MEMBER (key, schema) {
        Keyword keyword = keyword_find(json_text(key));
        if ((keyword != KEYWORD_REF && keyword_checks(keyword)) ||
            text_is(json_text(key), "discriminator"))
            return false;
    }
    return true;
}

Place inheritance_skip_aliases(Compiler *compiler, Place schema) {
    for (size_t i = 0; i < LONGEST_ALIAS_CHAIN && is_alias(schema.json); i++) {
        Place next, reference = place_within(schema, keyword_value(schema.json, KEYWORD_REF));
        if (!catalog_resolve(compiler->catalog, reference, &next, &(Error){0}))
            break;
        schema = next;
    }
    return schema;
}

static Lineage *lineage_at(Compiler *compiler, Place schema) {
    MapEntry *entry = compiler_known(compiler, schema.json, &compiler->lineages);
    if (!entry->value) {
        Lineage *lineage = entry->value = ARENA_NEW(&compiler->scratch, Lineage);
        lineage->schema = schema;
        *ARENA_PUSH(&compiler->scratch, compiler->lineages, compiler->lineage_count) = lineage;
    }
    return entry->value;
}

static void add_parents(Compiler *compiler, Lineage *child, const Json *part) {
    const Json *reference = keyword_value(part, KEYWORD_REF);
    Place target = inheritance_follow(compiler, place_within(child->schema, reference));
    if (target.json) {
        Lineage *parent = lineage_at(compiler, target);
        *ARENA_PUSH(&compiler->scratch, child->parents, child->parent_count) =
            (ParentLink){reference, parent};
        *ARENA_PUSH(&compiler->scratch, parent->children, parent->child_count) = child;
    }
    const Json *parts = keyword_value(part, KEYWORD_ALL_OF);
    if (json_is(parts, JSON_ARRAY))
        JSON_EACH_ELEMENT (inner, parts)
            add_parents(compiler, child, inner);
}

Lineage *lineage_of(Compiler *compiler, Place schema) {
    size_t first_new = compiler->lineage_count;
    Lineage *lineage = lineage_at(compiler, schema);
    for (size_t i = first_new; i < compiler->lineage_count; i++)
        add_parents(compiler, compiler->lineages[i], compiler->lineages[i]->schema.json);
    return lineage;
}

Place inheritance_components(const Compiler *compiler, Place from) {
    Document *documents[] = {from.document, compiler->catalog->documents[0]};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        const Json *schemas = json_get(json_get(documents[i]->json.root, "components"), "schemas");
        if (json_is(schemas, JSON_OBJECT))
            return (Place){documents[i], schemas};
    }
    return (Place){0};
}

void inheritance_add_components(Compiler *compiler, Place components) {
    if (!components.json ||
        compiler_known(compiler, components.json, &compiler->lineage_count)->count++)
        return;
    JSON_EACH_MEMBER (key, components.json) {
        Place schema = place_within(components, json_value_of(key));
        Lineage *lineage = lineage_of(compiler, inheritance_skip_aliases(compiler, schema));
        if (!lineage->name.data || lineage->schema.json == schema.json)
            lineage->name = json_text(key);
    }
}

void lineages_add(Compiler *compiler, Lineages *set, Lineage *lineage) {
    if (!compiler_known(compiler, lineage, set)->count++)
        *ARENA_PUSH(&compiler->scratch, set->items, set->count) = lineage;
}

Lineages *lineage_descendants(Compiler *compiler, Lineage *ancestor) {
    Lineages *found = ARENA_NEW(&compiler->scratch, Lineages);
    lineages_add(compiler, found, ancestor);
    for (size_t i = 0; i < found->count; i++)
        for (size_t j = 0; j < found->items[i]->child_count; j++)
            lineages_add(compiler, found, found->items[i]->children[j]);
    return found;
}
