/* A table of a rules file: rows by key, from a file held in memory or from a database. */
#ifndef JLSIFT_RULES_TABLE_H
#define JLSIFT_RULES_TABLE_H

#include "rules/database.h"
#include "rules/outage.h"
#include "rules/spec.h"
#include "rules/table_file.h"

typedef struct {
    const Json *source;
    Text name;
    const char *file;  /* of its rows or its SQLite database; else NULL */
    Rows rows;         /* of a file; of a database, only the columns, if it could be reached */
    Database database; /* has a driver if the rows are there */
    int cache_ms;
    bool finds_any_key; /* as its connection said at the start */
    const char *outage; /* why its database could not be reached at the start, or NULL */
} Table;

/* Fills a zeroed table from a member of "tables", given by its key. A CSV column takes the
 * spelling that `spellings` has for it, if any. Free its rows even after a failure. */
bool table_load(Table *table, Spec *spec, const Json *key, const Map *spellings, Outages *outages);

static inline bool table_is_database(const Table *table) {
    return table->database.driver;
}

#endif
