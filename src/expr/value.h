/* What an expression works on: a JSON value, read in place from its tape, or something computed.
 * Values never change, and borrow from tapes and from the evaluator's scratch space. */
#ifndef JLSIFT_EXPR_VALUE_H
#define JLSIFT_EXPR_VALUE_H

#include "base/calendar.h"
#include "json/number.h"
#include "json/tape.h"

/* One bit each, so that a Kind is also a set of them. The first six are JSON_TYPE_BITs. */
typedef enum {
    KIND_NULL = 1 << JSON_NULL,
    KIND_BOOL = 1 << JSON_BOOLEAN,
    KIND_NUMBER = 1 << JSON_NUMBER,
    KIND_STRING = 1 << JSON_STRING,
    KIND_LIST = 1 << JSON_ARRAY,
    KIND_MAP = 1 << JSON_OBJECT,
    KIND_TIMESTAMP = 1 << 6,
    KIND_DURATION = 1 << 7,
    KIND_TYPE = 1 << 8,
    KIND_NONE = 1 << 9, /* what `a.?b` gives for an absent member */

    KIND_JSON = JSON_ANY_TYPE,
    KIND_ANY = KIND_NONE - 1,
    KIND_COLLECTION = KIND_LIST | KIND_MAP,
    KIND_TIME = KIND_TIMESTAMP | KIND_DURATION,
    KIND_ORDERED = KIND_BOOL | KIND_NUMBER | KIND_STRING | KIND_TIME,
    KIND_KEY = KIND_BOOL | KIND_NUMBER | KIND_STRING,
} Kind;

/* A type is a set of kinds, and this. Types are equal if they overlap, so 3 is an `int` and a
 * `double`, and 3.5 only the latter. */
enum { TYPE_INT = 1 << 10 };

enum {
    BYTES_PER_STEP = 16,
    TAPE_BYTES_PER_WEIGHT = 2 * sizeof(Json), /* a node and its text */
};

typedef struct Value Value;

struct Value {
    Kind kind;
    bool is_date;     /* a timestamp that is written without its time */
    const Json *node; /* where it was read, or NULL if it was computed */
    union {
        bool truth;
        Number number;
        Text text;
        Instant time; /* a duration is a time since 1970 too */
        unsigned type;
        struct {
            const Value *items; /* if computed; a map's keys and values alternate */
            size_t count;       /* of elements or members */
            int64_t weight;     /* if computed */
            unsigned depth;     /* if computed: of computed lists and maps, itself included */
        };
    };
};

/* The quick half of `value_read`. False if it leaves a number for `value_read_long`. */
static inline bool value_read_short(Value *value, const Json *node) {
    JsonType type = node->type;
    value->kind = JSON_TYPE_BIT(type);
    value->node = node;
    if (type == JSON_NUMBER)
        return number_parse_short(json_text(node), &value->number);
    if (type == JSON_STRING)
        value->text = json_text(node);
    else if (type == JSON_BOOLEAN)
        value->truth = node->length;
    else
        value->count = node->length;
    return true;
}

void value_read_long(Value *value);

static inline void value_read(Value *value, const Json *node) {
    if (!value_read_short(value, node))
        value_read_long(value);
}

/* These return true, for `return set_bool(result, ...)`. */
static inline bool set_bool(Value *value, bool truth) {
    value->kind = KIND_BOOL;
    value->node = NULL;
    value->truth = truth;
    return true;
}

static inline bool set_number(Value *value, Number number) {
    value->kind = KIND_NUMBER;
    value->node = NULL;
    value->number = number;
    return true;
}

static inline bool set_string(Value *value, Text text) {
    *value = (Value){.kind = KIND_STRING, .text = text};
    return true;
}

/* Goes through a list or a map. */
typedef struct {
    const Json *node;
    const Value *item;
    size_t left;
    bool in_map;
} Cursor;

