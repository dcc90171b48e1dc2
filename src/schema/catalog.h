/* The files of a schema, the resources and anchors in them, and what a reference leads to. */
#ifndef JLSIFT_SCHEMA_CATALOG_H
#define JLSIFT_SCHEMA_CATALOG_H

#include "base/buffer.h"
#include "base/map.h"
#include "io/path.h"
#include "schema/keyword.h"
#include "json/document.h"

typedef struct Resource Resource;

typedef struct Document Document;

/* A node of a document. */
typedef struct {
    Document *document;
    const Json *json;
} Place;

struct Document {
    JsonDocument json;
    const Json *as_written; /* `json.root`, unless that is a copy for `gemini_respell` */
    Text label;             /* what a `schema_path` has before its '#': empty for the first file */
    Resource *resource;     /* of the whole */
    Resource **owners; /* for each node, the innermost resource around it; NULL if there is one */
    bool *indexed;     /* for each node, whether it has been searched as a schema */
    Place stands_for;  /* see `catalog_stand_in`; zero for a file */
};

/* A schema that has a base URI of its own: a file, or a part with an `$id`. */
struct Resource {
    Place root;
    Resource *outer; /* the one around it, in the same file */
    Text uri;
    Dialect dialect;
    Text *dynamic_anchors; /* their names; that of `$recursiveAnchor` is empty */
    size_t dynamic_anchor_count;
};

/* One --refs option. */
typedef struct {
    Text uri;
    const char *folder;
} RefMapping;

/* Set `arena`, `log`, `cache` and the two flags, leave the rest zero, and add the mappings. */
typedef struct {
    Arena *arena;         /* owns all but the maps and `key` */
    const Log *log;       /* only while loading */
    DocumentCache *cache; /* if not NULL, owns the files' texts and tapes */
    RefMapping *mappings;
    size_t mapping_count;
    bool draft_was_chosen; /* by --draft, which then also stands in for a missing meta-schema */
    bool inline_only;      /* no file may be read */
    Document **documents;
    size_t document_count;
    FileList files;
    Map resources; /* by URI */
    Map named;     /* anchors, and the members of large objects: see `catalog_name` */
    Buffer key;
} Catalog;

static inline Place place_within(Place place, const Json *json) {
    return (Place){place.document, json};
}

static inline Resource *place_resource(Place place) {
    const Document *document = place.document;
    return document->owners ? document->owners[place.json - document->json.root]
                            : document->resource;
}

/* Where a user will find it. */
static inline Place place_in_file(Place place) {
    return place.document->stands_for.json ? place.document->stands_for : place;
}

/* catalog.c */

/* "FILE:LINE: POINTER", for a message. */
const char *place_name(Place place, Arena *arena);

/* A place for a schema that is in no file, and whose errors are put down to `place`. */
Place catalog_stand_in(Catalog *catalog, Place place, const Json *schema);

/* Reads a file, but does not search it. */
Document *catalog_read(Catalog *catalog, const char *path, Error *error);

/* The resource of a whole file, which is loaded if it is new. `uri` is the name that it was asked
 * for by, and `dialect` is for a file without `$schema`. `text` is its contents, or absent. */
Resource *catalog_open(Catalog *catalog, const char *path, Text text, Text uri, Dialect dialect,
                       Error *error);

/* The resource of one of the standard's meta-schemas. NULL, leaving `error` as it is, for any other
 * URI. `draft` is for the address that names none. */
Resource *catalog_open_standard(Catalog *catalog, Text uri, Draft draft, Error *error);

/* Searches a place that has turned out to be a schema, for resources and anchors. With `is_root`,
 * a schema that was not known as one is a resource even without an `$id`. */
bool catalog_index(Catalog *catalog, Place place, bool is_root, Error *error);

/* Gives `name` a meaning within `owner`, which is any address, unless it has one. */
void catalog_name(Catalog *catalog, const void *owner, Text name, const Json *json);

/* That meaning, or NULL. Within a Document, a name is draft 4's `id` used in a later draft. */
const Json *catalog_named(Catalog *catalog, const void *owner, Text name);

static inline const Json *catalog_dynamic_anchor(Catalog *catalog, const Resource *resource,
                                                 Text name) {
    return catalog_named(catalog, &resource->dynamic_anchors, name);
}

/* Frees what only loading needs. Documents and resources stay. */
void catalog_free(Catalog *catalog);

/* dialect.c */

/* Whether an address is the standard's. If so, sets `draft` where it names one, and `path` to what
 * follows that name: "schema". */
bool standard_address(Text address, Draft *draft, Text *path);

/* The version of OpenAPI that a document says it has, or ORIGIN_JSON_SCHEMA. */
SchemaOrigin openapi_version(const Json *root);

/* Changes the resource's dialect to what its `$schema` says or, without one, to what it shows. */
bool catalog_read_dialect(Catalog *catalog, Resource *resource, Error *error);

/* reference.c */

/* Takes a --refs option. */
bool catalog_add_mapping(Catalog *catalog, const char *option, Error *error);

/* The file for `address`, which is `uri` when seen from `from`. */
const char *catalog_locate(Catalog *catalog, const Resource *from, Text address, Text uri,
                           Error *error);

/* As `json_member`, but thousands of look-ups in one large object do not each scan it. */
const Json *catalog_member(Catalog *catalog, const Json *object, Text name);

/* What a fragment names in a resource: a pointer or an anchor. */
bool catalog_follow(Catalog *catalog, const Resource *resource, Text fragment, Place *target,
                    Error *error);

/* The schema that the string at `reference` leads to. The error does not name the place. */
bool catalog_resolve(Catalog *catalog, Place reference, Place *target, Error *error);

#endif
