/* Tables in a SQLite file. */
#include <sqlite3.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/memory.h"
#include "rules/database.h"
#include "json/number.h"
#include "json/write.h"

enum { STEPS_BETWEEN_CLOCK_CHECKS = 10000, LOCK_PAUSE_MS = 5, LONGEST_REAL = 32 };

typedef struct {
    Connection base;
    sqlite3 *handle;
    sqlite3_stmt *statement;
    sqlite3_stmt *to_real;
    int64_t deadline_ms;
} Sqlite;

static int is_overdue(void *context) {
    Sqlite *sqlite = context;
    int64_t now = clock_elapsed_ms();
    return now > sqlite->deadline_ms || now > grace_deadline(&sqlite->base.grace, now);
}

static int wait_for_lock(void *context, int tries) {
    (void)tries;
    if (is_overdue(context))
        return false;
    sqlite3_sleep(LOCK_PAUSE_MS);
    return true;
}

static void start_clock(Sqlite *sqlite) {
    sqlite->deadline_ms = clock_elapsed_ms() + sqlite->base.database->timeout_ms;
}

static DatabaseState explain(const Sqlite *sqlite, Error *error) {
    int code = sqlite3_errcode(sqlite->handle);
    if (code == SQLITE_NOMEM)
        memory_exhausted();
    if (code == SQLITE_INTERRUPT)
        connection_fail_late(&sqlite->base, error);
    else if (sqlite3_extended_errcode(sqlite->handle) == SQLITE_READONLY_DIRECTORY)
        fail(error,
             "%s: to read a database in WAL mode, SQLite must write to its folder; allow that, or "
             "run PRAGMA journal_mode=DELETE on it",
             sqlite->base.database->address);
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
    /* Otherwise a misspelt "column" is silently a string, and no key is ever found. The setting
     * holds for views too, and old ones may have such strings. */
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_DQS_DML, !strchr(database->query, '"'), NULL);
    sqlite3_busy_handler(sqlite->handle, wait_for_lock, sqlite);
    sqlite3_progress_handler(sqlite->handle, STEPS_BETWEEN_CLOCK_CHECKS, is_overdue, sqlite);
    start_clock(sqlite);

    const char *rest;
    if (sqlite3_prepare_v2(sqlite->handle, database->query, -1, &sqlite->statement, &rest) ||
        sqlite3_prepare_v2(sqlite->handle, "SELECT CAST(? AS REAL)", -1, &sqlite->to_real, NULL))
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
    sqlite3_finalize(sqlite->to_real);
    sqlite3_close(sqlite->handle);
}

/* With 15 digits: the decimal that was meant, less the binary noise. From 3.52 on, SQLite's own
 * text has 17. */
static Text spell_real(double real, char digits[LONGEST_REAL]) {
    return text_of(sqlite3_snprintf(LONGEST_REAL, digits, "%!.15g", real));
}

static bool is_integer(const Json *key, int64_t *integer) {
    if (key->type != JSON_NUMBER)
        return false;
    Number number = number_parse(json_text(key));
    return number_to_int64(&number, integer);
}

/* What is no integer goes as text, which SQLite converts if the column is numeric. */
static int bind_key(sqlite3_stmt *statement, const Json *key) {
    int64_t integer = json_is_true(key);
    if (key->type == JSON_BOOLEAN || is_integer(key, &integer))
        return sqlite3_bind_int64(statement, 1, integer);
    return sqlite3_bind_text(statement, 1, key->text, (int)key->length, SQLITE_STATIC);
}

/* Whether a REAL keeps all its digits. SQLite converts it, so as to round as it does in storing. */
static bool is_real(Sqlite *sqlite, const Json *key, double *real) {
    if (key->type != JSON_NUMBER || is_integer(key, &(int64_t){0}))
        return false;
    bind_key(sqlite->to_real, key);
    sqlite3_step(sqlite->to_real);
    *real = sqlite3_column_double(sqlite->to_real, 0);
    sqlite3_reset(sqlite->to_real);
    char digits[LONGEST_REAL];
    Text spelling = spell_real(*real, digits);
    if (!number_is_valid(spelling))
        return false;
    Number kept = number_parse(spelling), given = number_parse(json_text(key));
    return number_compare(&kept, &given) == 0;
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

static Text column_bytes(sqlite3_stmt *statement, int column) {
    const void *bytes = sqlite3_column_type(statement, column) == SQLITE_BLOB
                            ? sqlite3_column_blob(statement, column)
                            : sqlite3_column_text(statement, column);
    if (!bytes && sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM)
        memory_exhausted();
    return (Text){bytes, bytes ? (size_t)sqlite3_column_bytes(statement, column) : 0};
}

static void write_column(Buffer *out, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_FLOAT && is_whole(sqlite3_column_double(statement, column))) {
        buffer_printf(out, "%lld", sqlite3_column_int64(statement, column));
        return;
    }
    char digits[LONGEST_REAL];
    Text text = type == SQLITE_FLOAT ? spell_real(sqlite3_column_double(statement, column), digits)
                                     : column_bytes(statement, column);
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

/* `code` is what binding the key gave. Leaves the statement to be reset. */
static bool run_query(Sqlite *sqlite, int code, Question *question, Arena *arena) {
    question->answer = ANSWER_NONE;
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

/* A fraction goes as a REAL, or no untyped column or expression would equal it. A column of text
 * then sees it as SQLite spells it, such as 1.0e-05, so the key's own spelling is tried too. */
static bool answer(Sqlite *sqlite, Question *question, Arena *arena) {
    start_clock(sqlite);
    double real;
    if (is_real(sqlite, &question->key, &real)) {
        char digits[LONGEST_REAL];
        if (!run_query(sqlite, sqlite3_bind_double(sqlite->statement, 1, real), question, arena))
            return false;
        if (question->answer != ANSWER_NONE ||
            text_equal(spell_real(real, digits), json_text(&question->key)))
            return true;
        sqlite3_reset(sqlite->statement);
    }
    return run_query(sqlite, bind_key(sqlite->statement, &question->key), question, arena);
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

/* As by a rename over it. A file that is only removed still has its data. */
static bool was_replaced(Connection *connection) {
    int moved = false;
    sqlite3_file_control(((Sqlite *)connection)->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved && stat(connection->database->address, &(struct stat){0}) == 0;
}

const DatabaseDriver sqlite_driver = {sizeof(Sqlite), open_sqlite, ask_sqlite, close_sqlite,
                                      was_replaced};
