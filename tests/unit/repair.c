/* Properties of repair, over values that are made from a seed and then wrapped, loosened or cut. */
#include "unit.h"

#include "payload/decode.h"
#include "repair/marks.h"
#include "json/write.h"

enum { ROUNDS = 3000, DEEPEST = 4 };

typedef struct {
    Random random;
    Arena arena;
    JsonParser *parser;
    RepairKinds liberties; /* those that the writer may take */
    RepairKinds taken;
    Buffer strict; /* the value, as the JSON writer spells it */
    Buffer loose;
} Maker;

static int set_up(void **state) {
    Maker *maker = test_calloc(1, sizeof *maker);
    maker->parser = json_parser_new(JSON_DEFAULT_DEPTH);
    *state = maker;
    return 0;
}

static int tear_down(void **state) {
    Maker *maker = *state;
    json_parser_free(maker->parser);
    arena_free(&maker->arena);
    test_free(maker);
    return 0;
}

static bool chance(Maker *maker, size_t one_in) {
    return random_below(&maker->random, one_in) == 0;
}

static bool takes(Maker *maker, RepairKind kind) {
    if (!(maker->liberties & REPAIR_BIT(kind)) || !chance(maker, 3))
        return false;
    maker->taken |= REPAIR_BIT(kind);
    return true;
}

static void add_both(Maker *maker, const char *token) {
    buffer_add_string(&maker->strict, token);
    buffer_add_string(&maker->loose, token);
}

static void add_gap(Maker *maker) {
    static const char *const spaces[] = {"", "", " ", "\n  ", "\t", "\r\n"};
    /* Without its "no", one between empty brackets would stand for data. */
    static const char *const comments[] = {"/* no \"} */", "// it's no ] 4.5\n", "/**/",
                                           " # no {\r\n"};
    buffer_add_string(&maker->loose, RANDOM_PICK(&maker->random, spaces));
    if (chance(maker, 4) && takes(maker, REPAIR_COMMENTS))
        buffer_add_string(&maker->loose, RANDOM_PICK(&maker->random, comments));
}

/* Its contents look like everything that repair acts on outside a string. */
static void add_string(Maker *maker, const char *prefix) {
    static const char *const pieces[] = {
        "a",  "é",  "见", " ",    "{",       "}",        "[",    "]",   ",",  ",}", ":",  "\"", "'",
        "\\", "\n", "\t", "\x01", "<think>", "</think>", "True", "```", "//", "/*", "*/", " # "};
    Buffer text = buffer_in(&maker->arena);
    buffer_add_string(&text, prefix);
    for (size_t count = random_below(&maker->random, 5); count; count--)
        buffer_add_string(&text, RANDOM_PICK(&maker->random, pieces));
    json_write_string(&maker->strict, buffer_text(&text));

    char quote = takes(maker, REPAIR_SINGLE_QUOTES) ? '\'' : '"';
    buffer_add_byte(&maker->loose, quote);
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == quote || c == '\\')
            buffer_printf(&maker->loose, "\\%c", c);
        else if ((unsigned char)c < ' ' && !takes(maker, REPAIR_CONTROL_CHARS))
            buffer_printf(&maker->loose, "\\u%04x", (unsigned)c);
        else
            buffer_add_byte(&maker->loose, c);
    }
    buffer_add_byte(&maker->loose, quote);
}

static void add_key(Maker *maker, size_t index) {
    static const char *const names[] = {"qty", "_id", "$ref", "имя", "true", "a-b", "Non"};
    Text key = arena_printf(&maker->arena, "%s%zu", RANDOM_PICK(&maker->random, names), index);
    if (!takes(maker, REPAIR_BARE_KEYS)) {
        add_string(maker, key.data);
        return;
    }
    json_write_string(&maker->strict, key);
    buffer_add(&maker->loose, key);
}

static void add_literal(Maker *maker) {
    static const char *const literals[][2] = {
        {"true", "True"}, {"false", "False"}, {"null", "None"}};
    const char *const *spellings = RANDOM_PICK(&maker->random, literals);
    buffer_add_string(&maker->strict, spellings[0]);
    buffer_add_string(&maker->loose, spellings[takes(maker, REPAIR_PYTHON_LITERALS)]);
}

