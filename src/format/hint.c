/* What to say of text that nearly has a format. A spelling is offered only if it means the same
 * and passes the format's own check. */
#include "format/format.h"

#include "base/buffer.h"
#include "base/take.h"
#include "format/date_hint.h"
#include "regex/tree.h"

enum { LONGEST_HINTED = 200, UUID_DIGITS = 32 };

static bool passes(const char *format_name, Text text, Arena *arena) {
    const Format *format = format_find(text_of(format_name));
    return format->matches && format->matches(text, arena);
}

static Text offer(const char *format_name, Text spelling, Arena *arena) {
    return passes(format_name, spelling, arena)
               ? arena_printf(arena, "write it as %.*s", TEXT_ARG(spelling))
               : NO_TEXT;
}

/* What stands before the first of the `signs`, or all. */
static Text before_any(Text text, const char *signs) {
    size_t length = 0;
    while (length < text.length && !strchr(signs, text.data[length]))
        length++;
    return text_slice(text, 0, length);
}

/* What follows "://", or all. */
static Text after_scheme(Text text) {
    const char *end = text_find(text, TEXT("://"));
    return end ? text_from(text, (size_t)(end - text.data) + 3) : text;
}

static Text hint_for_duration(Text rest, Arena *arena) {
    Buffer upper = buffer_in(arena);
    buffer_add_byte(&upper, 'P');
    if (!take_folded(&rest, "P"))
        return NO_TEXT;
    for (size_t i = 0; i < rest.length; i++)
        buffer_add_byte(&upper, (char)(rest.data[i] & (is_letter(rest.data[i]) ? ~0x20 : ~0)));
    Text hint = offer("duration", buffer_text(&upper), arena);
    if (hint.data || before_any(rest, "0123456789").length == rest.length)
        return hint;
    if (before_any(rest, ".,").length < rest.length)
        return TEXT("its numbers must be whole");
    if (before_any(rest, "HS").length < before_any(rest, "T").length)
        return TEXT("a T must come before hours, minutes and seconds");
    if (text_find(rest, TEXT("W")))
        return TEXT("weeks must stand alone");
    return TEXT("units go from large to small with none left out, as in PT1H0M5S");
}

static Text hint_for_email(Text text, Arena *arena) {
    Text address = text;
    take_folded(&address, "mailto:");
    size_t opener = before_any(text, "<").length;
    if (opener < text.length && text_ends_with(text, TEXT(">")))
        address = text_slice(text, opener + 1, text.length - 1);
    if (passes("email", address, arena))
        return arena_printf(arena, "write the address alone, as %.*s", TEXT_ARG(address));
    if (passes("idn-email", text, arena))
        return TEXT("it has characters beyond ASCII, which the format idn-email allows");
    return text_find(text, TEXT("@")) ? NO_TEXT : TEXT("it has no @");
}

static Text hint_for_hostname(Text text, Arena *arena) {
    Text host = before_any(after_scheme(text), "/?#");
    Text name = before_any(host, ":");
    if (name.length < host.length &&
        text_to_count(text_from(host, name.length + 1), &(uint64_t){0}))
        host = name;
    if (text_ends_with(host, TEXT(".")))
        host.length--;
    if (passes("hostname", host, arena))
        return arena_printf(arena, "write the name alone, as %.*s", TEXT_ARG(host));
    if (passes("idn-hostname", text, arena))
        return TEXT("it has characters beyond ASCII, which the format idn-hostname allows");
    return text_find(text, TEXT("_")) ? TEXT("a host name has no underscores") : NO_TEXT;
}

static Text hint_for_ipv4(Text text, Arena *arena) {
    if (passes("ipv4", before_any(text, "/:"), arena))
        return TEXT("leave out the port or prefix length");
    return passes("ipv6", text, arena) ? TEXT("it is an IPv6 address") : NO_TEXT;
}

static Text hint_for_ipv6(Text text, Arena *arena) {
    if (passes("ipv6", before_any(text_from(text, text_starts_with(text, TEXT("["))), "]/%"),
               arena))
        return TEXT("leave out brackets, port, zone and prefix length");
    return passes("ipv4", text, arena) ? TEXT("it is an IPv4 address") : NO_TEXT;
}

