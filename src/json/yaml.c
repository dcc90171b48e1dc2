/* libyaml's events become a tree in which an alias shares its anchor's node. So the size of the
 * tape is known, and can be refused, before anything is copied. */
#include "json/yaml.h"

#include <unistr.h>
#include <yaml.h>

#include "base/buffer.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/recovery.h"
#include "base/take.h"
#include "json/parse.h"
#include "json/yaml_scalar.h"

enum { MOST_ALIASED_BYTES = 16 << 20, LONGEST_QUOTE = 60 };

typedef struct YamlNode {
    Json json;
    Text spelling; /* of a scalar; a key is that, whatever it would mean as a value */
    bool is_merge_key;
    uint32_t line;
    const struct YamlNode **children; /* elements, or a key and a value for each member */
    size_t child_count;
    size_t height; /* levels of containers */
    size_t bytes;  /* of its tape and its text */
} YamlNode;

typedef struct {
    JsonDocument *document;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors; /* an entry has no value while its node is being read */
    size_t aliased_bytes;
    bool warned_of_octal;
    Arena *arena; /* the tape's */
    Arena tree;
    const Log *log;
    Error *error;
} YamlReader;

/* Says what is wrong at a line. Returns false. */
static PRINTF_LIKE(3, 4) bool fail_at(YamlReader *reader, size_t line, const char *format, ...) {
    Buffer cause = buffer_in(&reader->tree);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    return fail(reader->error, "%s:%zu: %s", reader->document->name, line, cause.data);
}

static size_t line_at(Text text, size_t at) {
    size_t line = 1;
    for (size_t i = 0; i < at && i < text.length; i++)
        line += text.data[i] == '\n';
    return line;
}

static uint32_t event_line(const YamlReader *reader) {
    return (uint32_t)reader->event.start_mark.line + 1;
}

static Text text_of_yaml(const yaml_char_t *string) {
    return text_of((const char *)string);
}

/* libyaml ends a line at three characters that are ordinary ones in YAML 1.2. */
static bool check_characters(YamlReader *reader) {
    static const char *const old_breaks[][2] = {
        {"\xC2\x85", "0085"}, {"\xE2\x80\xA8", "2028"}, {"\xE2\x80\xA9", "2029"}};
    Text text = reader->document->text;
    const char *found = (const char *)u8_check((const uint8_t *)text.data, text.length);
    if (found)
        return fail_at(reader, line_at(text, (size_t)(found - text.data)),
                       "this is not UTF-8; save the file as UTF-8");
    for (size_t i = 0; i < COUNT_OF(old_breaks); i++)
        if ((found = text_find(text, text_of(old_breaks[i][0]))))
            return fail_at(reader, line_at(text, (size_t)(found - text.data)),
                           "readers of YAML disagree on whether U+%s ends a line; delete it, or "
                           "write \\u%s in double quotes",
                           old_breaks[i][1], old_breaks[i][1]);
    return true;
}

static bool next_event(YamlReader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (parser->error == YAML_READER_ERROR)
        return fail_at(reader, line_at(reader->document->text, parser->problem_offset),
                       "not YAML: %s", parser->problem);
    Text context = TEXT("");
    if (parser->context)
        context = arena_printf(&reader->tree, ", %s from line %zu", parser->context,
                               parser->context_mark.line + 1);
    return fail(reader->error, "%s:%zu:%zu: not YAML: %s%s", reader->document->name,
                parser->problem_mark.line + 1, parser->problem_mark.column + 1, parser->problem,
                context.data);
}

/* Even the bare tag "!" is refused: in `check: ! self.paid` it would swallow the negation. */
static bool check_tag(YamlReader *reader, const YamlNode *node, Text tag) {
    static const struct {
        const char *name;
        JsonType type;
    } known[] = {{"null", JSON_NULL},    {"bool", JSON_BOOLEAN}, {"int", JSON_NUMBER},
                 {"float", JSON_NUMBER}, {"str", JSON_STRING},   {"merge", JSON_STRING},
                 {"seq", JSON_ARRAY},    {"map", JSON_OBJECT}};
    if (!tag.data)
        return true;
    bool is_standard = take_prefix(&tag, TEXT("tag:yaml.org,2002:"));
    for (size_t i = 0; is_standard && i < COUNT_OF(known); i++)
        if (text_is(tag, known[i].name))
            return node->json.type == known[i].type ||
                   fail_at(reader, node->line, "this is not what its tag, !!%s, says",
                           known[i].name);
    return fail_at(reader, node->line,
                   "%s%.*s is a YAML tag, which has no meaning here; put text that starts with "
                   "\"!\" in quotes",
                   is_standard ? "!!" : "", TEXT_ARG(text_clip(tag, LONGEST_QUOTE)));
}

