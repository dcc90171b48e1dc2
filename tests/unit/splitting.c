#include "unit.h"

#include "splitting.h"
#include "json/compare.h"
#include "json/skim.h"

enum { ROUNDS = 1500, RECORDS = 5, ON_ONE_LINE = -1 };

typedef struct {
    Random random;
    Arena arena;
    Buffer text;
    int indent; /* for each level, or ON_ONE_LINE */
    size_t starts[RECORDS], ends[RECORDS];
} Sample;

static void add_break(Sample *sample, int depth) {
    if (sample->indent != ON_ONE_LINE)
        buffer_printf(&sample->text, "\n%*s", depth * sample->indent, "");
}

static void add_value(Sample *sample, int depth, int levels_left, bool is_object) {
    static const char *const scalars[] = {
        "-1.5e3", "true", "null", "\"\"", "\"}{ ],[ é\"", "\"a long string, \\\" with \\\\\"", "0"};
    Buffer *text = &sample->text;
    size_t kind = is_object ? 0 : random_below(&sample->random, 4);
    if (levels_left == 0 || kind > 1) {
        buffer_add_string(text, RANDOM_PICK(&sample->random, scalars));
        return;
    }
    buffer_add_byte(text, "{["[kind]);
    for (size_t i = 0, count = 1 + random_below(&sample->random, 3); i < count; i++) {
        buffer_add_string(text, i ? "," : "");
        add_break(sample, depth + 1);
        if (kind == 0)
            buffer_printf(text, "\"k%zu\": ", i);
        add_value(sample, depth + 1, levels_left - 1, false);
    }
    add_break(sample, depth);
    buffer_add_byte(text, "}]"[kind]);
}

/* Records one after another; or, for --each /r, in an envelope. */
static Framing make_sample(Sample *sample, bool only_objects) {
    static const int indents[] = {ON_ONE_LINE, 0, 2};
    bool has_envelope = random_below(&sample->random, 2);
    int depth = has_envelope ? 2 : 0;
    arena_reset(&sample->arena);
    sample->text = buffer_in(&sample->arena);
    sample->indent = RANDOM_PICK(&sample->random, indents);
    buffer_add_string(&sample->text, has_envelope ? "{\"a\":{\"r\":[0]},\"r\":[" : "");
    for (size_t i = 0; i < RECORDS; i++) {
        buffer_add_string(&sample->text, has_envelope && i ? "," : only_objects ? "" : " ");
        add_break(sample, depth);
        sample->starts[i] = sample->text.length;
        add_value(sample, depth, 3, only_objects);
        sample->ends[i] = sample->text.length;
    }
    buffer_add_string(&sample->text, has_envelope ? "],\"z\":[0]}" : "");
    return (Framing){.frame = FRAME_VALUES, .each = has_envelope ? TEXT("/r") : NO_TEXT};
}

static SplitRecords split_any_way(Sample *sample, Framing framing) {
    Text text = buffer_text(&sample->text);
    SplitRecords whole = split_text(framing, text, text.length, &sample->arena);
    const size_t steps[] = {1, 2 + random_below(&sample->random, 40)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        SplitRecords pieces = split_text(framing, text, steps[i], &sample->arena);
        assert_text(buffer_text(&pieces.account), buffer_string(&whole.account));
    }
    return whole;
}

static void values_are_found_whole_and_keep_their_meaning(void **state) {
    (void)state;
    Sample sample = {.random = {1}};
    for (size_t round = 0; round < ROUNDS; round++) {
        SplitRecords records = split_any_way(&sample, make_sample(&sample, false));
        assert_int_equal(records.count, RECORDS);
        for (size_t i = 0; i < RECORDS; i++) {
            const Line *line = &records.lines[i];
            assert_int_equal(line->fragment, CAUSE_NONE);
            assert_int_equal(line->offset, sample.starts[i]);
            assert_int_equal(line->offset + line->length, sample.ends[i]);
            Buffer tokens = buffer_in(&sample.arena);
            skim_add_tokens(&tokens, line->raw);
            assert_true(json_equal(tape_of(line->raw.data, &sample.arena),
                                   tape_of(buffer_string(&tokens), &sample.arena), &sample.arena));
        }
    }
    arena_free(&sample.arena);
}

static bool is_accepted(const Line *line, Arena *arena) {
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    bool parses = json_parse(parser, line->raw, arena).value;
    json_parser_free(parser);
    return parses && !line->fragment;
}

static bool is_a_record(const Sample *sample, const Line *line) {
    for (size_t i = 0; i < RECORDS; i++)
        if (line->offset == sample->starts[i] && line->offset + line->length == sample->ends[i])
            return true;
    return false;
}

static void a_record_that_loses_a_byte_gives_up_no_part(void **state) {
    (void)state;
    Sample sample = {.random = {2}};
    for (size_t round = 0; round < 4 * ROUNDS; round++) {
        Framing framing = make_sample(&sample, true);
        size_t from = sample.starts[1];
        size_t at = from + random_below(&sample.random, sample.ends[1] - from);
        sample.text.data[at] = ' ';
        SplitRecords records = split_any_way(&sample, framing);
        for (size_t i = 0; i < records.count; i++)
            if (is_accepted(&records.lines[i], &sample.arena) &&
                !is_a_record(&sample, &records.lines[i]))
                fail_msg("%s\ngave\n%s", buffer_string(&sample.text), records.lines[i].raw.data);
    }
    arena_free(&sample.arena);
}

static void pieces_of_two_streams_are_joined(void **state) {
    (void)state;
    static const char *const messages[] = {"{\"out\": \"é and more\"}", "{\"err\": [1, 2, 3]}"};
    Sample sample = {.random = {3}};
    for (size_t round = 0; round < ROUNDS; round++) {
        arena_reset(&sample.arena);
        sample.text = buffer_in(&sample.arena);
        Text rests[] = {text_of(messages[0]), text_of(messages[1])};
        size_t last = 0;
        while (rests[0].length || rests[1].length) {
            size_t stream = random_below(&sample.random, 2);
            if (rests[stream].length == 0)
                continue;
            int length = (int)random_below(&sample.random, rests[stream].length + 1);
            buffer_printf(&sample.text, "2026-03-01T10:00:00.123+01:00 std%s %c %.*s%s\n",
                          stream ? "err" : "out", (size_t)length < rests[stream].length ? 'P' : 'F',
                          length, rests[stream].data, round % 2 ? "\r" : "");
            rests[stream] = text_from(rests[stream], (size_t)length);
            last = stream;
        }
        SplitRecords records = split_any_way(&sample, (Framing){.frame = FRAME_CRI});
        assert_int_equal(records.count, 2);
        assert_text(records.lines[0].raw, messages[1 - last]);
        assert_text(records.lines[1].raw, messages[last]);
    }
    arena_free(&sample.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_found_whole_and_keep_their_meaning),
        cmocka_unit_test(a_record_that_loses_a_byte_gives_up_no_part),
        cmocka_unit_test(pieces_of_two_streams_are_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
