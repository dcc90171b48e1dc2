#include "unit.h"

#include <pthread.h>

#include "base/buffer.h"
#include "pattern_search.h"

enum { MEGABYTE = 1 << 20 };

typedef struct {
    const char *pattern;
    const char *found_in, *not_found_in; /* either may be NULL */
} Example;

static void expect(const char *source, Text subject, Match expected) {
    Error error;
    Pattern *pattern = pattern_compile(text_of(source), &error);
    if (!pattern)
        fail_msg("%s: %s", source, error.message);
    PatternMatcher *matcher = pattern_matcher_new();
    Match match = pattern_search(pattern, matcher, subject);
    pattern_matcher_free(matcher);
    pattern_free(pattern);
    if (match != expected)
        fail_msg("%s on \"%.*s\": %d", source, TEXT_ARG(text_clip(subject, 40)), match);
}

static void expect_all(const Example *examples, size_t count) {
    for (const Example *example = examples; example < examples + count; example++) {
        if (example->found_in)
            expect(example->pattern, text_of(example->found_in), MATCH_YES);
        if (example->not_found_in)
            expect(example->pattern, text_of(example->not_found_in), MATCH_NO);
    }
}

static void add_times(Buffer *out, const char *unit, size_t times) {
    while (times--)
        buffer_add_string(out, unit);
}

static void expect_on_long(const char *source, const char *unit, size_t times, const char *end,
                           Match expected) {
    Buffer subject = {0};
    add_times(&subject, unit, times);
    buffer_add_string(&subject, end);
    expect(source, buffer_text(&subject), expected);
    buffer_free(&subject);
}

static void expect_refusal(Text source, const char *cause) {
    Error error;
    assert_null(pattern_compile(source, &error));
    if (!strstr(error.message, cause))
        fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
}

static void follows_ecma_where_pcre2_differs(void **state) {
    (void)state;
    static const Example examples[] = {
        {"^abc$", "abc", "abc\n"},
        {"^(a|bc)$", "bc", "bc\n"},
        {"^\\d\\w$", "1a", "১é"},
        {"^.$", "😀", "\r"},
        {"^.$", "\v", "\u2028"},
        {"^\\s\\S$", "\uFEFFa", " \u00A0"},
        {"^[^\\S\\n]$", "\u3000", "\n"},
        {"\\v", "\v", "\n"},
        {"^\\cC\\x41\\u0042\\u{1F600}$", "\003AB😀", NULL},
        {"^[\\uD83D\\uDE00-\\uD83D\\uDE4F]$", "😎", "a"},
        {"^[^\\uD800-\\uDFFF]$", "😀", NULL},
        {"^[]*[^]$", "\n", "ab"},
        {"^\\p{Letter}\\p{digit}\\P{gc=Lu}\\p{Script=Greek}$", "é১aλ", "é১Aλ"},
        {"^\\p{Assigned}\\P{Assigned}$", "a\U0010FFFF", "aa"},
        {"^[.a.][:b:][=c=]$", ".:=", NULL},
        {"^[\\b]\\b", "\ba", "ba"},
        {"^(?:(a)|b)\\1c$", "bc", "ac"},
        {"^\\2(a)(b)\\2$", "abb", "ab"},
        {"^(?<ü$>a|b)\\k<ü$>$", "bb", "ab"},
        {"(?<=^a+b*)c", "aabbc", "bc"},
        {"(?<!x(a|bc))d", "bcd", "xbcd"},
        {"", "", NULL},
    };
    expect_all(examples, COUNT_OF(examples));
    expect("^a\\0b$", TEXT("a\0b"), MATCH_YES);
    expect("^a$", TEXT("a\0"), MATCH_NO);
}

static void takes_what_browsers_take(void **state) {
    (void)state;
    static const Example examples[] = {
        {"^\\-\\_\\/\\@\\y$", "-_/@y", NULL}, {"^[\\w-.]+$", "a-b.c", "a,b"},
        {"^[+-\\d]+$", "+-1", ","},           {"^{a}]$", "{a}]", NULL},
        {"^\\${{.*}}$", "${{ x }}", "${x}"},  {"^a{,2}$", "a{,2}", "aa"},
        {"^\\101\\8\\xZ$", "A8xZ", NULL},     {"^(?=a)*b", "b", NULL},
    };
    expect_all(examples, COUNT_OF(examples));
}

