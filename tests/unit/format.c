/* What the standard's own test suite leaves out: edges of the grammars, and the hints. */
#include "unit.h"

#include "base/buffer.h"
#include "format/format.h"

#define SIXTEEN "aaaaaaaaaaaaaaaa"

static void expect(const char *name, Text text, bool expected) {
    const Format *format = format_find(text_of(name));
    Arena arena = {0};
    bool matches = format->matches(text, &arena);
    arena_free(&arena);
    if (matches != expected)
        fail_msg("%s: \"%.*s\" gives %d", name, TEXT_ARG(text_clip(text, 80)), matches);
}

/* A format, text that has it, and similar text that does not. */
static const char *const PAIRS[][3] = {
    {"date", "2024-02-29", "2026-02-29"},
    {"time", "23:59:60Z", "23:59:59"},
    {"date-time", "2026-05-14t09:30:00.5z", "2026-05-14 09:30:00Z"},
    {"duration", "P1M2DT3H", "P1DT1HT1M"},
    {"email", "\"a\\\"b\"@[ipv6:::1]", "\"a\\\"@example.com"},
    {"email", SIXTEEN SIXTEEN SIXTEEN SIXTEEN "@b", SIXTEEN SIXTEEN SIXTEEN SIXTEEN "a@b"},
    {"email", "o'neil+tag@localhost", "é@example.com"},
    {"hostname", "r3--cache.example", "example..com"},
    {"ipv4", "10.0.0.1", "10.0.0.01"},
    {"ipv6", "::ffff:192.0.2.1", "1::2::3"},
    {"uri", "data:,a%20b", "data:,a b"},
    {"uri-reference", "../a?b#c", "a#b#c"},
    {"iri", "http://é.example/?\uE000", "http://é.example/?a#\uE000"},
    {"iri-reference", "é/a:b", "é:b"},
    {"uri-template", "/a{?b.c,d*,e:9999}", "/a{b*:1}"},
    {"uuid", "0123abcd-0123-ABCD-0123-0123456789ab", "0123abcd-0123-ABCD-0123-0123456789ag"},
    {"json-pointer", "/a~1b/", "/a~b"},
    {"relative-json-pointer", "0-1/name", "0-/name"},
    {"regex", "^[\\w-.]\\_{(?i:a)$", "a++"},
    {"regex", "\\p{Lu}\\u{1F600}", "\\Aa\\z"},
#ifdef HAVE_IDN2
    {"hostname", "XN--MNCHEN-3YA.example", "xn--a.example"},
    {"idn-hostname", "münchen.example", "mu\u0308nchen.example"},
    {"idn-hostname", "\u05D0\u05D1.a1", "\u05D0\u05D1.1a"},
    {"idn-email", "é@mu\u0308nchen.example", "é@-münchen.example"},
#endif
};

static void tells_near_neighbours_apart(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        expect(PAIRS[i][0], text_of(PAIRS[i][1]), true);
        expect(PAIRS[i][0], text_of(PAIRS[i][2]), false);
    }
}

static void a_nul_does_not_end_the_text(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        bool takes_any_character = strstr(PAIRS[i][0], "pointer") || !strcmp(PAIRS[i][0], "regex");
        expect(PAIRS[i][0], (Text){PAIRS[i][1], strlen(PAIRS[i][1]) + 1}, takes_any_character);
    }
}

static void takes_a_uri_of_megabytes(void **state) {
    (void)state;
    Buffer uri = {0};
    buffer_add_string(&uri, "data:image/png;base64,");
    while (uri.length < 8 << 20)
        buffer_add_string(&uri, SIXTEEN "/%2B");
    expect("uri", buffer_text(&uri), true);
    buffer_free(&uri);
}

