#include "rules/table.h"

#include "expr/expr.h"
#include "io/path.h"

enum { DEFAULT_TIMEOUT_MS = 5000, DEFAULT_CACHE_MS = 10000 };

#ifdef HAVE_SQLITE
#define SQLITE_DRIVER (&sqlite_driver)
#else
#define SQLITE_DRIVER NULL
#endif

#ifdef HAVE_POSTGRES
#define POSTGRES_DRIVER (&postgres_driver)
#else
#define POSTGRES_DRIVER NULL
#endif

/* The first three are the sources. Each of the rest goes with files, or else with databases. */
static const SpecMember table_members[] = {
    {"file", SPEC_STRING},     {"sqlite", SPEC_STRING},
    {"postgres", SPEC_STRING}, {"key", SPEC_STRING},
    {"numbers", SPEC_ARRAY},   {"decimal", SPEC_STRING},
    {"query", SPEC_STRING},    {"timeout", SPEC_NUMBER},
    {"cache", SPEC_NUMBER},    {0},
};
enum { SOURCE_COUNT = 3, FIRST_DATABASE_MEMBER = 6 };

static bool check_members(Spec *spec, const Json *object) {
    if (!spec_check_object(spec, object, table_members))
        return false;
    size_t sources = 0;
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        sources += json_get(object, table_members[i].name) != NULL;
    if (sources != 1)
        return spec_fail(spec, object,
                         "it needs just one of \"file\", \"sqlite\" and \"postgres\"");
    bool is_file = json_get(object, "file");
    for (size_t i = SOURCE_COUNT; table_members[i].name; i++) {
        const Json *value = json_get(object, table_members[i].name);
        if (value && is_file == (i >= FIRST_DATABASE_MEMBER))
            return spec_fail(spec, value, "\"%s\" is only for a %s", table_members[i].name,
                             is_file ? "database" : "file");
    }
    return spec_require(spec, object, is_file ? "key" : "query");
}

static bool find_file(Table *table, Spec *spec, const Json *object, const char *member) {
    if (!spec_require(spec, object, member))
        return false;
    const char *name = spec_string(spec, json_get(object, member));
    table->file = name ? file_beside(spec->path, text_of(name), spec->arena) : NULL;
    return name;
}

static bool load_file(Table *table, Spec *spec, const Json *object, const Map *spellings) {
    static const char *const marks[] = {".", ","};
    RowsOptions options = {.key = json_string(json_get(object, "key")), .spellings = spellings};
    int mark = -1;
    if (!find_file(table, spec, object, "file") ||
        !spec_choice(spec, object, "decimal", marks, COUNT_OF(marks), &mark))
        return false;
    if (mark >= 0)
        options.decimal_mark = marks[mark][0];
    const Json *numbers = json_get(object, "numbers");
    if (numbers)
        JSON_EACH_ELEMENT (name, numbers) {
            if (name->type != JSON_STRING)
                return spec_fail(spec, name, "\"numbers\" must list the names of columns");
            *ARENA_PUSH(spec->arena, options.numbers, options.number_count) = json_text(name);
        }
    return table_file_load(&table->rows, table->file, &options, spec->arena, spec->error) ||
           spec_fail_at(spec, json_get(object, "file"));
}

/* A mistake stops the run here. A database that is down does not: it may be up by the time it is
 * needed. */
static bool try_database(Table *table, Spec *spec, const Json *object, Outages *outages) {
    Connection *connection;
    DatabaseState state = database_open(&table->database, &connection, spec->error);
    if (state == DATABASE_WRONG)
        return spec_fail_at(spec, json_get(object, "query"));
    if (state == DATABASE_DOWN) {
        fail_within(spec->error, "table %.*s", TEXT_ARG(table->name));
        table->outage = outages_keep(outages, spec->error);
        return true;
    }
    table->finds_any_key = connection->finds_any_key;
    Rows *rows = &table->rows;
    for (size_t i = 0; i < connection->column_count; i++) {
        Text column = arena_copy(spec->arena, connection->columns[i]);
        *ARENA_PUSH(spec->arena, rows->columns, rows->column_count) = column;
    }
    database_close(connection);
    return true;
}

static bool load_database(Table *table, Spec *spec, const Json *object, Outages *outages) {
    Database *database = &table->database;
    const Json *server = json_get(object, "postgres");
    *database = (Database){
        .driver = SQLITE_DRIVER, .timeout_ms = DEFAULT_TIMEOUT_MS, .cancel = spec->cancel};
    table->cache_ms = DEFAULT_CACHE_MS;
    if (server)
        database->driver = POSTGRES_DRIVER;
    if (spec->no_databases)
        return spec_fail(spec, object, "a database needs the option allow-databases");
    if (!database->driver)
        return spec_fail(spec, object, "this program was built without %s",
                         server ? "PostgreSQL" : "SQLite");
    if (!server && !find_file(table, spec, object, "sqlite"))
        return false;
    database->address = server ? spec_string(spec, server) : table->file;
    database->query = spec_string(spec, json_get(object, "query"));
    return database->address && database->query &&
           spec_seconds(spec, object, "timeout", 1, &database->timeout_ms) &&
           spec_seconds(spec, object, "cache", 0, &table->cache_ms) &&
           try_database(table, spec, object, outages);
}

bool table_load(Table *table, Spec *spec, const Json *key, const Map *spellings, Outages *outages) {
    const Json *object = json_value_of(key);
    table->source = object;
    table->name = json_text(key);
    if (!expr_check_table_name(table->name, spec->error))
        return spec_fail_at(spec, key);
    if (!check_members(spec, object))
        return false;
    return json_get(object, "file") ? load_file(table, spec, object, spellings)
                                    : load_database(table, spec, object, outages);
}
