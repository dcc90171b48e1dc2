#include "repair/mend.h"

#include <unictype.h>
#include <unistr.h>

#include "repair/elision.h"

enum { INCOMPLETE_CHARACTER = -2 }; /* from u8_mbtoucr */

typedef struct {
    Lexer lexer;
    Span *span;
    size_t copied; /* the text before this offset is accounted for in the mended text */
    size_t sought; /* an offset in the mended text */
    size_t source; /* where that byte came from, once it has been written */
} Mender;

/* Copies the text up to `from` as it is, and then writes `with` in place of that up to `to`. */
static void replace(Mender *mender, size_t from, size_t to, Text with) {
    Buffer *mended = &mender->span->mended;
    if (mended->length <= mender->sought) {
        size_t ahead = mender->sought - mended->length;
        mender->source = ahead < from - mender->copied ? mender->copied + ahead : from;
    }
    buffer_add(mended, text_slice(mender->lexer.text, mender->copied, from));
    buffer_add(mended, with);
    mender->copied = to;
}

static void mark(Mender *mender, RepairKind kind, size_t at) {
    marks_add(&mender->span->marks, kind, at);
}

/* The kind of the next token that is not a comment. */
static TokenKind peek(const Mender *mender) {
    Lexer ahead = mender->lexer;
    return lexer_next_significant(&ahead).kind;
}

