#include "expr/value.h"

#include "expr/duration.h"
#include "json/compare.h"

enum { DATE_LENGTH = 10 };

static const struct {
    const char *name;
    unsigned type;
} type_names[] = {
    {"null_type", KIND_NULL},
    {"bool", KIND_BOOL},
    {"int", TYPE_INT},
    {"uint", TYPE_INT},
    {"double", KIND_NUMBER},
    {"string", KIND_STRING},
    {"list", KIND_LIST},
    {"map", KIND_MAP},
    {"google.protobuf.Timestamp", KIND_TIMESTAMP},
    {"google.protobuf.Duration", KIND_DURATION},
    {"type", KIND_TYPE},
};

unsigned type_named(Text name) {
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        if (text_is(name, type_names[i].name))
            return type_names[i].type;
    return 0;
}

static Text name_of_type(unsigned type) {
    size_t i = 0;
    while (!(type_names[i].type & type))
        i++;
    return text_of(type_names[i].name);
}

Text kinds_name(Kind kinds, Arena *arena) {
    static const char *const names[] = {"null",   "true or false", "a number",    "a string",
                                        "a list", "a map",         "a timestamp", "a duration",
                                        "a type", "absent"};
    if ((kinds & KIND_JSON) == KIND_JSON)
        return TEXT("a JSON value");
    Buffer out = buffer_in(arena);
    for (unsigned rest = kinds; rest; rest &= rest - 1) {
        if (out.length)
            buffer_add_string(&out, rest & (rest - 1) ? ", " : " or ");
        buffer_add_string(&out, names[__builtin_ctz(rest)]);
    }
    return buffer_text(&out);
}

void value_read_long(Value *value) {
    value->number = number_parse_long(json_text(value->node));
}

int64_t tape_weight(const Json *tape) {
    int64_t weight = 0;
    for (size_t i = 0; tape && i < tape->span; i++)
        weight += 1 + (tape[i].type < JSON_ARRAY ? tape[i].length / BYTES_PER_STEP : 0);
    return weight;
}

static bool lists_equal(const Value *a, const Value *b, Arena *scratch) {
    Cursor in_a = cursor_on(a), in_b = cursor_on(b);
    for (Value x, y; cursor_next(&in_a, &x, NULL) && cursor_next(&in_b, &y, NULL);)
        if (!value_equal(&x, &y, scratch))
            return false;
    return true;
}

static bool has_member(const Value *map, const Value *key, const Value *member, Arena *scratch) {
    Cursor cursor = cursor_on(map);
    for (Value own_key, own = {0}; cursor_next(&cursor, &own_key, &own);)
        if (value_equal(&own_key, key, scratch))
            return value_equal(&own, member, scratch);
    return false;
}

/* One of them is written out in the expression, so both are small. */
static bool maps_equal(const Value *a, const Value *b, Arena *scratch) {
    Cursor cursor = cursor_on(a);
    for (Value key, member = {0}; cursor_next(&cursor, &key, &member);)
        if (!has_member(b, &key, &member, scratch))
            return false;
    return true;
}

bool value_equal_in_kind(const Value *a, const Value *b, Arena *scratch) {
    if (a->kind & KIND_ORDERED)
        return value_order(a, b) == 0;
    if (!(a->kind & KIND_COLLECTION))
        return a->kind != KIND_TYPE || (a->type & b->type);
    if (a->count != b->count)
        return false;
    if (!a->node || !b->node)
        return (a->kind == KIND_LIST ? lists_equal : maps_equal)(a, b, scratch);
    Arena mark = *scratch;
    bool equal = json_equal(a->node, b->node, scratch);
    arena_rewind(scratch, mark);
    return equal;
}

int64_t collection_comparing_steps(const Value *a, const Value *b) {
    bool differ_at_once =
        a->count != b->count || (a->node && b->node && a->node->span != b->node->span);
    return differ_at_once ? 1 : value_weight(a) + value_weight(b);
}