static void takes_the_plain_habits_of_other_dialects(void **state) {
    (void)state;
    static const Example examples[] = {
        {"(?i)^yes|no$", "NO", "n"},
        {"^(?i:é)b$", "Éb", "ÉB"},
        {"^(a(?i)b)c$", "aBc", "aBC"},
        {"(?i)^[\\W]$", "-", "k"},
        {"(?s)^a.b$", "a\nb", NULL},
        {"(?m)^b$", "a\rb\nc", "ab"},
        {"(?x) ^ a + # letters\n \\ b $", "aa b", "aab"},
        {"^(?P<n>a|b)(?P=n)(?#same)$", "aa", "ab"},
        {"\\Aa\\z|\\Ab\\Z", "b", "b\n"},
        {"^[[:alpha:][:digit:]]+$", "a1", ":]"},
        {"^\\pL\\p{Alnum}\\p{IsGreek}\\x{41}$", "é1λA", NULL},
        {"^a++a|^(?>b|bc)d", "bd", "aa"},
    };
    expect_all(examples, COUNT_OF(examples));
}

static void runs_the_patterns_of_schema_generators(void **state) {
    (void)state;
    static const Example examples[] = {
        {"^(?!\\.)(?!.*\\.\\.)[\\w'+.-]*[\\w+-]@([a-z0-9][a-z0-9-]*\\.)+[a-z]{2,}$",
         "a.b@example.com", "a..b@example.com"},
        {"^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$", "-01.50", "+."},
        {"^(\\p{Extended_Pictographic}|\\p{Emoji_Component})+$", "😀", "a"},
        {"^T-[0-9]{7}$", "T-1234567", "T-12345678"},
        {"^x-", "x-é", "x"},
        {"\\.json$", "é.json", "a.jsonl"},
        {"\\S", " é", " \u00A0"},
    };
    expect_all(examples, COUNT_OF(examples));
}

static void counts_beyond_pcre2s_own(void **state) {
    (void)state;
    expect_on_long("^.{70000,262144}$", "é", 69999, "", MATCH_NO);
    expect_on_long("^.{70000,262144}$", "é", 70000, "", MATCH_YES);
    expect_on_long("^.{70000,262144}$", "é", 262144, "", MATCH_YES);
    expect_on_long("^.{70000,262144}$", "é", 262145, "", MATCH_NO);
    expect_on_long("^.{0,2147483647}$", "é", 70000, "", MATCH_YES);
    expect_on_long("^([a-z]+,){1,2000}$", "ab,", 2000, "", MATCH_YES);
    expect_on_long("^([a-z]+,){1,2000}$", "ab,", 2001, "", MATCH_NO);
}

static void repeats_groups_thousands_of_times(void **state) {
    (void)state;
    expect_on_long("^(ab|c){1,5000}$", "ab", 5000, "", MATCH_YES);
    expect_on_long("^(ab|c){1,5000}$", "ab", 5000, "c", MATCH_NO);
    expect_on_long("^(.|\\r\\n){0,65535}$", "é", 65534, "\r\n", MATCH_YES);
    expect_on_long("^(.|\\r\\n){0,65535}$", "é", 65535, "\r\n", MATCH_NO);
    expect_on_long("^(ab|c){70000,}$", "c", 70000, "ab", MATCH_YES);
    expect_on_long("^(ab|c){70000,}$", "c", 69998, "ab", MATCH_NO);
    expect_on_long("^(((ab){60}){60}){60}$", "ab", 216000, "", MATCH_YES);
    expect_on_long("^(((ab){60}){60}){60}$", "ab", 215999, "", MATCH_NO);
    expect_on_long("^(\\w+\\s?){1,5000}$", "several words ", 300, "", MATCH_YES);
    expect_on_long("(?<=^(ab){2})(?>(c|cd){1,99})(ef){1,9000}$", "ab", 2, "cef", MATCH_YES);
    expect_on_long("(?<=^(ab){2})(?>(c|cd){1,99})(ef){1,9000}$", "ab", 2, "cdef", MATCH_NO);
}

static void decides_ordinary_patterns_on_long_strings(void **state) {
    (void)state;
    const char *base64 = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";
    expect_on_long(base64, "QUJD", 4 * MEGABYTE, "QQ==", MATCH_YES);
    expect_on_long(base64, "QUJD", MEGABYTE, "!", MATCH_NO);
    expect_on_long("^(.|\\s)*$", "é ", MEGABYTE, "", MATCH_YES);
    expect_on_long("^[a-z]+(-[a-z]+)*$", "ab-", MEGABYTE, "c", MATCH_YES);
    expect_on_long("\\s+$", " ", MEGABYTE, "x", MATCH_NO);
    expect_on_long(".*\\S+@\\S+.*", "a", MEGABYTE, "@", MATCH_NO);
}

