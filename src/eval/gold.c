#include "eval/gold.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "eval/compare.h"
#include "framing/lines.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/pointer.h"
#include "json/write.h"

typedef struct {
    Gold *gold;
    const GoldLayout *layout;
    JsonParser *parser;
    Arena scratch;
} GoldLoader;

static bool refuse_text(Text text, JsonFault fault, bool first, Error *error) {
    text = text_trim(text);
    const char *advice = "";
    if (first && text_starts_with(text, TEXT("[")))
        advice = "; if the file is one array, jq -c '.[]' puts each case on a line";
    else if (first && text_is(text, "{"))
        advice = "; if each case takes several lines, jq -c . puts it on one";
    else if (first && fault.kind != JSON_ENCODING && !text_starts_with(text, TEXT("{")))
        advice = "; gold is JSON Lines, such as {\"id\":1,\"expected\":...}, and has no heading";
    return fail(error, "not JSON: %s%s", fault.message, advice);
}

static bool refuse_lack(const Json *line, Text pointer, const char *option, Error *error) {
    if (json_is(line, JSON_ARRAY))
        return fail(error, "it is an array, not a case; jq -c '.[]' puts each case on a line");
    Suggestion suggestion = {.wrong = text_from(pointer, pointer.length > 0)};
    if (json_is(line, JSON_OBJECT))
        JSON_EACH_MEMBER (key, line)
            suggest_offer(&suggestion, json_text(key));
    if (!suggestion.nearest.data || pointer_get(line, pointer))
        return fail(error, "it has nothing at %.*s; %s says where to look", TEXT_ARG(pointer),
                    option);
    return fail(error, "it has nothing at %.*s; did you mean %s /%.*s?", TEXT_ARG(pointer), option,
                TEXT_ARG(suggestion.nearest));
}

static bool add_case(GoldLoader *loader, const Json *line, uint64_t number, Error *error) {
    Gold *gold = loader->gold;
    const GoldLayout *layout = loader->layout;
    Text value_at = layout->value.data ? layout->value : TEXT("/expected");
    Text id_at = layout->id.data ? layout->id : TEXT("/id");
    const Json *expected = pointer_get(line, value_at);
    const Json *id = pointer_get(line, id_at);
    id = json_is(id, JSON_NULL) ? NULL : id;
    if (!expected)
        return refuse_lack(line, value_at, "--gold-value", error);
    if (!id && layout->id.data)
        return refuse_lack(line, id_at, "--gold-id", error);
    if (gold->count && !id != !gold->cases->id)
        return fail(error,
                    "it has %s id, unlike line %" PRIu64 "; give one to all cases or to none",
                    id ? "an" : "no", gold->cases->line);
    *ARENA_PUSH(&gold->arena, gold->cases, gold->count) = (GoldCase){
        number, id ? json_copy(id, &gold->arena) : NULL, json_copy(expected, &gold->arena)};
    return true;
}

static bool read_case(GoldLoader *loader, const Line *line, Error *error) {
    if (line->too_long)
        return fail(error, "it is too long");
    JsonResult parsed = json_parse(loader->parser, line_text(line), &loader->scratch);
    if (!parsed.value)
        return refuse_text(line_text(line), parsed.fault, loader->gold->count == 0, error);
    if (parsed.has_duplicate_keys)
        return fail(error, "it has a key twice in one object, so it could be read in two ways");
    return add_case(loader, parsed.value, line->number, error);
}

static bool read_cases(Gold *gold, const GoldLayout *layout, Error *error) {
    GoldLoader loader = {gold, layout, json_parser_new(JSON_DEFAULT_DEPTH)};
    LineReader *lines = lines_open(layout->path, JSON_LONGEST_TEXT);
    bool good = true;
    for (Line line; good && lines_next(lines, &line); arena_reset(&loader.scratch))
        good = read_case(&loader, &line, error) ||
               fail_within(error, "%s:%" PRIu64, layout->path, line.number);
    json_parser_free(loader.parser);
    arena_free(&loader.scratch);
    /* Damage to an archive explains a bad line, and so takes its place. */
    return lines_close(lines, error) && good;
}

/* If any answer has the field, the file holds whole answers; otherwise, the field's own values. */
static void narrow_to_field(Gold *gold, Text field) {
    bool whole = false;
    for (size_t i = 0; i < gold->count; i++)
        whole |= pointer_get(gold->cases[i].expected, field) != NULL;
    for (size_t i = 0; i < gold->count && whole; i++)
        gold->cases[i].expected = pointer_get(gold->cases[i].expected, field);
}

/* Goes backwards, so that each id ends up at its first case. */
static void index_ids(Gold *gold) {
    Arena scratch = {0};
    for (size_t i = gold->count; i-- > 0; arena_reset(&scratch)) {
        MapEntry *entry = map_put(&gold->ids, comparable_text(gold->cases[i].id, false, &scratch));
        gold->cases[i].next_same_id = (size_t)entry->count;
        entry->count = i;
    }
    arena_free(&scratch);
}

bool gold_load(Gold *gold, const GoldLayout *layout, Text field, Error *error) {
    *gold = (Gold){.path = layout->path};
    if (!read_cases(gold, layout, error))
        return false;
    if (gold->count == 0)
        return fail(error, "%s: it has no cases", gold->path);
    if (field.data)
        narrow_to_field(gold, field);
    if (gold->cases->id)
        index_ids(gold);
    return true;
}

const GoldCase *gold_find_id(const Gold *gold, const Json *id, Arena *scratch) {
    Text key = comparable_text(id, false, scratch);
    const MapEntry *entry = map_find(&gold->ids, key);
    if (!entry && json_is(id, JSON_NUMBER))
        entry = map_find(&gold->ids, json_quote(key, scratch));
    if (!entry && json_is(id, JSON_STRING) && number_is_valid(json_text(id)))
        entry = map_find(&gold->ids, json_text(id));
    return entry ? &gold->cases[entry->count] : NULL;
}

static int compare_line(const void *line, const void *item) {
    uint64_t wanted = *(const uint64_t *)line;
    uint64_t found = ((const GoldCase *)item)->line;
    return (wanted > found) - (wanted < found);
}

const GoldCase *gold_find_line(const Gold *gold, uint64_t line) {
    return bsearch(&line, gold->cases, gold->count, sizeof *gold->cases, compare_line);
}

void gold_free(Gold *gold) {
    map_free(&gold->ids);
    arena_free(&gold->arena);
}
