#include "json/document.h"

#include "base/take.h"
#include "io/file.h"
#include "json/duplicates.h"
#include "json/parse.h"
#include "json/pointer.h"
#include "json/yaml.h"

enum { LONGEST_DOCUMENT = 256 << 20, MOST_WARNINGS = 10 };

typedef struct {
    size_t line, column;
} LineColumn;

/* Columns count characters, as editors do. */
static LineColumn place_of(Text text, size_t at) {
    LineColumn place = {1, 1};
    for (size_t i = 0; i < at; i++) {
        if (text.data[i] == '\n')
            place = (LineColumn){place.line + 1, 1};
        else if ((text.data[i] & 0xC0) != 0x80)
            place.column++;
    }
    return place;
}

static void warn_of_repeated_keys(const JsonDocument *document, const Log *log, Arena *arena) {
    const Json *root = document->root;
    const bool *overridden = json_overridden_keys(root, arena);
    for (size_t i = 0, said = 0; i < root->span && said < MOST_WARNINGS; i++) {
        if (!overridden[i])
            continue;
        Text path = pointer_of(root, root + i, arena);
        log_warn(log, "%s:%zu: %.*s is given again further on, and only the last one counts",
                 document->name, json_document_line(document, root + i), TEXT_ARG(path));
        said++;
    }
}

bool json_document_is_yaml(const char *name) {
    Text suffix = text_of(strrchr(name, '.'));
    return text_equal_folded(suffix, TEXT(".yaml")) || text_equal_folded(suffix, TEXT(".yml"));
}

/* Whether text that is not JSON starts as a YAML mapping or document does. */
static bool looks_like_yaml(Text text) {
    text = text_trim(text);
    if (text_starts_with(text, TEXT("---")) || text_starts_with(text, TEXT("%YAML")) ||
        text_starts_with(text, TEXT("#")))
        return true;
    bool has_dollar = take_one_of(&text, "$");
    return (take_while(&text, is_letter, SIZE_MAX).length || has_dollar) && take_one_of(&text, ":");
}

static bool refuse(const JsonDocument *document, JsonFault fault, Error *error) {
    if (looks_like_yaml(document->text))
        return fail(error, "%s: this is YAML, so its name must end in .yaml or .yml",
                    document->name);
    /* These two causes are worded for lines of records. */
    if (fault.cause == CAUSE_MAX_DEPTH)
        return fail(error, "%s: it is nested more than %d levels deep", document->name,
                    JSON_DEFAULT_DEPTH);
    if (fault.cause == CAUSE_TRAILING_DATA)
        fault.message = "more text follows the JSON value, and the file must hold only one";
    LineColumn place = place_of(document->text, fault.at);
    return fail(error, "%s:%zu:%zu: not JSON: %s", document->name, place.line, place.column,
                fault.message);
}

bool json_document_parse(JsonDocument *document, const char *name, Text text, const Log *log,
                         Arena *arena, Error *error) {
    *document = (JsonDocument){.name = name, .text = text_skip_bom(text)};
    if (json_document_is_yaml(name))
        return yaml_read(document, log, arena, error);
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    JsonResult result = json_parse(parser, document->text, arena);
    json_parser_free(parser);
    if (!result.value)
        return refuse(document, result.fault, error);
    document->root = result.value;
    if (result.has_duplicate_keys) {
        warn_of_repeated_keys(document, log, arena);
        document->root = json_keep_last_keys(document->root, arena);
    }
    return true;
}

bool json_document_load(JsonDocument *document, const char *path, const Log *log, Arena *arena,
                        Error *error) {
    Text text;
    return file_read(path, LONGEST_DOCUMENT, arena, &text, error) &&
           json_document_parse(document, arena_copy(arena, text_of(path)).data, text, log, arena,
                               error);
}

bool document_cache_load(DocumentCache *cache, JsonDocument *document, const char *path,
                         const Log *log, Error *error) {
    MapEntry *entry = map_put(&cache->documents, text_of(path));
    if (!entry->value) {
        JsonDocument *loaded = ARENA_NEW(&cache->arena, JsonDocument);
        if (!json_document_load(loaded, path, log, &cache->arena, error))
            return false;
        entry->value = loaded;
    }
    *document = *(const JsonDocument *)entry->value;
    return true;
}

void document_cache_free(DocumentCache *cache) {
    map_free(&cache->documents);
    arena_free(&cache->arena);
}

size_t json_document_line(const JsonDocument *document, const Json *node) {
    if (!json_holds(document->root, node))
        return 0;
    if (document->lines)
        return document->lines[node - document->root];
    /* Only strings and numbers point into the text, so take the nearest one before. */
    for (;; node--) {
        size_t at = (uintptr_t)node->text - (uintptr_t)document->text.data;
        if (node->text && at < document->text.length)
            return place_of(document->text, at).line;
        if (node == document->root)
            return place_of(document->text, text_skip_space(document->text, 0)).line;
    }
}
