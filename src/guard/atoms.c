#include "guard/atoms.h"

#include "guard/changes.h"
#include "guard/nesting.h"
#include "repair/lexer.h"
#include "repair/mend.h"
#include "json/compare.h"
#include "json/pointer.h"

#define LEFT_QUOTE "\u201C"
#define RIGHT_QUOTE "\u201D"

typedef struct {
    Json value;      /* a scalar or an empty container; a word that is not JSON is a string */
    Text spelling;   /* a string that it may also become, or absent */
    Brackets before; /* since the atom before */
    bool is_key;     /* a colon follows it */
} Atom;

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
    Lexer lexer;
    Nesting nesting;
    JsonParser *parser;
    Atom atom; /* the one in hand, which borrows from `scratch` */
    bool has_atom;
    Brackets after; /* that atom */
    bool is_whole;  /* known at the end */
    Arena scratch;
} AtomReader;

static void add_atom(AtomReader *reader, Atom atom) {
    TokenKind next = peek(reader->lexer);
    nesting_note_item(&reader->nesting, next);
    atom.is_key = next == TOKEN_COLON;
    atom.before = reader->after;
    reader->after = (Brackets){0};
    reader->atom = atom;
    reader->has_atom = true;
}

static void read_bracket(AtomReader *reader, Token token) {
    const char *text = reader->lexer.text.data;
    char bracket = text[token.from];
    Lexer ahead = reader->lexer;
    Token next = lexer_next_significant(&ahead);
    if (token.kind == TOKEN_CLOSE || next.kind != TOKEN_CLOSE) {
        nesting_note_bracket(&reader->nesting, bracket);
        brackets_add(&reader->after, bracket);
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
                                        &reader->scratch));
    } else if (text_starts_with(token_text(lexer, token), TEXT(LEFT_QUOTE))) {
        add_atom(reader,
                 atom_of_string(read_curly_string(lexer, token), reader->parser, &reader->scratch));
    } else if (token.kind == TOKEN_WORD) {
        Text word =
            token_text(lexer, previous == TOKEN_COLON ? with_next_words(lexer, token) : token);
        add_atom(reader,
                 atom_of_word(word, peek(*lexer) == TOKEN_COLON, reader->parser, &reader->scratch));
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
static bool has_no_opening_bracket(Text text) {
    return !memchr(text.data, '{', text.length) && !memchr(text.data, '[', text.length);
}

static bool ends_whole(const AtomReader *reader, Token last, TokenKind previous) {
    if (last.kind == TOKEN_END)
        return previous == TOKEN_CLOSE && !nesting_looks_cut(&reader->nesting);
    return (previous == TOKEN_CLOSE || reader->nesting.levels.length) &&
           has_no_opening_bracket(text_from(reader->lexer.text, last.to));
}

/* False at the end, after which it must not be called again. */
static bool next_atom(AtomReader *reader) {
    Lexer *lexer = &reader->lexer;
    arena_reset(&reader->scratch);
    for (reader->has_atom = false; !reader->has_atom;) {
        TokenKind previous = lexer->previous;
        Token token = lexer_next_significant(lexer);
        if (token.cut || token.kind == TOKEN_END || is_fence(lexer, token)) {
            reader->is_whole = !token.cut && ends_whole(reader, token, previous);
            return false;
        }
        read_token(reader, token, previous);
    }
    return true;
}

/* With its first atom in hand, if it has one. */
static void open_reader(AtomReader *reader, const Atoms *atoms) {
    *reader = (AtomReader){{atoms->text, skip_introduction(atoms->text)}, .parser = atoms->parser};
    next_atom(reader);
}

static void close_reader(AtomReader *reader) {
    buffer_free(&reader->nesting.levels);
    arena_free(&reader->scratch);
}

/* As in "Dear Anna, ... [Your Name]", where an answer would have to keep every word. */
static bool starts_as_prose(Text text) {
    Lexer lexer = {text, skip_introduction(text)};
    Token first = lexer_next_significant(&lexer);
    return first.kind == TOKEN_WORD && is_letter(text.data[first.from]) &&
           peek(lexer) != TOKEN_COLON;
}

bool atoms_read(Atoms *atoms, Text text) {
    if (starts_as_prose(text))
        return false;
    atoms->text = text;
    AtomReader reader;
    open_reader(&reader, atoms);
    bool has_any = reader.has_atom;
    while (reader.has_atom)
        next_atom(&reader);
    atoms->tolerance = nesting_tolerance(&reader.nesting);
    close_reader(&reader);
    return has_any && reader.is_whole;
}

typedef struct {
    AtomReader reader;
    const Atoms *atoms;
    const Json *root;
    PointerTrail trail;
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

static bool is_free(Matcher *matcher, const Json *node) {
    if (!matcher->atoms->freed->count || matcher->reader.atom.is_key)
        return false;
    Text path = pointer_along(&matcher->trail, matcher->root, node, matcher->arena);
    return is_within_any(path, matcher->atoms->freed) && !is_within_any(path, matcher->atoms->kept);
}

static bool match(Matcher *matcher, const Json *node, bool is_key) {
    AtomReader *reader = &matcher->reader;
    if (node->span == 1) {
        if (!reader->has_atom || (!is_atom(&reader->atom, node, is_key, &reader->scratch) &&
                                  (is_key || !is_free(matcher, node)))) {
            matcher->stray = node;
            return false;
        }
        match_brackets(matcher, &reader->atom.before, node);
        next_atom(reader);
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
    Matcher matcher = {
        .atoms = atoms, .root = value, .tolerance = atoms->tolerance, .arena = arena};
    AtomReader *reader = &matcher.reader;
    open_reader(reader, atoms);
    if (!match(&matcher, value, false) || reader->has_atom) {
        const Json *expected = reader->has_atom ? json_copy(&reader->atom.value, arena) : NULL;
        Finding *change = changes_add(findings, rule, expected, matcher.stray, arena);
        if (matcher.stray)
            change->path = pointer_of(value, matcher.stray, arena);
    } else {
        match_brackets(&matcher, &reader->after, value);
        if (matcher.moved)
            findings_add(findings, STAGE_RETRY, rule, TEXT("the answer changed the nesting"), arena)
                ->path = pointer_of(value, matcher.moved, arena);
    }
    close_reader(reader);
}
