/* The guard on a model's later answers: small cases, and its soundness on random values.
 * tests/cases/guard.jsonl has those that need a schema. */
#include "unit.h"

#include "guard/enum_match.h"
#include "guard/guard.h"
#include "payload/decode.h"
#include "json/pointer.h"
#include "json/write.h"

typedef enum { PASSES, REFUSED, UNGUARDED } Ruling;

typedef struct {
    const char *first, *answer;
    Ruling ruling;
    const char *named, *kept; /* pointers, or NULL */
    const char *between;      /* an earlier answer that repeats a key, or NULL */
} Trial;

static Judgement decoded(const char *text, bool allow_duplicate_keys, const Guard *guard) {
    DecodeOptions options = {.root_types = JSON_ANY_TYPE,
                             .allow_duplicate_keys = allow_duplicate_keys};
    Judgement judgement = {.payload_text = text_of(text)};
    judgement.value = decode_text(&options, guard->parser, judgement.payload_text, LAYER_PAYLOAD,
                                  &judgement, guard->arena);
    return judgement;
}

static Ruling rule_on(const Trial *trial, Arena *arena) {
    Text pointer = text_of(trial->kept);
    TextList kept = {&pointer, trial->kept != NULL};
    Guard guard = {&kept, JSON_ANY_TYPE, json_parser_new(JSON_DEFAULT_DEPTH), arena};
    Judgement first = decoded(trial->first, false, &guard);
    Judgement answer = decoded(trial->answer, true, &guard);
    assert_non_null(answer.value);
    if (first.value) {
        first.reason = REASON_RULE;
        findings_add(&first.errors, STAGE_RULES, TEXT("rule"), TEXT("wrong"), arena)->path =
            text_of(trial->named);
    }
    Findings changes = {0};
    bool is_guarded = guard_learn(&guard, text_of(trial->first), &first);
    if (trial->between) {
        Judgement between = decoded(trial->between, false, &guard);
        guard_learn(&guard, between.payload_text, &between);
    }
    if (is_guarded)
        guard_check(&guard, answer.value, &answer, &changes);
    json_parser_free(guard.parser);
    guard_free(&guard);
    return !is_guarded ? UNGUARDED : changes.first ? REFUSED : PASSES;
}

static void check(Trial trial) {
    static const char *const names[] = {"passes", "is refused", "is unguarded"};
    Arena arena = {0};
    Ruling ruling = rule_on(&trial, &arena);
    arena_free(&arena);
    if (ruling != trial.ruling)
        fail_msg("after %s, with %s named, %s %s", trial.first,
                 trial.named ? trial.named : "nothing", trial.answer, names[ruling]);
}

/* In these tables a backquote stands for a double quote. */
static const char *requoted(const char *text, Arena *arena) {
    Buffer out = buffer_in(arena);
    for (; *text; text++)
        buffer_add_byte(&out, (char)(*text == '`' ? '"' : *text));
    return buffer_string(&out);
}

static void check_table(const Trial *trials, size_t count) {
    Arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        Trial trial = trials[i];
        trial.first = requoted(trial.first, &arena);
        trial.answer = requoted(trial.answer, &arena);
        check(trial);
    }
    arena_free(&arena);
}

static void only_named_members_may_differ(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"{`a`:1,`ab`:2}", "{`a`:1,`ab`:3}", REFUSED, "/a"},
        {"{`a`:{`b`:1}}", "{`a`:[]}", PASSES, "/a"},
        {"{`a`:{`b`:1}}", "{}", REFUSED, "/a/b"},
        {"{`a/b`:1,`a`:{`b`:1}}", "{`a/b`:2,`a`:{`b`:1}}", REFUSED, "/a/b"},
        {"{`a/b`:1}", "{`a/b`:2}", PASSES, "/a~1b"},
        {"{``:1}", "{``:2}", REFUSED, ""},
        {"{``:1}", "{``:2}", PASSES, "/"},
        {"{`a`:1}", "{`a`:2}", REFUSED},
        {"[1,2,3]", "[1,3]", REFUSED, "/1"},
        {"[1,2,3]", "[1,2]", PASSES, "/2"},
        {"[9007199254740993,0]", "[9007199254740992,1]", REFUSED, "/1"},
        {"{`a`:null,`b`:0}", "{`b`:1}", REFUSED, "/b"},
        {"{`v`:[{`k`:1,`n`:0}]}", "{`v`:[{`k`:1,`n`:1}]}", PASSES, "/v", "/v/*/k"},
        {"{`v`:[{`k`:1,`n`:0}]}", "{`v`:[{`k`:2,`n`:1}]}", REFUSED, "/v", "/v/*/k"},
        {"{`v`:[{`k`:1}]}", "{`v`:[{`k`:1},{`k`:1}]}", REFUSED, "/v", "/v/*/k"},
        {"{`v`:[{`k`:1}]}", "{`v`:null}", REFUSED, "/v", "/v/0/k"},
        {"{`v`:{`k`:1}}", "{`v`:{`k`:2}}", REFUSED, "/v/k", "/v"},
        {"{}", "{`k`:2}", REFUSED, "/k", "/k"},
    };
    check_table(trials, COUNT_OF(trials));
}

