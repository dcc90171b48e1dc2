/* A file that holds one JSON value, such as a schema. It is written in YAML if its name says so. */
#ifndef JLSIFT_JSON_DOCUMENT_H
#define JLSIFT_JSON_DOCUMENT_H

#include "base/map.h"
#include "json/tape.h"

typedef struct {
    const char *name;
    Text text;
    const Json *root;      /* has no duplicate keys */
    const uint32_t *lines; /* for YAML, the line of each node; otherwise NULL */
} JsonDocument;

/* Whether a name ends in .yaml or .yml, in either case. */
bool json_document_is_yaml(const char *name);

/* Everything borrows from `arena`. A byte-order mark is skipped. An error gives the file, line,
 * column and cause. A repeated key is an error in YAML; in JSON it draws a warning, and the last
 * one wins. */
bool json_document_load(JsonDocument *document, const char *path, const Log *log, Arena *arena,
                        Error *error);

/* The same for text in memory, which the document borrows. */
bool json_document_parse(JsonDocument *document, const char *name, Text text, const Log *log,
                         Arena *arena, Error *error);

/* Files that are each read once. A zeroed cache is empty. */
typedef struct {
    Map documents; /* by path */
    Arena arena;
} DocumentCache;

/* As `json_document_load`, but it borrows from the cache, and warns only the first time. */
bool document_cache_load(DocumentCache *cache, JsonDocument *document, const char *path,
                         const Log *log, Error *error);
void document_cache_free(DocumentCache *cache);

/* The line, from 1, of a node or of its key; 0 if that cannot be told. Linear in the text. */
size_t json_document_line(const JsonDocument *document, const Json *node);

#endif
