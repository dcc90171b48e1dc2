/* Schemas by name: those of a folder, or of tools. */
#ifndef JLSIFT_JUDGE_SCHEMA_SET_H
#define JLSIFT_JUDGE_SCHEMA_SET_H

#include "base/map.h"
#include "provider/tools.h"
#include "schema/schema.h"

typedef struct {
    Text name;
    Schema *schema;
    size_t index; /* in its set */
    Text fault;   /* why `schema` is NULL, as it can be only in a cache */
} NamedSchema;

/* A zeroed set is empty. It owns its schemas. */
typedef struct {
    Map schemas;             /* a name to its NamedSchema */
    Map files;               /* as keys, all that they were read from */
    DocumentCache documents; /* of those files, for the schemas to share */
    Arena arena;
} SchemaSet;

/* Loads the schemas in the folder `options->location`, named by their paths less the suffix. */
bool schema_set_load_folder(SchemaSet *set, const SchemaOptions *options, const Log *log,
                            Error *error);

/* Loads the parameters of the tools in a file, named by the tools. */
bool schema_set_load_tools(SchemaSet *set, const char *path, const SchemaOptions *options,
                           const Log *log, Error *error);

/* Loads the parameters of one tool of the file `path`, or of a line if that is NULL. */
Schema *tool_schema_load(const Tool *tool, const char *path, const SchemaOptions *options,
                         const Log *log, Error *error);

/* Takes over the schema. The name is new to the set. */
NamedSchema *schema_set_add(SchemaSet *set, Text name, Schema *schema);

static inline const NamedSchema *schema_set_at(const SchemaSet *set, size_t index) {
    return set->schemas.entries[index].value;
}

/* As for one schema. */
uint64_t schema_set_fingerprint(const SchemaSet *set);
JsonTypes schema_set_root_types(const SchemaSet *set);
bool schema_set_names_member(const SchemaSet *set, Text name);

/* Leaves it empty. */
void schema_set_free(SchemaSet *set);

#endif
