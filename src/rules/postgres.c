/* Tables on a PostgreSQL server. Every command goes through libpq's pipeline mode, without
 * blocking, and is a transaction of its own, so that one key's error spoils no other's answer. */
#include "base/clock.h"
#include "base/memory.h"
#include "rules/database.h"
#include "rules/libpq.h"
#include "rules/rows.h"

/* The server gives up a little after the client, so as not to go on with a query nobody awaits. */
enum { SERVER_EXTRA_MS = 1000 };

static const char statement_name[] = "jlsift";

typedef struct {
    Connection base;
    Libpq pq;
    PGconn *handle;
} Postgres;

/* libpq's own messages about a connection string quote it, and so may quote a password. An '@' or
 * a '/' in a URI's password is no error to libpq: the rest becomes the host, port or database. */
static bool check_address(const Libpq *pq, const char *address, Error *error) {
    PQconninfoOption *options = pq->conninfoParse(address, NULL);
    bool is_uri = text_starts_with(text_of(address), TEXT("postgres"));
    bool ok = options;
    for (const PQconninfoOption *option = options; ok && option->keyword; option++) {
        Text keyword = text_of(option->keyword);
        if (is_uri && option->val && text_is(keyword, "port"))
            ok = !option->val[strspn(option->val, "0123456789,")];
        else if (is_uri && option->val && (text_is(keyword, "host") || text_is(keyword, "dbname")))
            ok = !strchr(option->val, '@');
    }
    pq->conninfoFree(options);
    return ok || fail(error, "the connection string is malformed; write \"host=H dbname=D\" or "
                             "\"postgresql://USER:PASSWORD@HOST/D\", with a password's "
                             "punctuation percent-encoded");
}