static void broken_text_keeps_its_tokens(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"Here are 2: {a:'x', b:True,} // ok", "{`b`:true,`a`:`x`}", PASSES},
        {"{`a`:1,`b`:2,}", "{`a`:2,`b`:1}", REFUSED},
        {"{`a`:1 `b`:2}", "{`a`:2,`b`:1}", REFUSED},
        {"{`a`:1.0 `b`:None}", "{`a`:1,`b`:null}", PASSES},
        {"{`a`:`B200` `b`:2}", "{`a`:`B20`,`b`:2}", REFUSED},
        {"{`a`:1 `b`:2}", "{`a`:`1`,`b`:2}", REFUSED},
        {"{`a`:1 `b`:2}", "{`a`:1}", REFUSED},
        {"{`a`:1 `b`:2}", "{`a`:1,`b`:2,`c`:{}}", REFUSED},
        {"{`a`:1 `b`:2}", "[`a`,1,`b`,2]", REFUSED},
        {"{`a`:[] `b`:2}", "{`a`:{},`b`:2}", REFUSED},
        {"{`a`:`x` `b`:`y`}", "{`a`:`x\\` \\`b\\`:\\`y`}", REFUSED},
        {"{`a`:B200}", "{`a`:`B200`}", PASSES},
        {"{`a`:NaN}", "{`a`:0}", REFUSED},
        {"{`a`:1,000}", "{`a`:1}", REFUSED},
        {"{`a`:`say `hi there` now`}", "{`a`:`say \\`hi there\\` now`}", PASSES},
        {"{`a`:`say `hi` now`}", "{`a`:`say hi now`}", REFUSED},
        {"{`a`:`C:\\dir\\new`}", "{`a`:`C:\\\\dir\\\\new`}", PASSES},
        {"{`a`:`\\u00e9\n` `b`:'it\\'s'}", "{`a`:`é\\n`,`b`:`it's`}", PASSES},
        {"{`a`:[1,2},`b`:3}", "{`a`:[1,2],`b`:3}", PASSES},
        {"{`a`:1},`b`:2}", "{`a`:1,`b`:2}", PASSES},
        {"{`a`:1},`b`:2}", "{`a`:1}", REFUSED},
        {"~~~json\n{`a`:[1,2}\n~~~", "{`a`:[1,2]}", PASSES},
        {"{`a`:1 `b`:2", "{`a`:1,`b`:2}", UNGUARDED},
        {"{`a`:1}{`a`:2}", "{`a`:1}", UNGUARDED},
        {"Sorry, no.", "{}", UNGUARDED},
        {"Dear Anna, your lamps are here :-}", "{}", UNGUARDED},
        {"sku: `B2`, qty: 2}", "{`sku`:`B2`,`qty`:2}", PASSES},
    };
    check_table(trials, COUNT_OF(trials));
}

