#include "unit.h"

#include "guarded_pages.h"
#include "same_parse.h"
#include "json/duplicates.h"
#include "json/write.h"

static void add_string(Buffer *out, Random *random) {
    static const char *const pieces[] = {
        "a",       "true",
        " ",       "\\\"",
        "\\\\",    "\\n",
        "\\u00e9", "é",
        "订",      "😀",
        "}",       "\\ud83d\\ude00",
        ",",       "1e",
        "\\/\\b",  "a run of more bytes than any vector has, or than one word of a map"};
    buffer_add_byte(out, '"');
    for (size_t count = random_below(random, 5); count; count--)
        buffer_add_string(out, RANDOM_PICK(random, pieces));
    buffer_add_byte(out, '"');
}

static void add_space(Buffer *out, Random *random) {
    static const char *const spaces[] = {"", "", "", " ", "\t ", "\r"};
    buffer_add_string(out, RANDOM_PICK(random, spaces));
}

static void add_value(Buffer *out, Random *random, int depth);

static void add_container(Buffer *out, Random *random, int depth, bool is_object) {
    buffer_add_byte(out, is_object ? '{' : '[');
    for (size_t i = 0, count = random_below(random, 4); i < count; i++) {
        buffer_add_string(out, i ? "," : "");
        add_space(out, random);
        if (is_object) {
            add_string(out, random);
            add_space(out, random);
            buffer_add_byte(out, ':');
        }
        add_value(out, random, depth - 1);
        add_space(out, random);
    }
    buffer_add_byte(out, is_object ? '}' : ']');
}

static void add_value(Buffer *out, Random *random, int depth) {
    static const char *const scalars[] = {"true", "false", "null", "0",
                                          "-12",  "3.25",  "1e+9", "-0.5E-3"};
    size_t kind = random_below(random, depth > 0 ? 4 : 2);
    if (kind == 0)
        buffer_add_string(out, RANDOM_PICK(random, scalars));
    else if (kind == 1)
        add_string(out, random);
    else
        add_container(out, random, depth, kind == 2);
}

/* One parser reads them all, as in a run, so that nothing may leak from one text to the next. */
static void every_proper_prefix_of_an_object_is_truncated(void **state) {
    (void)state;
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    Random random = {1};
    Arena arena = {0};
    for (int round = 0; round < 3000; round++, arena_reset(&arena)) {
        Buffer object = buffer_in(&arena);
        add_container(&object, &random, 3, true);
        for (size_t length = 1; length < object.length; length++) {
            JsonResult result = json_parse(parser, (Text){object.data, length}, &arena);
            if (result.value || result.fault.kind != JSON_TRUNCATED)
                fail_msg("not truncated: %.*s", (int)length, object.data);
        }
        assert_non_null(json_parse(parser, buffer_text(&object), &arena).value);
    }
    arena_free(&arena);
    json_parser_free(parser);
}

/* If a text is wrong, no ending mends it; so no prefix of a good or a cut text is wrong. */
static void wrong_text_stays_wrong_however_it_goes_on(void **state) {
    (void)state;
    static const char noise[] = "{}[]\":,\\ 0e.-tux\f";
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    Random random = {2};
    Arena arena = {0};
    size_t wrong_texts = 0;
    for (int round = 0; round < 3000; round++, arena_reset(&arena)) {
        Buffer text = buffer_in(&arena);
        add_container(&text, &random, 2, true);
        text.data[random_below(&random, text.length)] =
            noise[random_below(&random, sizeof noise - 1)];
        bool was_wrong = false;
        for (size_t length = 1; length <= text.length; length++) {
            JsonResult result = json_parse(parser, (Text){text.data, length}, &arena);
            if (was_wrong && (result.value || result.fault.kind == JSON_TRUNCATED))
                fail_msg("a prefix of this was called wrong: %.*s", (int)length, text.data);
            was_wrong |= !result.value && result.fault.kind == JSON_SYNTAX;
            assert_true(result.value || result.fault.at <= length);
        }
        wrong_texts += was_wrong;
    }
    assert_in_range(wrong_texts, 1000, 2999);
    arena_free(&arena);
    json_parser_free(parser);
}

