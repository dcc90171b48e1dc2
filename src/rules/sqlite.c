/* Tables in a SQLite file. */
#include <sqlite3.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/memory.h"
#include "rules/database.h"
#include "json/number.h"
#include "json/write.h"

enum { STEPS_BETWEEN_CLOCK_CHECKS = 10000 };

typedef struct {
    Connection base;
    sqlite3 *handle;
    sqlite3_stmt *statement;
    int64_t deadline_ms;
} Sqlite;

static int is_overdue(void *context) {
    const Sqlite *sqlite = context;
    return clock_elapsed_ms() > sqlite->deadline_ms;
}

static void start_clock(Sqlite *sqlite) {
    sqlite->deadline_ms = clock_elapsed_ms() + sqlite->base.database->timeout_ms;
}

static DatabaseState explain(const Sqlite *sqlite, Error *error) {
    int code = sqlite3_errcode(sqlite->handle);
    if (code == SQLITE_NOMEM)
        memory_exhausted();
    if (code == SQLITE_INTERRUPT)
        fail(error, "no answer within %g s", sqlite->base.database->timeout_ms / 1000.0);
    else
        fail(error, "%s: %s", sqlite->base.database->address, sqlite3_errmsg(sqlite->handle));
    bool lasting = code == SQLITE_ERROR || code == SQLITE_CANTOPEN || code == SQLITE_NOTADB;
    return lasting ? DATABASE_WRONG : DATABASE_DOWN;
}

/* `rest` is what follows the query's first statement. */
static bool check_statement(const Sqlite *sqlite, const char *rest, Error *error) {
    sqlite3_stmt *second = NULL;
    bool alone =
        sqlite3_prepare_v2(sqlite->handle, rest, -1, &second, NULL) == SQLITE_OK && !second;
    sqlite3_finalize(second);
    if (!alone || !sqlite3_stmt_readonly(sqlite->statement) ||
        !sqlite3_column_count(sqlite->statement))
        return fail(error, "the query must be a single SELECT");
    if (sqlite3_bind_parameter_count(sqlite->statement) != 1)
        return fail(error, "the query must have one parameter for the key: ?, or ?1 in each place");
    return true;
}

static DatabaseState open_sqlite(Connection *connection, Error *error) {
    Sqlite *sqlite = (Sqlite *)connection;
    const Database *database = connection->database;
    struct stat status;
    if (stat(database->address, &status) == 0 && S_ISDIR(status.st_mode)) {
        fail(error, "%s is a folder", database->address); /* to SQLite, an error of the disk */
        return DATABASE_WRONG;
    }
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(database->address, &sqlite->handle, flags, NULL) != SQLITE_OK)
        return explain(sqlite, error);
    /* Otherwise a misspelt "column" is silently a string, and no key is ever found. */
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_busy_timeout(sqlite->handle, database->timeout_ms);
    sqlite3_progress_handler(sqlite->handle, STEPS_BETWEEN_CLOCK_CHECKS, is_overdue, sqlite);
    start_clock(sqlite);

    const char *rest;
    if (sqlite3_prepare_v2(sqlite->handle, database->query, -1, &sqlite->statement, &rest))
        return explain(sqlite, error);
    if (!check_statement(sqlite, rest, error))
        return DATABASE_WRONG;
    for (int i = 0; i < sqlite3_column_count(sqlite->statement); i++)
        connection_add_column(connection, sqlite3_column_name(sqlite->statement, i));
    connection->finds_any_key = sqlite3_step(sqlite->statement) == SQLITE_ROW;
    sqlite3_reset(sqlite->statement);
    return DATABASE_READY;
}

static void close_sqlite(Connection *connection) {
    Sqlite *sqlite = (Sqlite *)connection;
    sqlite3_finalize(sqlite->statement);
    sqlite3_close(sqlite->handle);
}

/* A fraction goes as text, which SQLite converts if the column is numeric. */
static int bind_key(sqlite3_stmt *statement, const Json *key) {
    if (key->type == JSON_BOOLEAN)
        return sqlite3_bind_int(statement, 1, json_is_true(key));
    if (key->type == JSON_NUMBER) {
        Number number = number_parse(json_text(key));
        int64_t integer;
        if (number_to_int64(&number, &integer))
            return sqlite3_bind_int64(statement, 1, integer);
    }
    return sqlite3_bind_text(statement, 1, key->text, (int)key->length, SQLITE_STATIC);
}

