/* The tape: a JSON value as a flat array of nodes, in the order of its text.
 *
 * An array is followed by its elements, and an object by a key and a value for each member. A
 * pointer to any node is thus a whole value. A tape borrows from its text and its arena. Its
 * strings are valid UTF-8, and none is NUL-terminated. */
#ifndef JLSIFT_JSON_TAPE_H
#define JLSIFT_JSON_TAPE_H

#include "base/arena.h"

typedef enum {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonType;

/* A set of types. */
typedef unsigned JsonTypes;
#define JSON_TYPE_BIT(type) (1u << (type))
#define JSON_ANY_TYPE (JSON_TYPE_BIT(JSON_OBJECT + 1) - 1)

typedef struct {
    const char *text;   /* a string's decoded bytes, or a number's spelling */
    uint32_t length;    /* of `text`; a container's elements or members; 1 for true */
    uint32_t type : 3;  /* a JsonType */
    uint32_t span : 29; /* the nodes of this value, itself included */
} Json;

/* Borrowed values, of any tapes. */
typedef struct {
    const Json **items;
    size_t count;
} JsonList;

#define JSON_MOST_NODES 0x1FFFFFFFu

/* The node after a whole value. */
static inline const Json *json_next(const Json *value) {
    return value + value->span;
}

/* Whether `node`, which may be NULL or on another tape, is `value` or a part of it. */
static inline bool json_holds(const Json *value, const Json *node) {
    return (uintptr_t)node - (uintptr_t)value < value->span * sizeof *node;
}

#define JSON_EACH_ELEMENT(element, array)                                                          \
    for (const Json *element = (array) + 1, *element##_end = json_next(array);                     \
         element < element##_end; element = json_next(element))

/* Visits each key. Its value is `json_value_of(key)`. */
#define JSON_EACH_MEMBER(key, object)                                                              \
    for (const Json *key = (object) + 1, *key##_end = json_next(object); key < key##_end;          \
         key = json_next(key + 1))

static inline const Json *json_value_of(const Json *key) {
    return key + 1;
}

/* Of a string, a key or a number. */
static inline Text json_text(const Json *value) {
    return (Text){value->text, value->length};
}

/* A tape of one node, which borrows `text`. */
static inline Json json_scalar(JsonType type, Text text) {
    return (Json){.text = text.data, .length = (uint32_t)text.length, .type = type, .span = 1};
}

/* The functions from here to `json_count` take NULL for an absent value, so that calls chain. */
static inline bool json_is(const Json *value, JsonType type) {
    return value && value->type == type;
}

static inline bool json_is_true(const Json *value) {
    return json_is(value, JSON_BOOLEAN) && value->length;
}

/* Absent unless the value is a string. */
static inline Text json_string(const Json *value) {
    return json_is(value, JSON_STRING) ? json_text(value) : NO_TEXT;
}

/* NULL unless `object` is an object with that member. Linear in its members. */
const Json *json_member(const Json *object, Text key);

static inline const Json *json_get(const Json *object, const char *key) {
    return json_member(object, text_of(key));
}

/* NULL unless `array` is an array with that element. Linear in `index`. */
const Json *json_element(const Json *array, size_t index);

/* Reads a number that is written as plain digits. */
bool json_count(const Json *value, uint64_t *count);

/* "null", "boolean", "number", "string", "array" or "object". */
const char *json_type_name(JsonType type);

/* A copy that borrows from `arena` alone. */
Json *json_copy(const Json *value, Arena *arena);

#endif
