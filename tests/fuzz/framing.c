/* A file, plain or compressed: its lines are its bytes, and a cut container is always truncated. */
#include "fuzz.h"

#include "framing/framer.h"

enum { MAX_LINE = 1024 };

static void check_cut(Text text, size_t length, Arena *arena) {
    JsonResult cut = parse(text_slice(text, 0, length), arena);
    assert(!cut.value && cut.fault.kind == JSON_TRUNCATED);
}

static void check_line(Text text, Arena *arena) {
    JsonResult result = parse(text, arena);
    if (!result.value) {
        assert(result.fault.at <= text.length && result.fault.cause && result.fault.message);
        return;
    }
    assert(screen_find_invalid_utf8(text) == text.length);
    if (!result.has_duplicate_keys)
        assert_survives_writing(result.value, arena);
    if (result.value->type >= JSON_STRING) {
        size_t whole = text_skip_space(text, 0) + text_trim(text).length;
        for (size_t length = whole - 1; length; length = length * 3 / 4)
            check_cut(text, length, arena);
    }
}

static void fuzz(Text input, Arena *arena) {
    Input *file = input_open(file_of(input, arena), NULL);
    Framer *framer = framer_new(file, MAX_LINE, (LongLineSink){0});
    bool is_plain = !input_codec(file);
    Text rest = input;
    uint64_t number = 0;
    Block block = {0};
    while (framer_next(framer, &block)) {
        for (Line line; block_next_line(&block, &line);) {
            assert(line.number == ++number);
            if (is_plain) {
                assert(line.offset == input.length - rest.length);
                Text expected = take_line(&rest);
                assert(text_starts_with(expected, line.raw) && expected.length - line.length <= 1);
            }
            if (!line.too_long && number < 100)
                check_line(line_text(&line), arena);
        }
    }
    assert(!is_plain || !rest.length || input_status(file) != INPUT_OK);
    buffer_free(&block.bytes);
    framer_free(framer);
    input_close(file);
}
