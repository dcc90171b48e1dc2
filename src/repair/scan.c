#include "repair/scan.h"

#include "repair/lexer.h"
#include "repair/mend.h"

enum { FENCE_LENGTH = 3, LOOKAHEAD = 200 };

/* Each starts with '<' or '['. */
static const struct {
    Text open;
    Text close;
} reasoning_tags[] = {
    {TEXT_INIT("<think>"), TEXT_INIT("</think>")},
    {TEXT_INIT("<thinking>"), TEXT_INIT("</thinking>")},
    {TEXT_INIT("<thought>"), TEXT_INIT("</thought>")},
    {TEXT_INIT("<reasoning>"), TEXT_INIT("</reasoning>")},
    {TEXT_INIT("[THINK]"), TEXT_INIT("[/THINK]")},                                /* Magistral */
    {TEXT_INIT("<|channel|>analysis"), TEXT_INIT("<|channel|>final<|message|>")}, /* gpt-oss */
};

/* The only bytes at which prose can end, or its brackets change. */
static const bool interrupts_prose[256] = {
    ['{'] = true, ['['] = true, ['}'] = true, [']'] = true,
    ['<'] = true, ['`'] = true, ['~'] = true,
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

static bool is_literal(Text word, bool cut) {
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

bool span_opens(Text text, size_t at) {
    char bracket = byte_at(text, at);
    if (bracket != '{' && bracket != '[')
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
static size_t read_fence(Scanner *scanner, size_t from) {
    Text text = scanner->text;
    size_t to = from;
    while (byte_at(text, to) == text.data[from])
        to++;
    size_t attached = language_end(text, to);
    scanner->in_fence = scanner->after_opening_fence = !scanner->in_fence || attached > to;
    if (attached > to || !scanner->in_fence)
        return attached;
    size_t apart = language_end(text, text_skip_space(text, to));
    return span_opens(text, text_skip_space(text, apart)) ? apart : to;
}

/* The row of the reasoning tag at `at`, opening or closing, or -1. */
static int tag_at(Text text, size_t at) {
    if (text.data[at] != '<' && text.data[at] != '[')
        return -1;
    Text rest = text_from(text, at);
    for (size_t i = 0; i < COUNT_OF(reasoning_tags); i++)
        if (text_starts_with(rest, reasoning_tags[i].open) ||
            text_starts_with(rest, reasoning_tags[i].close))
            return (int)i;
    return -1;
}

static void read_reasoning(Scanner *scanner, Text closer, Piece *piece) {
    Text text = scanner->text;
    const char *end = text_find(text_from(text, piece->from), closer);
    piece->to = end ? (size_t)(end - text.data) + closer.length : text.length;
    if (end == text.data + piece->from) {
        piece->kind = PIECE_REASONING_END;
        *scanner = (Scanner){.text = text};
    } else {
        piece->kind = end ? PIECE_REASONING : PIECE_REASONING_CUT;
    }
}

static size_t read_prose(Scanner *scanner, size_t at) {
    Text text = scanner->text;
    do {
        char c = text.data[at++];
        if (c == '{' || c == '[')
            scanner->open_brackets++;
        else if ((c == '}' || c == ']') && scanner->open_brackets)
            scanner->open_brackets--;
        while (at < text.length && !interrupts_prose[(unsigned char)text.data[at]])
            at++;
    } while (at < text.length && !span_opens(text, at) && !fence_starts(text, at) &&
             tag_at(text, at) < 0);
    return at;
}

Piece scanner_next(Scanner *scanner) {
    Text text = scanner->text;
    size_t at = text_skip_space(text, scanner->at);
    Piece piece = {PIECE_END, at, at, scanner->after_opening_fence, scanner->open_brackets > 0};
    scanner->after_opening_fence = false;
    if (at == text.length)
        return piece;
    int tag = tag_at(text, at);
    if (tag >= 0) {
        read_reasoning(scanner, reasoning_tags[tag].close, &piece);
    } else if (span_opens(text, at)) {
        piece.kind = PIECE_SPAN;
        piece.to = at + 1;
    } else if (fence_starts(text, at)) {
        piece.kind = PIECE_FENCE;
        piece.to = read_fence(scanner, at);
    } else {
        piece.kind = PIECE_PROSE;
        piece.to = read_prose(scanner, at);
    }
    scanner->at = piece.to;
    return piece;
}