static void write_hexadecimal(Buffer *out, Text bytes) {
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < bytes.length; i++)
        buffer_printf(out, "%02x", (unsigned char)bytes.data[i]);
    buffer_add_byte(out, '"');
}

/* SQLite stores TRUE as 1; only the declared type tells them apart. */
static bool is_boolean(sqlite3_stmt *statement, int column, Text text) {
    Text declared = text_of(sqlite3_column_decltype(statement, column));
    return (text_equal_folded(declared, TEXT("boolean")) ||
            text_equal_folded(declared, TEXT("bool"))) &&
           (text_is(text, "0") || text_is(text, "1"));
}

/* Up to 2^53, a whole REAL is exactly the integer that was stored. */
static bool is_whole(double real) {
    return real >= -0x1p53 && real <= 0x1p53 && real == (double)(int64_t)real;
}

/* SQLite's own text for a REAL has 15 digits: the decimal that was meant, less the binary noise. */
static void write_column(Buffer *out, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_FLOAT && is_whole(sqlite3_column_double(statement, column))) {
        buffer_printf(out, "%lld", sqlite3_column_int64(statement, column));
        return;
    }
    Text text = {type == SQLITE_BLOB ? sqlite3_column_blob(statement, column)
                                     : sqlite3_column_text(statement, column)};
    if (!text.data && sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM)
        memory_exhausted();
    text.length = text.data ? (size_t)sqlite3_column_bytes(statement, column) : 0;
    if (type == SQLITE_NULL)
        buffer_add(out, TEXT("null"));
    else if (type == SQLITE_BLOB)
        write_hexadecimal(out, text);
    else if (type == SQLITE_INTEGER && is_boolean(statement, column, text))
        buffer_add(out, text_is(text, "1") ? TEXT("true") : TEXT("false"));
    else if (type == SQLITE_TEXT || !number_is_valid(text))
        json_write_string(out, text);
    else /* 3.0 is 3, so that a filled member is an integer even to --strict */
        buffer_add(out, text_slice(text, 0, text.length - 2 * text_ends_with(text, TEXT(".0"))));
}

static Text write_row(sqlite3_stmt *statement, Arena *arena) {
    Buffer row = buffer_in(arena);
    buffer_add_byte(&row, '{');
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        json_write_key(&row, text_of(sqlite3_column_name(statement, i)));
        write_column(&row, statement, i);
    }
    buffer_add_byte(&row, '}');
    return buffer_text(&row);
}

/* Leaves the statement to be reset. */
static bool answer(Sqlite *sqlite, Question *question, Arena *arena) {
    start_clock(sqlite);
    question->answer = ANSWER_NONE;
    int code = bind_key(sqlite->statement, &question->key);
    if (code == SQLITE_OK)
        code = sqlite3_step(sqlite->statement);
    if (code == SQLITE_ROW) {
        question->text = write_row(sqlite->statement, arena);
        code = sqlite3_step(sqlite->statement);
        question->answer = code == SQLITE_ROW ? ANSWER_SEVERAL : ANSWER_ROW;
    }
    if (code == SQLITE_ERROR || code == SQLITE_TOOBIG || code == SQLITE_MISMATCH) {
        question->answer = ANSWER_ERROR;
        question->text = arena_copy(arena, text_of(sqlite3_errmsg(sqlite->handle)));
        return true;
    }
    return code == SQLITE_ROW || code == SQLITE_DONE;
}

static bool execute(Sqlite *sqlite, const char *sql) {
    start_clock(sqlite);
    return sqlite3_exec(sqlite->handle, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* In one transaction, since taking the file's lock costs more than a lookup. */
static bool ask_sqlite(Connection *connection, Question *questions, size_t count, Arena *arena,
                       Error *error) {
    Sqlite *sqlite = (Sqlite *)connection;
    bool working = execute(sqlite, "BEGIN");
    for (size_t i = 0; working && i < count; i++)
        if ((working = answer(sqlite, &questions[i], arena)))
            sqlite3_reset(sqlite->statement);
    if (working && execute(sqlite, "COMMIT"))
        return true;
    explain(sqlite, error);
    return false;
}

const DatabaseDriver sqlite_driver = {sizeof(Sqlite), open_sqlite, ask_sqlite, close_sqlite};
