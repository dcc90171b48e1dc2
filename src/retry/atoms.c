#include "retry/atoms.h"

#include "repair/lexer.h"
#include "repair/mend.h"
#include "retry/changes.h"
#include "json/compare.h"
#include "json/pointer.h"

#define LEFT_QUOTE "\u201C"
#define RIGHT_QUOTE "\u201D"

static bool starts_escape(Text text, size_t at) {
    char kind = byte_at(text, at + 1);
    if (kind != 'u')
        return kind && strchr("\"\\/bfnrt", kind);
    for (size_t i = 2; i < strlen("\\u0000"); i++)
        if (hex_value(byte_at(text, at + i)) < 0)
            return false;
    return true;
}

/* `inside` is what stands between the quotes. Where a backslash starts no escape, as in a Windows
 * path, the writer may have meant none of them as one. */
static Atom atom_of_string(Text inside, JsonParser *parser, Arena *arena) {
    Atom atom = {json_scalar(JSON_STRING, inside)};
    Buffer json = buffer_in(arena);
    buffer_add_byte(&json, '"');
    for (size_t at = 0; at < inside.length; at++) {
        char c = inside.data[at];
        if (c == '\\' && starts_escape(inside, at)) {
            buffer_add(&json, text_slice(inside, at, at + 2));
            at++;
        } else if (c == '\\' && byte_at(inside, at + 1) == '\'') {
            continue;
        } else if (c == '\\' || c == '"' || (unsigned char)c < ' ') {
            buffer_printf(&json, "\\u%04x", (unsigned)c);
            atom.spelling = c == '\\' ? inside : atom.spelling;
        } else {
            buffer_add_byte(&json, c);
        }
    }
    buffer_add_byte(&json, '"');
    const Json *value = json_parse(parser, buffer_text(&json), arena).value;
    if (value)
        atom.value = *value;
    return atom;
}

/* JSON's spelling of +1, .5 and 5., or else the word. A leading zero stays: 007 may be a name. */
static Text respelled(Text word, Arena *arena) {
    Text digits = text_from(word, word.data[0] == '+' || word.data[0] == '-');
    bool starts_with_point = byte_at(digits, 0) == '.' && is_digit(byte_at(digits, 1));
    if (!starts_with_point && !is_digit(byte_at(digits, 0)))
        return word;
    if (!memchr(digits.data, '.', digits.length - 1) && text_ends_with(digits, TEXT(".")))
        digits.length--;
    return arena_printf(arena, "%s%s%.*s", word.data[0] == '-' ? "-" : "",
                        starts_with_point ? "0" : "", TEXT_ARG(digits));
}

static Atom atom_of_word(Text word, bool is_key, JsonParser *parser, Arena *arena) {
    Text literal = python_literal_in_json(word, false);
    Text json = literal.data ? literal : respelled(word, arena);
    const Json *value = is_key || memchr(word.data, '\0', word.length)
                            ? NULL
                            : json_parse(parser, json, arena).value;
    if (!value)
        return (Atom){json_scalar(JSON_STRING, word)};
    /* +4930123 may have been a telephone number. */
    return (Atom){*value, literal.data || text_equal(json, word) ? NO_TEXT : word};
}

static TokenKind peek(Lexer lexer) {
    return lexer_next_significant(&lexer).kind;
}

/* Whether the quote at `at` is followed by what may follow a value. */
static bool ends_value(Text text, size_t at) {
    char next = byte_at(text, text_skip_space(text, at + 1));
    return next == ',' || next == '}' || next == ']';
}

/* A string goes on past a quote that was not escaped. In "a "quoted" word", the lexer sees two
 * strings with words squeezed between them; in "a 5" disk", the second starts at the real end. */
