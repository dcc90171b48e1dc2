#include "format/format.h"

#include "base/calendar.h"
#include "base/suggest.h"
#include "base/take.h"
#include "format/host.h"
#include "format/uri.h"
#include "regex/tree.h"
#include "json/pointer.h"

#ifdef HAVE_IDN2
#define WITH_IDN2(matches) matches, "libidn2"
#else
#define WITH_IDN2(matches) NULL, "libidn2"
#endif

static bool is_date(Text text, Arena *scratch) {
    (void)scratch;
    return calendar_parse_date(text, &(Instant){0});
}

static bool is_time(Text text, Arena *scratch) {
    (void)scratch;
    return calendar_parse_time(text, &(Instant){0});
}

static bool is_date_time(Text text, Arena *scratch) {
    (void)scratch;
    return calendar_parse_date_time(text, &(Instant){0});
}

/* One or more numbers, whose units follow each other as in `units`, with none left out. */
static bool is_measure(Text text, const char *units) {
    const char *unit = NULL;
    do {
        if (!take_digits(&text).length || !text.length)
            return false;
        unit = unit ? unit + 1 : strchr(units, text.data[0]);
        if (!unit || !*unit || !take_prefix(&text, (Text){unit, 1}))
            return false;
    } while (text.length);
    return true;
}

/* RFC 3339, appendix A. */
static bool is_duration(Text text, Arena *scratch) {
    (void)scratch;
    if (!take_prefix(&text, TEXT("P")))
        return false;
    const char *divider = text_find(text, TEXT("T"));
    if (!divider)
        return is_measure(text, "YMD") || is_measure(text, "W");
    Text date = text_slice(text, 0, (size_t)(divider - text.data));
    return (!date.length || is_measure(date, "YMD")) &&
           is_measure(text_from(text, date.length + 1), "HMS");
}

static bool is_uuid(Text text, Arena *scratch) {
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    (void)scratch;
    if (text.length != sizeof shape - 1)
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (shape[i] == '-' ? text.data[i] != '-' : hex_value(text.data[i]) < 0)
            return false;
    return true;
}

static bool is_pointer(Text text, Arena *scratch) {
    (void)scratch;
    Error ignored;
    return pointer_check(text, &ignored);
}

/* A number without a needless zero in front. */
static bool take_integer(Text *text) {
    Text digits = take_digits(text);
    return digits.length == 1 || (digits.length && digits.data[0] != '0');
}

/* Levels up, perhaps a step along an array, and then "#" or a pointer. */
static bool is_relative_pointer(Text text, Arena *scratch) {
    return take_integer(&text) && (!take_one_of(&text, "+-") || take_integer(&text)) &&
           (text_is(text, "#") || is_pointer(text, scratch));
}

static bool is_regex(Text text, Arena *scratch) {
    /* A tree is far larger than its text, and `scratch` lasts for a whole record. */
    (void)scratch;
    Arena arena = {0};
    PatternTree tree;
    Error ignored;
    bool valid = pattern_parse(text, &tree, &arena, &ignored) && !tree.foreign;
    arena_free(&arena);
    return valid;
}

static const Format FORMATS[] = {
    {"date", "a date such as 2026-05-14", is_date},
    {"time", "a time such as 09:30:00Z", is_time},
    {"date-time", "a date and time such as 2026-05-14T09:30:00Z", is_date_time},
    {"duration", "a duration such as P1DT12H", is_duration},
    {"email", "an e-mail address", format_is_email},
    {"idn-email", "an e-mail address", WITH_IDN2(format_is_idn_email)},
    {"hostname", "a host name", format_is_hostname},
    {"idn-hostname", "a host name", WITH_IDN2(format_is_idn_hostname)},
    {"ipv4", "an IPv4 address such as 192.0.2.1", format_is_ipv4},
    {"ipv6", "an IPv6 address such as 2001:db8::1", format_is_ipv6},
    {"uri", "a URI such as https://example.com/page", format_is_uri},
    {"uri-reference", "a URI or a relative reference", format_is_uri_reference},
    {"iri", "an IRI such as https://example.com/page", format_is_iri},
    {"iri-reference", "an IRI or a relative reference", format_is_iri_reference},
    {"uri-template", "a URI template such as /orders/{id}", format_is_uri_template},
    {"uuid", "a UUID, which has 8-4-4-4-12 hexadecimal digits", is_uuid},
    {"json-pointer", "a JSON Pointer such as /items/0", is_pointer},
    {"relative-json-pointer", "a relative JSON Pointer such as 1/name", is_relative_pointer},
    {"regex", "an ECMA-262 regular expression", is_regex},
};

const Format *format_find(Text name) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (text_is(name, FORMATS[i].name))
            return &FORMATS[i];
    return NULL;
}

Text format_nearest_name(Text name) {
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        suggest_offer(&suggestion, text_of(FORMATS[i].name));
    return suggestion.nearest;
}
