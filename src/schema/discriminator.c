#include "schema/discriminator.h"

#include "schema/uri.h"
#include "json/pointer.h"
#include "json/write.h"

/* The search for the values that a schema itself allows its tag. */
enum { MOST_SCHEMAS_SEARCHED = 256 };

typedef struct {
    Compiler *compiler;
    Discriminator *discriminator;
    Place schema, components;
    Map taken; /* the values that a mapping or a name has given a meaning */
} DiscriminatorReader;

Text discriminator_tag(Place schema) {
    if (!schema.json || !dialect_is_openapi_3(place_resource(schema)->dialect))
        return NO_TEXT;
    return json_string(json_get(json_get(schema.json, "discriminator"), "propertyName"));
}

Keyword discriminator_keyword(const Json *schema) {
    if (json_is(keyword_value(schema, KEYWORD_ONE_OF), JSON_ARRAY))
        return KEYWORD_ONE_OF;
    return json_is(keyword_value(schema, KEYWORD_ANY_OF), JSON_ARRAY) ? KEYWORD_ANY_OF
                                                                      : KEYWORD_NONE;
}

/* The last word of a reference: "Cat" in #/components/schemas/Cat, and in pets/Cat.yaml. */
static Text name_in_reference(Text reference, Arena *arena) {
    UriParts parts = uri_split(reference);
    Text path = uri_decode(parts.fragment.length ? parts.fragment : parts.address, arena);
    Text name = text_from(path, uri_folder(path).length);
    if (parts.fragment.length)
        return pointer_unescape(name, arena);
    const char *dot = memrchr(name.data, '.', name.length);
    return dot ? text_slice(name, 0, (size_t)(dot - name.data)) : name;
}

/* Generators wrap a reference in `allOf` to give it a description. */
static const Json *reference_of(const Json *branch) {
    const Json *parts = keyword_value(branch, KEYWORD_ALL_OF);
    const Json *reference = keyword_value(branch, KEYWORD_REF);
    if (!reference && json_is(parts, JSON_ARRAY) && parts->length == 1)
        reference = keyword_value(parts + 1, KEYWORD_REF);
    return json_is(reference, JSON_STRING) ? reference : NULL;
}

static void add_alternative(DiscriminatorReader *reader, Place schema, Place target, Text name) {
    Discriminator *discriminator = reader->discriminator;
    *ARENA_PUSH(&reader->compiler->scratch, discriminator->alternatives, discriminator->count) =
        (Alternative){schema, target, name};
    MapEntry *number = compiler_known(reader->compiler, target.json, discriminator);
    if (!number->count)
        number->count = discriminator->count;
}

static void list_branches(DiscriminatorReader *reader) {
    Compiler *compiler = reader->compiler;
    JSON_EACH_ELEMENT (json, keyword_value(reader->schema.json, reader->discriminator->keyword)) {
        Place branch = place_within(reader->schema, json);
        const Json *reference = reference_of(json);
        Place target = inheritance_follow(compiler, place_within(branch, reference));
        add_alternative(reader, branch, target.json ? target : branch,
                        reference ? name_in_reference(json_text(reference), &compiler->scratch)
                                  : NO_TEXT);
    }
}

/* A mapping's value is a component's name, or else a reference. */
static Place mapped_schema(DiscriminatorReader *reader, const Json *value) {
    Compiler *compiler = reader->compiler;
    const Json *components = reader->components.json;
    const Json *named = components && value->type == JSON_STRING
                            ? catalog_member(compiler->catalog, components, json_text(value))
                            : NULL;
    return named ? inheritance_skip_aliases(compiler, place_within(reader->components, named))
                 : inheritance_follow(compiler, place_within(reader->schema, value));
}

static void list_children(DiscriminatorReader *reader) {
    Compiler *compiler = reader->compiler;
    inheritance_add_components(compiler, reader->components);
    Lineages *family = lineage_descendants(compiler, lineage_of(compiler, reader->schema));
    for (size_t i = 0; i < family->count; i++) {
        const Lineage *member = family->items[i];
        if (member->name.data || i == 0)
            add_alternative(reader, member->schema, member->schema, member->name);
    }
}

/* The alternative that a mapping's value leads to, or NULL after a warning. */
static Alternative *mapped_alternative(DiscriminatorReader *reader, const Json *value) {
    Compiler *compiler = reader->compiler;
    Discriminator *discriminator = reader->discriminator;
    Place from = place_within(reader->schema, value), target = mapped_schema(reader, value);
    if (!target.json) {
        lint_discriminator(compiler, from, "this leads to no schema, and is ignored");
        return NULL;
    }
    if (discriminator->keyword == KEYWORD_NONE &&
        !compiler_known(compiler, target.json, discriminator)->count)
        add_alternative(reader, target, target, NO_TEXT);
    size_t number = compiler_known(compiler, target.json, discriminator)->count;
    if (!number) {
        lint_discriminator(compiler, from, "this schema is not in the union, and is ignored");
        return NULL;
    }
    compiler_note_reference(compiler, (Reference){from, target});
    return &discriminator->alternatives[number - 1];
}

static void add_value(DiscriminatorReader *reader, Alternative *alternative, Text json) {
    *ARENA_PUSH(&reader->compiler->scratch, alternative->values, alternative->value_count) = json;
}