/* Escapes what a URI can have nowhere. A backslash is left, as it may have meant a slash. */
static Text percent_encoded(Text text, Arena *arena) {
    Buffer out = buffer_in(arena);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte <= ' ' || byte > '~' || strchr("\"<>^`{|}", byte))
            buffer_printf(&out, "%%%02X", byte);
        else
            buffer_add_byte(&out, (char)byte);
    }
    return buffer_text(&out);
}

static Text hint_for_uri(Text text, Arena *arena) {
    if (text.length && passes("iri-reference", text, arena) && !passes("iri", text, arena))
        return TEXT("it has no scheme, such as https://");
    /* Without the slashes, any sentence with a colon would do. */
    Text rest = after_scheme(text);
    if (rest.length == text.length)
        return NO_TEXT;
    if (text_find(before_any(rest, "/?#"), TEXT(" ")))
        return TEXT("there is a space in or after its host name");
    return offer("uri", percent_encoded(text, arena), arena);
}

static Text hint_for_uri_reference(Text text, Arena *arena) {
    return offer("uri-reference", percent_encoded(text, arena), arena);
}

static Text hint_for_uuid(Text text, Arena *arena) {
    take_folded(&text, "urn:uuid:");
    Buffer digits = buffer_in(arena);
    for (size_t i = 0; i < text.length; i++) {
        if (hex_value(text.data[i]) >= 0)
            buffer_add_byte(&digits, text.data[i]);
        else if (!strchr("{-}", text.data[i]))
            return NO_TEXT;
    }
    if (digits.length != UUID_DIGITS)
        return arena_printf(arena, "it needs %d digits and has %zu", UUID_DIGITS, digits.length);
    const char *at = digits.data;
    return arena_printf(arena, "write it as %.8s-%.4s-%.4s-%.4s-%.12s", at, at + 8, at + 12,
                        at + 16, at + 20);
}

static Text hint_for_pointer(Text text, Arena *arena) {
    (void)arena;
    return text_starts_with(text, TEXT("/")) ? TEXT("a ~ in a name is written as ~0")
                                             : TEXT("it must start with /");
}

static Text hint_for_regex(Text text, Arena *arena) {
    PatternTree tree;
    Error error;
    return pattern_parse(text, &tree, arena, &error) ? TEXT("it uses another dialect's syntax")
                                                     : arena_copy(arena, text_of(error.message));
}

static const struct {
    const char *format_name;
    Text (*hint)(Text text, Arena *arena);
} HINTS[] = {
    {"date", hint_for_date},
    {"time", hint_for_time},
    {"date-time", hint_for_date_time},
    {"duration", hint_for_duration},
    {"email", hint_for_email},
    {"idn-email", hint_for_email},
    {"hostname", hint_for_hostname},
    {"idn-hostname", hint_for_hostname},
    {"ipv4", hint_for_ipv4},
    {"ipv6", hint_for_ipv6},
    {"uri", hint_for_uri},
    {"iri", hint_for_uri},
    {"uri-reference", hint_for_uri_reference},
    {"iri-reference", hint_for_uri_reference},
    {"uuid", hint_for_uuid},
    {"json-pointer", hint_for_pointer},
    {"regex", hint_for_regex},
};

Text format_hint(const Format *format, Text text, Arena *arena) {
    Text trimmed = text_trim(text);
    if (!trimmed.length || text.length > LONGEST_HINTED || memchr(text.data, 0, text.length))
        return NO_TEXT;
    if (format->matches(trimmed, arena))
        return TEXT("leave out the white space around it");
    for (size_t i = 0; i < COUNT_OF(HINTS); i++)
        if (strcmp(format->name, HINTS[i].format_name) == 0)
            return HINTS[i].hint(trimmed, arena);
    return NO_TEXT;
}

bool format_is_iso_8601(const Format *format, Text text, Arena *arena) {
    if (text.length > LONGEST_HINTED || memchr(text.data, 0, text.length))
        return false;
    if (text_ends_with(text_of(format->name), TEXT("time")))
        return format->matches(arena_printf(arena, "%.*sZ", TEXT_ARG(text)), arena);
    take_one_of(&text, "-");
    if (strcmp(format->name, "duration") != 0 || !take_one_of(&text, "P"))
        return false;
    do {
        take_one_of(&text, "T");
        if (!take_digits(&text).length || (take_one_of(&text, ".") && !take_digits(&text).length) ||
            !take_one_of(&text, "YMWDHS"))
            return false;
    } while (text.length);
    return true;
}