static void broken_text_keeps_its_nesting(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"{`a`:{`x`:1} `b`:2}", "{`a`:{`x`:1},`b`:2}", PASSES},
        {"{`a`:{`x`:1} `b`:2}", "{`a`:{`x`:1,`b`:2}}", REFUSED},
        {"{`a` {`x`:1},`b`:2}", "{`a`:{`x`:1,`b`:2}}", REFUSED},
        {"[[1,2] [3]]", "[[1],[2,3]]", REFUSED},
        {"{`a`:1 `b`:2}", "{`a`:[1],`b`:2}", REFUSED},
        {"[`a` 1]", "{`a`:1}", REFUSED},
        {"[{`a`:1,{`a`:2}]", "[{`a`:1},{`a`:2}]", PASSES},
        {"{`a`:[1,2},`b`:{`x`:1},`c`:3}", "{`a`:[1,2],`b`:{`x`:1,`c`:3}}", REFUSED},
        {"{`o`:{`a`:[1},`b`:2}", "{`o`:{`a`:[1]},`b`:2}", PASSES},
        {"{`a`:[{`x`:1]}}", "{`a`:[{`x`:1}]}", PASSES},
        {"{`a`:[}", "{`a`:[]}", PASSES},
        {"{`a`:{`x`,`y`}}", "{`a`:[`x`,`y`]}", PASSES},
        {"{`a`:`x`,`y`}", "{`a`:[`x`,`y`]}", PASSES},
        {"{`a`:[`x`:1]}", "{`a`:{`x`:1}}", PASSES},
        {"`a`:1,`b`:[2]}", "{`a`:1,`b`:[2]}", PASSES},
    };
    check_table(trials, COUNT_OF(trials));
}

static void broken_text_must_show_that_it_is_whole(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"{`v`:[{`a`:1 `b`:2}", "{`v`:[{`a`:1,`b`:2}]}", UNGUARDED},
        {"{`a`:1 `b`:[2]", "{`a`:1,`b`:[2]}", UNGUARDED},
        {"{`a`:1 `b`:{}", "{`a`:1,`b`:{}}", UNGUARDED},
        {"{`v`:[{`a`:[1},{`a`:2}", "{`v`:[{`a`:[1]},{`a`:2}]}", UNGUARDED},
        {"~~~json\n{`a`:1,`b`:2\n~~~\nAnything else?", "{`a`:1,`b`:2}", PASSES},
        {"~~~json\n{`a`:1,`b`:2\n~~~", "{`a`:1,`b`:2,`c`:3}", REFUSED},
        {"~~~\n{`a`:1\n~~~\nNo:\n~~~\n{`a`:2}\n~~~", "{`a`:1}", UNGUARDED},
        {"Here:\n~~~json\n{`a`:1},`b`:2}\n~~~\nDone.", "{`a`:1,`b`:2}", PASSES},
        {"~~~\nSorry, no.\n~~~", "{}", UNGUARDED},
    };
    check_table(trials, COUNT_OF(trials));
}

static void broken_tokens_may_be_spelled_as_json_does(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"[0,.5,-.5,+1,5.]", "[0,0.5,-0.5,1,5]", PASSES},
        {"{`a`:.5}", "{`a`:5}", REFUSED},
        {"{`a`:+-1}", "{`a`:-1}", REFUSED},
        {"{`a`:1.2.}", "{`a`:1.2}", REFUSED},
        {"{`a`:+4930}", "{`a`:`+4930`}", PASSES},
        {"{`a`:007}", "{`a`:`007`}", PASSES},
        {"{`a`:007}", "{`a`:7}", REFUSED},
        {"{`a`:New York,`b`:1}", "{`a`:`New York`,`b`:1}", PASSES},
        {"{`a`:2 dozen}", "{`a`:2}", REFUSED},
        {"{`a`:1 500}", "{`a`:[1,500]}", REFUSED},
        {"{a:1 b:2}", "{`a`:1,`b`:2}", PASSES},
        {"{`a`:`5` disk`,`b`:`x`}", "{`a`:`5\\` disk`,`b`:`x`}", PASSES},
        {"{`a`:`5` disk`,`b`:`x`}", "{`a`:`5 disk`,`b`:`x`}", REFUSED},
        {"{`a`:`27``,`b`:1}", "{`a`:`27\\``,`b`:1}", PASSES},
        {"{`a`:`say `hi``}", "{`a`:`say \\`hi\\``}", PASSES},
        {"{`a`:`say `hi, you` now`}", "{`a`:`say \\`hi, you\\` now`}", PASSES},
        {"{“a b”: “x, y”, “c”: 1}", "{`a b`:`x, y`,`c`:1}", PASSES},
        {"{“a”: “1”}", "{`a`:1}", REFUSED},
        {"{`a`: “x}", "{`a`:`x`}", UNGUARDED},
        {"[`a`1,`b`]", "[`a`,1,`b`]", PASSES},
    };
    check_table(trials, COUNT_OF(trials));
}

