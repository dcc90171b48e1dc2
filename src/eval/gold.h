/* The gold file: one case a line, each with the answer that is expected. */
#ifndef JLSIFT_EVAL_GOLD_H
#define JLSIFT_EVAL_GOLD_H

#include "base/map.h"
#include "json/tape.h"

typedef struct {
    const char *path;
    Text id;    /* pointers into a line; absent for /id, which may be lacking, */
    Text value; /* and for /expected */
} GoldLayout;

typedef struct {
    uint64_t line;
    const Json *id;       /* NULL in a file without ids */
    const Json *expected; /* of `field` alone, if there is one; NULL if the case lacks that */
    size_t next_same_id;  /* the index of the next case with this id, or 0 */
} GoldCase;

typedef struct {
    const char *path;
    GoldCase *cases; /* at least one, in the order of their lines */
    size_t count;
    Map ids; /* to the index of the first case that has each */
    Arena arena;
} Gold;

/* Stops at the first line that is wrong, since a score on part of the gold would mislead.
 * `field` is the one member of the answers that is compared, or absent. */
bool gold_load(Gold *gold, const GoldLayout *layout, Text field, Error *error);

/* The first case with this id, or NULL. Failing an exact match, 7 finds "7" and "7" finds 7. */
const GoldCase *gold_find_id(const Gold *gold, const Json *id, Arena *scratch);

/* NULL if that line is blank, or past the end. */
const GoldCase *gold_find_line(const Gold *gold, uint64_t line);

/* Also after a failed load. */
void gold_free(Gold *gold);

#endif