static bool read_scalar(YamlReader *reader, YamlNode *node, bool is_key) {
    const yaml_event_t *event = &reader->event;
    Text text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    Text tag = text_of_yaml(event->data.scalar.tag);
    bool is_plain = tag.data ? !text_is(tag, YAML_STR_TAG)
                             : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->spelling = arena_copy(reader->arena, text);
    node->is_merge_key = is_plain && text_is(text, "<<");
    node->json = json_scalar(JSON_STRING, node->spelling);
    node->bytes += text.length;
    if (is_plain && !yaml_scalar_value(node->spelling, &node->json, reader->arena) && !is_key)
        return fail_at(reader, node->line,
                       "JSON has no number %.*s; leave it out, or put it in quotes if it is text",
                       TEXT_ARG(text));
    if (is_plain && !is_key && !reader->warned_of_octal && yaml_scalar_looks_octal(text)) {
        reader->warned_of_octal = true;
        log_warn(reader->log, "%s:%u: %.*s is the number %.*s; put it in quotes if it is text",
                 reader->document->name, node->line, TEXT_ARG(text),
                 TEXT_ARG(json_text(&node->json)));
    }
    return check_tag(reader, node, tag);
}

static void add_child(YamlReader *reader, YamlNode *parent, const YamlNode *child) {
    *ARENA_PUSH(&reader->tree, parent->children, parent->child_count) = child;
    parent->json.length =
        (uint32_t)parent->child_count / (parent->json.type == JSON_OBJECT ? 2 : 1);
    parent->json.span = (uint32_t)(parent->json.span + child->json.span) & JSON_MOST_NODES;
    parent->bytes += child->bytes;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
}

static bool read_node(YamlReader *reader, size_t depth, bool is_key, const YamlNode **node);

static bool read_elements(YamlReader *reader, YamlNode *array, size_t depth) {
    while (next_event(reader)) {
        const YamlNode *element;
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!read_node(reader, depth, false, &element))
            return false;
        add_child(reader, array, element);
    }
    return false;
}

/* `<<` adds the members that an object lacks, from one object or from each of a list. */
static bool merge(YamlReader *reader, YamlNode *object, const YamlNode *value, Map *keys) {
    bool is_list = value->json.type == JSON_ARRAY;
    for (size_t i = 0; i < (is_list ? value->child_count : 1); i++) {
        const YamlNode *source = is_list ? value->children[i] : value;
        if (source->json.type != JSON_OBJECT)
            return fail_at(reader, source->line, "<< merges only mappings, and this is not one");
        for (size_t j = 0; j < source->child_count; j += 2) {
            if (!map_put(keys, source->children[j]->spelling)->count++) {
                add_child(reader, object, source->children[j]);
                add_child(reader, object, source->children[j + 1]);
            }
        }
    }
    return true;
}