static uint64_t hash_computed_collection(const Value *value) {
    const Value *items = value->items;
    bool is_map = value->kind == KIND_MAP;
    uint64_t hash = json_hash_start(is_map ? JSON_OBJECT : JSON_ARRAY, value->count);
    for (size_t i = 0; i < value->count; i++)
        hash = is_map ? json_hash_member(hash, value_hash(&items[2 * i]),
                                         value_hash(&items[2 * i + 1]))
                      : json_hash_element(hash, value_hash(&items[i]));
    return hash;
}

uint64_t value_hash(const Value *value) {
    if (value->kind == KIND_STRING)
        return json_hash_string(value->text);
    if (value->kind == KIND_NUMBER)
        return json_hash_number(value->number);
    if (value->kind == KIND_BOOL)
        return json_hash_start(JSON_BOOLEAN, value->truth);
    if (value->kind & KIND_TIME)
        return json_hash_element((uint64_t)value->time.seconds, (uint64_t)value->time.nanos);
    if (value->kind & KIND_COLLECTION)
        return value->node ? json_hash(value->node) : hash_computed_collection(value);
    return json_hash_start(JSON_NULL, 0); /* and types, which are equal if they overlap */
}

int value_order(const Value *a, const Value *b) {
    if (a->kind == KIND_NUMBER)
        return number_compare(&a->number, &b->number);
    if (a->kind == KIND_STRING)
        return text_compare(a->text, b->text);
    if (a->kind == KIND_BOOL)
        return a->truth - b->truth;
    if (a->time.seconds != b->time.seconds)
        return a->time.seconds < b->time.seconds ? -1 : 1;
    return a->time.nanos - b->time.nanos;
}

Text value_spell(const Value *value, Arena *arena) {
    Buffer out = buffer_in(arena);
    switch (value->kind) {
    case KIND_STRING:
        return value->text;
    case KIND_BOOL:
        return value->truth ? TEXT("true") : TEXT("false");
    case KIND_TYPE:
        return name_of_type(value->type);
    case KIND_NUMBER:
        number_write(&out, &value->number);
        break;
    case KIND_DURATION:
        duration_format(&out, value->time);
        break;
    case KIND_TIMESTAMP:
        calendar_format(&out, value->time);
        out.length = value->is_date ? DATE_LENGTH : out.length;
        break;
    default:
        return TEXT("null");
    }
    arena_shrink(arena, out.data, arena_aligned(out.capacity), arena_aligned(out.length));
    return buffer_text(&out);
}

static size_t count_nodes(const Value *value) {
    if (value->node)
        return value->node->span;
    size_t count = 1;
    if (value->kind & KIND_COLLECTION)
        for (size_t i = 0; i < value->count << (value->kind == KIND_MAP); i++)
            count += count_nodes(&value->items[i]);
    return count;
}

/* Returns the node after those that it wrote, or NULL. */
static Json *write_nodes(Json *to, const Value *value, Arena *arena) {
    if (value->node) {
        memcpy(to, value->node, value->node->span * sizeof *to);
    } else if (value->kind & KIND_COLLECTION) {
        bool is_map = value->kind == KIND_MAP;
        Json *end = to + 1;
        for (size_t i = 0; i < value->count << is_map; i++)
            if ((is_map && i % 2 == 0 && value->items[i].kind != KIND_STRING) ||
                !(end = write_nodes(end, &value->items[i], arena)))
                return NULL;
        *to = (Json){.length = (uint32_t)value->count,
                     .type = is_map ? JSON_OBJECT : JSON_ARRAY,
                     .span = (uint32_t)(end - to) & JSON_MOST_NODES};
    } else if (value->kind == KIND_BOOL) {
        *to = (Json){.length = value->truth, .type = JSON_BOOLEAN, .span = 1};
    } else if (value->kind & (KIND_NULL | KIND_NONE)) {
        *to = (Json){.type = JSON_NULL, .span = 1};
    } else {
        JsonType type = value->kind == KIND_NUMBER ? JSON_NUMBER : JSON_STRING;
        *to = json_scalar(type, value_spell(value, arena));
    }
    return to + to->span;
}

const Json *value_to_json(const Value *value, Arena *arena) {
    if (value->node)
        return value->node;
    Json *tape = ARENA_ARRAY(arena, Json, count_nodes(value));
    return write_nodes(tape, value, arena) ? tape : NULL;
}