static void gives_up_on_runaway_searches(void **state) {
    (void)state;
    expect_on_long("^(a+)+$", "a", 50, "!", MATCH_UNDECIDED);
    expect_on_long("^(|a|a){60}$", "a", 50, "!", MATCH_UNDECIDED);
    /* Each of these takes few of PCRE2's own steps from any one start. */
    expect_on_long("a\\w*!x", "a", MEGABYTE, "x", MATCH_UNDECIDED);
    expect_on_long("^((?=.*z).)*$", "a", MEGABYTE, "z", MATCH_UNDECIDED);
    expect_on_long("a{60000}b", "a", MEGABYTE, "cb", MATCH_UNDECIDED);
    expect_on_long("^(a+)\\1x", "a", MEGABYTE, "!x", MATCH_UNDECIDED);
}

static void knows_which_backreferences_may_differ(void **state) {
    (void)state;
    static const struct {
        const char *source;
        bool may_differ;
    } cases[] = {
        {"^(?:(\\S{2})|b)*\\1$", true}, {"^(?:(a)?b)+\\1$", true}, {"^(?:\\1(a))+$", true},
        {"^(a*)+b\\1$", true},          {"(?<=(.){2})\\1", true},  {"^(['\"]).*\\1$", false},
        {"^(?:(\\w)\\1)+$", false},     {"^(a|b)+\\1$", false},    {"^(a)?(?:(b)|c)*\\1$", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Pattern *pattern = pattern_compile(text_of(cases[i].source), &(Error){0});
        assert_non_null(pattern);
        if ((pattern_caveat(pattern) != NULL) != cases[i].may_differ)
            fail_msg("%s", cases[i].source);
        pattern_free(pattern);
    }
}

static void says_why_it_refuses(void **state) {
    (void)state;
    static const char *const refusals[][2] = {
        {"é(a", "a ( is not closed, at character 3"},
        {"a)", "closes no group"},
        {"[a-", "a [ is not closed"},
        {"*.json", "nothing to repeat"},
        {"a{2}{3}", "nothing to repeat"},
        {"a{3,2}", "out of order"},
        {"[z-a]", "runs backwards"},
        {"a\\", "lone backslash"},
        {"\\p{Leter}", "\"Leter\" is no Unicode property"},
        {"\\p{", "needs the name"},
        {"(?<a>.)\\k<b>", "no group has this name"},
        {"(?<a>.)|(?<a>.)\\k<a>", "several groups"},
        {"(?<1>.)", "group's name"},
        {"(?R)", "not known"},
        {"\\Qa.b\\E", "\\Q"},
        {"(a)(?<=\\1b+)", "lookbehind"},
        {"(ab){9000}\\1", "beyond what PCRE2 can run"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        expect_refusal(text_of(refusals[i][0]), refusals[i][1]);
    Buffer source = {0};
    add_times(&source, "(", 100000);
    expect_refusal(buffer_text(&source), "nested too deeply");
    add_times(&source, "(", 200000);
    expect_refusal(buffer_text(&source), "longer than");
    buffer_free(&source);
}

static void *search_once(void *pattern) {
    PatternMatcher *matcher = pattern_matcher_new();
    Match match = pattern_search(pattern, matcher, TEXT("abcab"));
    pattern_matcher_free(matcher);
    return match == MATCH_YES ? pattern : NULL;
}

static void threads_can_share_a_first_use(void **state) {
    (void)state;
    Pattern *pattern = pattern_compile(TEXT("^(ab|c)+$"), &(Error){0});
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, search_once, pattern), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *found;
        pthread_join(threads[i], &found);
        assert_non_null(found);
    }
    pattern_free(pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_ecma_where_pcre2_differs),
        cmocka_unit_test(takes_what_browsers_take),
        cmocka_unit_test(takes_the_plain_habits_of_other_dialects),
        cmocka_unit_test(runs_the_patterns_of_schema_generators),
        cmocka_unit_test(counts_beyond_pcre2s_own),
        cmocka_unit_test(repeats_groups_thousands_of_times),
        cmocka_unit_test(decides_ordinary_patterns_on_long_strings),
        cmocka_unit_test(gives_up_on_runaway_searches),
        cmocka_unit_test(knows_which_backreferences_may_differ),
        cmocka_unit_test(says_why_it_refuses),
        cmocka_unit_test(threads_can_share_a_first_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
