#include "schema/entry.h"

#include <unistd.h>

#include "schema/uri.h"
#include "json/pointer.h"

/* Where tool definitions and response formats keep their schemas. */
static const char *const schema_holders[] = {
    "schema",
    "parameters",
    "input_schema",
    "inputSchema",
    "responseSchema",
    "parametersJsonSchema",
    "responseJsonSchema",
    "response_schema",
    "parameters_json_schema",
    "response_json_schema",
};

/* What may stand around those. */
static const char *const wrappers[] = {
    "function", "json_schema", "response_format",
    "tools",    "functions",   "functionDeclarations",
    "toolSpec", "json",        "function_declarations",
};

/* Cuts at the first '#' that ends a file's name, since a name may hold one too. */
static UriParts split_location(const char *location, Arena *arena) {
    Text whole = text_of(location);
    for (size_t at = 0; at <= whole.length; at++) {
        if (at < whole.length && location[at] != '#')
            continue;
        Text path = arena_copy(arena, text_slice(whole, 0, at));
        if (access(path.data, F_OK) == 0)
            return (UriParts){path, text_from(whole, at + (at < whole.length))};
    }
    UriParts parts = uri_split(whole);
    return (UriParts){arena_copy(arena, parts.address), parts.fragment};
}

static bool checks_something(const Json *schema) {
    if (schema->type != JSON_OBJECT)
        return false;
    JSON_EACH_MEMBER (key, schema) {
        Keyword keyword = keyword_find(json_text(key));
        const Json *value = json_value_of(key);
        Text text = json_string(value);
        bool names_wrapper = text_is(text, "function") || text_is(text, "json_schema");
        if (keyword_checks(keyword) && !(keyword == KEYWORD_TYPE && names_wrapper) &&
            !shape_mismatch(keywords[keyword].shape, value))
            return true;
    }
    return false;
}

/* The first schema inside a wrapper, or NULL. `holds_schema` is what its own key says of it. */
static const Json *wrapped_schema(const Json *value, bool holds_schema) {
    if (checks_something(value))
        return holds_schema ? value : NULL;
    if (value->type == JSON_ARRAY)
        return value->length ? wrapped_schema(value + 1, false) : NULL;
    if (value->type != JSON_OBJECT)
        return NULL;
    JSON_EACH_MEMBER (key, value) {
        Text name = json_text(key);
        bool holds = text_index(name, schema_holders, COUNT_OF(schema_holders)) >= 0;
        if (!holds && text_index(name, wrappers, COUNT_OF(wrappers)) < 0)
            continue;
        const Json *schema = wrapped_schema(json_value_of(key), holds || holds_schema);
        if (schema)
            return schema;
    }
    return NULL;
}

static bool refuse_api(Place entry, Arena *arena, Error *error) {
    const char *file = entry.document->json.name;
    const Json *schemas = json_get(json_get(entry.json, "components"), "schemas");
    if (!schemas)
        schemas = keyword_value(entry.json, KEYWORD_DEFINITIONS);
    Text example = json_is(schemas, JSON_OBJECT) && schemas->length
                       ? pointer_of(entry.document->json.root, schemas + 1, arena)
                       : TEXT("/components/schemas/NAME");
    return fail(error,
                "%s: this is an OpenAPI description, not a schema; name one of its schemas, as in "
                "--schema '%s#%.*s'",
                file, file, TEXT_ARG(example));
}

static bool check_not_wrapper(Place entry, Arena *arena, Error *error) {
    if (checks_something(entry.json))
        return true;
    if (openapi_version(entry.json) != ORIGIN_JSON_SCHEMA)
        return refuse_api(entry, arena, error);
    const Json *schema = wrapped_schema(entry.json, false);
    if (!schema)
        return true;
    const JsonDocument *document = &entry.document->json;
    Text pointer = pointer_of(document->root, schema, arena);
    return fail(error, "%s: this is not a schema, but holds one; give --schema '%s#%.*s'",
                place_name(entry, arena), document->name, TEXT_ARG(pointer));
}

bool entry_only_defines(const Json *root) {
    return !checks_something(root) &&
           (keyword_value(root, KEYWORD_DEFS) || keyword_value(root, KEYWORD_DEFINITIONS) ||
            json_get(root, "components") || openapi_version(root) != ORIGIN_JSON_SCHEMA);
}

bool entry_find(Catalog *catalog, const char *location, Text text, Dialect dialect, Place *entry,
                Error *error) {
    bool is_file = !catalog->inline_only;
    UriParts parts = is_file ? split_location(location, catalog->arena)
                             : (UriParts){arena_copy(catalog->arena, text_of(location)), TEXT("")};
    const char *path = parts.address.data;
    if (is_file && text_find(parts.address, TEXT("://")) && access(path, F_OK) != 0)
        return fail(error, "%s: nothing is fetched; save the schema, and name its file", path);
    if (text.data)
        text = arena_copy(catalog->arena, text);
    Text uri = is_file ? uri_of_file(path, catalog->arena) : TEXT("inline:/schema");
    const Resource *file = catalog_open(catalog, path, text, uri, dialect, error);
    if (!file)
        return false;
    if (!catalog_follow(catalog, file, parts.fragment, entry, error))
        return fail_within(error, "%s", path);
    return check_not_wrapper(*entry, catalog->arena, error) &&
           catalog_index(catalog, *entry, true, error);
}
