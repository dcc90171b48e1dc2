/* From a schema's JSON to its graph. Only what the entry reaches is compiled. */
#ifndef JLSIFT_SCHEMA_COMPILE_H
#define JLSIFT_SCHEMA_COMPILE_H

#include "schema/format_choice.h"
#include "schema/node.h"

typedef struct {
    Place from; /* the reference's string; its `json` is NULL for a discriminator's child */
    Place to;
} Reference;

/* Nodes live in the catalog's arena. A zeroed Graph is empty. */
typedef struct {
    Node *root;
    size_t node_count;
    Map patterns;     /* by their source; it owns them */
    Map member_names; /* of every `properties` and `required` */
    Reference *references;
    size_t reference_count;
} Graph;

/* With NULL for `formats_off`, every format is. The graph must be freed whatever the result. */
bool graph_compile(Graph *graph, Catalog *catalog, Place entry, const FormatNames *formats_off,
                   Error *error);
void graph_free(Graph *graph);

#endif
