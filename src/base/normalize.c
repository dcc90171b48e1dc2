#include "base/normalize.h"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "base/memory.h"

enum { PIECE = 4 << 10 };

static bool is_ascii(char c) {
    return (unsigned char)c < 0x80;
}

/* A piece ends, if it can, before an ASCII character, which joins nothing that comes before it. */
static Text first_piece(Text text) {
    for (size_t end = PIECE; end < text.length && end < (size_t)2 * PIECE; end++)
        if (is_ascii(text.data[end]))
            return text_slice(text, 0, end);
    return text_clip(text, (size_t)2 * PIECE);
}

static ucs4_t straightened(ucs4_t c) {
    if ((c >= 0x2018 && c <= 0x201B) || c == 0x2039 || c == 0x203A || c == 0x02BC || c == 0x2032)
        return '\'';
    return (c >= 0x201C && c <= 0x201F) || c == 0xAB || c == 0xBB ? '"' : c;
}

static void add_character(Normalizer *normalizer, ucs4_t c) {
    Buffer *out = &normalizer->out;
    if (uc_is_property_white_space(c)) {
        normalizer->owes_space = out->length > 0;
        return;
    }
    if (normalizer->kind == NORMALIZE_TYPOGRAPHY && c >= 0x80) {
        if (uc_is_property_default_ignorable_code_point(c))
            return;
        c = straightened(c);
    }
    if (normalizer->owes_space)
        buffer_add_byte(out, ' ');
    normalizer->owes_space = false;
    uint8_t *to = (uint8_t *)buffer_reserve(out, sizeof c);
    out->length += (size_t)u8_uctomb(to, c, sizeof c);
}

static void add_folded(Normalizer *normalizer, Text text) {
    size_t length = 0;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text.data, text.length, NULL, UNINORM_NFKC, NULL, &length);
    if (!folded)
        memory_exhausted();
    for (size_t at = 0; at < length;) {
        ucs4_t c;
        at += (size_t)u8_mbtouc(&c, folded + at, length - at);
        add_character(normalizer, c);
    }
    free(folded);
}

bool normalize_step(Normalizer *normalizer) {
    Text piece = first_piece(normalizer->rest);
    normalizer->rest = text_from(normalizer->rest, piece.length);
    /* The library is slow, and ASCII needs none of it, but for a letter that an accent follows. */
    size_t at = 0;
    for (; at < piece.length && is_ascii(piece.data[at]) &&
           (at + 1 == piece.length || is_ascii(piece.data[at + 1]));
         at++)
        add_character(normalizer,
                      (ucs4_t)(piece.data[at] | (is_letter(piece.data[at]) ? 0x20 : 0)));
    if (at < piece.length)
        add_folded(normalizer, text_from(piece, at));
    return piece.length > 0;
}
