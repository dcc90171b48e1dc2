/* The JSON writer. Its output is compact, on one line, and valid UTF-8.
 *
 * It keeps no state: whether a comma is due shows in the buffer's last byte. An object is '{', a
 * `json_put_` call (or `json_write_key` and a value) for each member, and '}'. */
#ifndef JLSIFT_JSON_WRITE_H
#define JLSIFT_JSON_WRITE_H

#include "base/buffer.h"
#include "json/tape.h"

/* Member order and the spelling of numbers are kept. */
void json_write(Buffer *out, const Json *value);

/* Whether `json_write` would give back `source`, from which the value was parsed. Far cheaper. */
bool json_is_written_as(const Json *value, Text source);

/* A byte that is not UTF-8 becomes U+FFFD. */
void json_write_string(Buffer *out, Text text);

/* As `json_write` and `json_write_string`, as new text. */
Text json_to_text(const Json *value, Arena *arena);
Text json_quote(Text text, Arena *arena);

/* Valid JSON of about `limit` bytes at most: a long string or number becomes a string that ends in
 * an ellipsis, and a container loses its later items. Sets `shortened` to whether it had to. */
Text json_abridge(const Json *value, size_t limit, bool *shortened, Arena *arena);

/* Escapes U+0085, U+2028 and U+2029, at which some readers end a line, in the JSON that `out`
 * holds from the byte `from` on. */
void json_escape_line_breaks(Buffer *out, size_t from);

/* Starts an element or a member: a comma, unless it is its container's first. */
static inline void json_write_comma(Buffer *out) {
    char last = out->data[out->length - 1];
    if (last != '{' && last != '[')
        buffer_add_byte(out, ',');
}

/* A string of the program's own, which needs no escapes. */
static inline void json_write_word(Buffer *out, Text word) {
    buffer_add_byte(out, '"');
    buffer_add(out, word);
    buffer_add_byte(out, '"');
}

/* Starts a member whose key is any text. */
void json_write_key(Buffer *out, Text key);

/* Starts a member whose key is one of the program's own, and needs no escapes. */
static inline void json_write_name(Buffer *out, const char *name) {
    size_t length = strlen(name);
    json_write_comma(out);
    char *to = buffer_reserve(out, length + 3);
    to[0] = '"';
    memcpy(to + 1, name, length + 1);
    to[length + 1] = '"';
    to[length + 2] = ':';
    out->length += length + 3;
}

/* Whole members. Those that take text or a value write nothing if it is absent. */
static inline void json_put_string(Buffer *out, const char *name, Text text) {
    if (text.data) {
        json_write_name(out, name);
        json_write_string(out, text);
    }
}

static inline void json_put_word(Buffer *out, const char *name, Text word) {
    if (word.data) {
        json_write_name(out, name);
        json_write_word(out, word);
    }
}

/* `json` is already JSON text, on one line. */
static inline void json_put_text(Buffer *out, const char *name, Text json) {
    if (json.data) {
        json_write_name(out, name);
        buffer_add(out, json);
    }
}

static inline void json_put_value(Buffer *out, const char *name, const Json *value) {
    if (value) {
        json_write_name(out, name);
        json_write(out, value);
    }
}

static inline void json_put_count(Buffer *out, const char *name, uint64_t count) {
    json_write_name(out, name);
    buffer_add_count(out, count);
}

static inline void json_put_boolean(Buffer *out, const char *name, bool truth) {
    json_put_text(out, name, truth ? TEXT("true") : TEXT("false"));
}

/* Starts a member that is a container: `bracket` is '{' or '['. */
static inline void json_put_open(Buffer *out, const char *name, char bracket) {
    json_write_name(out, name);
    buffer_add_byte(out, bracket);
}

#endif
