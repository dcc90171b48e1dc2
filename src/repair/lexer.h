/* The tokens of text that is meant to be JSON, however broken it is. Nothing here fails or
 * allocates, and nothing is checked: that is the parser's job. */
#ifndef JLSIFT_REPAIR_LEXER_H
#define JLSIFT_REPAIR_LEXER_H

#include "base/text.h"

typedef enum {
    TOKEN_WORD,   /* a number, a literal, a bare key, or any other run of bytes */
    TOKEN_STRING, /* with its quotes, double or single */
    TOKEN_OPEN,   /* '{' or '[' */
    TOKEN_CLOSE,  /* '}' or ']' */
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_COMMENT, /* as in C; or from a '#' between spaces to the end of its line */
    TOKEN_END,
} TokenKind;

typedef struct {
    TokenKind kind;
    bool cut;      /* a string or a comment that the end of the text left open */
    bool controls; /* a string that holds a raw control character */
    bool backslashes;
    bool invalid_escapes; /* it may have some: \u is not looked into */
    size_t from;
    size_t to;
} Token;

/* Set `text` and `at`, and leave the rest zero. To look ahead, read from a copy. */
typedef struct {
    Text text;
    size_t at;
    TokenKind previous; /* the last token that was not a comment */
} Lexer;

/* The next token after any white space. An apostrophe opens a string only after '{', '[', ',' or
 * ':'; elsewhere it is part of a word. */
Token lexer_next(Lexer *lexer);

/* The same, but past comments too. */
Token lexer_next_significant(Lexer *lexer);

/* Whether a comment starts at `at`, which is within the text. Constant time. */
bool comment_starts(Text text, size_t at);

/* The first double quote, `quote`, backslash or control character from `at` on, or the length:
 * all that needs a second look within a string. `at` may be past the end. */
size_t string_next_special(Text text, size_t at, char quote);

/* Where the word that starts at `at` ends; `at` itself if none does. */
size_t word_end(Text text, size_t at);

static inline Text token_text(const Lexer *lexer, Token token) {
    return text_slice(lexer->text, token.from, token.to);
}

static inline bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* The byte at `at`, or NUL outside the text. */
static inline char byte_at(Text text, size_t at) {
    return (char)(at < text.length ? text.data[at] : 0);
}

#endif
