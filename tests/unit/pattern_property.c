/* Simplifying, the table of runs, metering and splitting must never change an answer. The judge is
 * PCRE2's interpreter, given the pattern's own text, in a syntax on which the two dialects agree.
 */
#include "pattern_search.h"
#include "unit.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "regex/runs.h"
#include "regex/translate.h"

enum { PATTERNS = 4000, SUBJECTS = 25 };

static void add_sequence(Buffer *out, Random *random, int depth) {
    static const char *const atoms[] = {"a",   "b",   "-",   "é",    ".",
                                        "\\d", "\\W", "\\S", "[ab]", "[^a]"};
    static const char *const counts[] = {"", "", "", "*", "+", "?", "{2}", "{0,2}", "{5}", "+?"};
    static const char *const openers[] = {"(", "(?:", "(?=", "(?!"};
    for (size_t terms = random_below(random, 4); terms > 0; terms--) {
        if (depth && random_below(random, 3) == 0) {
            buffer_add_string(out, RANDOM_PICK(random, openers));
            add_sequence(out, random, depth - 1);
            if (random_below(random, 2)) {
                buffer_add_byte(out, '|');
                add_sequence(out, random, depth - 1);
            }
            buffer_add_byte(out, ')');
        } else {
            buffer_add_string(out, RANDOM_PICK(random, atoms));
        }
        buffer_add_string(out, RANDOM_PICK(random, counts));
    }
}

static Text random_pattern(Random *random, int depth, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_add_string(&out, random_below(random, 4) ? "^" : "");
    add_sequence(&out, random, depth);
    buffer_add_string(&out, random_below(random, 3) ? "$" : "");
    return buffer_text(&out);
}

static Text random_subject(Random *random, Arena *arena) {
    static const char *const pieces[] = {"a", "a", "b", "-", "1", " ", "\n", "é", "aaaa"};
    Buffer out = buffer_in(arena);
    for (size_t count = random_below(random, 6); count > 0; count--)
        buffer_add_string(&out, RANDOM_PICK(random, pieces));
    return buffer_text(&out);
}

static pcre2_code *judge_of(Text source) {
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.data, source.length,
                                     PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_NO_START_OPTIMIZE |
                                         PCRE2_NO_AUTO_POSSESS,
                                     &cause, &offset, NULL);
    assert_non_null(code);
    return code;
}

static Match verdict_of(const pcre2_code *judge, Text subject) {
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    int result = pcre2_match(judge, (PCRE2_SPTR)subject.data, subject.length, 0, 0, data, NULL);
    pcre2_match_data_free(data);
    assert_true(result >= PCRE2_ERROR_NOMATCH);
    return result >= 0 ? MATCH_YES : MATCH_NO;
}

static PatternTree simple_tree(Text source, Arena *arena) {
    PatternTree tree;
    assert_true(pattern_parse(source, &tree, arena, &(Error){0}));
    pattern_simplify(&tree, arena);
    return tree;
}

static pcre2_code *translated(Text source, TranslationForm form, Arena *arena) {
    PatternTree tree = simple_tree(source, arena);
    Translation translation;
    assert_true(pattern_translate(&tree, form, &translation, arena, &(Error){0}));
    return judge_of(translation.text);
}

static void agree(Match match, const pcre2_code *judge, Text source, Text subject) {
    if (match != verdict_of(judge, subject))
        fail_msg("%.*s on \"%.*s\": %d", TEXT_ARG(source), TEXT_ARG(subject), match);
}

static void runs_agree_with_pcre2(void **state) {
    (void)state;
    Random random = {1};
    Arena arena = {0};
    size_t answers[MATCH_UNDECIDED + 1] = {0};
    for (int i = 0; i < PATTERNS; i++, arena_reset(&arena)) {
        Text source = random_pattern(&random, 0, &arena);
        PatternTree tree = simple_tree(source, &arena);
        Runs *runs = runs_compile(&tree);
        pcre2_code *judge = judge_of(source);
        for (int j = 0; runs && j < SUBJECTS; j++) {
            Text subject = random_subject(&random, &arena);
            Match match = runs_search(runs, subject);
            answers[match]++;
            if (match != MATCH_UNDECIDED)
                agree(match, judge, source, subject);
        }
        pcre2_code_free(judge);
        free(runs);
    }
    arena_free(&arena);
    assert_true(answers[MATCH_YES] > PATTERNS && answers[MATCH_NO] > PATTERNS);
}

static void everyday_patterns_are_runs(void **state) {
    (void)state;
    static const char *const sources[] = {
        "^T-[0-9]{7}$", "^[0-9a-f]{32}$", "^[a-z_]+$",        "^x-", ".*", "^.+$",
        "\\S",          "\\.json$",       "^(\\d+)\\.(\\d+)$"};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        PatternTree tree = simple_tree(text_of(sources[i]), &arena);
        Runs *runs = runs_compile(&tree);
        assert_non_null(runs);
        free(runs);
    }
    arena_free(&arena);
}

static void plain_and_metered_searches_agree_with_pcre2(void **state) {
    (void)state;
    Random random = {2};
    Arena arena = {0};
    PatternMatcher *matcher = pattern_matcher_new();
    for (int i = 0; i < PATTERNS; i++, arena_reset(&arena)) {
        Text source = random_pattern(&random, 2, &arena);
        pcre2_code *metered = translated(source, (TranslationForm){true, i % 2}, &arena);
        pcre2_code *judge = judge_of(source);
        Pattern *pattern = pattern_compile(source, &(Error){0});
        for (int j = 0; j < SUBJECTS; j++) {
            Text subject = random_subject(&random, &arena);
            agree(pattern_search(pattern, matcher, subject), judge, source, subject);
            agree(verdict_of(metered, subject), judge, source, subject);
        }
        pattern_free(pattern);
        pcre2_code_free(judge);
        pcre2_code_free(metered);
    }
    pattern_matcher_free(matcher);
    arena_free(&arena);
}

static void split_counts_agree_with_pcre2(void **state) {
    (void)state;
    static const char *const units[] = {"ab", "ab|c", "a+b", "(?!c)..", "(?:ab){1}|é"};
    Random random = {3};
    Arena arena = {0};
    for (int i = 0; i < PATTERNS / 20; i++, arena_reset(&arena)) {
        size_t min = random_below(&random, 2) * random_below(&random, 100);
        size_t max = min + random_below(&random, 1200);
        Text source = arena_printf(&arena, "^(?:%s){%zu,%zu}%s$", RANDOM_PICK(&random, units), min,
                                   max, random_below(&random, 2) ? "?" : "");
        pcre2_code *compact = translated(source, (TranslationForm){i % 2, true}, &arena);
        pcre2_code *judge = judge_of(source);
        size_t counts[] = {min - (min > 0), min, max / 2, max / 2 + 1,
                           max - max % 16,  max, max + 1};
        for (size_t j = 0; j < COUNT_OF(counts); j++) {
            Buffer subject = buffer_in(&arena);
            for (size_t k = 0; k < counts[j]; k++)
                buffer_add_string(&subject, "ab");
            agree(verdict_of(compact, buffer_text(&subject)), judge, source, buffer_text(&subject));
        }
        pcre2_code_free(judge);
        pcre2_code_free(compact);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_agree_with_pcre2),
        cmocka_unit_test(split_counts_agree_with_pcre2),
        cmocka_unit_test(everyday_patterns_are_runs),
        cmocka_unit_test(plain_and_metered_searches_agree_with_pcre2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
