#include "rules/table_file.h"

#include <unistr.h>

#include "base/suggest.h"
#include "io/file.h"
#include "json/parse.h"

enum { LARGEST_FILE = JSON_LONGEST_TEXT };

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
                     Error *error) {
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
           rows_add(rows, key, parsed.value, parsed.value->span, place, error);
}

static bool read_json_lines(Rows *rows, Text text, const RowsOptions *options, Error *error) {
    Arena arena = {0};
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    bool ok = true;
    for (size_t place = 1; ok && text.length; place++) {
        const char *newline = memchr(text.data, '\n', text.length);
        size_t length = newline ? (size_t)(newline - text.data) + 1 : text.length;
        Text line = text_trim(text_skip_bom(text_slice(text, 0, length)));
        text = text_from(text, length);
        if (line.length && !add_line(rows, json_parse(parser, line, &arena), place, options, error))
            ok = fail_within(error, "line %zu", place);
        arena_reset(&arena);
    }
    arena_free(&arena);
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
        return read_json_lines(rows, text, options, error);
    return table_file_read_csv(rows, text, options, arena, error);
}

bool table_file_load(Rows *rows, const char *path, const RowsOptions *options, Arena *arena,
                     Error *error) {
    Arena contents = {0};
    Text text;
    if (!file_read(path, LARGEST_FILE, &contents, &text, error))
        return false;
    bool ok = read_rows(rows, basename(path), text_skip_bom(text), options, arena, error);
    arena_free(&contents);
    return (ok && rows_index(rows, error)) || fail_within(error, "%s", path);
}
