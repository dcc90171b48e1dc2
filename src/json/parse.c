#include "json/parse.h"

#include "base/memory.h"
#include "json/diagnose.h"
#include "json/sax.h"
#include "json/scanner.h"
#include "json/screen.h"
#include "json/stops.h"

/* Up to here, the largest tape that a text could need fits in a chunk that an arena keeps. */
enum { SHORT_TEXT = 48 << 10 };

/* From here on, room that a tape does not need could break a cap on memory. */
enum { MANY_NODES = 2 << 20 };

struct JsonParser {
    JsonMethod method;
    size_t max_depth;
    OpenContainer *stack;
    Arena scratch; /* for one text */
};

JsonParser *json_parser_new(size_t max_depth) {
    JsonParser *parser = NEW(JsonParser);
    parser->max_depth = max_depth;
    parser->stack = memory_resize(NULL, max_depth, sizeof *parser->stack);
    return parser;
}

void json_parser_use(JsonParser *parser, JsonMethod method) {
    parser->method = method;
}

void json_parser_free(JsonParser *parser) {
    if (!parser)
        return;
    arena_free(&parser->scratch);
    free(parser->stack);
    free(parser);
}

/* In blocks of a fixed size, which compilers turn into vector code. */
static size_t most_introducers(Text text) {
    enum { BLOCK = 128 };
    size_t count = text.length % BLOCK;
    for (size_t at = 0; at + BLOCK <= text.length; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            char c = text.data[at + i];
            in_block += (uint8_t)((c == ',') | (c == ':') | ((c | 0x20) == '{'));
        }
        count += in_block;
    }
    return count;
}

/* Slower, and exact: a letter's one long string may be all commas. */
static size_t count_introducers(Text text) {
    size_t count = 0;
    bool in_string = false;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        bool is_empty = at + 1 < text.length && (text.data[at + 1] | 0x20) == '}';
        if (in_string)
            at += c == '\\';
        else
            count += c == ',' || c == ':' || ((c | 0x20) == '{' && !is_empty);
        in_string ^= c == '"';
    }
    return count;
}

/* Enough for any outcome. Each node but the first follows an introducer: a comma, a colon or an
 * opening bracket. And each takes two bytes, but for containers that are still open. One more is
 * for a value that the scanner adds before it finds it bad, as after the bracket of `[}`. */
static size_t most_nodes(const JsonParser *parser, Text text) {
    size_t open = parser->max_depth < text.length ? parser->max_depth : text.length;
    size_t densest = (text.length + open) / 2;
    size_t introducers = text.length > SHORT_TEXT ? most_introducers(text) : densest;
    if (introducers > MANY_NODES)
        introducers = count_introducers(text);
    return (introducers < densest ? introducers : densest) + 2;
}

/* A tape while it is filled. */
typedef struct {
    Json *root;
    size_t room;
    TapeBuilder builder;
} NewTape;

static inline NewTape start_tape(const JsonParser *parser, Text text, Arena *arena) {
    size_t room = most_nodes(parser, text) * sizeof(Json);
    Json *root = arena_alloc(arena, room);
    TapeBuilder builder = {.next = root,
                           .outer = parser->stack,
                           .stack = parser->stack,
                           .stack_end = parser->stack + parser->max_depth,
                           .arena = arena};
    return (NewTape){root, room, builder};
}

static inline JsonResult finish_tape(const NewTape *tape) {
    arena_shrink(tape->builder.arena, tape->root, tape->room, tape->root->span * sizeof(Json));
    return (JsonResult){tape->root, tape->builder.has_duplicate_keys};
}

static const Json *close_early(NewTape *tape) {
    TapeBuilder *builder = &tape->builder;
    if (!builder->level.node)
        return NULL;
    /* Drops a key that has no value. */
    const Json *end = builder->level.node + 1;
    size_t per_item = builder->level.node->type == JSON_OBJECT ? 2 : 1;
    for (size_t i = 0; i < builder->level.count * per_item; i++)
        end = json_next(end);
    builder->next -= builder->next - end;
    while (builder->level.node)
        builder_close(builder);
    return finish_tape(tape).value;
}

/* yajl decodes half a surrogate pair to bytes that no tape may hold. */
static JsonResult parse_with_yajl(JsonParser *parser, Text text, Arena *arena) {
    NewTape tape = start_tape(parser, text, arena);
    SaxResult read = sax_read(&tape.builder, text, &parser->scratch);
    if (read.too_deep)
        return (JsonResult){.fault = {JSON_LIMIT, CAUSE_MAX_DEPTH,
                                      "it is nested deeper than the limit, --max-depth",
                                      read.position.end}};
    if (!read.is_whole && read.cut == CUT_NOWHERE)
        return (JsonResult){.fault = diagnose_syntax(text, read.position)};

    size_t half = read.has_decoded ? screen_find_lone_surrogate(text) : text.length;
    if (!read.is_whole)
        return (JsonResult){.fault = diagnose_truncation(text, read.cut),
                            .finished = half < read.position.end ? NULL : close_early(&tape)};
    if (half < text.length)
        return (JsonResult){.fault = {JSON_ENCODING, CAUSE_LONE_SURROGATE,
                                      "a \\u escape is only half of a surrogate pair", half}};
    return finish_tape(&tape);
}

/* No JSON has a false space, so what yajl makes of the text before one decides only the cause. */
static JsonResult parse_declined(JsonParser *parser, Text text, StopsSeen seen, Arena *arena) {
    size_t at = seen.has_controls ? screen_find_false_space(text) : text.length;
    JsonResult result = parse_with_yajl(parser, text_slice(text, 0, at), arena);
    if (at == text.length || result.fault.kind == JSON_SYNTAX || result.fault.kind == JSON_LIMIT)
        return result;
    return (JsonResult){.fault = {JSON_SYNTAX, CAUSE_CONTROL_CHARS,
                                  "it holds a raw form feed or vertical tab", at}};
}

static JsonResult parse(JsonParser *parser, Text text, Arena *arena) {
    uint8_t *stops = NULL;
    StopsSeen seen = {.has_controls = true};
    if (parser->method != JSON_BY_YAJL) {
        stops = arena_alloc(&parser->scratch, STOPS_SIZE(text.length));
        seen = parser->method == JSON_BY_SCANNER ? stops_find(text, stops)
                                                 : stops_find_portably(text, stops);
    }
    size_t valid = seen.is_surely_utf8 ? text.length : screen_find_invalid_utf8(text);
    if (valid < text.length && !screen_is_cut_character(text_from(text, valid)))
        return (JsonResult){.fault = diagnose_encoding(text, valid)};

    if (stops && valid == text.length) {
        Arena before = *arena;
        NewTape tape = start_tape(parser, text, arena);
        if (scanner_read(&tape.builder, text, stops, &parser->scratch)) {
            JsonResult result = finish_tape(&tape);
            result.was_scanned = true;
            return result;
        }
        arena_rewind(arena, before);
    }
    return parse_declined(parser, text, seen, arena);
}

JsonResult json_parse(JsonParser *parser, Text text, Arena *arena) {
    if (text.length > JSON_LONGEST_TEXT)
        return (JsonResult){.fault = {JSON_LIMIT, CAUSE_MAX_LINE, "it is longer than 1000 MiB", 0}};
    Arena before = *arena, scratch_before = parser->scratch;
    JsonResult result = parse(parser, text, arena);
    arena_rewind(&parser->scratch, scratch_before);
    /* Repair may parse a text twice more, and a tape can be eight times its size. */
    if (!result.value && !result.finished)
        arena_rewind(arena, before);
    return result;
}
