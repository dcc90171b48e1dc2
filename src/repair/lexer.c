#include "repair/lexer.h"

#include <endian.h>

static const bool ends_word[256] = {
    [' '] = true, ['\t'] = true, ['\n'] = true, ['\r'] = true, ['{'] = true, ['}'] = true,
    ['['] = true, [']'] = true,  [','] = true,  [':'] = true,  ['"'] = true, ['/'] = true,
};

static const bool is_escape[256] = {
    ['"'] = true, ['\\'] = true, ['/'] = true, ['b'] = true,
    ['f'] = true, ['n'] = true,  ['r'] = true, ['t'] = true,
};

size_t word_end(Text text, size_t at) {
    while (at < text.length && !ends_word[(unsigned char)text.data[at]])
        at++;
    return at;
}

bool comment_starts(Text text, size_t at) {
    bool last = at + 1 == text.length;
    char next = byte_at(text, at + 1);
    if (text.data[at] == '/')
        return last || next == '/' || next == '*';
    /* Without the spaces it may be a value that lacks its quotes, such as #fff. */
    return text.data[at] == '#' && at && is_space(text.data[at - 1]) && (last || is_space(next));
}

static void read_comment(Text text, Token *token) {
    token->kind = TOKEN_COMMENT;
    if (text_starts_with(text_from(text, token->from), TEXT("/*"))) {
        const char *closer = text_find(text_from(text, token->from + 2), TEXT("*/"));
        token->cut = !closer;
        token->to = closer ? (size_t)(closer - text.data) + 2 : text.length;
        return;
    }
    while (token->to < text.length && text.data[token->to] != '\n' && text.data[token->to] != '\r')
        token->to++;
    token->cut = token->to == text.length;
}

static bool is_special(char c, char quote) {
    return c == '"' || c == quote || c == '\\' || (unsigned char)c < ' ';
}

/* Compilers make vector instructions of this where there are any, and plain ones elsewhere. */
typedef unsigned char Bytes __attribute__((vector_size(16)));

/* How many of the next 16 bytes come before the first that is special. */
static size_t count_plain(const char *start, unsigned char quote) {
    Bytes bytes;
    memcpy(&bytes, start, sizeof bytes);
    bytes = (Bytes)((bytes == '"') | (bytes == quote) | (bytes == '\\') | (bytes < ' '));
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    if (halves[0])
        return (size_t)__builtin_ctzll(le64toh(halves[0])) / 8;
    return halves[1] ? 8 + (size_t)__builtin_ctzll(le64toh(halves[1])) / 8 : sizeof bytes;
}

size_t string_next_special(Text text, size_t at, char quote) {
    for (; at + sizeof(Bytes) <= text.length; at += sizeof(Bytes)) {
        size_t plain = count_plain(text.data + at, (unsigned char)quote);
        if (plain < sizeof(Bytes))
            return at + plain;
    }
    for (; at < text.length; at++)
        if (is_special(text.data[at], quote))
            return at;
    return text.length;
}

static void read_string(Text text, Token *token) {
    char quote = text.data[token->from];
    token->kind = TOKEN_STRING;
    for (size_t at = token->to; (at = string_next_special(text, at, quote)) < text.length; at++) {
        char c = text.data[at];
        if (c == quote) {
            token->to = at + 1;
            return;
        }
        if (c == '\\') {
            token->backslashes = true;
            token->invalid_escapes |= !is_escape[(unsigned char)byte_at(text, ++at)];
        } else if (c != '"') {
            token->controls = true;
        }
    }
    token->to = text.length;
    token->cut = true;
}

static bool value_or_key_is_due(TokenKind previous) {
    return previous == TOKEN_OPEN || previous == TOKEN_COMMA || previous == TOKEN_COLON;
}

static void read_token(const Lexer *lexer, Token *token) {
    Text text = lexer->text;
    switch (text.data[token->from]) {
    case '{':
    case '[':
        token->kind = TOKEN_OPEN;
        return;
    case '}':
    case ']':
        token->kind = TOKEN_CLOSE;
        return;
    case ',':
        token->kind = TOKEN_COMMA;
        return;
    case ':':
        token->kind = TOKEN_COLON;
        return;
    case '\'':
        if (!value_or_key_is_due(lexer->previous))
            break;
        __attribute__((fallthrough));
    case '"':
        read_string(text, token);
        return;
    case '/':
    case '#':
        if (!comment_starts(text, token->from))
            break;
        read_comment(text, token);
        return;
    default:
        break;
    }
    token->kind = TOKEN_WORD;
    token->to = word_end(text, token->to);
}

Token lexer_next(Lexer *lexer) {
    size_t at = lexer->at;
    while (at < lexer->text.length && is_space(lexer->text.data[at]))
        at++;
    Token token = {.kind = TOKEN_END, .from = at, .to = at};
    if (at < lexer->text.length) {
        token.to++;
        read_token(lexer, &token);
    }
    lexer->at = token.to;
    if (token.kind != TOKEN_COMMENT)
        lexer->previous = token.kind;
    return token;
}

Token lexer_next_significant(Lexer *lexer) {
    Token token;
    do
        token = lexer_next(lexer);
    while (token.kind == TOKEN_COMMENT);
    return token;
}
