/* The scanner takes only text that ends in a closing bracket. No string, number or run of spaces
 * can go on past that byte, so their loops need no other check for the end.
 *
 * A function that reads a token takes the offset of its first byte, and returns the offset after
 * its last, or DECLINED. */
#include "json/scanner.h"

#include <unistr.h>

#include "json/stops.h"

enum { DECLINED = 0 };

typedef struct {
    Text text; /* up to its last bracket */
    const uint8_t *stops;
    Arena *arena, *scratch;
    char *decoded; /* room for any one string, from the first escape on */
} ScannedText;

BUILDER_INLINE size_t skip_space(const char *bytes, size_t at) {
    while (__builtin_expect((uint8_t)bytes[at] <= ' ', 0) && is_space(bytes[at]))
        at++;
    return at;
}

/* The code unit of a \u escape, or -1. */
static int32_t read_code_unit(const char *escape) {
    if (escape[0] != '\\' || escape[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = hex_value(escape[i]);
        if (digit < 0)
            return -1;
        unit = unit << 4 | digit;
    }
    return unit;
}

/* The character of a \u escape or of a surrogate pair, or -1. */
static int32_t read_character(const char *escape) {
    int32_t first = read_code_unit(escape);
    if (first < 0xD800 || first > 0xDFFF)
        return first;
    int32_t second = first < 0xDC00 ? read_code_unit(escape + 6) : -1;
    if (second < 0xDC00 || second > 0xDFFF)
        return -1;
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

/* `at` is after the opening quote. */
static size_t read_escaped_string(ScannedText *scanned, size_t at, Text *string) {
    static const char unescaped[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    const Text text = scanned->text;
    const uint8_t *stops = scanned->stops;
    if (!scanned->decoded)
        scanned->decoded = arena_alloc(scanned->scratch, text.length - at + STOPS_SLACK);
    char *to = scanned->decoded;
    for (;;) {
        size_t stop = stops_next(stops, at);
        to = stops_copy_run(to, text, at, stop);
        at = stop;
        if (text.data[at] != '\\')
            break;
        if ((*to = unescaped[(uint8_t)text.data[at + 1]])) {
            to++;
            at += 2;
            continue;
        }
        int32_t character = read_character(text.data + at);
        if (character < 0)
            return DECLINED;
        to += u8_uctomb((uint8_t *)to, (ucs4_t)character, 4);
        at += character < 0x10000 ? 6 : 12;
    }
    if (text.data[at] != '"')
        return DECLINED;
    *string = arena_copy(scanned->arena, (Text){scanned->decoded, (size_t)(to - scanned->decoded)});
    return at + 1;
}

BUILDER_INLINE size_t read_string(ScannedText *scanned, const char *bytes, const uint8_t *stops,
                                  size_t at, Text *string) {
    size_t stop = stops_next(stops, ++at);
    if (__builtin_expect(bytes[stop] == '"', 1)) {
        *string = (Text){bytes + at, stop - at};
        return stop + 1;
    }
    Text decoded = NO_TEXT; /* apart from `string`, which can then stay in registers */
    at = read_escaped_string(scanned, at, &decoded);
    *string = decoded;
    return at;
}

BUILDER_INLINE size_t read_digits(const char *bytes, size_t at) {
    if (!is_digit(bytes[at]))
        return DECLINED;
    do
        at++;
    while (is_digit(bytes[at]));
    return at;
}

BUILDER_INLINE size_t read_number(const char *bytes, size_t at) {
    at += bytes[at] == '-';
    at = bytes[at] == '0' ? at + 1 : read_digits(bytes, at);
    if (at != DECLINED && bytes[at] == '.')
        at = read_digits(bytes, at + 1);
    if (at != DECLINED && (bytes[at] | 0x20) == 'e')
        at = read_digits(bytes, at + 1 + (bytes[at + 1] == '+' || bytes[at + 1] == '-'));
    return at;
}

BUILDER_INLINE size_t read_word(Text text, size_t at, Text word) {
    return text_starts_with(text_from(text, at), word) ? at + word.length : DECLINED;
}

/* A number or a literal. */
BUILDER_INLINE size_t read_bare_value(TapeBuilder *builder, Text text, size_t at) {
    char first = text.data[at];
    if (first <= '9') {
        size_t end = read_number(text.data, at);
        builder_add_scalar(builder, JSON_NUMBER, text_slice(text, at, end));
        return end;
    }
    if (first == 'n') {
        builder_add_scalar(builder, JSON_NULL, NO_TEXT);
        return read_word(text, at, TEXT("null"));
    }
    builder_add_scalar(builder, JSON_BOOLEAN, (Text){NULL, first == 't'});
    return first == 't' ? read_word(text, at, TEXT("true")) : read_word(text, at, TEXT("false"));
}

/* Each turn reads one member or element, or opens it if it is a container. */
BUILDER_INLINE bool read_items(TapeBuilder *builder, ScannedText *scanned, size_t at) {
    const char *bytes = scanned->text.data;
    const uint8_t *stops = scanned->stops;
    char closer = 0;
    Text string;
    for (;;) {
        if (closer == '}') {
            if (bytes[at] != '"' || !(at = read_string(scanned, bytes, stops, at, &string)))
                return false;
            builder_add_key(builder, string);
            if (bytes[at] != ':' && bytes[at = skip_space(bytes, at)] != ':')
                return false;
            at = skip_space(bytes, at + 1);
        }

        if (bytes[at] == '"') {
            if (!(at = read_string(scanned, bytes, stops, at, &string)))
                return false;
            builder_add_scalar(builder, JSON_STRING, string);
        } else if (bytes[at] == '{' || bytes[at] == '[') {
            closer = bytes[at] == '{' ? '}' : ']';
            if (!builder_open(builder, closer == '}' ? JSON_OBJECT : JSON_ARRAY))
                return false;
            at = skip_space(bytes, at + 1);
            if (bytes[at] != closer)
                continue;
        } else if (!(at = read_bare_value(builder, (Text){bytes, scanned->text.length}, at))) {
            return false;
        }

        while (bytes[at] != ',' && bytes[at = skip_space(bytes, at)] != ',') {
            if (bytes[at++] != closer)
                return false;
            builder_close(builder);
            closer = builder_closer(builder);
            if (!closer || at == scanned->text.length)
                return !closer && at == scanned->text.length;
        }
        at = skip_space(bytes, at + 1);
    }
}

bool scanner_read(TapeBuilder *builder, Text text, uint8_t *stops, Arena *scratch) {
    while (text.length && is_space(text.data[text.length - 1]))
        text.length--;
    if (!text_ends_with(text, TEXT("}")) && !text_ends_with(text, TEXT("]")))
        return false;
    size_t start = skip_space(text.data, 0);
    if (text.data[start] != '{' && text.data[start] != '[')
        return false;
    stops_add(stops, text.length - 1);

    ScannedText scanned = {text, stops, builder->arena, scratch};
    TapeBuilder in_registers = *builder;
    if (!read_items(&in_registers, &scanned, start))
        return false;
    *builder = in_registers;
    return true;
}
