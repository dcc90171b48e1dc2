#include "repair/pieces.h"

#include "repair/lexer.h"
#include "repair/mend.h"

enum { FENCE_LENGTH = 3, LOOKAHEAD = 200, LONGEST_INTERVAL = 40 };

/* The only bytes at which prose can end, or its brackets change. */
static const bool interrupts_prose[256] = {
    ['{'] = true, ['['] = true, ['}'] = true, [']'] = true,  ['<'] = true,
    ['`'] = true, ['~'] = true, ['a'] = true, [0xE2] = true, [0xE3] = true,
};

/* Past white space and comments. Long comments count as reaching the text's end, which opens the
 * span: to look through them and come back could take quadratic time. */
static size_t skip_filler(Text text, size_t at) {
    at = text_skip_space(text, at);
    if (at == text.length || !comment_starts(text, at))
        return at;
    size_t horizon = text.length - at < LOOKAHEAD ? text.length : at + LOOKAHEAD;
    Lexer lexer = {.text = text_slice(text, 0, horizon), .at = at};
    Token token = lexer_next_significant(&lexer);
    return token.kind == TOKEN_END ? text.length : token.from;
}

static bool object_opens(Text text, size_t at) {
    if (is_quote(text.data[at]) || text.data[at] == '}')
        return true;
    size_t end = word_end(text, at), next = skip_filler(text, end);
    return end > at && (next == text.length || text.data[next] == ':');
}

bool is_literal(Text word, bool cut) {
    /* The last three are never mended, but an array that starts with one is still not prose. */
    static const char *const literals[] = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        if (cut ? text_starts_with(text_of(literals[i]), word) : text_is(word, literals[i]))
            return true;
    return python_literal_in_json(word, cut).data;
}

static bool array_opens(Text text, size_t at) {
    char c = text.data[at];
    if (is_quote(c) || c == '{' || c == '[' || c == ']' || is_digit(byte_at(text, at + (c == '-'))))
        return true;
    size_t end = word_end(text, at);
    return is_literal(text_slice(text, at, end), end == text.length);
}

/* Whether the bracket at `at` is the second of "[0, 5[" or "]0, 5[". */
static bool interval_closes(Text text, size_t at) {
    if (byte_at(text, at) != '[' || !at || !is_digit(text.data[at - 1]) ||
        !strchr(" \r\n.,;:", byte_at(text, at + 1)))
        return false;
    size_t from = at - 1, separators = 0;
    for (; from && at - from < LONGEST_INTERVAL && strchr("0123456789.,;- ", text.data[from]);
         from--)
        separators += text.data[from] == ',' || text.data[from] == ';';
    return separators == 1 && (text.data[from] == '[' || text.data[from] == ']');
}

/* As in "[0, 5)". No JSON has a parenthesis outside its strings and comments. */
static bool interval_opens(Text text, size_t at) {
    size_t commas = 0, depth = 0;
    for (at++; at < text.length && !strchr("[]\"'\n", text.data[at]) && !comment_starts(text, at);
         at++) {
        commas += text.data[at] == ',' && !depth;
        depth += text.data[at] == '(';
        if (text.data[at] == ')' && depth-- == 0)
            return commas == 1;
    }
    return interval_closes(text, at);
}

bool span_opens(Text text, size_t at) {
    char bracket = byte_at(text, at);
    if (bracket != '{' && bracket != '[')
        return false;
    if (bracket == '[' && (interval_opens(text, at) || interval_closes(text, at)))
        return false;
    size_t next = skip_filler(text, at + 1);
    return next == text.length || (bracket == '{' ? object_opens : array_opens)(text, next);
}

static bool fence_starts(Text text, size_t at) {
    char c = text.data[at];
    return (c == '`' || c == '~') && text.length - at >= FENCE_LENGTH && text.data[at + 1] == c &&
           text.data[at + 2] == c;
}

