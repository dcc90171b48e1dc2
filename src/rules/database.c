#include "rules/database.h"

#include "base/memory.h"
#include "base/recovery.h"

static bool check_columns(const Connection *connection, Error *error) {
    const Text *columns = connection->columns;
    for (size_t i = 0; i < connection->column_count; i++)
        for (size_t j = 0; j < i; j++)
            if (text_equal(columns[i], columns[j]))
                return fail(error, "the query has two columns named \"%s\"; rename one with AS",
                            columns[i].data);
    return true;
}

static void release(void *connection) {
    database_close(connection);
}

DatabaseState database_open(const Database *database, Connection **connection, Error *error) {
    *connection = memory_new(1, database->driver->connection_size);
    (*connection)->database = database;
    (*connection)->grace.cancel = database->cancel;
    recovery_note(*connection, release);
    DatabaseState state = database->driver->open(*connection, error);
    if (state == DATABASE_READY && !check_columns(*connection, error))
        state = DATABASE_WRONG;
    if (state != DATABASE_READY) {
        database_close(*connection);
        *connection = NULL;
    }
    return state;
}

void database_close(Connection *connection) {
    if (!connection)
        return;
    connection->database->driver->close(connection);
    arena_free(&connection->arena);
    free(connection);
}

bool connection_fail_late(const Connection *connection, Error *error) {
    return cancel_requested(connection->database->cancel)
               ? fail(error, "no answer before the run was stopped")
               : fail(error, "no answer within %g s", connection->database->timeout_ms / 1000.0);
}

void connection_add_column(Connection *connection, const char *name) {
    Text copy = arena_copy(&connection->arena, text_of(name));
    *ARENA_PUSH(&connection->arena, connection->columns, connection->column_count) = copy;
}
