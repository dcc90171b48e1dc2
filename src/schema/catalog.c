#include "schema/catalog.h"

#include "schema/gemini.h"
#include "schema/meta.h"
#include "schema/uri.h"
#include "json/pointer.h"

const char *place_name(Place place, Arena *arena) {
    place = place_in_file(place);
    const JsonDocument *json = &place.document->json;
    Buffer name = buffer_in(arena);
    buffer_add_string(&name, json->name);
    size_t line = json_document_line(json, place.json);
    if (line)
        buffer_printf(&name, ":%zu", line);
    if (place.json != json->root) {
        buffer_add_string(&name, ": ");
        pointer_add_path(&name, json->root, place.json);
    }
    return buffer_string(&name);
}

static Text key_of(Catalog *catalog, const void *owner, Text name) {
    buffer_clear(&catalog->key);
    buffer_add(&catalog->key, (Text){(const char *)&owner, sizeof owner});
    buffer_add(&catalog->key, name);
    return buffer_text(&catalog->key);
}

/* Real schemas repeat their ids; the first keeps the name. */
static void put_first(Map *map, Text key, const void *value) {
    MapEntry *entry = map_put(map, key);
    if (!entry->value)
        entry->value = (void *)value;
}

void catalog_name(Catalog *catalog, const void *owner, Text name, const Json *json) {
    put_first(&catalog->named, key_of(catalog, owner, name), json);
}

const Json *catalog_named(Catalog *catalog, const void *owner, Text name) {
    const MapEntry *entry = map_find(&catalog->named, key_of(catalog, owner, name));
    return entry ? entry->value : NULL;
}

static Document *add_document(Catalog *catalog, JsonDocument json) {
    Document *document = ARENA_NEW(catalog->arena, Document);
    *document = (Document){.json = json, .as_written = json.root};
    return *ARENA_PUSH(catalog->arena, catalog->documents, catalog->document_count) = document;
}

static Document *parse_document(Catalog *catalog, const char *name, Text text, Error *error) {
    /* The name of text from a line is no file's, so its end says nothing. */
    const char *file = catalog->inline_only && json_document_is_yaml(name)
                           ? arena_printf(catalog->arena, "\"%s\"", name).data
                           : name;
    JsonDocument json;
    return json_document_parse(&json, file, text, catalog->log, catalog->arena, error)
               ? add_document(catalog, json)
               : NULL;
}

Place catalog_stand_in(Catalog *catalog, Place place, const Json *schema) {
    Document *document = ARENA_NEW(catalog->arena, Document);
    *document = (Document){.json = {.root = json_copy(schema, catalog->arena)},
                           .resource = place_resource(place),
                           .stands_for = place};
    return (Place){document, document->json.root};
}

Document *catalog_read(Catalog *catalog, const char *path, Error *error) {
    JsonDocument json;
    if (catalog->cache ? !document_cache_load(catalog->cache, &json, path, catalog->log, error)
                       : !json_document_load(&json, path, catalog->log, catalog->arena, error))
        return NULL;
    file_list_add(&catalog->files, path, catalog->arena);
    return add_document(catalog, json);
}

/* `id` is draft 4's spelling. Schemas of that draft use `$id` too, by mistake. */
static Text id_of(const Json *schema, Draft draft) {
    const Json *id = draft == DRAFT_4 ? json_get(schema, "id") : NULL;
    return json_string(id ? id : keyword_value(schema, KEYWORD_ID));
}

/* Gives a resource the nodes that it covers. Most files have only one, and need no table. */
static void set_owner(Catalog *catalog, Resource *resource) {
    Document *document = resource->root.document;
    const Json *root = document->json.root;
    if (!document->resource) {
        document->resource = resource;
        return;
    }
    if (!document->owners) {
        document->owners = ARENA_ARRAY(catalog->arena, Resource *, root->span);
        for (size_t i = 0; i < root->span; i++)
            document->owners[i] = document->resource;
    }
    Resource **owners = document->owners + (resource->root.json - root);
    for (size_t i = 0; i < resource->root.json->span; i++)
        if (owners[i] == resource->outer)
            owners[i] = resource;
}

/* Makes a resource of the schema at `place`, by its `$schema` and `$id`. `outer` lends the rest. */
static Resource *add_resource(Catalog *catalog, Place place, const Resource *outer, Error *error) {
    Resource *resource = ARENA_NEW(catalog->arena, Resource);
    *resource = (Resource){place, place_resource(place), outer->uri, outer->dialect};
    set_owner(catalog, resource);
    if (!catalog_read_dialect(catalog, resource, error))
        return NULL;

    Text address = uri_split(id_of(place.json, resource->dialect.draft)).address;
    Text uri = address.length ? uri_resolve(outer->uri, address, catalog->arena) : NO_TEXT;
    if (uri.data) {
        resource->uri = uri;
        put_first(&catalog->resources, uri, resource);
    }
    return resource;
}

static bool starts_resource(Catalog *catalog, const Json *schema, const Resource *outer) {
    Draft draft = outer->dialect.draft;
    UriParts id = uri_split(id_of(schema, draft));
    if (!id.address.length || (draft <= DRAFT_7 && keyword_value(schema, KEYWORD_REF)))
        return false;
    return !id.fragment.length ||
           !text_equal(uri_resolve(outer->uri, id.address, catalog->arena), outer->uri);
}

