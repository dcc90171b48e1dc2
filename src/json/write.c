#include "json/write.h"

#include "json/screen.h"
#include "json/stops.h"

#define ELLIPSIS "\xE2\x80\xA6"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

enum { PIECE = 4096, LONGEST_ESCAPE = 6, SHORT_STRING = 24 };

/* The letter after the backslash, for each control code. */
static const char control_escapes[] = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";

static char *escape_control(char *to, unsigned char code) {
    *to++ = '\\';
    *to++ = control_escapes[code];
    if (control_escapes[code] == 'u') {
        *to++ = '0';
        *to++ = '0';
        *to++ = (char)('0' + (code >> 4));
        *to++ = "0123456789abcdef"[code & 15];
    }
    return to;
}

static inline char *escape_stop(char *to, unsigned char stop) {
    if (stop < ' ')
        return escape_control(to, stop);
    to[0] = '\\';
    to[1] = (char)stop;
    return to + 2;
}

static char *escape_stops(char *to, Text text, const uint8_t *stops) {
    size_t from = 0;
    for (size_t start = 0; start < text.length; start += 64) {
        for (uint64_t bits = stops_word(stops, start); bits; bits &= bits - 1) {
            size_t stop = start + (unsigned)__builtin_ctzll(bits);
            to = escape_stop(stops_copy_run(to, text, from, stop), (unsigned char)text.data[stop]);
            from = stop + 1;
        }
    }
    return stops_copy_run(to, text, from, text.length);
}

/* In pieces, so that room for the worst case stays small. Returns whether it is surely UTF-8. */
static bool add_escaped(Buffer *out, Text text) {
    bool is_surely_utf8 = true;
    uint8_t stops[STOPS_SIZE(PIECE)];
    for (Text piece; text.length; text = text_from(text, piece.length)) {
        piece = text_clip(text, PIECE);
        is_surely_utf8 &= stops_find(piece, stops).is_surely_utf8;
        char *to = buffer_reserve(out, piece.length * LONGEST_ESCAPE + STOPS_SLACK);
        out->length = (size_t)(escape_stops(to, piece, stops) - out->data);
    }
    return is_surely_utf8;
}

/* Most keys and values are short ASCII with nothing to escape. False if this one is not. */
static inline bool write_plain_string(Buffer *out, Text text) {
    if (text.length > SHORT_STRING)
        return false;
    char *to = buffer_reserve(out, text.length + 2);
    for (size_t i = 0; i < text.length; i++) {
        signed char c = (signed char)text.data[i];
        if (c < ' ' || c == '"' || c == '\\')
            return false;
        to[i + 1] = (char)c;
    }
    to[0] = to[text.length + 1] = '"';
    out->length += text.length + 2;
    return true;
}

/* False, with nothing written, if the text is not UTF-8. */
static bool write_utf8(Buffer *out, Text text) {
    if (write_plain_string(out, text))
        return true;
    size_t start = out->length;
    buffer_add_byte(out, '"');
    if (!add_escaped(out, text) && screen_find_invalid_utf8(text) < text.length) {
        out->length = start;
        return false;
    }
    buffer_add_byte(out, '"');
    return true;
}

void json_write_string(Buffer *out, Text text) {
    if (write_utf8(out, text))
        return;
    buffer_add_byte(out, '"');
    for (size_t valid; (valid = screen_find_invalid_utf8(text)) < text.length;) {
        add_escaped(out, text_slice(text, 0, valid));
        buffer_add(out, TEXT(REPLACEMENT_CHARACTER));
        text = text_from(text, valid + 1);
    }
    add_escaped(out, text);
    buffer_add_byte(out, '"');
}

void json_write_key(Buffer *out, Text key) {
    json_write_comma(out);
    json_write_string(out, key);
    buffer_add_byte(out, ':');
}

static Text literal_of(const Json *value) {
    if (value->type == JSON_NULL)
        return TEXT("null");
    return value->length ? TEXT("true") : TEXT("false");
}

