#include "repair/enclosure.h"

#include "repair/lexer.h"

static void keep_first(Piece *kept, const Piece *piece) {
    if (kept->kind == PIECE_END)
        *kept = *piece;
}

/* As in "For <customer> we have", where a sentence goes on around it. */
static bool is_word_of_sentence(Text text, const Piece *piece) {
    char next = byte_at(text, piece->to), then = byte_at(text, piece->to + 1);
    return piece->from >= 2 && text.data[piece->from - 1] == ' ' &&
           is_letter(text.data[piece->from - 2]) &&
           (next == ' ' ? then >= 'a' && then <= 'z' : next && strchr(",.;'", next));
}

/* Chinese and Japanese have no spaces to show that a sentence goes on around a tag. */
static bool is_foreign_word(Text text, const Piece *piece) {
    return (byte_at(piece->marker.name, 0) & 0x80) && text.data[piece->from - 1] != '\n' &&
           !names_reasoning(piece->marker.name);
}

/* List<String> and `<div>` only speak of a tag, and a label within prose is seldom a marker. If
 * one is, its closing tag will tell. */
static bool opens(const Enclosure *enclosure, const Piece *piece) {
    if (piece->from == enclosure->start)
        return true;
    char before = enclosure->text.data[piece->from - 1];
    return piece->marker.kind == MARKER_OPENING_TAG && !is_letter(before) && before != '`' &&
           !is_word_of_sentence(enclosure->text, piece) && !is_foreign_word(enclosure->text, piece);
}

static void see_closing_tag(Enclosure *enclosure, const Piece *piece) {
    if (text_equal(enclosure->opener.marker.name, piece->marker.name))
        enclosure->opener = enclosure->stray = (Piece){0};
    else if (enclosure->after_candidate)
        keep_first(enclosure->opener.kind ? &enclosure->stray : &enclosure->doubt, piece);
}

void enclosure_see_marker(Enclosure *enclosure, const Piece *piece) {
    MarkerKind kind = piece->marker.kind;
    if (enclosure->turn_ended)
        return;
    if (kind == MARKER_CALL)
        keep_first(&enclosure->call, piece);
    else if (kind == MARKER_TURN_END && enclosure->after_candidate)
        enclosure->turn_ended = true;
    else if (kind == MARKER_TURN_END || kind == MARKER_TOKEN)
        keep_first(&enclosure->doubt, piece);
    else if (kind == MARKER_CLOSING_TAG)
        see_closing_tag(enclosure, piece);
    else if (kind != MARKER_WRAPPER && (enclosure->after_candidate || opens(enclosure, piece)))
        keep_first(&enclosure->opener, piece);
}

static size_t fence_length(Text text, const Piece *fence) {
    size_t at = fence->from;
    while (at < fence->to && text.data[at] == text.data[fence->from])
        at++;
    return at - fence->from;
}

void enclosure_see_fence(Enclosure *enclosure, const Piece *piece, Text language) {
    if (enclosure->fence_depth) {
        if (fence_length(enclosure->text, piece) >= enclosure->fence_length)
            enclosure->fence_depth += language.length ? 1 : -1;
    } else if (names_reasoning(language)) {
        enclosure->fence = *piece;
        enclosure->fence_length = fence_length(enclosure->text, piece);
        enclosure->fence_depth = 1;
    }
}

void enclosure_see_candidate(Enclosure *enclosure) {
    if (enclosure->fence_depth)
        keep_first(&enclosure->doubt, &enclosure->fence);
    if (enclosure->in_payload)
        keep_first(&enclosure->doubt, &enclosure->opener);
    enclosure->opener = (Piece){0};
    enclosure->after_candidate = true;
}

const Piece *enclosure_doubt(const Enclosure *enclosure) {
    return enclosure->call.kind    ? &enclosure->call
           : enclosure->doubt.kind ? &enclosure->doubt
           : enclosure->stray.kind ? &enclosure->stray
                                   : NULL;
}