/* A key is text, even where the tag is a number or a boolean. */
static void add_key(DiscriminatorReader *reader, Alternative *alternative, Text key) {
    Text spellings[] = {json_quote(key, &reader->compiler->scratch), NO_TEXT};
    if (number_is_valid(key))
        spellings[1] = key;
    else if (text_equal_folded(key, TEXT("true")))
        spellings[1] = TEXT("true");
    else if (text_equal_folded(key, TEXT("false")))
        spellings[1] = TEXT("false");
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i].data && !map_put(&reader->taken, spellings[i])->count++)
            add_value(reader, alternative, spellings[i]);
}

static void read_mapping(DiscriminatorReader *reader) {
    const Json *keyword = reader->discriminator->place.json;
    const Json *mapping = json_get(keyword, "mapping");
    if (json_is(mapping, JSON_OBJECT)) {
        JSON_EACH_MEMBER (key, mapping) {
            Alternative *alternative = mapped_alternative(reader, json_value_of(key));
            if (alternative)
                add_key(reader, alternative, json_text(key));
        }
    }
    const Json *fallback = json_get(keyword, "defaultMapping");
    Alternative *alternative = fallback ? mapped_alternative(reader, fallback) : NULL;
    if (alternative)
        alternative->is_default = true;
}

/* Gives `found` each `const` and `enum` that a schema has for the tag; with `is_tag`, for itself.
 */
static void find_own_values(DiscriminatorReader *reader, Place schema, bool is_tag,
                            Alternative *found, size_t *searched) {
    if (!schema.json || (*searched)++ >= MOST_SCHEMAS_SEARCHED)
        return;
    Arena *arena = &reader->compiler->scratch;
    const Json *constant = keyword_value(schema.json, KEYWORD_CONST);
    const Json *choices = keyword_value(schema.json, KEYWORD_ENUM);
    if (is_tag && constant)
        add_value(reader, found, json_to_text(constant, arena));
    else if (is_tag && json_is(choices, JSON_ARRAY))
        JSON_EACH_ELEMENT (choice, choices)
            add_value(reader, found, json_to_text(choice, arena));

    const Json *properties = is_tag ? NULL : keyword_value(schema.json, KEYWORD_PROPERTIES);
    find_own_values(reader,
                    place_within(schema, json_member(properties, reader->discriminator->tag)), true,
                    found, searched);
    Place reference = place_within(schema, keyword_value(schema.json, KEYWORD_REF));
    Place target = inheritance_follow(reader->compiler, reference);
    if (target.json != reader->schema.json)
        find_own_values(reader, target, is_tag, found, searched);
    for (Keyword keyword = KEYWORD_ALL_OF; keyword <= KEYWORD_ONE_OF; keyword++) {
        const Json *list = keyword_value(schema.json, keyword);
        if (json_is(list, JSON_ARRAY))
            JSON_EACH_ELEMENT (part, list)
                find_own_values(reader, place_within(schema, part), is_tag, found, searched);
    }
}

/* What a schema allows its tag, less the values that the discriminator's own schema lists. */
static Alternative own_values(DiscriminatorReader *reader, const Alternative *alternative) {
    Alternative found = {0};
    if (alternative->schema.json != reader->schema.json)
        find_own_values(reader, alternative->schema, false, &found, &(size_t){0});
    return found;
}

static bool refuses_name(DiscriminatorReader *reader, const Alternative *alternative) {
    Alternative own = own_values(reader, alternative);
    Text name = json_quote(alternative->name, &reader->compiler->scratch);
    for (size_t i = 0; i < own.value_count; i++)
        if (text_equal(own.values[i], name))
            return false;
    return own.value_count;
}

static bool may_be_object(const Json *schema) {
    const Json *type = keyword_value(schema, KEYWORD_TYPE);
    return !keyword_value(schema, KEYWORD_ENUM) &&
           (!json_is(type, JSON_STRING) || text_is(json_text(type), "object"));
}

/* A schema that no mapping names goes by its own name. But many descriptions leave the mapping out
 * and give each schema's tag a `const`, so that no object could have the name: those values serve.
 */
static void add_implicit_values(DiscriminatorReader *reader) {
    Alternative *first = reader->discriminator->alternatives;
    Alternative *end = first + reader->discriminator->count;
    for (Alternative *next = first; next < end; next++)
        if (!next->value_count && next->name.data && !refuses_name(reader, next))
            add_key(reader, next, next->name);
    for (Alternative *next = first; next < end; next++) {
        if (next->value_count || next->is_default)
            continue;
        Alternative own = own_values(reader, next);
        for (size_t i = 0; i < own.value_count; i++)
            if (!map_find(&reader->taken, own.values[i]))
                add_value(reader, next, own.values[i]);
        if (!next->value_count && next->schema.json != reader->schema.json &&
            may_be_object(next->schema.json))
            lint_discriminator(reader->compiler, next->schema,
                               "no value of the discriminator picks this schema; refer to it in "
                               "\"mapping\"");
    }
}

Discriminator *discriminator_read(Compiler *compiler, Place schema) {
    Discriminator *discriminator = ARENA_NEW(&compiler->scratch, Discriminator);
    *discriminator = (Discriminator){place_within(schema, json_get(schema.json, "discriminator")),
                                     discriminator_tag(schema), discriminator_keyword(schema.json)};
    DiscriminatorReader reader = {compiler, discriminator, schema,
                                  inheritance_components(compiler, schema)};
    if (discriminator->keyword == KEYWORD_NONE)
        list_children(&reader);
    else
        list_branches(&reader);
    read_mapping(&reader);
    add_implicit_values(&reader);
    map_free(&reader.taken);
    return discriminator;
}