void json_write(Buffer *out, const Json *value) {
    switch (value->type) {
    case JSON_STRING:
        json_write_string(out, json_text(value));
        break;
    case JSON_NUMBER:
        buffer_add(out, json_text(value));
        break;
    case JSON_ARRAY:
        buffer_add_byte(out, '[');
        JSON_EACH_ELEMENT (element, value) {
            json_write_comma(out);
            json_write(out, element);
        }
        buffer_add_byte(out, ']');
        break;
    case JSON_OBJECT:
        buffer_add_byte(out, '{');
        JSON_EACH_MEMBER (key, value) {
            json_write_comma(out);
            json_write_string(out, json_text(key));
            buffer_add_byte(out, ':');
            json_write(out, json_value_of(key));
        }
        buffer_add_byte(out, '}');
        break;
    default:
        buffer_add(out, literal_of(value));
    }
}

bool json_is_written_as(const Json *value, Text source) {
    /* White space and escapes both make a text longer than the sum of its tokens. */
    size_t length = 0;
    for (const Json *node = value; node < json_next(value); node++) {
        if (node->type == JSON_STRING || node->type == JSON_NUMBER)
            length += node->length + (node->type == JSON_STRING ? 2 : 0);
        else if (node->type >= JSON_ARRAY)
            length += node->length ? 1 : 2;
        else
            length += literal_of(node).length;
    }
    /* Each node but the first follows a comma, a colon or an opening bracket. */
    return length + value->span - 1 == source.length;
}

Text json_to_text(const Json *value, Arena *arena) {
    Buffer out = buffer_in(arena);
    json_write(&out, value);
    return buffer_text(&out);
}

Text json_quote(Text text, Arena *arena) {
    Buffer out = buffer_in(arena);
    json_write_string(&out, text);
    return buffer_text(&out);
}

/* The search is for the first byte, which is rare in any script. */
static const char *find_character(Text text, Text character) {
    for (const char *at; (at = memchr(text.data, character.data[0], text.length));) {
        text = text_from(text, (size_t)(at - text.data));
        if (text_starts_with(text, character))
            return at;
        text = text_from(text, 1);
    }
    return NULL;
}

static void escape_character(Buffer *out, size_t from, Text character, Text escape) {
    Text rest = text_from(buffer_text(out), from);
    if (!find_character(rest, character))
        return;
    Buffer escaped = {0};
    for (const char *at; (at = find_character(rest, character));) {
        size_t before = (size_t)(at - rest.data);
        buffer_add(&escaped, text_slice(rest, 0, before));
        buffer_add(&escaped, escape);
        rest = text_from(rest, before + character.length);
    }
    buffer_add(&escaped, rest);
    out->length = from;
    buffer_add(out, buffer_text(&escaped));
    buffer_free(&escaped);
}

void json_escape_line_breaks(Buffer *out, size_t from) {
    escape_character(out, from, TEXT("\xC2\x85"), TEXT("\\u0085"));
    escape_character(out, from, TEXT("\xE2\x80\xA8"), TEXT("\\u2028"));
    escape_character(out, from, TEXT("\xE2\x80\xA9"), TEXT("\\u2029"));
}

/* Returns whether all of it fitted before `out` reached `limit`. */
static bool write_abridged(Buffer *out, const Json *value, size_t limit) {
    enum { LEAST_SHOWN = 16 };
    if (value->type == JSON_STRING || value->type == JSON_NUMBER) {
        size_t room = out->length + LEAST_SHOWN < limit ? limit - out->length : LEAST_SHOWN;
        if (value->length > room) {
            buffer_add_byte(out, '"');
            add_escaped(out, text_clip(json_text(value), room));
            buffer_add(out, TEXT(ELLIPSIS "\""));
            return false;
        }
    }
    if (value->type < JSON_ARRAY) {
        json_write(out, value);
        return true;
    }
    bool is_object = value->type == JSON_OBJECT;
    bool whole = true;
    const Json *item = value + 1;
    buffer_add_byte(out, is_object ? '{' : '[');
    for (; item < json_next(value) && out->length < limit; item = json_next(item)) {
        json_write_comma(out);
        if (is_object) {
            whole &= write_abridged(out, item++, limit);
            buffer_add_byte(out, ':');
        }
        whole &= write_abridged(out, item, limit);
    }
    buffer_add_byte(out, is_object ? '}' : ']');
    return whole && item == json_next(value);
}

Text json_abridge(const Json *value, size_t limit, bool *shortened, Arena *arena) {
    Buffer out = buffer_in(arena);
    *shortened = !write_abridged(&out, value, limit);
    return buffer_text(&out);
}
