/* The rows of a file, by key. A tape can be sixteen times the size of a CSV row, so rows are kept
 * packed, at about the size of their text, and each thread makes tapes of those that it uses. */
#ifndef JLSIFT_RULES_ROWS_H
#define JLSIFT_RULES_ROWS_H

#include "base/buffer.h"
#include "base/map.h"
#include "json/tape.h"

/* Zeroed, it is empty. */
typedef struct {
    Text *columns; /* NULL if they are not known */
    size_t column_count;
    Json *blanks; /* of a CSV file, what each column holds past the end of a row; else NULL */
    size_t count;
    Buffer packed;
    uint32_t *slots; /* a hash table of offsets in `packed`, plus one */
    size_t slot_count;
} Rows;

/* Copies a row: with `blanks`, the values of its first columns, and otherwise its tape. `place` is
 * its row or line in the file. */
bool rows_add(Rows *rows, const Json *key, const Json *nodes, size_t count, size_t place,
              Error *error);

/* After the last row. It fails if two have one key. */
bool rows_index(Rows *rows, Error *error);

void rows_free(Rows *rows);

/* Keys are compared as text. A number must be as `number_write` spells it. */
static inline Text table_key_text(const Json *key) {
    if (key->type == JSON_BOOLEAN)
        return json_is_true(key) ? TEXT("true") : TEXT("false");
    return json_text(key);
}

/* A packed row, or NULL. */
const char *rows_find(const Rows *rows, Text key);

/* The tapes that one thread has made, of any tables. Zeroed, it is empty. */
typedef struct {
    Map tapes; /* by the address of the packed row */
    Arena arena;
    size_t bytes;
} RowReader;

enum { ROW_READER_KEPT_BYTES = 1 << 20 };

/* The row as an object, until the reader is trimmed. */
const Json *row_reader_get(RowReader *reader, const Rows *rows, const char *packed);

/* Leaves it empty. */
void row_reader_free(RowReader *reader);

static inline void row_reader_trim(RowReader *reader) {
    if (reader->bytes > ROW_READER_KEPT_BYTES)
        row_reader_free(reader);
}

#endif
