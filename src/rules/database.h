/* A query with one parameter, on whichever kind of database. */
#ifndef JLSIFT_RULES_DATABASE_H
#define JLSIFT_RULES_DATABASE_H

#include "io/deadline.h"
#include "json/tape.h"

typedef struct DatabaseDriver DatabaseDriver;

typedef struct {
    const DatabaseDriver *driver;
    const char *address; /* a file or a connection string; the latter may hold a password */
    const char *query;
    int timeout_ms;
    const Cancel *cancel;
} Database;

/* A driver's own connection starts with this. One thread at a time may use it. */
typedef struct {
    const Database *database;
    Text *columns;
    size_t column_count;
    bool finds_any_key; /* the query gives a row even for NULL */
    Grace grace;
    Arena arena;
} Connection;

typedef enum {
    ANSWER_NONE,
    ANSWER_ROW,     /* `text` is the row, as a JSON object */
    ANSWER_SEVERAL, /* rows */
    ANSWER_ERROR,   /* on this key alone; `text` says what, and may quote the key */
} AnswerKind;

typedef struct {
    Json key; /* a string, a boolean or a number, whose text has a NUL after it */
    AnswerKind answer;
    Text text;
} Question;

typedef enum {
    DATABASE_READY,
    DATABASE_DOWN,  /* it may work later */
    DATABASE_WRONG, /* the rules file has a mistake */
} DatabaseState;

/* No error quotes a key or a password. */
struct DatabaseDriver {
    size_t connection_size;
    DatabaseState (*open)(Connection *connection, Error *error);
    /* Answers all, with text in `arena`; or fails, after which the connection is only closed. */
    bool (*ask)(Connection *connection, Question *questions, size_t count, Arena *arena,
                Error *error);
    void (*close)(Connection *connection);    /* also after a failed `open` */
    bool (*is_stale)(Connection *connection); /* a new one would see other data; may be NULL */
};

extern const DatabaseDriver sqlite_driver;
extern const DatabaseDriver postgres_driver;

/* Connects read-only and prepares the query. Sets `connection`, to NULL unless it is ready. */
DatabaseState database_open(const Database *database, Connection **connection, Error *error);

/* Takes NULL. */
void database_close(Connection *connection);

/* For drivers, when a wait has ended without an answer. Returns false. */
bool connection_fail_late(const Connection *connection, Error *error);

/* For drivers, while they open. */
void connection_add_column(Connection *connection, const char *name);

#endif