static void hints_at_near_misses_and_never_guesses(void **state) {
    (void)state;
    static const char *const hints[][3] = {
        {"date", "2026/5/14", "write it as 2026-05-14"},
        {"date", "20260514", "write it as 2026-05-14"},
        {"date", "14.05.2026", "write it as 2026-05-14"},
        {"date", "05/14/2026", "write it as 2026-05-14"},
        {"date", "05/05/2026", "write it as 2026-05-05"},
        {"date", "Thursday, May 14th, 2026", "write it as 2026-05-14"},
        {"date", "1st of Sept. 2026", "write it as 2026-09-01"},
        {"date", "01/02/2024", "it is ambiguous, as it could mean 2024-01-02 or 2024-02-01"},
        {"date", "14/05/26", NULL},
        {"date", "May 2026", NULL},
        {"date", "2026-05-14 or later", NULL},
        {"date", "2026-02-30", "the calendar has no such day"},
        {"date", "2026-05-14T09:30:00Z", "leave out the time and write it as 2026-05-14"},
        {"date", " 2026-05-14\n", "leave out the white space around it"},
        {"date-time", "2026-05-14 09:30:00+0200", "write it as 2026-05-14T09:30:00+02:00"},
        {"date-time", "Thu, 14 May 2026 09:30:00 GMT", "write it as 2026-05-14T09:30:00Z"},
        {"date-time", "2026-05-14T09:30:00.25",
         "it has no offset from UTC; if it is in UTC, write it as 2026-05-14T09:30:00.25Z"},
        {"date-time", "2026-05-14 09:30 CST", NULL},
        {"date-time", "2026-05-14", "it has no time of day"},
        {"time", "12:05 am UTC-5", "write it as 00:05:00-05:00"},
        {"time", "24:00:00Z", "there is no such time of day or offset"},
        {"duration", "pt5m", "write it as PT5M"},
        {"duration", "P2H", "a T must come before hours, minutes and seconds"},
        {"duration", "PT0.5S", "its numbers must be whole"},
        {"duration", "pending", NULL},
        {"email", "Sales <sales@example.com>", "write the address alone, as sales@example.com"},
        {"email", "example.com", "it has no @"},
        {"hostname", "https://example.com:8080/a", "write the name alone, as example.com"},
        {"hostname", "2001:db8::1", NULL},
        {"ipv4", "192.0.2.1:80", "leave out the port or prefix length"},
        {"ipv6", "192.0.2.1", "it is an IPv4 address"},
        {"uri", "www.example.com/a", "it has no scheme, such as https://"},
        {"uri", "https://example.com/é b", "write it as https://example.com/%C3%A9%20b"},
        {"uri", "note: see above", NULL},
        {"uuid", "{0123abcd0123abcd01230123456789ab}",
         "write it as 0123abcd-0123-abcd-0123-0123456789ab"},
        {"uuid", "0123abcd-0123", "it needs 32 digits and has 12"},
        {"json-pointer", "#/a", "it must start with /"},
        {"regex", "(a", "a ( is not closed, at character 2"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        expect(hints[i][0], text_of(hints[i][1]), false);
        Text hint = format_hint(format_find(text_of(hints[i][0])), text_of(hints[i][1]), &arena);
        if (hints[i][2])
            assert_text(hint, hints[i][2]);
        else if (hint.data)
            fail_msg("\"%s\" got \"%.*s\"", hints[i][1], TEXT_ARG(hint));
    }
    arena_free(&arena);
}

static void suggests_the_nearest_name(void **state) {
    (void)state;
    assert_null(format_find(TEXT("datetime")));
    assert_text(format_nearest_name(TEXT("datetime")), "date-time");
    assert_text(format_nearest_name(TEXT("UUID")), "uuid");
    assert_null(format_nearest_name(TEXT("password")).data);
}

/* An empty fragment changes no verdict, but sends the text to uriparser. */
static void the_short_cut_for_web_addresses_agrees_with_uriparser(void **state) {
    (void)state;
    static const char *const starts[] = {"http://", "https://a", "http://a?", "https://a.b/cd",
                                         "http://a/bcde"};
    const Format *uri = format_find(TEXT("uri"));
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        for (int pair = 0; pair < 0x8000; pair++, arena_reset(&arena)) {
            if (pair >> 7 == '#' || (pair & 0x7F) == '#')
                continue;
            Text text = arena_printf(&arena, "%s%c%c#", starts[i], pair >> 7, pair & 0x7F);
            expect("uri", text_slice(text, 0, text.length - 1), uri->matches(text, &arena));
        }
    }
    arena_free(&arena);
}

static void a_template_takes_only_the_literals_of_its_rfc(void **state) {
    (void)state;
    for (char c = 0; c < 0x7F; c++)
        expect("uri-template", (Text){&c, 1}, c > ' ' && !strchr("\"%<>\\^`{|}", c));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_near_neighbours_apart),
        cmocka_unit_test(a_nul_does_not_end_the_text),
        cmocka_unit_test(takes_a_uri_of_megabytes),
        cmocka_unit_test(the_short_cut_for_web_addresses_agrees_with_uriparser),
        cmocka_unit_test(a_template_takes_only_the_literals_of_its_rfc),
        cmocka_unit_test(hints_at_near_misses_and_never_guesses),
        cmocka_unit_test(suggests_the_nearest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