static void writing_a_tape_is_stable_and_known_to_be(void **state) {
    (void)state;
    Random random = {3};
    Arena arena = {0};
    for (int round = 0; round < 3000; round++, arena_reset(&arena)) {
        Buffer source = buffer_in(&arena);
        add_value(&source, &random, 3);
        const Json *value = tape_of(buffer_string(&source), &arena);
        const char *written = arena_copy(&arena, json_to_text(value, &arena)).data;
        assert_text(json_to_text(tape_of(written, &arena), &arena), written);
        bool is_same = strcmp(written, source.data) == 0 && !strchr(written, '\\');
        assert_int_equal(json_is_written_as(value, buffer_text(&source)), is_same);
    }
    arena_free(&arena);
}

static void assert_same_parse(Text text, size_t max_depth, Arena *arena) {
    const char *difference = parsers_differ(text, max_depth, arena);
    if (difference)
        fail_msg("%s: %.*s", difference, TEXT_ARG(text));
}

static void damage(Buffer *text, Random *random) {
    static const char *const noise[] = {"{",
                                        "}",
                                        "[",
                                        "]",
                                        "\"",
                                        ":",
                                        ",",
                                        "\\",
                                        " ",
                                        "0",
                                        "e",
                                        ".",
                                        "-",
                                        "t",
                                        "\t",
                                        "\v",
                                        "\f",
                                        "\x7F",
                                        "\x80",
                                        "\xC2",
                                        "\xFF",
                                        "\xC0\x80",
                                        "\xE2\x82",
                                        "\\ud800",
                                        "\\uDC00",
                                        "\\u0000",
                                        "\\u12",
                                        "\\x",
                                        "\xED\xA0\x80",
                                        "\xF4\x90\x80\x80",
                                        "\xF4\x8F\xBF\xBF",
                                        "\\udbff\\udfff",
                                        "\\ud800\\u0041"};
    const char *chosen = RANDOM_PICK(random, noise);
    Text piece = {chosen, strlen(chosen)};
    size_t at = random_below(random, text->length + 1), moved = text->length - at;
    buffer_add(text, piece);
    if (random_below(random, 2))
        memmove(text->data + at + piece.length, text->data + at, moved);
    else if (moved >= piece.length)
        text->length -= piece.length;
    memcpy(text->data + at, piece.data, piece.length);
}

/* Each text lies against a page that cannot be read, on one side and then on the other. */
static void the_scanner_agrees_with_yajl_and_stays_within_its_text(void **state) {
    (void)state;
    GuardedPages pages = guarded_pages_new();
    Random random = {4};
    Arena arena = {0};
    size_t scanned = 0;
    for (int round = 0; round < 20000; round++, arena_reset(&arena)) {
        Buffer text = buffer_in(&arena);
        add_space(&text, &random);
        add_value(&text, &random, 4);
        add_space(&text, &random);
        for (size_t count = random_below(&random, 3); count; count--)
            damage(&text, &random);
        if (random_below(&random, 8) == 0)
            text.length = random_below(&random, text.length);
        size_t max_depth = 2 + random_below(&random, 8);
        assert_same_parse(at_first_page(pages, buffer_text(&text)), max_depth, &arena);
        assert_same_parse(at_last_page(pages, buffer_text(&text)), max_depth, &arena);
        scanned += parse_by(JSON_BY_SCANNER, buffer_text(&text), max_depth, &arena).was_scanned;
    }
    assert_in_range(scanned, 2000, 10000);
    arena_free(&arena);
}

static void the_scanner_decodes_every_code_unit_as_yajl_does(void **state) {
    (void)state;
    Arena arena = {0};
    for (unsigned unit = 0; unit < 0x10000; unit += unit < 0x900 ? 1 : 7, arena_reset(&arena))
        assert_same_parse(arena_printf(&arena, "[\"\\u%04x\"]", unit), 1, &arena);
    for (unsigned i = 0; i < 0x400; i++, arena_reset(&arena))
        assert_same_parse(arena_printf(&arena, "[\"\\u%X\\u%x\"]", 0xD800 + i, 0xDFFF - i), 1,
                          &arena);
    arena_free(&arena);
}