static void add_container(Maker *maker, bool object, int depth);

static void add_value(Maker *maker, int depth) {
    static const char *const numbers[] = {"0", "-7", "1.50", "1e999", "-2E-3", "9007199254740993"};
    size_t kind = random_below(&maker->random, depth < DEEPEST ? 5 : 3);
    if (kind == 0)
        add_both(maker, RANDOM_PICK(&maker->random, numbers));
    else if (kind == 1)
        add_literal(maker);
    else if (kind == 2)
        add_string(maker, "");
    else
        add_container(maker, kind == 3, depth);
}

static void add_container(Maker *maker, bool object, int depth) {
    size_t count = random_below(&maker->random, 4);
    add_both(maker, object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        add_both(maker, i ? "," : "");
        add_gap(maker);
        if (object) {
            add_key(maker, i);
            add_gap(maker);
            add_both(maker, ":");
            add_gap(maker);
        }
        add_value(maker, depth + 1);
        add_gap(maker);
    }
    if (count && takes(maker, REPAIR_TRAILING_COMMA))
        buffer_add_byte(&maker->loose, ',');
    add_gap(maker);
    add_both(maker, object ? "}" : "]");
}

/* Writes what comes before a value and the value. Returns where the value starts. */
static size_t start_text(Maker *maker, RepairKinds liberties) {
    static const char *const reasoning[] = {"<think>try {\"a\": 1} or [\"</think>",
                                            "maybe {\"a\": 1}</think>\n", "<thinking></thinking>"};
    static const char *const prose[] = {"Sure, here's the JSON:\n", "Вот {он}: ", "A 5\" nail. ",
                                        "See [the notes](x) and \\frac{a}{b}. "};
    static const char *const fences[] = {"```json\n", "```\n", "```JSON ", "~~~~ json\r\n"};
    arena_reset(&maker->arena);
    maker->strict = maker->loose = buffer_in(&maker->arena);
    maker->liberties = liberties;
    maker->taken = 0;
    if (takes(maker, REPAIR_REASONING))
        buffer_add_string(&maker->loose, RANDOM_PICK(&maker->random, reasoning));
    if (takes(maker, REPAIR_PROSE))
        buffer_add_string(&maker->loose, RANDOM_PICK(&maker->random, prose));
    if (takes(maker, REPAIR_FENCE))
        buffer_add_string(&maker->loose, RANDOM_PICK(&maker->random, fences));
    size_t start = maker->loose.length;
    add_container(maker, !chance(maker, 3), 0);
    return start;
}

static Text make_text(Maker *maker, RepairKinds liberties) {
    static const char *const prose[] = {"\nHope that's right!", " Done {ok}.", "\n\n见 \"附件\""};
    start_text(maker, liberties);
    if ((maker->taken & REPAIR_BIT(REPAIR_FENCE)) && !chance(maker, 4))
        buffer_add_string(&maker->loose, "\n```\n");
    if (takes(maker, REPAIR_PROSE))
        buffer_add_string(&maker->loose, RANDOM_PICK(&maker->random, prose));
    return buffer_text(&maker->loose);
}

static const Json *decode(Maker *maker, Text text, RepairKinds allowed, Judgement *judgement) {
    DecodeOptions options = {allowed, REPAIRS_OF_TEXT, JSON_ANY_TYPE, false};
    *judgement = (Judgement){0};
    return decode_text(&options, maker->parser, text, LAYER_PAYLOAD, judgement, &maker->arena);
}

static void assert_recovered(Maker *maker, Text text, RepairKinds allowed) {
    Judgement judgement;
    const Json *value = decode(maker, text, allowed, &judgement);
    if (!value)
        fail_msg("%.*s: %.*s", TEXT_ARG(text), TEXT_ARG(judgement.errors.first->message));
    assert_text(json_to_text(value, &maker->arena), buffer_string(&maker->strict));
    if (judgement.repairs.kinds != maker->taken)
        fail_msg("%.*s: kinds %x, not %x", TEXT_ARG(text), judgement.repairs.kinds, maker->taken);
}

static void valid_json_is_left_alone(void **state) {
    for (int round = 0; round < ROUNDS; round++)
        assert_recovered(*state, make_text(*state, 0), REPAIRS_USUAL);
}

