/* --frame and --each: where reads end changes nothing, no byte of a value is lost or moved, and
 * JSON is cut where the parser would cut it. */
#include "fuzz.h"

#include "../unit/splitting.h"
#include "json/pointer.h"
#include "json/skim.h"

static SplitRecords split_both_ways(Framing framing, Text input, Arena *arena) {
    SplitRecords whole = split_text(framing, input, input.length, arena);
    SplitRecords pieces = split_text(framing, input, 1 + input.length % 19, arena);
    assert(text_equal(buffer_text(&whole.account), buffer_text(&pieces.account)));
    return whole;
}

static void assert_holds_nothing(Text gap) {
    while (gap.length) {
        Text rest = text_skip_bom(text_trim(gap));
        assert(rest.length < gap.length);
        gap = rest;
    }
}

static void check_values(Text input, const Json *root, Arena *arena) {
    SplitRecords records = split_both_ways((Framing){.frame = FRAME_VALUES}, input, arena);
    size_t end = 0;
    for (size_t i = 0; i < records.count; i++) {
        const Line *line = &records.lines[i];
        assert(line->offset >= end && text_starts_with(text_from(input, line->offset), line->raw));
        assert_holds_nothing(text_slice(input, end, line->offset));
        end = line->offset + line->length;
    }
    assert_holds_nothing(text_from(input, end));
    if (!root)
        return;
    assert(records.count == 1 && !records.lines[0].fragment);
    Buffer tokens = buffer_in(arena);
    skim_add_tokens(&tokens, records.lines[0].raw);
    assert(!text_find(buffer_text(&tokens), TEXT("\n")));
    assert(json_equal(root, parse_value(buffer_text(&tokens), arena), arena));
}

static void check_each(Text input, const Json *root, Text pointer, Arena *arena) {
    SplitRecords records = split_both_ways((Framing){.each = pointer}, input, arena);
    const Json *array = pointer_get(root, pointer);
    if (!json_is(array, JSON_ARRAY)) {
        assert(!root || (records.count == 1 && records.lines[0].fragment == CAUSE_NO_ARRAY));
        return;
    }
    assert(records.count == array->length);
    const Line *line = records.lines;
    JSON_EACH_ELEMENT (element, array) {
        assert(!line->fragment && json_equal(element, parse_value(line->raw, arena), arena));
        line++;
    }
}

static void fuzz(Text input, Arena *arena) {
    const Json *root = parse_value(input, arena);
    check_values(input, root, arena);
    check_each(input, root, TEXT(""), arena);
    check_each(input, root, TEXT("/a"), arena);
    check_each(input, root, TEXT("/a/1"), arena);
    split_both_ways((Framing){.frame = FRAME_CRI}, input, arena);
}
