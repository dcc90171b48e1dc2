/* What a schema says of a path, whatever the value there: every branch of a union counts, and both
 * ways of a conditional. */
#ifndef JLSIFT_SCHEMA_SCOPE_H
#define JLSIFT_SCHEMA_SCOPE_H

#include "schema/schema.h"

/* The schemas that may apply at a path. It borrows from the schema and an arena. A zeroed one has
 * none. */
typedef struct {
    const struct Node **nodes;
    size_t count;
    bool is_named;    /* the last key is in a `properties` or a `required` */
    bool is_declared; /* or it matches a pattern, or falls to a schema that describes it */
} SchemaScope;

SchemaScope scope_of_root(const Schema *schema, Arena *arena);

/* An absent key stands for any that is not named. */
SchemaScope scope_of_member(const SchemaScope *object, Text key, Arena *arena);

SchemaScope scope_of_items(const SchemaScope *array, Arena *arena);

/* For scope.c. */
const struct Node *schema_root_node(const Schema *schema);

#endif