static void a_wrapped_value_comes_back(void **state) {
    for (int round = 0; round < ROUNDS; round++)
        assert_recovered(*state, make_text(*state, REPAIRS_EXTRACTING), REPAIRS_USUAL);
}

static void a_loosened_value_comes_back_with_just_the_kinds_it_took(void **state) {
    Maker *maker = *state;
    for (int round = 0; round < ROUNDS; round++) {
        Text text = make_text(maker, REPAIRS_USUAL);
        assert_recovered(maker, text, maker->taken);
    }
}

static void a_kind_that_is_not_allowed_is_not_used_but_suggested(void **state) {
    Maker *maker = *state;
    for (int round = 0; round < ROUNDS; round++) {
        Text text = make_text(maker, REPAIRS_USUAL);
        for (int kind = 0; kind < REPAIR_NUMBERS; kind++) {
            if (!(maker->taken & REPAIR_BIT(kind)))
                continue;
            Judgement judgement;
            assert_null(decode(maker, text, REPAIRS_USUAL & ~REPAIR_BIT(kind), &judgement));
            assert_int_equal(judgement.reason, REASON_SYNTAX);
            assert_int_equal(judgement.repairable, maker->taken);
            assert_int_equal(judgement.repairs.count, 0);
        }
    }
}

static void a_value_cut_anywhere_is_truncated(void **state) {
    Maker *maker = *state;
    for (int round = 0; round < ROUNDS / 3; round++) {
        size_t start = start_text(maker, REPAIRS_USUAL);
        for (size_t cut = start + 1; cut < maker->loose.length; cut++) {
            Text text = {maker->loose.data, cut};
            Judgement judgement;
            if (decode(maker, text, REPAIRS_USUAL, &judgement) ||
                judgement.reason != REASON_TRUNCATED)
                fail_msg("%.*s: reason %d", TEXT_ARG(text), judgement.reason);
        }
    }
}

/* Whatever the damage, there is one verdict, and its places are within the text. */
static void damaged_text_gets_a_sound_verdict(void **state) {
    static const char bytes[] = "{}[],:\"'/\\*#`< \n\0\xC3";
    Maker *maker = *state;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        Text text = make_text(maker, REPAIRS_OF_TEXT);
        for (int hit = 0; hit < 2; hit++)
            maker->loose.data[random_below(&maker->random, text.length)] =
                RANDOM_PICK(&maker->random, bytes);
        Judgement judgement;
        RepairKinds allowed = REPAIRS_OF_TEXT & random_below(&maker->random, REPAIRS_OF_TEXT + 1);
        allowed = chance(maker, 2) ? allowed : REPAIRS_OF_TEXT;
        bool accepted = decode(maker, text, allowed, &judgement);
        assert_int_equal(accepted, judgement.reason == REASON_NONE);
        assert_int_equal(accepted, judgement.errors.count == 0);
        assert_int_equal(judgement.repairs.kinds & ~allowed, 0);
        EACH_FINDING (error, &judgement.errors)
            assert_true(error->at <= text.length);
        EACH_REPAIR (repair, &judgement.repairs)
            assert_true(repair->at < text.length);
    }
}

static void the_list_of_repairs_is_bounded_and_has_every_kind(void **state) {
    Maker *maker = *state;
    Buffer text = buffer_in(&maker->arena);
    buffer_add_byte(&text, '[');
    for (int i = 0; i < 5000; i++)
        buffer_add_string(&text, "True,");
    buffer_add_byte(&text, ']');
    Judgement judgement;
    assert_int_equal(decode(maker, buffer_text(&text), REPAIRS_OF_TEXT, &judgement)->length, 5000);
    assert_int_equal(judgement.repairs.count, LISTED_OF_ONE_REPAIR + 1);
    assert_int_equal(judgement.repairs.last->kind, REPAIR_TRAILING_COMMA);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(valid_json_is_left_alone),
        TEST(a_wrapped_value_comes_back),
        TEST(a_loosened_value_comes_back_with_just_the_kinds_it_took),
        TEST(a_kind_that_is_not_allowed_is_not_used_but_suggested),
        TEST(a_value_cut_anywhere_is_truncated),
        TEST(damaged_text_gets_a_sound_verdict),
        TEST(the_list_of_repairs_is_bounded_and_has_every_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