static size_t language_end(Text text, size_t at) {
    if (is_letter(byte_at(text, at)))
        while (is_letter(byte_at(text, at)) || is_digit(byte_at(text, at)) ||
               byte_at(text, at) == '-' || byte_at(text, at) == '+' || byte_at(text, at) == '_')
            at++;
    return at;
}

/* Fences open and close by turns, but one that has a language word always opens. */
static size_t read_fence(PieceReader *pieces, size_t from) {
    Text text = pieces->text;
    size_t to = from;
    while (byte_at(text, to) == text.data[from])
        to++;
    size_t attached = language_end(text, to);
    pieces->in_fence = pieces->after_opening_fence = !pieces->in_fence || attached > to;
    if (attached > to || !pieces->in_fence)
        return attached;
    size_t apart = language_end(text, text_skip_space(text, to));
    return span_opens(text, text_skip_space(text, apart)) ? apart : to;
}

static bool interrupts(Text text, size_t at) {
    char c = text.data[at];
    if (c == 'a') /* too common a byte to be looked up each time */
        return byte_at(text, at + 1) == 's' && marker_starts(text, at);
    return span_opens(text, at) || fence_starts(text, at) || marker_starts(text, at);
}

static size_t read_prose(PieceReader *pieces, size_t at) {
    Text text = pieces->text;
    do {
        char c = text.data[at];
        if (c == '{' || (c == '[' && !interval_opens(text, at)))
            pieces->open_brackets++;
        else if ((c == '}' || c == ']') && pieces->open_brackets)
            pieces->open_brackets--;
        do
            at++;
        while (at < text.length && !interrupts_prose[(unsigned char)text.data[at]]);
    } while (at < text.length && !interrupts(text, at));
    return at;
}

/* Whether prose is all comments as C has them, none of which goes on over what follows it.
 * Outside a span, '#' is more likely to start a heading. */
static bool is_only_comments(Text text, size_t from, size_t to) {
    if (text.data[from] != '/')
        return false;
    Lexer lexer = {.text = text_slice(text, 0, to), .at = from};
    Token token;
    while ((token = lexer_next(&lexer)).kind == TOKEN_COMMENT)
        if (text.data[token.from] != '/' || (token.cut && to < text.length))
            return false;
    return token.kind == TOKEN_END;
}

static bool is_reasoning(MarkerKind kind) {
    return kind == MARKER_REASONING || kind == MARKER_REASONING_END || kind == MARKER_REASONING_CUT;
}

Piece pieces_next(PieceReader *pieces) {
    Text text = pieces->text;
    size_t at = text_skip_space(text, pieces->at);
    Piece piece = {PIECE_END, at, at, pieces->after_opening_fence, pieces->open_brackets > 0};
    if (at == text.length)
        return piece;
    piece.marker = marker_read(text, at);
    if (piece.marker.kind) {
        piece.kind = is_reasoning(piece.marker.kind) ? PIECE_REASONING : PIECE_MARKER;
        piece.to = piece.marker.to;
        pieces->after_opening_fence = false;
        if (piece.marker.kind == MARKER_REASONING_END)
            *pieces = (PieceReader){.text = text};
    } else if (span_opens(text, at)) {
        piece.kind = PIECE_SPAN;
        piece.to = at + 1;
    } else if (fence_starts(text, at)) {
        piece.kind = PIECE_FENCE;
        piece.to = read_fence(pieces, at);
    } else {
        piece.to = read_prose(pieces, at);
        piece.kind = is_only_comments(text, at, piece.to) ? PIECE_COMMENTS : PIECE_PROSE;
        pieces->after_opening_fence &=
            piece.kind == PIECE_COMMENTS || text_is(text_trim(text_slice(text, at, piece.to)), ",");
    }
    pieces->at = piece.to;
    return piece;
}

void pieces_pass_span(PieceReader *pieces, size_t to, bool still_open) {
    pieces->at = to;
    pieces->open_brackets += still_open;
}