/* The room for a tape is reckoned in one way for short texts, and in another for long ones. */
static void the_densest_texts_fit_their_tapes(void **state) {
    (void)state;
    static const char *const items[] = {"0,", "[],", "{\"\":0},", "\"\\n\","};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        for (size_t count = 1; count < 100000; count = count * 3 + 1, arena_reset(&arena)) {
            Buffer text = buffer_in(&arena);
            buffer_add(&text, TEXT("[\"\\t\","));
            for (size_t j = 0; j < count; j++)
                buffer_add_string(&text, items[i]);
            buffer_add(&text, TEXT("0]"));
            assert_same_parse(buffer_text(&text), 2, &arena);
            /* This string's copy lies just after the tape. */
            assert_text(json_text(tape_of(buffer_string(&text), &arena) + 1), "\t");
        }
    }
    arena_free(&arena);
}

/* Long enough to be written in pieces, with characters and escapes across their ends. */
static void a_written_string_reads_back_the_same(void **state) {
    (void)state;
    static const char *const pieces[][2] = {
        {"a", "a"},
        {"\"", "\""},
        {"\\", "\\"},
        {"\n", "\n"},
        {"\x01", "\x01"},
        {"\x7F", "\x7F"},
        {"é", "é"},
        {"😀", "😀"},
        {"\xFF", "\uFFFD"},
        {"a run that is longer than one vector", "a run that is longer than one vector"}};
    GuardedPages pages = guarded_pages_new();
    Random random = {5};
    Arena arena = {0};
    for (int round = 0; round < 3000; round++, arena_reset(&arena)) {
        Buffer text = buffer_in(&arena), expected = buffer_in(&arena);
        size_t kinds = 1 + random_below(&random, COUNT_OF(pieces));
        for (size_t count = random_below(&random, round % 20 ? 40 : 5000); count; count--) {
            const char *const *piece = pieces[random_below(&random, kinds)];
            buffer_add_string(&text, piece[0]);
            buffer_add_string(&expected, piece[1]);
        }
        Text written = json_quote(at_last_page(pages, buffer_text(&text)), &arena);
        assert_text(json_string(parse_by(JSON_BY_YAJL, written, 1, &arena).value),
                    buffer_string(&expected));
    }
    arena_free(&arena);
}

static void a_repeated_key_is_found_in_an_object_of_any_size(void **state) {
    (void)state;
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    Arena arena = {0};
    for (size_t size = 1; size < 70; size++) {
        for (size_t last = 0; last <= size; last++, arena_reset(&arena)) {
            Buffer text = buffer_in(&arena);
            for (size_t i = 0; i < size; i++)
                buffer_printf(&text, "%c\"k%zu\":{\"k0\":0}", i ? ',' : '{', i);
            buffer_printf(&text, ",\"\\u006b%zu\":1}", last);
            JsonResult result = json_parse(parser, buffer_text(&text), &arena);
            assert_int_equal(result.has_duplicate_keys, last < size);
            assert_int_equal(json_keep_last_keys(result.value, &arena)->length,
                             size + (last == size));
        }
    }
    arena_free(&arena);
    json_parser_free(parser);
}

static void cut_text_gives_only_the_values_that_it_finished(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"a\":1,\"b\":[true,\"x", "{\"a\":1,\"b\":[true]}"},
        {"{\"a\":{\"b\":2},\"c\":12", "{\"a\":{\"b\":2}}"},
        {"[{\"a\":", "[{}]"},
    };
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(json_to_text(json_parse(parser, text_of(cases[i][0]), &arena).finished, &arena),
                    cases[i][1]);
    arena_free(&arena);
    json_parser_free(parser);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_proper_prefix_of_an_object_is_truncated),
        cmocka_unit_test(wrong_text_stays_wrong_however_it_goes_on),
        cmocka_unit_test(writing_a_tape_is_stable_and_known_to_be),
        cmocka_unit_test(the_scanner_agrees_with_yajl_and_stays_within_its_text),
        cmocka_unit_test(the_scanner_decodes_every_code_unit_as_yajl_does),
        cmocka_unit_test(the_densest_texts_fit_their_tapes),
        cmocka_unit_test(a_written_string_reads_back_the_same),
        cmocka_unit_test(a_repeated_key_is_found_in_an_object_of_any_size),
        cmocka_unit_test(cut_text_gives_only_the_values_that_it_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
