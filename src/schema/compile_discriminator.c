/* Makes a union of a discriminator. Each branch is a guard, a schema that requires the tag to have
 * one of an alternative's values, joined to that alternative. Guards say nothing of a value that is
 * not an object.
 *
 * An alternative may build on the very schema that picks it. Its reference then leads to that
 * schema's base: a second node, without the union. */
#include "schema/discriminator.h"
#include "json/parse.h"
#include "json/write.h"

static const char no_object[] = "{\"type\":[\"null\",\"boolean\",\"number\",\"string\",\"array\"]}";

/* Set for each reference that leads to a base. */
static MapEntry *base_mark(Compiler *compiler, const Json *reference, const Json *schema) {
    return compiler_known(compiler, reference, schema);
}

/* Whether a schema is a parent that would only ask again what the discriminator has settled. */
static bool repeats(const Discriminator *discriminator, Place schema) {
    Text tag = discriminator_tag(schema);
    return tag.data && text_equal(tag, discriminator->tag) &&
           discriminator_keyword(schema.json) == KEYWORD_NONE;
}

static void mark_bases(Compiler *compiler, const Discriminator *discriminator, Place schema) {
    Lineages *ancestors = ARENA_NEW(&compiler->scratch, Lineages);
    for (size_t i = 0; i < discriminator->count; i++)
        lineages_add(compiler, ancestors,
                     lineage_of(compiler, discriminator->alternatives[i].schema));
    for (size_t i = 0; i < ancestors->count; i++) {
        for (size_t j = 0; j < ancestors->items[i]->parent_count; j++) {
            ParentLink link = ancestors->items[i]->parents[j];
            Place parent = link.parent->schema;
            if (parent.json == schema.json || repeats(discriminator, parent))
                base_mark(compiler, link.reference, parent.json)->count = true;
            if (parent.json != schema.json)
                lineages_add(compiler, ancestors, link.parent);
        }
    }
}

/* NULL if the schema has none that counts. */
static const Discriminator *discriminator_of(Compiler *compiler, Place schema) {
    if (!discriminator_tag(schema).data)
        return NULL;
    const Json *key = json_get(schema.json, "discriminator");
    Discriminator *discriminator = compiler_known(compiler, key, compiler->catalog)->value;
    if (!discriminator) {
        discriminator = discriminator_read(compiler, schema);
        compiler_known(compiler, key, compiler->catalog)->value = discriminator;
        mark_bases(compiler, discriminator, schema);
    }
    return discriminator;
}

Place discriminator_base(Compiler *compiler, Reference reference) {
    /* A child in a file of its own is plain JSON Schema, if that file is the one that was named. */
    if (!dialect_is_openapi_3(compiler->dialect) &&
        !dialect_is_openapi_3(place_resource(reference.to)->dialect))
        return (Place){0};
    Place schema = inheritance_skip_aliases(compiler, reference.to);
    bool is_base = discriminator_of(compiler, schema) &&
                   base_mark(compiler, reference.from.json, schema.json)->count;
    return is_base ? schema : (Place){0};
}

static void add_values(Buffer *out, const Alternative *alternative) {
    for (size_t i = 0; i < alternative->value_count; i++) {
        json_write_comma(out);
        buffer_add(out, alternative->values[i]);
    }
}

static Text guard_text(const Discriminator *discriminator, const Alternative *alternative,
                       Arena *arena) {
    if (!alternative->value_count && !alternative->is_default)
        return text_of(no_object);
    Text tag = json_quote(discriminator->tag, arena);
    Buffer out = buffer_in(arena);
    if (alternative->is_default) {
        buffer_printf(&out, "{\"properties\":{%.*s:{\"not\":{\"enum\":[", TEXT_ARG(tag));
        for (size_t i = 0; i < discriminator->count; i++)
            if (&discriminator->alternatives[i] != alternative)
                add_values(&out, &discriminator->alternatives[i]);
        buffer_add_string(&out, "]}}}}");
    } else {
        buffer_printf(&out, "{\"required\":[%.*s],\"properties\":{%.*s:{\"enum\":[", TEXT_ARG(tag),
                      TEXT_ARG(tag));
        add_values(&out, alternative);
        buffer_add_string(&out, "]}}}");
    }
    return buffer_text(&out);
}

static void link_guards(Compiler *compiler, const Discriminator *discriminator, Place schema) {
    bool is_parent = discriminator->keyword == KEYWORD_NONE;
    Keyword keyword = is_parent ? KEYWORD_ANY_OF : discriminator->keyword;
    Union *choice = compiler_add_union(compiler, keyword, discriminator->count);
    JsonParser *parser = json_parser_new(JSON_DEEPEST);
    for (size_t i = 0; i < discriminator->count; i++) {
        const Alternative *alternative = &discriminator->alternatives[i];
        Text text = guard_text(discriminator, alternative, compiler->arena);
        Unit *guard = compiler_link_stand_in(compiler, &choice->branches[i].schema, keyword,
                                             json_parse(parser, text, compiler->arena).value,
                                             discriminator->place);
        if (alternative->schema.json == schema.json)
            continue;
        guard->guarded = alternative->schema;
        guard->guards_base = is_parent && repeats(discriminator, alternative->schema);
        if (is_parent)
            compiler_note_reference(compiler, (Reference){{schema.document}, alternative->schema});
    }
    json_parser_free(parser);
}

bool compile_subschemas(Compiler *compiler, Node *node) {
    const Unit *unit = compiler->unit;
    const Discriminator *discriminator = discriminator_of(compiler, node->place);
    if (discriminator && discriminator->keyword != KEYWORD_NONE)
        compiler->values[discriminator->keyword] = NULL;
    if (!compile_nested_rules(compiler, node))
        return false;
    if (unit->guarded.json)
        compiler_add_part(compiler, unit->guarded, unit->guards_base);
    if (!discriminator || unit->is_base)
        return true;
    const Json *mapping = json_get(discriminator->place.json, "mapping");
    if (discriminator->keyword != KEYWORD_NONE || discriminator->count > 1)
        link_guards(compiler, discriminator, node->place);
    else if (!compiler->values[KEYWORD_ALL_OF] && !mapping)
        lint_discriminator(compiler, discriminator->place,
                           "this checks nothing, as there is no \"oneOf\" or \"anyOf\" beside it, "
                           "and no schema builds on this one");
    return true;
}
