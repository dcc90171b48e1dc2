/* Finds the schema that --schema names. */
#ifndef JLSIFT_SCHEMA_ENTRY_H
#define JLSIFT_SCHEMA_ENTRY_H

#include "schema/catalog.h"

/* `location` is FILE or FILE#POINTER. What only wraps a schema, and so would accept every record,
 * is refused with the pointer to give. */
bool entry_find(Catalog *catalog, const char *location, Text text, Dialect dialect, Place *entry,
                Error *error);

/* Whether a file's root checks nothing, and holds schemas for others to refer to. */
bool entry_only_defines(const Json *root);

#endif