static void a_syntax_error_does_not_free_a_repeated_key(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"{`k`:`A`,`n`:1,`k`:`B`,`n`:2,}", "{`k`:`B`,`n`:2}", REFUSED},
        {"{`n`:1,`n`:2,}", "{`n`:1,`n`:2}", PASSES},
        {"{`n`:1 `n`:2}", "{`n`:1,`n`:2}", PASSES},
        {"{`n`:1 `n`:2}", "{`n`:3,`n`:2}", REFUSED},
        {"{`n`:1,`n`:2,}", "{`n`:1}", PASSES, .between = "{\"n\":1,\"n\":2}"},
        {"{`n`:1,`n`:2,}", "{`n`:3}", REFUSED, .between = "{\"n\":3,\"n\":2}"},
    };
    check_table(trials, COUNT_OF(trials));
}

static void a_repeated_key_keeps_one_of_its_values(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"{`p`:1,`p`:2}", "{`p`:1}", PASSES},
        {"{`p`:1,`p`:2}", "{`p`:2.0}", PASSES},
        {"{`p`:`1`,`p`:`2`}", "{`p`:1}", PASSES},
        {"{`p`:1,`p`:2}", "{`p`:900}", REFUSED},
        {"{`p`:1,`p`:2}", "{}", REFUSED},
        {"[{`a/b`:[1],`a/b`:[2]}]", "[{`a/b`:[1]}]", PASSES},
        {"[{`a/b`:[1],`a/b`:[2]}]", "[{`a/b`:[3]}]", REFUSED},
        {"[{`p`:1,`p`:2},{`p`:3}]", "[{`p`:3},{`p`:3}]", REFUSED},
    };
    check_table(trials, COUNT_OF(trials));
}

static Judgement failing(const char *text, const char *rule, const char *path, const Guard *guard) {
    Judgement judgement = decoded(requoted(text, guard->arena), false, guard);
    judgement.reason = REASON_SCHEMA;
    findings_add(&judgement.errors, STAGE_SCHEMA, text_of(rule), TEXT("wrong"), guard->arena)
        ->path = text_of(path);
    return judgement;
}

static bool passes(Guard *guard, const char *text) {
    Judgement answer = decoded(requoted(text, guard->arena), false, guard);
    Findings changes = {0};
    guard_check(guard, answer.value, &answer, &changes);
    return !changes.first;
}

static void a_repeated_element_may_go(void **state) {
    (void)state;
    Arena arena = {0};
    Guard guard = {&(TextList){0}, JSON_ANY_TYPE, json_parser_new(JSON_DEFAULT_DEPTH), &arena};
    Judgement first = failing("[1,1,2,3]", "uniqueItems", "/1", &guard);
    assert_true(guard_learn(&guard, first.payload_text, &first));
    assert_true(passes(&guard, "[1,7,2,3]"));
    assert_false(passes(&guard, "[1,2]"));
    assert_false(passes(&guard, "[1,3,2]"));
    assert_false(passes(&guard, "[1,7,3]"));
    assert_true(passes(&guard, "[1,2,3]"));

    /* The next error counts in the shorter array. */
    Judgement second = failing("[1,2,3]", "maximum", "/2", &guard);
    assert_true(guard_learn(&guard, second.payload_text, &second));
    assert_true(passes(&guard, "[1,2,0]"));
    assert_false(passes(&guard, "[1,0,3]"));
    json_parser_free(guard.parser);
    guard_free(&guard);
    arena_free(&arena);
}

static void cut_text_keeps_what_it_finished(void **state) {
    (void)state;
    static const Trial trials[] = {
        {"{`a`:1,`b`:1", "{`a`:1,`b`:12,`c`:3}", PASSES},
        {"{`a`:1,`b`:`x", "{`a`:2,`b`:`xy`}", REFUSED},
        {"{`a`:[1],`b", "{`a`:[1,2],`b`:0}", REFUSED},
        {"{`a`:[1]", "{`a`:[1,2]}", REFUSED},
        {"{`a`:[1,", "{`a`:[1,2]}", PASSES},
        {"{`a`:[1,", "{`a`:[]}", REFUSED},
        {"{`a`:[1],`b`:[", "{`a`:[1,2],`b`:[]}", REFUSED},
        {"[[1],[`x", "[[1,2],[`x`]]", REFUSED},
        {"{`a`:{`x`:1},`b`:{`x`:1,", "{`a`:{`x`:1,`y`:2},`b`:{`x`:1}}", REFUSED},
    };
    check_table(trials, COUNT_OF(trials));
}

