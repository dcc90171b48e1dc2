#include "json/parse.h"

#include "base/memory.h"
#include "json/diagnose.h"
#include "json/duplicates.h"
#include "json/sax.h"
#include "json/screen.h"

enum {
    SHORT_TEXT = 16 << 10,
    FEW_KEYS = 32, /* up to here, a new key is compared with those before it */
};

/* A container that is open; or, at the bottom of the stack, the text itself. */
typedef struct {
    Json *node;
    uint64_t key_bits; /* a Bloom filter of its keys */
    uint32_t count;
} OpenContainer;

struct JsonParser {
    Json *next;
    OpenContainer level;
    OpenContainer *outer; /* where the next level to be left open goes */
    OpenContainer *stack, *stack_end;
    Text text;
    Arena *arena;
    size_t root_end; /* 0 until the outermost container closes */
    bool has_duplicate_keys;
    bool too_deep;
    yajl_handle handle; /* kept from one text to the next while all goes well */
    Arena scratch;      /* holds the handles */
};

static inline int add_scalar(JsonParser *parser, JsonType type, const char *text, size_t length) {
    *parser->next++ = json_scalar(type, (Text){text, length});
    parser->level.count++;
    return 1;
}

/* yajl points into the text, except for what it had to decode or piece together. */
static inline bool is_in_text(const JsonParser *parser, const void *bytes) {
    return (uintptr_t)bytes - (uintptr_t)parser->text.data < parser->text.length;
}

/* Out of line, so that the callbacks' usual path needs no stack frame. */
static __attribute__((noinline)) int keep_last_text(JsonParser *parser) {
    Json *node = parser->next - 1;
    node->text = arena_copy(parser->arena, json_text(node)).data;
    return 1;
}

static int on_null(void *parser) {
    return add_scalar(parser, JSON_NULL, NULL, 0);
}

static int on_boolean(void *parser, int truth) {
    return add_scalar(parser, JSON_BOOLEAN, NULL, truth != 0);
}

static int on_number(void *parser, const char *text, size_t length) {
    add_scalar(parser, JSON_NUMBER, text, length);
    return is_in_text(parser, text) ? 1 : keep_last_text(parser);
}

static int on_string(void *parser, const unsigned char *text, size_t length) {
    add_scalar(parser, JSON_STRING, (const char *)text, length);
    return is_in_text(parser, text) ? 1 : keep_last_text(parser);
}

static __attribute__((noinline)) int look_at_last_key(JsonParser *parser) {
    const Json *key = parser->next - 1;
    if (!is_in_text(parser, key->text))
        keep_last_text(parser);
    if (parser->level.count < FEW_KEYS)
        for (const Json *earlier = parser->level.node + 1; earlier < key;
             earlier = json_next(json_value_of(earlier)))
            if (text_equal_short(json_text(earlier), json_text(key)))
                parser->has_duplicate_keys = true;
    return 1;
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    JsonParser *parser = context;
    *parser->next++ = json_scalar(JSON_STRING, (Text){(const char *)text, length});
    size_t mix = length ? length * 5 + text[0] + text[length - 1] * 9u : 0;
    uint64_t bit = UINT64_C(1) << (mix & 63);
    bool maybe_seen = parser->level.key_bits & bit;
    parser->level.key_bits |= bit;
    return maybe_seen || !is_in_text(parser, text) ? look_at_last_key(parser) : 1;
}

static inline int open_container(JsonParser *parser, JsonType type) {
    if (parser->outer == parser->stack_end) {
        parser->too_deep = true;
        return 0;
    }
    *parser->outer++ =
        (OpenContainer){parser->level.node, parser->level.key_bits, parser->level.count + 1};
    parser->level = (OpenContainer){.node = parser->next};
    *parser->next++ = (Json){.type = type};
    return 1;
}

static int on_object(void *parser) {
    return open_container(parser, JSON_OBJECT);
}

static int on_array(void *parser) {
    return open_container(parser, JSON_ARRAY);
}

