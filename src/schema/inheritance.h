/* Which schemas of an OpenAPI description build on which. All lives in the compiler's scratch. */
#ifndef JLSIFT_SCHEMA_INHERITANCE_H
#define JLSIFT_SCHEMA_INHERITANCE_H

#include "schema/compiler.h"

typedef struct {
    const Json *reference; /* the string of the child's `$ref` */
    Lineage *parent;
} ParentLink;

struct Lineage {
    Place schema;
    Text name; /* among the components, or absent */
    ParentLink *parents;
    size_t parent_count;
    Lineage **children; /* those that have been met */
    size_t child_count;
};

/* A set, in the order of adding. It is known by its address, so it must be in the scratch arena. */
typedef struct {
    Lineage **items;
    size_t count;
} Lineages;

/* Goes past schemas that are only a reference to another. */
Place inheritance_skip_aliases(Compiler *compiler, Place schema);

/* The same from a reference's string, which may be NULL. The result's `json` is NULL if it leads
 * nowhere. */
Place inheritance_follow(Compiler *compiler, Place reference);

/* The `components/schemas` of a place's own file, or else of the first. Its `json` may be NULL. */
Place inheritance_components(const Compiler *compiler, Place from);

/* Meets and names each of those. */
void inheritance_add_components(Compiler *compiler, Place components);

/* Meets a schema that is no alias, and all that it builds on. */
Lineage *lineage_of(Compiler *compiler, Place schema);

void lineages_add(Compiler *compiler, Lineages *set, Lineage *lineage);

/* A schema itself, and then all that have been met and build on it. */
Lineages *lineage_descendants(Compiler *compiler, Lineage *ancestor);

#endif