static Token with_inner_quotes(Lexer *lexer, Token string) {
    for (;;) {
        Lexer ahead = *lexer;
        Token last = string, next = lexer_next(&ahead);
        bool is_squeezed = next.kind == TOKEN_WORD && next.from == string.to, has_comma = false;
        for (; next.kind == TOKEN_WORD || (is_squeezed && next.kind == TOKEN_COMMA);
             next = lexer_next(&ahead)) {
            has_comma |= next.kind == TOKEN_COMMA;
            last = next;
        }
        if (next.kind != TOKEN_STRING || next.from != last.to || last.kind == TOKEN_COMMA ||
            lexer->text.data[next.from] != lexer->text.data[string.from])
            return string;
        if (is_squeezed && !next.cut) {
            string.to = lexer->at = next.to;
        } else {
            if (!has_comma && ends_value(lexer->text, next.from))
                string.to = lexer->at = next.from + 1;
            return string;
        }
    }
}

static bool is_fence(const Lexer *lexer, Token token) {
    Text word = token_text(lexer, token);
    return text_starts_with(word, TEXT("```")) || text_starts_with(word, TEXT("~~~"));
}

/* A member's value that lacks its quotes goes on to the end of its line, or to the next key. */
static Token with_next_words(Lexer *lexer, Token word) {
    for (;;) {
        Lexer ahead = *lexer;
        Token next = lexer_next(&ahead);
        if (next.kind != TOKEN_WORD || is_fence(lexer, next) || peek(ahead) == TOKEN_COLON ||
            memchr(lexer->text.data + word.to, '\n', next.from - word.to))
            return word;
        word.to = next.to;
        *lexer = ahead;
    }
}

typedef struct {
    Atoms *atoms;
    Lexer lexer;
    Nesting nesting;
    JsonParser *parser;
    Arena *arena;
} AtomReader;

static void add_atom(AtomReader *reader, Atom atom) {
    Atoms *atoms = reader->atoms;
    TokenKind next = peek(reader->lexer);
    nesting_note_item(&reader->nesting, next);
    atom.is_key = next == TOKEN_COLON;
    atom.before = atoms->after;
    atoms->after = (Brackets){0};
    *ARENA_PUSH(reader->arena, atoms->items, atoms->count) = atom;
}

static void read_bracket(AtomReader *reader, Token token) {
    const char *text = reader->lexer.text.data;
    char bracket = text[token.from];
    Lexer ahead = reader->lexer;
    Token next = lexer_next_significant(&ahead);
    if (token.kind == TOKEN_CLOSE || next.kind != TOKEN_CLOSE) {
        nesting_note_bracket(&reader->nesting, bracket);
        brackets_add(&reader->atoms->after, bracket);
        return;
    }
    if (text[next.from] == (bracket == '{' ? '}' : ']'))
        reader->lexer = ahead;
    add_atom(reader, (Atom){{.type = bracket == '{' ? JSON_OBJECT : JSON_ARRAY, .span = 1}});
}

/* Without its closing quote it takes the rest of the text, which then does not show itself whole.
 */
static Text read_curly_string(Lexer *lexer, Token start) {
    Text rest = text_from(lexer->text, start.from + strlen(LEFT_QUOTE));
    const char *closer = text_find(rest, TEXT(RIGHT_QUOTE));
    lexer->at =
        closer ? (size_t)(closer - lexer->text.data) + strlen(RIGHT_QUOTE) : lexer->text.length;
    return closer ? text_slice(rest, 0, (size_t)(closer - rest.data)) : rest;
}

static void read_token(AtomReader *reader, Token token, TokenKind previous) {
    Lexer *lexer = &reader->lexer;
    if (token.kind == TOKEN_STRING) {
        Text quoted = token_text(lexer, with_inner_quotes(lexer, token));
        add_atom(reader, atom_of_string(text_slice(quoted, 1, quoted.length - 1), reader->parser,
                                        reader->arena));
    } else if (text_starts_with(token_text(lexer, token), TEXT(LEFT_QUOTE))) {
        add_atom(reader,
                 atom_of_string(read_curly_string(lexer, token), reader->parser, reader->arena));
    } else if (token.kind == TOKEN_WORD) {
        Text word =
            token_text(lexer, previous == TOKEN_COLON ? with_next_words(lexer, token) : token);
        add_atom(reader,
                 atom_of_word(word, peek(*lexer) == TOKEN_COLON, reader->parser, reader->arena));
    } else if (token.kind == TOKEN_OPEN || token.kind == TOKEN_CLOSE) {
        read_bracket(reader, token);
    }
}