static inline Json *close_container(JsonParser *parser) {
    Json *node = parser->level.node;
    node->length = parser->level.count;
    node->span = (uint32_t)(parser->next - node) & JSON_MOST_NODES;
    parser->level = *--parser->outer;
    return node;
}

static int on_close(void *context) {
    JsonParser *parser = context;
    const Json *node = close_container(parser);
    if (node->length > FEW_KEYS && node->type == JSON_OBJECT && !parser->has_duplicate_keys)
        parser->has_duplicate_keys = json_repeats_a_key(node, parser->arena);
    if (parser->outer != parser->stack)
        return 1;
    parser->root_end = yajl_get_bytes_consumed(parser->handle);
    return text_skip_space(parser->text, parser->root_end) == parser->text.length;
}

static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                         on_number, on_string,  on_object, on_key,
                                         on_close,  on_array,   on_close};

JsonParser *json_parser_new(size_t max_depth) {
    JsonParser *parser = NEW(JsonParser);
    parser->stack = memory_resize(NULL, max_depth, sizeof *parser->stack);
    parser->stack_end = parser->stack + max_depth;
    return parser;
}

void json_parser_free(JsonParser *parser) {
    if (!parser)
        return;
    arena_free(&parser->scratch);
    free(parser->stack);
    free(parser);
}

static size_t max_depth_of(const JsonParser *parser) {
    return (size_t)(parser->stack_end - parser->stack);
}

/* Enough for any outcome, so that the callbacks need not check for room. */
static size_t most_nodes(const JsonParser *parser, Text text) {
    if (text.length <= SHORT_TEXT)
        return text.length + 1;
    size_t introducers = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        introducers += (size_t)(c == ',' || c == ':' || c == '[' || c == '{');
    }
    size_t densest = (text.length + max_depth_of(parser)) / 2;
    return (introducers < densest ? introducers : densest) + 2;
}

static void drop_handle(JsonParser *parser) {
    parser->handle = NULL;
    arena_reset(&parser->scratch);
}

typedef struct {
    bool is_whole;
    Cut cut;
} ReadResult;

/* The probe's ending may add to the tape, which is then put back. */
static ReadResult probe_container(JsonParser *parser) {
    Json *next = parser->next;
    OpenContainer level = parser->level;
    Cut cut = truncation_probe(parser->text, parser->handle, &parser->scratch);
    parser->next = next;
    parser->level = level;
    return (ReadResult){.cut = cut};
}

/* yajl has no reset, but a handle that allows many values is ready for the next text once a
 * container has closed. `on_close` sees to it that one text holds only one. */
static ReadResult read_container(JsonParser *parser) {
    if (!parser->handle) {
        parser->handle = sax_open(&callbacks, parser, &parser->scratch);
        yajl_config(parser->handle, yajl_allow_multiple_values, 1);
    }
    if (!sax_feed(parser->handle, parser->text))
        return (ReadResult){0};
    return parser->root_end ? (ReadResult){.is_whole = true} : probe_container(parser);
}

static ReadResult read_scalar(JsonParser *parser) {
    yajl_handle handle = sax_open(&callbacks, parser, &parser->scratch);
    if (!sax_feed(handle, parser->text))
        return (ReadResult){0};
    /* Without the newline, yajl overlooks a string that opens after the value. */
    if (sax_feed(handle, TEXT("\n")) && yajl_complete_parse(handle) == yajl_status_ok)
        return (ReadResult){.is_whole = true};
    return (ReadResult){.cut = truncation_probe(parser->text, NULL, &parser->scratch)};
}

/* Fills a tape, and leaves `parser->next` at its end. */
static ReadResult read_tape(JsonParser *parser, Text text, Arena *arena, Json **tape) {
    size_t room = most_nodes(parser, text) * sizeof **tape;
    parser->next = *tape = arena_alloc(arena, room);
    parser->level = (OpenContainer){0};
    parser->outer = parser->stack;
    parser->text = text;
    parser->arena = arena;
    parser->root_end = 0;
    parser->has_duplicate_keys = parser->too_deep = false;

    size_t start = text_skip_space(text, 0);
    bool is_container = start < text.length && (text.data[start] == '{' || text.data[start] == '[');
    ReadResult reading = is_container ? read_container(parser) : read_scalar(parser);
    if (!reading.is_whole || !is_container || text.length > SHORT_TEXT)
        drop_handle(parser);
    arena_shrink(arena, *tape, room, (size_t)(parser->next - *tape) * sizeof **tape);
    return reading;
}