/* The properties. Keys within an object differ, and so do all of these scalars. */
enum { ROUNDS = 4000, DEEPEST = 3 };

static const char *const scalars[] = {"0",     "2",         "12",      "-2",       "2.5",
                                      "\"2\"", "\"\"",      "\"B20\"", "\"B200\"", "true",
                                      "null",  "\"a,b:}\"", "false",   "\"\\\"\""};

static void add_random_value(Buffer *out, Random *random, int depth) {
    static const char *const keys[] = {"a", "ab", "a/b", "0", "", "~"};
    if (depth == DEEPEST || (depth && random_below(random, 2))) {
        buffer_add_string(out, RANDOM_PICK(random, scalars));
        return;
    }
    bool is_object = random_below(random, 2);
    buffer_add_byte(out, is_object ? '{' : '[');
    size_t count = random_below(random, 3) + (depth ? 0 : 2), key = random_below(random, 3);
    for (size_t i = 0; i < count; i++) {
        if (is_object)
            json_write_key(out, text_of(keys[key++]));
        else
            json_write_comma(out);
        add_random_value(out, random, depth + 1);
    }
    buffer_add_byte(out, is_object ? '}' : ']');
}

typedef enum { EDIT_REPLACE, EDIT_DROP, EDIT_GROW } Edit;

/* Writes `value` with one edit at `target`, which makes it a different value. */
static void add_edited(Buffer *out, const Json *value, const Json *target, Edit edit,
                       Random *random) {
    bool is_object = value->type == JSON_OBJECT, is_scalar = value->type < JSON_ARRAY;
    if (value == target && (is_scalar || edit == EDIT_REPLACE)) {
        const char *other;
        do
            other = RANDOM_PICK(random, scalars);
        while (text_is(json_to_text(value, out->arena), other));
        buffer_add_string(out, other);
        return;
    }
    if (is_scalar) {
        json_write(out, value);
        return;
    }
    buffer_add_byte(out, is_object ? '{' : '[');
    for (const Json *item = value + 1; item < json_next(value); item = json_next(item)) {
        const Json *key = is_object ? item++ : NULL;
        if (item == target && edit == EDIT_DROP)
            continue;
        if (key)
            json_write_key(out, json_text(key));
        else
            json_write_comma(out);
        add_edited(out, item, target, edit, random);
    }
    if (value == target) {
        json_write_comma(out);
        buffer_add_string(out, is_object ? "\"new\":7" : "7");
    }
    buffer_add_byte(out, is_object ? '}' : ']');
}

typedef struct {
    const char *text, *edited;
    const Json *root, *target; /* the target is not the root */
    Edit edit;
} Sample;

static const Json *random_member(const Json *root, Random *random, Arena *arena) {
    const Json *node = root + 1 + random_below(random, root->span - 1u);
    return pointer_get(root, pointer_of(root, node, arena)); /* a key stands for its value */
}

static Sample random_sample(Random *random, Arena *arena) {
    Buffer text = buffer_in(arena), edited = buffer_in(arena);
    add_random_value(&text, random, 0);
    Sample sample = {buffer_string(&text), .edit = (Edit)random_below(random, 3)};
    sample.root = tape_of(sample.text, arena);
    sample.target = random_member(sample.root, random, arena);
    add_edited(&edited, sample.root, sample.target, sample.edit, random);
    sample.edited = buffer_string(&edited);
    return sample;
}

static const char *path_of(const Sample *sample, const Json *node, Arena *arena) {
    return arena_copy(arena, pointer_of(sample->root, node, arena)).data;
}

static void an_edit_passes_just_where_an_error_is(void **state) {
    (void)state;
    Random random = {1};
    Arena arena = {0};
    for (int round = 0; round < ROUNDS; round++, arena_reset(&arena)) {
        Sample sample = random_sample(&random, &arena);
        const Json *named = random_member(sample.root, &random, &arena);
        const char *path = path_of(&sample, named, &arena);
        bool is_inside = named < sample.target && sample.target < json_next(named);
        bool is_around = sample.target < named && named < json_next(sample.target);
        check((Trial){sample.text, sample.text, PASSES, path, path});
        if (is_inside || (named == sample.target && sample.edit != EDIT_DROP)) {
            check((Trial){sample.text, sample.edited, PASSES, path});
            check((Trial){sample.text, sample.edited, REFUSED, path, path});
        } else if (sample.edit != EDIT_DROP || is_around || named < sample.target) {
            /* To drop an element moves those after it, which may all be equal or named. */
            check((Trial){sample.text, sample.edited, REFUSED, path});
        }
    }
    arena_free(&arena);
}