static void escape_control(Mender *mender, size_t at) {
    unsigned char c = (unsigned char)mender->lexer.text.data[at];
    char escape[] = {'\\', 'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]};
    Text with = c == '\n'   ? TEXT("\\n")
                : c == '\t' ? TEXT("\\t")
                : c == '\r' ? TEXT("\\r")
                            : (Text){escape, sizeof escape};
    replace(mender, at, at + 1, with);
}

/* Returns how many of the bytes after the backslash it has dealt with. */
static size_t mend_backslash(Mender *mender, Escapes *escapes, size_t at) {
    switch (escapes_decide(escapes, at)) {
    case BACKSLASH_STAYS:
        replace(mender, at, at, TEXT("\\"));
        return 0;
    case BACKSLASH_DROPPED:
        replace(mender, at, at + 1, NO_TEXT);
        return 1;
    case BACKSLASH_ROW_END:
        replace(mender, at, at, TEXT("\\\\"));
        return 1;
    default:
        return 1;
    }
}

/* NUL is left for the parser to refuse: a run of those stands where a crash lost bytes, and the two
 * ends of the string may belong to different records. */
static void mend_string(Mender *mender, Token token) {
    Text text = mender->lexer.text;
    bool single = text.data[token.from] == '\'', marked = false;
    if (!single && !token.controls && !token.backslashes)
        return;
    Escapes escapes = escapes_plan(text, token, mender->span->escapes);
    if (!single && !token.controls && !escapes.mends)
        return;
    if (single) {
        mark(mender, REPAIR_SINGLE_QUOTES, token.from);
        replace(mender, token.from, token.from + 1, TEXT("\""));
    }
    size_t end = token.cut ? token.to : token.to - 1;
    text.length = token.to; /* no search goes past the string */
    for (size_t at = token.from + 1; (at = string_next_special(text, at, '"')) < end; at++) {
        char c = text.data[at];
        if (c == '\\') {
            if (escapes.mends && at == escapes.first)
                mark(mender, escapes.kind, at);
            at += mend_backslash(mender, &escapes, at);
        } else if (c == '"') {
            replace(mender, at, at, TEXT("\\"));
        } else if (c) {
            if (!marked)
                mark(mender, REPAIR_CONTROL_CHARS, at);
            marked = true;
            escape_control(mender, at);
        }
    }
    if (single && !token.cut)
        replace(mender, end, token.to, TEXT("\""));
}

Text python_literal_in_json(Text word, bool cut) {
    static const char *const spellings[][2] = {
        {"True", "true"}, {"False", "false"}, {"None", "null"}};
    for (size_t i = 0; word.length && i < COUNT_OF(spellings); i++) {
        Text python = text_of(spellings[i][0]);
        if (cut ? text_starts_with(python, word) : text_equal(python, word))
            return (Text){spellings[i][1], word.length};
    }
    return NO_TEXT;
}

/* Numbers and Python's literals are no names: as keys, they would change their type. Nor are
 * words in curly quotes, which would keep them. */
static bool is_name(Text word, bool cut) {
    for (size_t at = 0; at < word.length;) {
        ucs4_t c;
        int length = u8_mbtoucr(&c, (const uint8_t *)word.data + at, word.length - at);
        if (length < 0)
            return cut && length == INCOMPLETE_CHARACTER;
        if (c != '_' && c != '$' &&
            !(at == 0 ? uc_is_property_xid_start(c) : c == '-' || uc_is_property_xid_continue(c)))
            return false;
        at += (size_t)length;
    }
    return true;
}

static bool key_is_due(const Mender *mender, TokenKind previous) {
    const Buffer *brackets = &mender->span->brackets;
    return (previous == TOKEN_OPEN || previous == TOKEN_COMMA) &&
           brackets->data[brackets->length - 1] == '{';
}

static void mend_word(Mender *mender, Token token, TokenKind previous) {
    Text word = token_text(&mender->lexer, token);
    if (is_digit(word.data[0]))
        return;
    bool cut = token.to == mender->lexer.text.length;
    if (!key_is_due(mender, previous)) {
        Text literal = python_literal_in_json(word, cut);
        if (literal.data) {
            mark(mender, REPAIR_PYTHON_LITERALS, token.from);
            replace(mender, token.from, token.to, literal);
        }
    } else if (is_name(word, cut) && (cut || !python_literal_in_json(word, false).data)) {
        TokenKind next = peek(mender);
        if (next == TOKEN_COLON || next == TOKEN_END) {
            mark(mender, REPAIR_BARE_KEYS, token.from);
            replace(mender, token.from, token.from, TEXT("\""));
            replace(mender, token.to, token.to, cut ? NO_TEXT : TEXT("\""));
        }
    }
}

/* A comma that follows no value stands for a missing one, and stays. */
static void mend_comma(Mender *mender, Token token, TokenKind previous) {
    bool after_value =
        previous == TOKEN_WORD || previous == TOKEN_STRING || previous == TOKEN_CLOSE;
    if (after_value && byte_at(mender->lexer.text, token.to) != '"' &&
        peek(mender) == TOKEN_CLOSE) {
        mark(mender, REPAIR_TRAILING_COMMA, token.from);
        replace(mender, token.from, token.to, NO_TEXT);
    }
}

/* The least that a comment must say, between two tokens, to stand for data. */
static Elision least_elision(const Span *span, TokenKind previous, TokenKind next,
                             bool item_is_due) {
    const Buffer *brackets = &span->brackets;
    bool in_array = brackets->length && brackets->data[brackets->length - 1] == '[';
    if (next != TOKEN_CLOSE)
        return in_array ? ELISION_IF_AT_ITEM : ELISION_SURE;
    if (previous == TOKEN_OPEN)
        return ELISION_IF_ALONE;
    return item_is_due ? ELISION_IF_DUE : in_array ? ELISION_IF_LAST : ELISION_IF_AT_ITEM;
}

/* Drops comments, and returns the token after them. */
static Token skip_comments(Mender *mender) {
    Text text = mender->lexer.text;
    size_t gap = mender->lexer.at;
    TokenKind previous = mender->lexer.previous;
    Token token = lexer_next(&mender->lexer);
    if (token.kind != TOKEN_COMMENT)
        return token;
    TokenKind next = peek(mender);
    bool item_is_due = previous == TOKEN_COMMA;
    for (; token.kind == TOKEN_COMMENT; token = lexer_next(&mender->lexer)) {
        mark(mender, REPAIR_COMMENTS, token.from);
        item_is_due = item_is_due || memchr(text.data + gap, '\n', token.from - gap);
        gap = token.to;
        if (!mender->span->elided && elision_of(token_text(&mender->lexer, token)) >=
                                         least_elision(mender->span, previous, next, item_is_due))
            mender->span->elided = token.from;
    }
    return token;
}

/* Reads a token, and drops the space and comments before it. One space stays where a word would
 * otherwise run into the next, or seem to be cut. */
static Token next_token(Mender *mender) {
    size_t gap = mender->lexer.at;
    bool after_word = mender->lexer.previous == TOKEN_WORD;
    Token token = skip_comments(mender);
    if (token.from > gap) {
        bool needed = after_word && (token.kind == TOKEN_WORD || token.kind == TOKEN_END);
        replace(mender, gap, token.from, needed ? TEXT(" ") : NO_TEXT);
    }
    return token;
}

/* Returns the source of the mended byte at `sought`. */
static size_t mend(Span *span, Text text, size_t sought) {
    Mender mender = {{text, span->from, TOKEN_COLON}, span, .copied = span->from, .sought = sought};
    span->mended.length = span->brackets.length = span->elided = 0;
    marks_clear(&span->marks);
    Token token;
    do {
        TokenKind previous = mender.lexer.previous;
        token = next_token(&mender);
        if (token.kind == TOKEN_STRING)
            mend_string(&mender, token);
        else if (token.kind == TOKEN_COMMA)
            mend_comma(&mender, token, previous);
        else if (token.kind == TOKEN_WORD)
            mend_word(&mender, token, previous);
        else if (token.kind == TOKEN_OPEN)
            buffer_add_byte(&span->brackets, text.data[token.from]);
        else if (token.kind == TOKEN_CLOSE)
            span->brackets.length--;
    } while (span->brackets.length && token.kind != TOKEN_END);
    span->to = token.to;
    span->ended = token.kind != TOKEN_END;
    replace(&mender, span->to, span->to, NO_TEXT);
    return mender.source;
}

void span_init(Span *span, EscapeMode escapes, Arena *arena) {
    span->escapes = escapes;
    span->mended = span->brackets = buffer_in(arena);
}

void span_mend(Span *span, Text text, size_t from) {
    span->from = from;
    span->abandoned = span->is_parsed = false;
    mend(span, text, 0);
}

const JsonResult *span_parse(Span *span, JsonParser *parser, Arena *arena) {
    if (!span->is_parsed)
        span->parsed = json_parse(parser, buffer_text(&span->mended), arena);
    span->is_parsed = true;
    return &span->parsed;
}

size_t span_source_of(Span *span, Text text, size_t offset) {
    return mend(span, text, offset);
}