static const Json *close_early(JsonParser *parser) {
    const Json *root = NULL;
    while (parser->outer != parser->stack) {
        const Json *end = parser->level.node + 1;
        uint32_t per_item = parser->level.node->type == JSON_OBJECT ? 2 : 1;
        for (size_t i = 0; i < (size_t)parser->level.count * per_item; i++)
            end = json_next(end);
        parser->next -= parser->next - end; /* drops a key that has no value */
        root = close_container(parser);
    }
    return root;
}

static JsonResult explain(JsonParser *parser, Text text, Cut cut) {
    JsonResult result = {0};
    if (cut != CUT_NOWHERE) {
        result.fault = diagnose_truncation(text, cut);
        result.finished = close_early(parser);
    } else {
        ErrorPosition position = locate_error(text, max_depth_of(parser), &parser->scratch);
        result.fault =
            parser->too_deep
                ? (JsonFault){JSON_LIMIT, CAUSE_MAX_DEPTH,
                              "it is nested deeper than the limit, --max-depth", position.end}
                : diagnose_syntax(text, position);
    }
    drop_handle(parser);
    return result;
}

static JsonResult parse_screened(JsonParser *parser, Text text, Arena *arena) {
    Json *tape;
    ReadResult reading = read_tape(parser, text, arena, &tape);
    if (!reading.is_whole)
        return explain(parser, text, reading.cut);
    return (JsonResult){.value = tape, .has_duplicate_keys = parser->has_duplicate_keys};
}

/* No JSON has one, so what yajl makes of the text before it decides only the cause. */
static JsonResult refuse_false_space(JsonParser *parser, Text text, size_t at, Arena *arena) {
    JsonResult before = parse_screened(parser, text_slice(text, 0, at), arena);
    if (!before.value && before.fault.kind != JSON_TRUNCATED)
        return before;
    return (JsonResult){.fault = {JSON_SYNTAX, CAUSE_CONTROL_CHARS,
                                  "it holds a raw form feed or vertical tab", at}};
}

/* In a finished string of cut text. yajl decodes one to bytes that no tape may hold. */
static bool holds_lone_surrogate(Text text) {
    return text_find(text_from(text, screen_find_lone_surrogate(text)), TEXT("\"")) != NULL;
}

static JsonResult parse_with_care(JsonParser *parser, Text text, Arena *arena) {
    size_t at = screen_find_invalid_utf8(text);
    if (at < text.length && !screen_is_cut_character(text_from(text, at)))
        return (JsonResult){.fault = diagnose_encoding(text, at)};
    at = screen_find_false_space(text);
    if (at < text.length)
        return refuse_false_space(parser, text, at, arena);

    JsonResult result = parse_screened(parser, text, arena);
    if (result.value && (at = screen_find_lone_surrogate(text)) < text.length)
        return (JsonResult){.fault = {JSON_ENCODING, CAUSE_LONE_SURROGATE,
                                      "a \\u escape is only half of a surrogate pair", at}};
    if (result.finished && holds_lone_surrogate(text))
        result.finished = NULL;
    return result;
}

JsonResult json_parse(JsonParser *parser, Text text, Arena *arena) {
    if (text.length > JSON_LONGEST_TEXT)
        return (JsonResult){.fault = {JSON_LIMIT, CAUSE_MAX_LINE, "it is longer than 1000 MiB", 0}};
    Arena before = *arena;
    JsonResult result = screen_passes(text) ? parse_screened(parser, text, arena)
                                            : parse_with_care(parser, text, arena);
    /* Repair may parse a text twice more, and a tape can be eight times its size. */
    if (!result.value && !result.finished)
        arena_rewind(arena, before);
    return result;
}
