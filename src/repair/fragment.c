#include "repair/fragment.h"

#include "repair/lexer.h"
#include "repair/pieces.h"

/* Takes white space and then `ending` off the end of a text, if it has them. */
static bool take_last(Text *text, Text ending) {
    Text trimmed = text_trim(*text);
    if (!text_ends_with(trimmed, ending))
        return false;
    *text = text_slice(trimmed, 0, trimmed.length - ending.length);
    return true;
}

static bool ends_with_quote(Text text) {
    return take_last(&text, TEXT("\"")) || take_last(&text, TEXT("'")) ||
           take_last(&text, TEXT("\u201D"));
}

/* As in `"a": {...}`, whose object lacks its opening brace. */
static bool follows_key(Text before) {
    return take_last(&before, TEXT(":")) && ends_with_quote(before);
}

/* As in `"a": "see [1]", "b": 2}`, the rest of an object that the request had opened. */
static bool starts_with_key(Text before) {
    Lexer lexer = {.text = before};
    bool starts_with_string = lexer_next(&lexer).kind == TOKEN_STRING;
    return starts_with_string && lexer_next(&lexer).kind == TOKEN_COLON;
}

/* As in `{first name: {...}}`, whose outer braces are not a span. */
static bool is_item_of_prose(Text before, Text after) {
    char next = byte_at(after, text_skip_space(after, 0));
    bool item_ends = next == ',' || next == '}' || next == ']';
    return take_last(&before, TEXT(","))
               ? item_ends || !next
               : item_ends && (take_last(&before, TEXT(":")) || take_last(&before, TEXT("[")));
}

/* As in `{...}, "b": 2}`, which was closed too early. */
static bool precedes_item(Text after) {
    Lexer lexer = {.text = after};
    Token token;
    bool comma = false;
    do {
        lexer.previous = TOKEN_COMMA; /* so that either quote opens a string */
        token = lexer_next_significant(&lexer);
        comma |= token.kind == TOKEN_COMMA;
    } while (token.kind == TOKEN_CLOSE || token.kind == TOKEN_COMMA);
    if (token.kind == TOKEN_STRING && comma)
        return true;
    return (token.kind == TOKEN_STRING || (token.kind == TOKEN_WORD && comma)) &&
           lexer_next_significant(&lexer).kind == TOKEN_COLON;
}

/* As in `{"a": "say "} twice"}`, where an unescaped quote let a brace out of its string. */
static bool precedes_rest_of_string(Text after) {
    if (is_quote(byte_at(after, 0)))
        return true;
    PieceReader pieces = {.text = after};
    Piece piece;
    while ((piece = pieces_next(&pieces)).kind == PIECE_PROSE || piece.kind == PIECE_MARKER ||
           piece.kind == PIECE_COMMENTS) {
        Text prose = text_slice(after, piece.from, piece.to);
        if (take_last(&prose, TEXT("}")) && ends_with_quote(prose))
            return true;
    }
    return false;
}

static bool ends_with_name(Text text) {
    char last = byte_at(text, text.length - 1);
    return is_letter(last) || is_digit(last) || last == '_';
}

/* Whether a parenthesis that follows a name is still open at the end. */
static bool ends_in_call(Text text) {
    for (size_t at = text.length, depth = 0; at--;) {
        depth += text.data[at] == ')';
        if (text.data[at] == '(' && depth-- == 0)
            return ends_with_name(text_slice(text, 0, at));
    }
    return false;
}

bool is_argument(Text before, Text after) {
    char next = byte_at(after, text_skip_space(after, 0));
    if (next != ',' && next != ')')
        return false;
    Text rest = before;
    if (take_last(&rest, TEXT("=")))
        return ends_with_name(rest) || ends_in_call(rest);
    return (next == ',' || !take_last(&rest, TEXT("("))) && ends_in_call(before);
}

bool is_fragment(Text before, Text after, bool enclosed) {
    return follows_key(before) || starts_with_key(before) ||
           (enclosed && is_item_of_prose(before, after)) || precedes_item(after) ||
           precedes_rest_of_string(after);
}