/* Without the commas between items, or with one too many, which a repair can read. */
static const char *broken(const char *text, bool repairable, Arena *arena) {
    Buffer out = buffer_in(arena);
    for (const char *at = text; *at; at++) {
        if (repairable && !at[1])
            buffer_add_byte(&out, ',');
        buffer_add_byte(&out, (char)(!repairable && *at == ',' && at[1] != 'b' ? ' ' : *at));
    }
    return buffer_string(&out);
}

static void no_edit_passes_as_a_mending_of_syntax(void **state) {
    (void)state;
    Random random = {2};
    Arena arena = {0};
    for (int round = 0; round < ROUNDS; round++, arena_reset(&arena)) {
        Sample sample = random_sample(&random, &arena);
        const char *first = broken(sample.text, round % 2, &arena);
        check((Trial){first, sample.text, PASSES});
        check((Trial){first, sample.edited, REFUSED});
    }
    arena_free(&arena);
}

static void no_edit_passes_in_what_a_cut_had_finished(void **state) {
    (void)state;
    Random random = {3};
    Arena arena = {0};
    for (int round = 0; round < ROUNDS; round++, arena_reset(&arena)) {
        Sample sample = random_sample(&random, &arena);
        Text text = text_of(sample.text);
        Text cut = text_slice(text, 0, 1 + random_below(&random, text.length - 1));
        check((Trial){arena_copy(&arena, cut).data, sample.text, PASSES});
        /* The whole value, as a finished item before a cut. */
        check((Trial){arena_printf(&arena, "[%s,%.*s", sample.text, TEXT_ARG(cut)).data,
                      arena_printf(&arena, "[%s,%s]", sample.edited, sample.text).data, REFUSED});
    }
    arena_free(&arena);
}

static Json random_phrase(Random *random, Arena *arena) {
    static const char *const pieces[] = {"un", "not", "a", "2", "paid", "y", "e", "s", "É",
                                         "ﬃ",  " ",   "-", ".", "'",    "/", "+", "\n"};
    Buffer phrase = buffer_in(arena);
    for (size_t count = random_below(random, 6); count; count--)
        buffer_add_string(&phrase, RANDOM_PICK(random, pieces));
    return json_scalar(JSON_STRING, buffer_text(&phrase));
}

static void a_choice_may_stay_as_it_was_and_may_not_be_denied(void **state) {
    (void)state;
    Random random = {4};
    Arena arena = {0};
    for (int round = 0; round < ROUNDS; round++, arena_reset(&arena)) {
        Json wrong = random_phrase(&random, &arena), other = random_phrase(&random, &arena);
        Json paid = json_scalar(JSON_STRING, TEXT("paid"));
        Json denial = json_scalar(
            JSON_STRING, arena_printf(&arena, "not %.*s paid", TEXT_ARG(json_text(&wrong))));
        AllowedValues allowed = {{(const Json *[]){&other, &paid}, 2}};
        assert_true(enum_match_keeps(&wrong, &wrong, allowed, &arena));
        assert_false(enum_match_keeps(&denial, &paid, allowed, &arena));
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_named_members_may_differ),
        cmocka_unit_test(broken_text_keeps_its_tokens),
        cmocka_unit_test(broken_text_keeps_its_nesting),
        cmocka_unit_test(broken_text_must_show_that_it_is_whole),
        cmocka_unit_test(broken_tokens_may_be_spelled_as_json_does),
        cmocka_unit_test(a_syntax_error_does_not_free_a_repeated_key),
        cmocka_unit_test(a_repeated_key_keeps_one_of_its_values),
        cmocka_unit_test(a_repeated_element_may_go),
        cmocka_unit_test(cut_text_keeps_what_it_finished),
        cmocka_unit_test(an_edit_passes_just_where_an_error_is),
        cmocka_unit_test(no_edit_passes_as_a_mending_of_syntax),
        cmocka_unit_test(no_edit_passes_in_what_a_cut_had_finished),
        cmocka_unit_test(a_choice_may_stay_as_it_was_and_may_not_be_denied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