static void add_dynamic_anchor(Catalog *catalog, Resource *resource, Text name, const Json *json) {
    *ARENA_PUSH(catalog->arena, resource->dynamic_anchors, resource->dynamic_anchor_count) = name;
    catalog_name(catalog, &resource->dynamic_anchors, name, json);
}

static void add_anchors(Catalog *catalog, Resource *resource, const Json *schema) {
    Draft draft = resource->dialect.draft;
    Text dynamic = json_string(keyword_value(schema, KEYWORD_DYNAMIC_ANCHOR));
    Text names[] = {uri_split(id_of(schema, draft)).fragment,
                    json_string(keyword_value(schema, KEYWORD_ANCHOR)), dynamic};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].length)
            catalog_name(catalog, resource, names[i], schema);

    Text old_id = json_string(json_get(schema, "id"));
    if (draft != DRAFT_4 && old_id.length)
        catalog_name(catalog, resource->root.document, old_id, schema);

    if (draft == DRAFT_2020 && dynamic.length)
        add_dynamic_anchor(catalog, resource, dynamic, schema);
    if (draft == DRAFT_2019 && schema == resource->root.json &&
        json_is_true(keyword_value(schema, KEYWORD_RECURSIVE_ANCHOR)))
        add_dynamic_anchor(catalog, resource, TEXT(""), schema);
}

/* Searches the schemas in a keyword's value. What has the wrong shape is left to the compiler. */
static bool index_within(Catalog *catalog, Place place, KeywordShape shape, Error *error) {
    if (shape == SHAPE_SCHEMA_MAP && json_is(place.json, JSON_OBJECT)) {
        JSON_EACH_MEMBER (key, place.json)
            if (!catalog_index(catalog, place_within(place, json_value_of(key)), false, error))
                return false;
    } else if (json_is(place.json, JSON_ARRAY)) {
        JSON_EACH_ELEMENT (element, place.json)
            if (!catalog_index(catalog, place_within(place, element), false, error))
                return false;
    } else if (place.json) {
        return catalog_index(catalog, place, false, error);
    }
    return true;
}

bool catalog_index(Catalog *catalog, Place place, bool is_root, Error *error) {
    bool *indexed = &place.document->indexed[place.json - place.document->json.root];
    if (*indexed || place.json->type != JSON_OBJECT)
        return true;
    *indexed = true;

    Resource *resource = place_resource(place);
    if (place.json != resource->root.json &&
        (is_root || starts_resource(catalog, place.json, resource)))
        resource = add_resource(catalog, place, resource, error);
    if (!resource)
        return false;
    add_anchors(catalog, resource, place.json);

    JSON_EACH_MEMBER (key, place.json) {
        Keyword keyword = keyword_find(json_text(key));
        KeywordShape shape = keyword == KEYWORD_NONE ? SHAPE_ANY : keywords[keyword].shape;
        if (shape >= SHAPE_SCHEMA &&
            !index_within(catalog, place_within(place, json_value_of(key)), shape, error))
            return false;
    }
    return true;
}

/* `document` is NULL after an error. */
static Resource *index_document(Catalog *catalog, Document *document, Text uri, Dialect dialect,
                                Error *error) {
    if (!document)
        return NULL;
    const Json *root = document->json.root;
    if (dialect.origin == ORIGIN_GEMINI || gemini_wrote_part(root)) {
        size_t size = root->span * sizeof *root;
        root = document->json.root = memcpy(arena_alloc(catalog->arena, size), root, size);
    }
    if (document != catalog->documents[0])
        document->label = text_starts_with(uri, TEXT("file:")) ? text_of(document->json.name) : uri;
    document->indexed = ARENA_ARRAY(catalog->arena, bool, root->span);
    if (openapi_version(root) != ORIGIN_JSON_SCHEMA)
        dialect.origin = openapi_version(root);

    Place place = {document, root};
    Place components = {document, json_get(json_get(root, "components"), "schemas")};
    Resource *resource =
        add_resource(catalog, place, &(Resource){.uri = uri, .dialect = dialect}, error);
    bool indexed = resource && catalog_index(catalog, place, true, error) &&
                   index_within(catalog, components, SHAPE_SCHEMA_MAP, error);
    return indexed ? resource : NULL;
}

Resource *catalog_open(Catalog *catalog, const char *path, Text text, Text uri, Dialect dialect,
                       Error *error) {
    Text file = catalog->inline_only ? uri : uri_of_file(path, catalog->arena);
    const MapEntry *known = map_find(&catalog->resources, file);
    Resource *resource = known ? known->value : NULL;
    if (!known) {
        Document *document = text.data ? parse_document(catalog, path, text, error)
                                       : catalog_read(catalog, path, error);
        resource = index_document(catalog, document, uri, dialect, error);
    }
    if (resource) {
        put_first(&catalog->resources, file, resource);
        put_first(&catalog->resources, uri, resource);
    }
    return resource;
}

Resource *catalog_open_standard(Catalog *catalog, Text uri, Draft draft, Error *error) {
    Text path;
    if (!standard_address(uri, &draft, &path))
        return NULL;
    Text text = meta_schema_text(draft, path, catalog->arena);
    if (!text.data)
        return NULL;
    Document *document = parse_document(catalog, uri.data, text, error);
    Resource *resource = index_document(catalog, document, uri, (Dialect){.draft = draft}, error);
    put_first(&catalog->resources, uri, resource);
    return resource;
}

void catalog_free(Catalog *catalog) {
    map_free(&catalog->resources);
    map_free(&catalog->named);
    buffer_free(&catalog->key);
}