static inline Cursor cursor_on(const Value *collection) {
    return (Cursor){.node = collection->node ? collection->node + 1 : NULL,
                    .item = collection->node ? NULL : collection->items,
                    .left = collection->count,
                    .in_map = collection->kind == KIND_MAP};
}

/* Gives the next element or key, and a key's value unless `member` is NULL. False at the end. */
static inline bool cursor_next(Cursor *cursor, Value *item, Value *member) {
    if (!cursor->left)
        return false;
    cursor->left--;
    if (cursor->node) {
        value_read(item, cursor->node);
        cursor->node += cursor->in_map;
        if (member && cursor->in_map)
            value_read(member, cursor->node);
        cursor->node = json_next(cursor->node);
    } else {
        *item = *cursor->item;
        cursor->item += cursor->in_map;
        if (member && cursor->in_map)
            *member = *cursor->item;
        cursor->item++;
    }
    return true;
}

/* Whether it points into no memory but a tape's. */
static inline bool value_is_detached(const Value *value) {
    if (value->kind == KIND_NUMBER && !value->number.digits.data)
        return true;
    return value->node || !(value->kind & (KIND_NUMBER | KIND_STRING | KIND_COLLECTION));
}

/* The steps that `value_read` took, beyond its first: a number is parsed each time that it is read,
 * and may be of any length. */
static inline int64_t value_reading_steps(const Value *value) {
    return value->kind == KIND_NUMBER && value->node ? value->node->length / BYTES_PER_STEP : 0;
}

/* The steps that it takes to go over all of a tape: one for each node, and each 16 bytes. None for
 * NULL. */
int64_t tape_weight(const Json *tape);

/* The same for a value, where each digit of a big number is a step. */
static inline int64_t value_weight(const Value *value) {
    if (value->kind == KIND_NUMBER)
        return 1 + (int64_t)value->number.digits.length;
    if (value->kind == KIND_STRING)
        return 1 + (int64_t)(value->text.length / BYTES_PER_STEP);
    if (!(value->kind & KIND_COLLECTION))
        return 1;
    return value->node ? tape_weight(value->node) : value->weight;
}

/* The slow half of `value_equal`. */
bool value_equal_in_kind(const Value *a, const Value *b, Arena *scratch);

/* Values of different kinds differ. It leaves nothing in `scratch`. */
static inline bool value_equal(const Value *a, const Value *b, Arena *scratch) {
    if (a->kind != b->kind)
        return false;
    if (a->kind == KIND_NUMBER)
        return number_compare(&a->number, &b->number) == 0;
    return a->kind == KIND_STRING ? text_equal_short(a->text, b->text)
                                  : value_equal_in_kind(a, b, scratch);
}

int64_t collection_comparing_steps(const Value *a, const Value *b);

/* The steps that `value_equal` or `value_order` may take. */
static inline int64_t value_comparing_steps(const Value *a, const Value *b) {
    if (a->kind != b->kind)
        return 1;
    if (a->kind == KIND_NUMBER)
        return 1 + (int64_t)(a->number.digits.length + b->number.digits.length);
    return a->kind & KIND_COLLECTION ? collection_comparing_steps(a, b) : value_weight(a);
}

/* The same for equal values. */
uint64_t value_hash(const Value *value);

/* Negative, zero or positive. Both are of one kind, in KIND_ORDERED. */
int value_order(const Value *a, const Value *b);

/* What `string()` gives for a value that is no collection. Borrows from the value or the arena. */
Text value_spell(const Value *value, Arena *arena);

/* A tape that borrows from the value and the arena; a time or type becomes a string. NULL if a map
 * has a key that is no string. The caller has afforded the value's weight. */
const Json *value_to_json(const Value *value, Arena *arena);

/* "a number or a string". */
Text kinds_name(Kind kinds, Arena *arena);

/* The type of a name such as `int`, or 0. */
unsigned type_named(Text name);

#endif
