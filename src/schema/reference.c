/* From the text of a reference to a file, and to a place in it. Nothing is fetched. */
#include <sys/stat.h>

#include "base/suggest.h"
#include "schema/catalog.h"
#include "schema/uri.h"
#include "json/pointer.h"

enum { MOST_MEMBERS_SCANNED = 16 };

bool catalog_add_mapping(Catalog *catalog, const char *option, Error *error) {
    const char *sign = strchr(option, '=');
    Text address = {option, sign ? (size_t)(sign - option) : 0};
    Text uri = uri_has_scheme(address) ? uri_resolve(address, address, catalog->arena) : NO_TEXT;
    if (!sign || !sign[1] || !uri.data)
        return fail(error, "--refs %s: write URI=DIR, such as https://example.com/schemas/=schemas",
                    option) ||
               fail_as(error, ERROR_OPTION);
    struct stat status;
    if (stat(sign + 1, &status) != 0)
        return fail_errno(error, "--refs %s: %s", option, sign + 1) ||
               fail_as(error, ERROR_UNREADABLE);
    *ARENA_PUSH(catalog->arena, catalog->mappings, catalog->mapping_count) =
        (RefMapping){uri, sign + 1};
    return true;
}

/* The longest one that `uri` is below. */
static const RefMapping *mapping_of(const Catalog *catalog, Text uri) {
    const RefMapping *best = NULL;
    for (size_t i = 0; i < catalog->mapping_count; i++) {
        const RefMapping *mapping = &catalog->mappings[i];
        if (text_starts_with(uri, mapping->uri) &&
            (!best || mapping->uri.length > best->uri.length))
            best = mapping;
    }
    return best;
}

static const char *mirrored_path(const RefMapping *mapping, Text uri, Arena *arena) {
    Text rest = uri_decode(text_from(uri, mapping->uri.length), arena);
    if (text_starts_with(rest, TEXT("/")))
        rest = text_from(rest, 1);
    bool joined = !rest.length || text_ends_with(text_of(mapping->folder), TEXT("/"));
    return arena_printf(arena, "%s%s%s", mapping->folder, joined ? "" : "/", rest.data).data;
}

/* A schema whose `$id` is a URL has the files beside it stand for the URLs beside that one. */
static const char *neighbouring_path(const Resource *from, Text address, Text uri, Arena *arena) {
    const Document *document = from->root.document;
    Text folder = uri_folder(document->resource->uri);
    if (uri.data && folder.length && text_starts_with(uri, folder))
        address = text_from(uri, folder.length);
    else if (uri_has_scheme(address))
        return NULL;
    return file_beside(document->json.name, uri_decode(address, arena), arena);
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Ids often leave out the extension that their files have. */
static const char *existing_file(const char *path, Arena *arena) {
    if (!path || is_file(path))
        return path;
    static const char *const extensions[] = {"json", "yaml", "yml"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *longer = arena_printf(arena, "%s.%s", path, extensions[i]).data;
        if (is_file(longer))
            return longer;
    }
    return NULL;
}

static bool fail_not_beside(const Resource *from, Text uri, const char *tried, Error *error) {
    Text folder = uri_folder(uri);
    return fail(error,
                "there is no file %s; a relative reference starts from the folder of %s, so put "
                "the file there%s%.*s%s",
                tried, from->root.document->json.name,
                folder.length ? ", correct the reference, or name the file's folder with --refs "
                              : " or correct the reference",
                TEXT_ARG(folder), folder.length ? "=DIR" : "");
}

static bool fail_not_found(Text uri, const char *tried, bool mirrored, Error *error) {
    if (!uri.data || mirrored || text_starts_with(uri, TEXT("file:")))
        return tried ? fail(error, "there is no file %s", tried)
                     : fail(error, "this is not the URI of a file");
    Text folder = uri_folder(uri);
    if (!folder.length || text_ends_with(folder, TEXT("//")))
        return fail(error, "nothing is fetched: save %s, and give --refs %s=FILE", uri.data,
                    uri.data);
    return fail(error, "%s%s%snothing is fetched: save %s as DIR/%s, and give --refs %.*s=DIR",
                tried ? "there is no file " : "", tried ? tried : "", tried ? ", and " : "",
                uri.data, uri.data + folder.length, TEXT_ARG(folder));
}

const char *catalog_locate(Catalog *catalog, const Resource *from, Text address, Text uri,
                           Error *error) {
    if (catalog->inline_only) {
        fail(error, "a tool's schema may not refer to a file: %.*s", TEXT_ARG(address));
        return NULL;
    }
    Arena *arena = catalog->arena;
    const RefMapping *mapping = mapping_of(catalog, uri);
    bool is_local = text_starts_with(uri, TEXT("file:///"));
    const char *candidates[] = {
        mapping ? mirrored_path(mapping, uri, arena) : NULL,
        neighbouring_path(from, address, uri, arena),
        is_local ? uri_decode(text_from(uri, strlen("file://")), arena).data : NULL,
    };
    const char *tried = NULL;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const char *path = existing_file(candidates[i], arena);
        if (path)
            return path;
        if (!tried)
            tried = candidates[i];
    }
    if (tried && !mapping && !uri_has_scheme(address) && (is_local || !uri_folder(uri).length))
        fail_not_beside(from, uri, tried, error);
    else
        fail_not_found(uri, tried, mapping, error);
    fail_as(error, ERROR_UNREADABLE);
    return NULL;
}

