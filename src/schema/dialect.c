/* What `$schema` means: a known draft, or a meta-schema that picks vocabularies from one. */
#include "base/take.h"
#include "schema/catalog.h"
#include "schema/gemini.h"
#include "schema/uri.h"

enum { MOST_META_SCHEMAS = 8 };

static const struct {
    const char *name;
    unsigned vocabulary;
} known_vocabularies[] = {
    {"applicator", VOCABULARY_APPLICATOR},
    {"unevaluated", VOCABULARY_UNEVALUATED},
    {"validation", VOCABULARY_VALIDATION},
    {"core"},
    {"meta-data"},
    {"content"},
    {"format"},
    {"format-annotation"},
    {"format-assertion"},
};

/* Widespread meta-schemas that add only annotations to a draft. */
static const struct {
    const char *prefix;
    Draft draft;
} derived_dialects[] = {
    {"spec.openapis.org/oas/3.1/dialect/", DRAFT_2020},
    {"spec.openapis.org/oas/3.2/dialect/", DRAFT_2020},
    {"iglucentral.com/schemas/com.snowplowanalytics.self-desc/schema/jsonschema/", DRAFT_4},
};

static Text without_scheme(Text address) {
    static const char *const prefixes[] = {"http://", "https://", "www."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        take_prefix(&address, text_of(prefixes[i]));
    return address;
}

bool standard_address(Text address, Draft *draft, Text *path) {
    *path = TEXT("schema");
    Text rest = without_scheme(address);
    if (text_is(rest, "json-schema.org/schema"))
        return true;
    if (!take_prefix(&rest, TEXT("json-schema.org/draft")))
        return false;
    /* It is "draft-07" but "draft/2020-12", and people mix the two. */
    while (take_one_of(&rest, "-/0"))
        continue;
    const char *slash = text_find(rest, TEXT("/"));
    Text name = slash ? text_slice(rest, 0, (size_t)(slash - rest.data)) : rest;
    /* Draft 5 changed only the wording. */
    int index = text_is(name, "5") ? DRAFT_4 : text_index(name, draft_names, DRAFT_COUNT);
    if (index < 0)
        return false;
    *draft = (Draft)index;
    *path = text_from(rest, name.length + (slash != NULL));
    return true;
}

static bool find_derived_draft(Text address, Draft *draft) {
    for (size_t i = 0; i < COUNT_OF(derived_dialects); i++) {
        if (text_starts_with(without_scheme(address), text_of(derived_dialects[i].prefix))) {
            *draft = derived_dialects[i].draft;
            return true;
        }
    }
    return false;
}

static bool read_known_draft(Text address, Dialect *dialect) {
    if (!find_derived_draft(address, &dialect->draft) &&
        !standard_address(address, &dialect->draft, &(Text){0}))
        return false;
    dialect->left_out = 0;
    return true;
}

static bool find_vocabulary(Text uri, unsigned *vocabulary) {
    Text name = text_from(uri, uri_folder(uri).length);
    if (!text_starts_with(uri, TEXT("https://json-schema.org/draft/")))
        return false;
    for (size_t i = 0; i < COUNT_OF(known_vocabularies); i++) {
        if (text_is(name, known_vocabularies[i].name)) {
            *vocabulary = known_vocabularies[i].vocabulary;
            return true;
        }
    }
    return false;
}

static bool read_vocabularies(const Json *listed, Dialect *dialect, Error *error) {
    if (dialect->draft < DRAFT_2019 || !json_is(listed, JSON_OBJECT))
        return true;
    unsigned used = 0;
    JSON_EACH_MEMBER (key, listed) {
        unsigned vocabulary = 0;
        if (!find_vocabulary(json_text(key), &vocabulary) && json_is_true(json_value_of(key)))
            return fail(error, "the meta-schema requires the unknown vocabulary %.*s",
                        TEXT_ARG(json_text(key)));
        used |= vocabulary;
    }
    if (dialect->draft == DRAFT_2019 && (used & VOCABULARY_APPLICATOR))
        used |= VOCABULARY_UNEVALUATED;
    dialect->left_out = ~used;
    return true;
}

/* A draft is never guessed, but --draft may name the one to use instead. */
static bool do_without(Catalog *catalog, const Resource *resource, Text address, Error *error) {
    if (catalog->draft_was_chosen) {
        log_warn(catalog->log, "%s: there is no meta-schema for %.*s, so it is read as draft %s",
                 place_name(resource->root, catalog->arena), TEXT_ARG(address),
                 draft_names[resource->dialect.draft]);
        return true;
    }
    if (text_starts_with(without_scheme(address), TEXT("json-schema.org/draft")))
        return fail(error,
                    "%.*s is not a draft that jlsift knows; choose 4, 6, 7, 2019-09 or 2020-12 "
                    "with --draft",
                    TEXT_ARG(address));
    return fail_within(
        error, "this names no known draft; choose one with --draft, or supply the meta-schema");
}

/* Follows `$schema` from one meta-schema to the next, down to a known draft. */
static bool read_dialect(Catalog *catalog, Resource *resource, const Json *schema, size_t depth,
                         Error *error) {
    Text address = uri_split(text_trim(json_string(keyword_value(schema, KEYWORD_SCHEMA)))).address;
    if (!address.length || depth == MOST_META_SCHEMAS ||
        read_known_draft(address, &resource->dialect))
        return true;
    Text uri = uri_resolve(resource->uri, address, catalog->arena);
    const char *path = catalog_locate(catalog, resource, address, uri, error);
    if (!path)
        return do_without(catalog, resource, address, error);
    const Document *meta = catalog_read(catalog, path, error);
    return meta && read_dialect(catalog, resource, meta->json.root, depth + 1, error) &&
           read_vocabularies(json_get(meta->json.root, "$vocabulary"), &resource->dialect, error);
}

SchemaOrigin openapi_version(const Json *root) {
    const Json *version = json_get(root, "openapi");
    /* In YAML, a bare 3.0 is a number. */
    if (json_is(version, JSON_STRING) || json_is(version, JSON_NUMBER))
        return text_starts_with(json_text(version), TEXT("3.0")) ? ORIGIN_OPENAPI_3_0
                                                                 : ORIGIN_OPENAPI_3_1;
    return version || json_get(root, "swagger") ? ORIGIN_SWAGGER : ORIGIN_JSON_SCHEMA;
}

bool catalog_read_dialect(Catalog *catalog, Resource *resource, Error *error) {
    Place root = resource->root;
    if (resource->dialect.origin == ORIGIN_JSON_SCHEMA &&
        !keyword_value(root.json, KEYWORD_SCHEMA) && gemini_wrote(root.json))
        resource->dialect.origin = ORIGIN_GEMINI;
    if (read_dialect(catalog, resource, root.json, 0, error))
        return true;
    Place place = place_within(root, keyword_value(root.json, KEYWORD_SCHEMA));
    return fail_within(error, "%s", place_name(place, catalog->arena));
}
