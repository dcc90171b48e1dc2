#include "json/screen.h"

#include <unistr.h>

#include "json/stops.h"

size_t screen_find_invalid_utf8(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    const uint8_t *invalid = text.length ? u8_check(bytes, text.length) : NULL;
    return invalid ? (size_t)(invalid - bytes) : text.length;
}

static size_t find_byte(Text text, char byte) {
    const char *found = text.length ? memchr(text.data, byte, text.length) : NULL;
    return found ? (size_t)(found - text.data) : text.length;
}

size_t screen_find_false_space(Text text) {
    return find_byte(text_slice(text, 0, find_byte(text, '\v')), '\f');
}

/* 0xD8 for the escape of a first half, 0xDC for that of a second, else 0. */
static int surrogate_half(Text text) {
    if (text.length < 6 || text.data[0] != '\\' || text.data[1] != 'u' ||
        hex_value(text.data[2]) != 0xD || hex_value(text.data[3]) < 8)
        return 0;
    return hex_value(text.data[3]) < 0xC ? 0xD8 : 0xDC;
}

size_t screen_find_lone_surrogate(Text text) {
    size_t at = 0;
    while (at < text.length && (at += find_byte(text_from(text, at), '\\')) < text.length) {
        int half = surrogate_half(text_from(text, at));
        if (half == 0xDC || (half && surrogate_half(text_from(text, at + 6)) != 0xDC))
            break;
        at += half ? 12 : 2;
    }
    return at < text.length ? at : text.length;
}

bool screen_is_cut_character(Text tail) {
    /* libunistring calls some hopeless starts incomplete, so try to finish it, low and high. */
    static const uint8_t fillers[] = {0x80, 0xBF};
    for (size_t i = 0; i < COUNT_OF(fillers) && tail.length < 4; i++) {
        uint8_t whole[4];
        memset(whole, fillers[i], sizeof whole);
        memcpy(whole, tail.data, tail.length);
        ucs4_t character;
        if (u8_mbtoucr(&character, whole, sizeof whole) > (int)tail.length)
            return true;
    }
    return false;
}

bool text_is_utf8(Text text) {
    enum { PIECE = 4096 };
    uint8_t map[STOPS_SIZE(PIECE)];
    for (Text piece; text.length; text = text_from(text, piece.length)) {
        piece = text_clip(text, PIECE);
        if (!piece.length || !stops_find(piece, map).is_surely_utf8)
            return screen_find_invalid_utf8(text) == text.length;
    }
    return true;
}
