#include "rules/rows.h"

#include <unistr.h>

#include "base/suggest.h"
#include "io/file.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/write.h"

enum { LARGEST_FILE = JSON_LONGEST_TEXT, SHOWN_KEY = 80 };

static MapEntry *put_key(Map *index, const Json *key) {
    if (key->type != JSON_NUMBER)
        return map_put(index, table_key_text(key));
    Number number = number_parse(json_text(key));
    Buffer spelling = {0};
    number_write(&spelling, &number);
    MapEntry *entry = map_put(index, buffer_text(&spelling));
    buffer_free(&spelling);
    return entry;
}

bool rows_add(Rows *rows, const Json *key, Row row, const char *unit, Arena *arena, Error *error) {
    MapEntry *entry = put_key(&rows->index, key);
    const Row *earlier = entry->value;
    if (earlier)
        return fail(error, "the key %s is also in %s %zu",
                    arena_copy(arena, json_quote(text_clip(entry->key, SHOWN_KEY), arena)).data,
                    unit, earlier->place);
    entry->value = memcpy(ARENA_NEW(arena, Row), &row, sizeof row);
    return true;
}

static bool fail_no_key(const Json *row, Text name, Error *error) {
    Suggestion suggestion = {.wrong = name};
    JSON_EACH_MEMBER (key, row)
        suggest_offer(&suggestion, json_text(key));
    if (!suggestion.nearest.data)
        return fail(error, "it has no member \"%.*s\"", TEXT_ARG(name));
    return fail(error, "it has no member \"%.*s\"; did you mean \"%.*s\"?", TEXT_ARG(name),
                TEXT_ARG(suggestion.nearest));
}

static bool check_numbers(const Json *row, const RowsOptions *options, Error *error) {
    for (size_t i = 0; i < options->number_count; i++) {
        const Json *value = json_member(row, options->numbers[i]);
        if (value && value->type != JSON_NUMBER && value->type != JSON_NULL)
            return fail(error, "\"%.*s\" is not a number", TEXT_ARG(options->numbers[i]));
    }
    return true;
}

static bool add_line(Rows *rows, JsonResult parsed, size_t place, const RowsOptions *options,
                     Arena *arena, Error *error) {
    if (!parsed.value)
        return fail(error, "%s; a table needs one whole object on each line", parsed.fault.message);
    if (parsed.value->type != JSON_OBJECT)
        return fail(error, "it is not an object");
    if (parsed.has_duplicate_keys)
        return fail(error, "an object has two members of one name");
    const Json *key = json_member(parsed.value, options->key);
    if (!key)
        return fail_no_key(parsed.value, options->key, error);
    if (key->type == JSON_NULL || key->type >= JSON_ARRAY)
        return fail(error, "its key, \"%.*s\", must be a string or a number",
                    TEXT_ARG(options->key));
    return check_numbers(parsed.value, options, error) &&
           rows_add(rows, key, (Row){parsed.value, place}, "line", arena, error);
}

static bool read_json_lines(Rows *rows, Text text, const RowsOptions *options, Arena *arena,
                            Error *error) {
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    bool ok = true;
    for (size_t place = 1; ok && text.length; place++) {
        const char *newline = memchr(text.data, '\n', text.length);
        size_t length = newline ? (size_t)(newline - text.data) + 1 : text.length;
        Text line = text_trim(text_skip_bom(text_slice(text, 0, length)));
        text = text_from(text, length);
        if (line.length &&
            !add_line(rows, json_parse(parser, line, arena), place, options, arena, error))
            ok = fail_within(error, "line %zu", place);
    }
    json_parser_free(parser);
    return ok;
}

static bool check_encoding(Text text, Error *error) {
    if (text_starts_with(text, TEXT("\xD0\xCF\x11\xE0")))
        return fail(error, "it is a workbook; save the sheet as CSV UTF-8");
    if (text_starts_with(text, TEXT("SQLite format 3")))
        return fail(error, "it is a database; give it as \"sqlite\", with a \"query\"");
    const char *wrong = text_find(text, TEXT("\0"));
    const char *likely = wrong ? "UTF-16" : "WINDOWS-1252";
    if (!wrong)
        wrong = (const char *)u8_check((const uint8_t *)text.data, text.length);
    if (!wrong)
        return true;
    size_t line = 1;
    for (const char *at = text.data; at < wrong; at++)
        line += *at == '\n';
    return fail(error,
                "line %zu is not UTF-8 text; convert the file from its own encoding, as with "
                "iconv -f %s -t UTF-8",
                line, likely);
}

static bool read_rows(Rows *rows, const char *path, Text text, const RowsOptions *options,
                      Arena *arena, Error *error) {
    if (!check_encoding(text, error))
        return false;
    Text start = text_trim(text);
    if (text_starts_with(start, TEXT("[")) &&
        text_starts_with(text_trim(text_from(start, 1)), TEXT("{")))
        return fail(error, "it is one JSON array; make JSON Lines of it with jq -c '.[]'");
    if (text_starts_with(start, TEXT("{")) || strstr(path, ".jsonl") || strstr(path, ".ndjson"))
        return read_json_lines(rows, text, options, arena, error);
    return rows_read_csv(rows, text, options, arena, error);
}

bool rows_load(Rows *rows, const char *path, const RowsOptions *options, Arena *arena,
               Error *error) {
    Text text;
    if (!file_read(path, LARGEST_FILE, arena, &text, error))
        return false;
    return read_rows(rows, basename(path), text_skip_bom(text), options, arena, error) ||
           fail_within(error, "%s", path);
}
