#include "judge/input_shape.h"

#include "framing/cri.h"
#include "framing/framer.h"
#include "json/pointer.h"
#include "json/skim.h"

enum { LONGEST_POINTER = 80 };

static const Json *largest_member(const Json *object) {
    const Json *largest = NULL;
    JSON_EACH_MEMBER (key, object)
        if (!largest || json_value_of(key)->span > largest->span)
            largest = json_value_of(key);
    return largest;
}

static const Json *find_array_of_records(const Json *root, bool *is_alone) {
    const Json *value = root;
    for (*is_alone = true; json_is(value, JSON_OBJECT); value = largest_member(value))
        *is_alone &= value->length == 1;
    if (!json_is(json_element(value, 0), JSON_OBJECT))
        return NULL;
    return *is_alone || value->span > root->span / 2 ? value : NULL;
}

static Text quote_pointer(Text pointer, Arena *arena) {
    bool needs_quotes = pointer.length == 0;
    for (size_t i = 0; i < pointer.length; i++) {
        char c = pointer.data[i];
        if (i == LONGEST_POINTER || c == '\'' || (unsigned char)c < ' ' || (unsigned char)c > '~')
            return TEXT("POINTER");
        needs_quotes |= c != '/' && !skim_is_word_byte(c);
    }
    return needs_quotes ? arena_printf(arena, "'%.*s'", TEXT_ARG(pointer)) : pointer;
}

static Text find_each(Text value, bool *is_alone, Arena *arena) {
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    JsonResult result = json_parse(parser, value, arena);
    json_parser_free(parser);
    const Json *root = result.value ? result.value : result.finished;
    const Json *array = root ? find_array_of_records(root, is_alone) : NULL;
    return array ? quote_pointer(pointer_of(root, array, arena), arena) : NO_TEXT;
}

InputShape input_shape_of(Text start, Arena *arena) {
    Text text = text_trim(text_skip_bom(text_clip(start, KEPT_OF_LONG_LINE)));
    InputShape shape = {.is_cri = cri_read_prefix(text, &(CriPrefix){0})};
    if (text.length == 0 || !skim_is_opener(text.data[0]))
        return shape;
    Skimmer *skimmer = ARENA_NEW(arena, Skimmer);
    skim_begin(skimmer);
    size_t end = 0;
    if (skim(skimmer, text, &end) == SKIM_BROKEN)
        return shape;
    shape.is_spread = skimmer->line.number > 0;
    size_t next = skim_space(&skimmer->line, text, end);
    shape.is_glued =
        next < text.length && skimmer->line.has_text && skim_is_opener(text.data[next]);
    shape.each = find_each(text_slice(text, 0, end), &shape.is_only_array, arena);
    return shape;
}

bool seems_to_end_lines_in_cr(Text line) {
    for (size_t at = 1; at + 1 < line.length; at++)
        if (line.data[at] == '\r' && ((line.data[at - 1] == '}' && line.data[at + 1] == '{') ||
                                      cri_read_prefix(text_from(line, at + 1), &(CriPrefix){0})))
            return true;
    return false;
}