static bool fail_with_line(Error *error, const char *message) {
    return fail(error, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool fail_connection(const Postgres *postgres, Error *error) {
    return fail_with_line(error, postgres->pq.errorMessage(postgres->handle));
}

static const char *message_of(const Libpq *pq, const PGresult *result) {
    const char *message = pq->resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    return message ? message : pq->resultErrorMessage(result);
}

static bool succeeded(const Libpq *pq, const PGresult *result) {
    return pq->resultStatus(result) == PGRES_COMMAND_OK ||
           pq->resultStatus(result) == PGRES_TUPLES_OK;
}

/* `classes` are the first two characters of SQLSTATE codes, with spaces between. */
static bool has_class(const Libpq *pq, const PGresult *result, const char *classes) {
    const char *state = pq->resultErrorField(result, PG_DIAG_SQLSTATE);
    return state && strlen(state) > 2 && text_find(text_of(classes), (Text){state, 2});
}

/* A bad value, or an exception in a function: the next key may fare better. */
static bool is_about_data(const Libpq *pq, const PGresult *result) {
    return has_class(pq, result, "21 22 23 2F 38 39 54 P0");
}

/* Unsupported, not read-only, no such schema, or wrong in syntax, names or privileges. */
static bool is_about_query(const Libpq *pq, const PGresult *result) {
    return has_class(pq, result, "0A 25 3F 42");
}

/* When it is the parameter that the server cannot convert to the column's type, the outermost line
 * of the error's context names it. The session's settings keep it out of other errors' contexts. */
static bool is_unfit_key(const Libpq *pq, const PGresult *result) {
    const char *context = pq->resultErrorField(result, PG_DIAG_CONTEXT);
    if (!context || !has_class(pq, result, "22 23"))
        return false;
    const char *outermost = strrchr(context, '\n');
    return strstr(outermost ? outermost : context, "$1");
}

/* Waits until PQgetResult would not. */
static bool await_result(Postgres *postgres, int64_t deadline_ms, Error *error) {
    const Libpq *pq = &postgres->pq;
    while (pq->isBusy(postgres->handle)) {
        int unsent = pq->flush(postgres->handle);
        if (unsent < 0)
            return fail_connection(postgres, error);
        if (!pq->isBusy(postgres->handle)) /* flushing also reads */
            break;
        struct pollfd watches[2] = {
            {.fd = pq->socket(postgres->handle), .events = unsent ? POLLIN | POLLOUT : POLLIN}};
        if (!deadline_poll(watches, 1, deadline_ms, &postgres->base.grace))
            return connection_fail_late(&postgres->base, error);
        if (!pq->consumeInput(postgres->handle))
            return fail_connection(postgres, error);
    }
    return true;
}

/* Ends a command. `sent` is what its PQsend function returned. */
static bool end_command(Postgres *postgres, int sent, Error *error) {
    return (sent && postgres->pq.pipelineSync(postgres->handle)) ||
           fail_connection(postgres, error);
}

/* The result of the oldest command, which may be an error. NULL if the connection has failed. */
static PGresult *receive(Postgres *postgres, Error *error) {
    const Libpq *pq = &postgres->pq;
    int64_t deadline_ms = clock_elapsed_ms() + postgres->base.database->timeout_ms;
    PGresult *first = NULL;
    while (await_result(postgres, deadline_ms, error)) {
        PGresult *result = pq->getResult(postgres->handle);
        bool last = pq->resultStatus(result) == PGRES_PIPELINE_SYNC;
        if (first)
            pq->clear(result);
        else
            first = result;
        if (last)
            return first;
        if (pq->status(postgres->handle) != CONNECTION_OK) {
            fail_connection(postgres, error);
            break;
        }
    }
    pq->clear(first);
    return NULL;
}

static PGresult *round_trip(Postgres *postgres, int sent, Error *error) {
    return end_command(postgres, sent, error) ? receive(postgres, error) : NULL;
}

/* What the result of a command that sets up the session means. Frees it. */
static DatabaseState state_after(const Libpq *pq, PGresult *result, Error *error) {
    DatabaseState state = DATABASE_DOWN;
    if (result && succeeded(pq, result))
        state = DATABASE_READY;
    else if (result && (is_about_query(pq, result) || is_about_data(pq, result)))
        state = DATABASE_WRONG;
    const char *hint = pq->resultErrorField(result, PG_DIAG_MESSAGE_HINT);
    if (hint)
        fail(error, "%s. %s", message_of(pq, result), hint);
    else if (result && state != DATABASE_READY)
        fail_with_line(error, message_of(pq, result));
    pq->clear(result);
    return state;
}

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

static DatabaseState start_session(Postgres *postgres, Error *error) {
    const Libpq *pq = &postgres->pq;
    const Database *database = postgres->base.database;
    Arena *arena = &postgres->base.arena;
    /* The user's string, as "dbname", overrides what is before it, and not what is after. */
    const char *keywords[] = {"connect_timeout", "fallback_application_name", "dbname",
                              "client_encoding", NULL};
    const char *values[] = {arena_printf(arena, "%d", (database->timeout_ms + 999) / 1000).data,
                            "jlsift", database->address, "UTF8", NULL};
    PGconn *handle = postgres->handle = pq->connectdbParams(keywords, values, true);
    if (!handle)
        memory_exhausted();
    if (pq->status(handle) != CONNECTION_OK || pq->setnonblocking(handle, true) != 0 ||
        !pq->enterPipelineMode(handle)) {
        fail_connection(postgres, error);
        return DATABASE_DOWN;
    }
    pq->setNoticeProcessor(handle, ignore_notice, NULL);
    Text settings = arena_printf(arena,
                                 "SELECT set_config('default_transaction_read_only', 'on', false),"
                                 " set_config('log_parameter_max_length_on_error', '0', false),"
                                 " set_config('statement_timeout', '%d', false)",
                                 database->timeout_ms + SERVER_EXTRA_MS);
    int sent = pq->sendQueryParams(handle, settings.data, 0, NULL, NULL, NULL, NULL, 0);
    return state_after(pq, round_trip(postgres, sent, error), error);
}

/* The query as the user wrote it, so that an error is about nothing else. */
static DatabaseState describe_query(Postgres *postgres, Error *error) {
    const Libpq *pq = &postgres->pq;
    int sent = pq->sendPrepare(postgres->handle, "", postgres->base.database->query, 0, NULL);
    DatabaseState state = state_after(pq, round_trip(postgres, sent, error), error);
    if (state != DATABASE_READY)
        return state;
    PGresult *result = round_trip(postgres, pq->sendDescribePrepared(postgres->handle, ""), error);
    for (int i = 0; i < pq->nfields(result); i++)
        connection_add_column(&postgres->base, pq->fname(result, i));
    int parameters = pq->nparams(result);
    state = state_after(pq, result, error);
    if (state == DATABASE_READY && parameters != 1) {
        fail(error, "the query must have one parameter, $1, for the key");
        return DATABASE_WRONG;
    }
    return state;
}

/* The server writes the row as JSON, since it knows every type. A second row is enough to tell. */
static DatabaseState prepare_query(Postgres *postgres, Error *error) {
    Text query = text_of(postgres->base.database->query);
    while (query.length && strchr("; \t\r\n", query.data[query.length - 1]))
        query.length--;
    Text wrapped = arena_printf(&postgres->base.arena,
                                "SELECT to_json(q.*) FROM (\n%.*s\n) q LIMIT 2", TEXT_ARG(query));
    int sent = postgres->pq.sendPrepare(postgres->handle, statement_name, wrapped.data, 0, NULL);
    DatabaseState state = state_after(&postgres->pq, round_trip(postgres, sent, error), error);
    if (state == DATABASE_WRONG)
        fail(error, "the query must be a single SELECT, with no comment after a semicolon");
    return state;
}

static int send_key(Postgres *postgres, const char *key) {
    return postgres->pq.sendQueryPrepared(postgres->handle, statement_name, 1, &key, NULL, NULL, 0);
}

/* Privileges are checked only when a query runs. */
static DatabaseState try_query(Postgres *postgres, Error *error) {
    const Libpq *pq = &postgres->pq;
    PGresult *result = round_trip(postgres, send_key(postgres, NULL), error);
    postgres->base.finds_any_key = pq->ntuples(result) > 0;
    if (!is_about_data(pq, result))
        return state_after(pq, result, error);
    pq->clear(result);
    return DATABASE_READY;
}

static DatabaseState open_postgres(Connection *connection, Error *error) {
    static DatabaseState (*const steps[])(Postgres *, Error *) = {start_session, describe_query,
                                                                  prepare_query, try_query};
    Postgres *postgres = (Postgres *)connection;
    if (!libpq_load(&postgres->pq, error) ||
        !check_address(&postgres->pq, connection->database->address, error))
        return DATABASE_WRONG;
    if (!strstr(connection->database->query, "$1")) {
        fail(error, "the query must have $1 where the key goes");
        return DATABASE_WRONG;
    }
    DatabaseState state = DATABASE_READY;
    for (size_t i = 0; i < COUNT_OF(steps) && state == DATABASE_READY; i++)
        state = steps[i](postgres, error);
    return state;
}

static void close_postgres(Connection *connection) {
    Postgres *postgres = (Postgres *)connection;
    if (postgres->handle)
        postgres->pq.finish(postgres->handle);
}

/* NULL for a string with a NUL, which no column can hold and libpq would cut short. */
static const char *parameter_of(const Json *key) {
    Text text = table_key_text(key);
    return strlen(text.data) == text.length ? text.data : NULL;
}

static bool take_answer(Postgres *postgres, Question *question, Arena *arena, Error *error) {
    const Libpq *pq = &postgres->pq;
    PGresult *result = receive(postgres, error);
    if (!result)
        return false;
    bool answered = true;
    if (succeeded(pq, result) && pq->ntuples(result) == 1) {
        question->answer = ANSWER_ROW;
        question->text = arena_copy(arena, text_of(pq->getvalue(result, 0, 0)));
    } else if (succeeded(pq, result) || is_unfit_key(pq, result)) {
        question->answer = pq->ntuples(result) ? ANSWER_SEVERAL : ANSWER_NONE;
    } else if (is_about_data(pq, result)) {
        question->answer = ANSWER_ERROR;
        question->text = arena_copy(arena, text_of(message_of(pq, result)));
    } else {
        answered = fail_with_line(error, message_of(pq, result));
    }
    pq->clear(result);
    return answered;
}

static bool ask_postgres(Connection *connection, Question *questions, size_t count, Arena *arena,
                         Error *error) {
    Postgres *postgres = (Postgres *)connection;
    for (size_t i = 0; i < count; i++) {
        const char *key = parameter_of(&questions[i].key);
        if (key && !end_command(postgres, send_key(postgres, key), error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        questions[i].answer = ANSWER_NONE;
        if (parameter_of(&questions[i].key) && !take_answer(postgres, &questions[i], arena, error))
            return false;
    }
    return true;
}

const DatabaseDriver postgres_driver = {sizeof(Postgres), open_postgres, ask_postgres,
                                        close_postgres};
