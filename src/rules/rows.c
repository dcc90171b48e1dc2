/* A packed row is its key, its place, a count of nodes, and those nodes. A node is its length and
 * type as one count, and then a scalar's text or a container's span. */
#include "rules/rows.h"

#include "base/memory.h"
#include "json/number.h"
#include "json/write.h"

enum {
    TYPE_BITS = 3,
    KEY_AS_STRING = JSON_OBJECT + 1, /* two more types, which spare a second copy of the key */
    KEY_AS_NUMBER,
    ENTRY_BYTES = 64, /* a map's own cost for one key, roughly */
    SHOWN_KEY = 80,
};

/* Seven bits to a byte, lowest first. */
static void pack_count(Buffer *out, uint64_t count) {
    for (; count > 0x7F; count >>= 7)
        buffer_add_byte(out, (char)(count | 0x80));
    buffer_add_byte(out, (char)count);
}

static inline uint64_t take_count(const char **at) {
    uint64_t count = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*(*at)++;
        count |= (uint64_t)(byte & 0x7F) << shift;
        if (byte <= 0x7F)
            return count;
    }
}

static inline Text take_key(const char **at) {
    size_t length = take_count(at);
    *at += length;
    return (Text){*at - length, length};
}

static inline bool has_text(unsigned type) {
    return type == JSON_STRING || type == JSON_NUMBER;
}

static void pack_node(Buffer *out, const Json *node, Text key) {
    if (has_text(node->type) && text_equal(json_text(node), key)) {
        pack_count(out, node->type == JSON_STRING ? KEY_AS_STRING : KEY_AS_NUMBER);
        return;
    }
    pack_count(out, (uint64_t)node->length << TYPE_BITS | node->type);
    if (has_text(node->type))
        buffer_add(out, json_text(node));
    else if (node->type >= JSON_ARRAY)
        pack_count(out, node->span);
}

static inline Json take_node(const char **at, Text key) {
    uint64_t head = take_count(at);
    unsigned type = head & ((1 << TYPE_BITS) - 1);
    if (type >= KEY_AS_STRING)
        return json_scalar(type == KEY_AS_STRING ? JSON_STRING : JSON_NUMBER, key);
    Json node = json_scalar((JsonType)type, (Text){NULL, head >> TYPE_BITS});
    if (has_text(type)) {
        node.text = *at;
        *at += node.length;
    } else if (type >= JSON_ARRAY) {
        node.span = take_count(at) & JSON_MOST_NODES;
    }
    return node;
}

bool rows_add(Rows *rows, const Json *key, const Json *nodes, size_t count, size_t place,
              Error *error) {
    Buffer *out = &rows->packed;
    if (out->length >= UINT32_MAX)
        return fail(error, "the table is too large; keep it in a database");
    Buffer spelling = {0};
    if (key->type == JSON_NUMBER) {
        Number number = number_parse(json_text(key));
        number_write(&spelling, &number);
    }
    Text text = spelling.data ? buffer_text(&spelling) : table_key_text(key);
    pack_count(out, text.length);
    buffer_add(out, text);
    pack_count(out, place);
    pack_count(out, count);
    for (size_t i = 0; i < count; i++)
        pack_node(out, &nodes[i], text);
    buffer_free(&spelling);
    rows->count++;
    return true;
}

/* The slot of the row with that key, or the empty one where it belongs. */
static uint32_t *slot_of(const Rows *rows, Text key) {
    size_t i = (uint32_t)hash_text(key, 0) * (uint64_t)rows->slot_count >> 32;
    for (; rows->slots[i]; i = i + 1 < rows->slot_count ? i + 1 : 0) {
        const char *at = rows->packed.data + rows->slots[i] - 1;
        if (text_equal(take_key(&at), key))
            break;
    }
    return &rows->slots[i];
}

static bool fail_repeated(const Rows *rows, const char *earlier, size_t place, Error *error) {
    const char *unit = rows->blanks ? "row" : "line";
    Arena arena = {0};
    Text key = json_quote(text_clip(take_key(&earlier), SHOWN_KEY), &arena);
    fail(error, "%s %zu: the key %.*s is also in %s %zu", unit, place, TEXT_ARG(key), unit,
         (size_t)take_count(&earlier));
    arena_free(&arena);
    return false;
}

bool rows_index(Rows *rows, Error *error) {
    Buffer *packed = &rows->packed;
    packed->capacity = packed->length + 1;
    packed->data = memory_resize(packed->data, packed->capacity, 1);
    rows->slot_count = 2 * rows->count + 1;
    rows->slots = memory_new(rows->slot_count, sizeof *rows->slots);
    for (const char *at = packed->data; at < packed->data + packed->length;) {
        uint32_t offset = (uint32_t)(at - packed->data);
        Text key = take_key(&at);
        size_t place = take_count(&at);
        uint32_t *slot = slot_of(rows, key);
        if (*slot)
            return fail_repeated(rows, packed->data + *slot - 1, place, error);
        *slot = offset + 1;
        for (uint64_t nodes = take_count(&at); nodes; nodes--)
            take_node(&at, key);
    }
    return true;
}

void rows_free(Rows *rows) {
    buffer_free(&rows->packed);
    free(rows->slots);
}

const char *rows_find(const Rows *rows, Text key) {
    uint32_t slot = *slot_of(rows, key);
    return slot ? rows->packed.data + slot - 1 : NULL;
}

static Json *unpack(const Rows *rows, const char *at, Arena *arena) {
    Text key = take_key(&at);
    take_count(&at);
    size_t count = take_count(&at);
    size_t span = rows->blanks ? 1 + 2 * rows->column_count : count;
    Json *tape = arena_alloc(arena, span * sizeof *tape);
    if (!rows->blanks) {
        for (size_t i = 0; i < count; i++)
            tape[i] = take_node(&at, key);
        return tape;
    }
    *tape = (Json){.length = (uint32_t)rows->column_count,
                   .type = JSON_OBJECT,
                   .span = span & JSON_MOST_NODES};
    for (size_t i = 0; i < rows->column_count; i++) {
        tape[1 + 2 * i] = json_scalar(JSON_STRING, rows->columns[i]);
        tape[2 + 2 * i] = i < count ? take_node(&at, key) : rows->blanks[i];
    }
    return tape;
}

const Json *row_reader_get(RowReader *reader, const Rows *rows, const char *packed) {
    MapEntry *entry = map_put(&reader->tapes, (Text){(const char *)&packed, sizeof packed});
    if (!entry->value) {
        Json *tape = unpack(rows, packed, &reader->arena);
        reader->bytes += ENTRY_BYTES + tape->span * sizeof *tape;
        entry->value = tape;
    }
    return entry->value;
}

void row_reader_free(RowReader *reader) {
    map_free(&reader->tapes);
    arena_free(&reader->arena);
    reader->bytes = 0;
}