/* Where the text goes on after any words and an opening fence; 0 if it does not start so. */
static size_t skip_introduction(Text text) {
    Lexer lexer = {.text = text};
    for (;;) {
        Token token = lexer_next(&lexer);
        if (is_fence(&lexer, token))
            return token.to;
        if (token.kind != TOKEN_WORD && token.kind != TOKEN_COMMA && token.kind != TOKEN_COLON)
            return 0;
    }
}

/* After a closing fence, anything but prose may be a second try. */
static bool is_prose(Text text) {
    return !memchr(text.data, '{', text.length) && !memchr(text.data, '[', text.length);
}

bool atoms_read(Atoms *atoms, Text text, JsonParser *parser, Arena *arena) {
    *atoms = (Atoms){0};
    AtomReader reader = {atoms, {text, skip_introduction(text)}, {buffer_in(arena)}, parser, arena};
    Lexer *lexer = &reader.lexer;
    for (;;) {
        TokenKind previous = lexer->previous;
        Token token = lexer_next_significant(lexer);
        if (token.cut)
            return false;
        if (token.kind != TOKEN_END && !is_fence(lexer, token)) {
            read_token(&reader, token, previous);
            continue;
        }
        atoms->tolerance = nesting_tolerance(&reader.nesting);
        if (token.kind == TOKEN_END)
            return atoms->count && previous == TOKEN_CLOSE && !nesting_looks_cut(&reader.nesting);
        return atoms->count && (previous == TOKEN_CLOSE || reader.nesting.levels.length) &&
               is_prose(text_from(text, token.to));
    }
}

typedef struct {
    const Atom *next, *end;
    Brackets brackets; /* since the last atom */
    size_t tolerance;  /* what is left of it */
    const Json *stray; /* the first node that is not the next atom */
    const Json *moved; /* the first for whose place the tolerance was too small */
    Arena *arena;
} Matcher;

static bool is_atom(const Atom *atom, const Json *node, bool is_key, Arena *arena) {
    if (atom->is_key && !is_key)
        return false;
    return json_equal(&atom->value, node, arena) ||
           (atom->spelling.data && node->type == JSON_STRING &&
            text_equal(atom->spelling, json_text(node)));
}

static void match_brackets(Matcher *matcher, const Brackets *expected, const Json *node) {
    size_t distance = brackets_distance(expected, &matcher->brackets);
    if (distance <= matcher->tolerance)
        matcher->tolerance -= distance;
    else if (!matcher->moved)
        matcher->moved = node;
    matcher->brackets = (Brackets){0};
}

static bool match(Matcher *matcher, const Json *node, bool is_key) {
    if (node->span == 1) {
        if (matcher->next == matcher->end ||
            !is_atom(matcher->next, node, is_key, matcher->arena)) {
            matcher->stray = node;
            return false;
        }
        match_brackets(matcher, &matcher->next++->before, node);
        return true;
    }
    bool is_object = node->type == JSON_OBJECT;
    size_t index = 0;
    brackets_add(&matcher->brackets, is_object ? '{' : '[');
    JSON_EACH_ELEMENT (item, node)
        if (!match(matcher, item, is_object && index++ % 2 == 0))
            return false;
    brackets_add(&matcher->brackets, is_object ? '}' : ']');
    return true;
}

void atoms_compare(const Atoms *atoms, const Json *value, Text rule, Findings *findings,
                   Arena *arena) {
    Matcher matcher = {atoms->items, atoms->items + atoms->count, .tolerance = atoms->tolerance,
                       .arena = arena};
    if (!match(&matcher, value, false) || matcher.next < matcher.end) {
        const Json *expected = matcher.next < matcher.end ? &matcher.next->value : NULL;
        Finding *change = changes_add(findings, rule, expected, matcher.stray, arena);
        if (matcher.stray)
            change->path = pointer_of(value, matcher.stray, arena);
        return;
    }
    match_brackets(&matcher, &atoms->after, value);
    if (matcher.moved)
        findings_add(findings, STAGE_RETRY, rule, TEXT("the answer changed the nesting"), arena)
            ->path = pointer_of(value, matcher.moved, arena);
}