/* `keys` gains the line of each key. */
static bool read_members(YamlReader *reader, YamlNode *object, size_t depth, Map *keys) {
    const YamlNode *merged = NULL;
    while (next_event(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(reader, object, merged, keys);
        uint32_t line = event_line(reader);
        const YamlNode *key, *value;
        if (!read_node(reader, depth, true, &key))
            return false;
        if (!key->spelling.data)
            return fail_at(reader, line, "a key must be text, not a list or a mapping");
        MapEntry *earlier = map_put(keys, key->spelling);
        if (earlier->count)
            return fail_at(reader, line, "the key \"%.*s\" is given again, after line %zu",
                           TEXT_ARG(text_clip(key->spelling, LONGEST_QUOTE)),
                           (size_t)earlier->count);
        earlier->count = line;
        if (!next_event(reader) || !read_node(reader, depth, false, &value))
            return false;
        if (key->is_merge_key) {
            merged = value;
        } else {
            add_child(reader, object, key);
            add_child(reader, object, value);
        }
    }
    return false;
}

static bool check_depth(YamlReader *reader, size_t depth) {
    return depth <= JSON_DEFAULT_DEPTH ||
           fail_at(reader, event_line(reader), "it is nested more than %d levels deep",
                   JSON_DEFAULT_DEPTH);
}

static bool read_container(YamlReader *reader, YamlNode *node, size_t depth) {
    const yaml_event_t *event = &reader->event;
    bool is_array = event->type == YAML_SEQUENCE_START_EVENT;
    node->json = (Json){.type = is_array ? JSON_ARRAY : JSON_OBJECT, .span = 1};
    node->height = 1;
    Text tag =
        text_of_yaml(is_array ? event->data.sequence_start.tag : event->data.mapping_start.tag);
    if (!check_depth(reader, depth) || !check_tag(reader, node, tag))
        return false;
    Map keys = {0};
    bool ok =
        is_array ? read_elements(reader, node, depth) : read_members(reader, node, depth, &keys);
    map_free(&keys);
    return ok;
}

static bool read_alias(YamlReader *reader, size_t depth, const YamlNode **node) {
    Text name = text_of_yaml(reader->event.data.alias.anchor);
    const MapEntry *anchor = map_find(&reader->anchors, name);
    *node = anchor ? anchor->value : NULL;
    if (!*node) {
        fail_at(reader, event_line(reader), "the alias *%.*s %s", TEXT_ARG(name),
                anchor ? "is inside its own anchor; a schema refers to itself with $ref"
                       : "has no anchor before it");
        return false;
    }
    reader->aliased_bytes += (*node)->bytes;
    if (reader->aliased_bytes > MOST_ALIASED_BYTES)
        return fail_at(reader, event_line(reader), "the aliases expand to more than %d MiB",
                       MOST_ALIASED_BYTES >> 20);
    return check_depth(reader, depth + (*node)->height);
}

static Text anchor_of(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return text_of_yaml(event->data.scalar.anchor);
    return text_of_yaml(event->type == YAML_SEQUENCE_START_EVENT
                            ? event->data.sequence_start.anchor
                            : event->data.mapping_start.anchor);
}

/* Reads the node that the event in hand starts, within `depth` containers. */
static bool read_node(YamlReader *reader, size_t depth, bool is_key, const YamlNode **node) {
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, node);
    YamlNode *fresh = ARENA_NEW(&reader->tree, YamlNode);
    *fresh = (YamlNode){.line = event_line(reader), .bytes = sizeof(Json)};
    *node = fresh;
    Text anchor = arena_copy_if_present(&reader->tree, anchor_of(&reader->event));
    if (anchor.data)
        map_put(&reader->anchors, anchor)->value = NULL;
    bool ok = reader->event.type == YAML_SCALAR_EVENT ? read_scalar(reader, fresh, is_key)
                                                      : read_container(reader, fresh, depth + 1);
    /* An anchor of the same name within the node is the later one, and stays. */
    if (anchor.data && !map_find(&reader->anchors, anchor)->value)
        map_put(&reader->anchors, anchor)->value = fresh;
    return ok;
}

static void write_tape(const YamlNode *node, bool is_key, Json *tape, uint32_t *lines) {
    *tape = is_key ? json_scalar(JSON_STRING, node->spelling) : node->json;
    *lines = node->line;
    for (size_t i = 0, at = 1; i < node->child_count; at += node->children[i++]->json.span)
        write_tape(node->children[i], node->json.type == JSON_OBJECT && i % 2 == 0, tape + at,
                   lines + at);
}

static bool start_document(YamlReader *reader) {
    do {
        if (!next_event(reader))
            return false;
    } while (reader->event.type == YAML_STREAM_START_EVENT);
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return fail(reader->error, "%s: there is nothing in this file", reader->document->name);
    const yaml_version_directive_t *version = reader->event.data.document_start.version_directive;
    if (version && version->minor == 1)
        log_warn(reader->log, "%s: this is read as YAML 1.2, in which yes, no, on and off are text",
                 reader->document->name);
    return next_event(reader);
}

static bool end_document(YamlReader *reader) {
    do {
        if (!next_event(reader))
            return false;
    } while (reader->event.type == YAML_DOCUMENT_END_EVENT);
    return reader->event.type == YAML_STREAM_END_EVENT ||
           fail_at(reader, event_line(reader),
                   "a second document starts here, and the file must hold only one");
}

static void close_parser(void *context) {
    YamlReader *reader = context;
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

bool yaml_read(JsonDocument *document, const Log *log, Arena *arena, Error *error) {
    YamlReader reader = {.document = document, .arena = arena, .log = log, .error = error};
    if (!yaml_parser_initialize(&reader.parser))
        memory_exhausted();
    recovery_note(&reader, close_parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)document->text.data,
                                 document->text.length);
    const YamlNode *root;
    bool ok = check_characters(&reader) && start_document(&reader) &&
              read_node(&reader, 0, false, &root) && end_document(&reader);
    if (ok) {
        Json *tape = ARENA_ARRAY(arena, Json, root->json.span);
        uint32_t *lines = ARENA_ARRAY(arena, uint32_t, root->json.span);
        write_tape(root, false, tape, lines);
        document->root = tape;
        document->lines = lines;
    }
    recovery_forget(&reader);
    close_parser(&reader);
    map_free(&reader.anchors);
    arena_free(&reader.tree);
    return ok;
}
