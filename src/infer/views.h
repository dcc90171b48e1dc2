/* What jlsift-infer prints, of the records of one tag or of all. */
#ifndef JLSIFT_INFER_VIEWS_H
#define JLSIFT_INFER_VIEWS_H

#include "infer/claims.h"

/* Appends an indented 2020-12 schema. `root` is NULL if there were no records. */
void schema_view_write(Buffer *out, Evidence *evidence, const PathNode *root);

/* Appends a table of the dirt that writing the schema has found, the commonest first. */
void table_view_write_dirt(Buffer *out, const Evidence *evidence);

/* Appends the table of --profile. */
void table_view_write_members(Buffer *out, const PathNode *root, Arena *arena);

#endif