const Json *catalog_member(Catalog *catalog, const Json *object, Text name) {
    if (object->length <= MOST_MEMBERS_SCANNED)
        return json_member(object, name);
    if (!catalog_named(catalog, object, json_text(object + 1))) {
        JSON_EACH_MEMBER (key, object)
            catalog_name(catalog, object, json_text(key), json_value_of(key));
    }
    return catalog_named(catalog, object, name);
}

static const Json *step(Catalog *catalog, const Json *value, Text token) {
    return value->type == JSON_OBJECT
               ? catalog_member(catalog, value, pointer_unescape(token, catalog->arena))
               : pointer_step(value, token);
}

static bool fail_no_member(const Json *value, Text reached, Text token, Error *error) {
    Suggestion suggestion = {.wrong = token};
    if (value->type == JSON_OBJECT) {
        JSON_EACH_MEMBER (key, value)
            suggest_offer(&suggestion, json_text(key));
    }
    if (!suggestion.nearest.data)
        return fail(error, "there is no \"%.*s\" in #%.*s", TEXT_ARG(token), TEXT_ARG(reached));
    return fail(error, "there is no \"%.*s\" in #%.*s; did you mean \"%.*s\"?", TEXT_ARG(token),
                TEXT_ARG(reached), TEXT_ARG(suggestion.nearest));
}

/* Moves `*value` along the pointer. */
static bool follow_pointer(Catalog *catalog, const Json **value, Text pointer, Error *error) {
    if (!pointer_check(pointer, error))
        return false;
    Text rest = pointer, token;
    for (size_t reached = 0; pointer_next_token(&rest, &token); reached += token.length + 1) {
        const Json *next = step(catalog, *value, token);
        if (!next && text_is(pointer, "/")) /* a common way to write the root */
            break;
        if (!next)
            return fail_no_member(*value, text_slice(pointer, 0, reached), token, error);
        *value = next;
    }
    return true;
}

static bool follow_text(Catalog *catalog, const Resource *resource, Text fragment, Place *target,
                        Error *error) {
    *target = resource->root;
    if (!fragment.length || fragment.data[0] == '/')
        return follow_pointer(catalog, &target->json, fragment, error);
    target->json = catalog_named(catalog, resource, fragment);
    return target->json ||
           fail(error, "there is no anchor \"%.*s\"; a pointer would start with \"#/\"",
                TEXT_ARG(fragment));
}

bool catalog_follow(Catalog *catalog, const Resource *resource, Text fragment, Place *target,
                    Error *error) {
    Text decoded = uri_decode(fragment, catalog->arena);
    if (follow_text(catalog, resource, decoded, target, error))
        return true;
    /* The name itself may hold "%20". */
    return decoded.length != fragment.length &&
           follow_text(catalog, resource, fragment, target, &(Error){0});
}

/* A schema that was pasted into another often still means the outer one by "#". */
static bool follow_outwards(Catalog *catalog, const Resource *resource, Text fragment,
                            Place *target, Error *error) {
    while (!catalog_follow(catalog, resource, fragment, target, error)) {
        resource = resource->outer;
        if (!resource)
            return false;
    }
    return true;
}

static const Resource *find_resource(Catalog *catalog, const Resource *from, Text address,
                                     Error *error) {
    Text uri = uri_resolve(from->uri, address, catalog->arena);
    const MapEntry *known = uri.length ? map_find(&catalog->resources, uri) : NULL;
    if (known)
        return known->value;
    const char *path = catalog_locate(catalog, from, address, uri, error);
    if (!path)
        return catalog_open_standard(catalog, uri, from->dialect.draft, error);
    /* Seen from a URN, a relative address makes no useful URI. */
    if (!uri_folder(uri).length && !uri_has_scheme(address))
        uri = uri_of_file(path, catalog->arena);
    return catalog_open(catalog, path, NO_TEXT, uri.length ? uri : address, from->dialect, error);
}

bool catalog_resolve(Catalog *catalog, Place reference, Place *target, Error *error) {
    const Resource *resource = place_resource(reference);
    UriParts parts = uri_split(json_text(reference.json));
    bool found;
    if (parts.address.length) {
        resource = find_resource(catalog, resource, parts.address, error);
        found = resource && catalog_follow(catalog, resource, parts.fragment, target, error);
    } else {
        found = follow_outwards(catalog, resource, parts.fragment, target, error);
    }
    return found && catalog_index(catalog, *target, false, error);
}
