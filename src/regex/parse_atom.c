/* The atoms of a pattern: characters, classes, escapes and backreferences. */
#include <unictype.h>
#include <unistr.h>

#include "regex/reader.h"

/* What reading an item of a class gives, if not a character. */
enum { ITEM_FAILED = -1, ITEM_WAS_SET = -2, ITEM_ABSENT = -3 };

enum { LONGEST_CLASS_NAME = 64 };

Term *reader_fail(PatternReader *reader, const char *cause) {
    size_t read = reader->source.length - reader->rest.length;
    fail(reader->error, "%s, at character %zu", cause,
         u8_mbsnlen((const uint8_t *)reader->source.data, read) + (read == 0));
    return NULL;
}

static int32_t fail_item(PatternReader *reader, const char *cause) {
    reader_fail(reader, cause);
    return ITEM_FAILED;
}

bool reader_take_count(PatternReader *reader, uint32_t *count) {
    if (!is_digit(reader_peek(reader)))
        return false;
    for (*count = 0; is_digit(reader_peek(reader)); reader_skip(reader, 1)) {
        *count = *count * 10 + (uint32_t)(reader_peek(reader) - '0');
        if (*count > UNBOUNDED)
            *count = UNBOUNDED;
    }
    return true;
}

static int32_t take_character(PatternReader *reader) {
    ucs4_t character;
    int length = u8_mbtouc(&character, (const uint8_t *)reader->rest.data, reader->rest.length);
    reader_skip(reader, (size_t)length);
    return (int32_t)character;
}

/* A short run of text and the `closer` after it, or else absent. */
static Text take_until(PatternReader *reader, Text closer) {
    const char *end = text_find(text_clip(reader->rest, LONGEST_CLASS_NAME), closer);
    if (!end)
        return NO_TEXT;
    Text text = text_slice(reader->rest, 0, (size_t)(end - reader->rest.data));
    reader_skip(reader, text.length + closer.length);
    return text;
}

Text reader_take_name(PatternReader *reader, const char *closer) {
    Text name = {reader->rest.data, 0};
    while (reader->rest.length && reader_peek(reader) != *closer) {
        ucs4_t character = (ucs4_t)take_character(reader);
        if (character != '$' && character != '_' &&
            !(name.length ? uc_is_property_id_continue : uc_is_property_id_start)(character)) {
            reader_fail(reader, "a group's name cannot have this character");
            return NO_TEXT;
        }
        name.length = (size_t)(reader->rest.data - name.data);
    }
    if (name.length && reader_take(reader, closer))
        return name;
    reader_fail(reader, "a group's name is missing or not closed");
    return NO_TEXT;
}

/* The code point that all of `digits` spell in hexadecimal. */
static int32_t code_point_of(Text digits) {
    int32_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = hex_value(digits.data[i]);
        value = value * 16 + digit;
        if (digit < 0 || value > LAST_CODE_POINT)
            return ITEM_ABSENT;
    }
    return digits.length ? value : ITEM_ABSENT;
}

static int32_t take_hex(PatternReader *reader, size_t length) {
    if (reader->rest.length < length)
        return ITEM_ABSENT;
    int32_t value = code_point_of(text_slice(reader->rest, 0, length));
    if (value >= 0)
        reader_skip(reader, length);
    return value;
}

/* After "\u": four digits, and a second escape if the two are a surrogate pair. */
static int32_t take_utf16(PatternReader *reader) {
    int32_t high = take_hex(reader, 4);
    Text after = reader->rest;
    if (high >= 0xD800 && high <= 0xDBFF && reader_take(reader, "\\u")) {
        int32_t low = take_hex(reader, 4);
        if (low >= 0xDC00 && low <= 0xDFFF)
            return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    }
    reader->rest = after;
    return high;
}

static int32_t take_octal(PatternReader *reader) {
    int32_t value = 0;
    for (int i = 0; i < 3 && value < 040; i++) {
        char digit = reader_peek(reader);
        if (digit < '0' || digit > '7')
            return i ? value : ITEM_ABSENT;
        value = value * 8 + (digit - '0');
        reader_skip(reader, 1);
    }
    return value;
}

/* After the backslash: a character that is given by its number. */
static int32_t take_numbered(PatternReader *reader) {
    if (reader_take(reader, "u{") || reader_take_foreign(reader, "x{"))
        return code_point_of(take_until(reader, TEXT("}")));
    if (reader_take(reader, "u"))
        return take_utf16(reader);
    if (reader_take(reader, "x"))
        return take_hex(reader, 2);
    if (reader_take_foreign(reader, "U"))
        return take_hex(reader, 8);
    if (reader_take(reader, "c"))
        return is_letter(reader_peek(reader)) ? take_character(reader) % 32 : ITEM_ABSENT;
    return take_octal(reader);
}

/* After "\p" or "\P". */
static int32_t read_property(PatternReader *reader, CharSet *set, bool outside) {
    Text name = NO_TEXT;
    if (reader_take(reader, "{")) {
        outside ^= reader_take_foreign(reader, "^");
        name = take_until(reader, TEXT("}"));
    } else if (is_letter(reader_peek(reader))) {
        name = text_slice(reader->rest, 0, 1);
        reader_skip(reader, 1);
        reader->tree->foreign = true;
    }
    if (!name.length || memchr(name.data, 0, name.length))
        return fail_item(reader, "\\p needs the name of a property, as in \\p{Letter}");
    /* PCRE2 folds no property. */
    if (reader->flags & FLAG_CASELESS && !outside && (text_is(name, "Lu") || text_is(name, "Ll")))
        name = TEXT("LC");
    /* To PCRE2, a bare script takes in the marks and signs that are used with it. */
    Text script = arena_printf(reader->arena, "sc=%.*s", TEXT_ARG(name));
    if ((reader->is_re2 && charset_add_property(set, script, outside, reader->arena)) ||
        charset_add_property(set, name, outside, reader->arena))
        return ITEM_WAS_SET;
    /* Java has \p{Alnum} and \p{IsLatin}. */
    reader->tree->foreign = true;
    if (charset_add_named(set, name, outside, reader->arena) ||
        (text_starts_with(name, TEXT("Is")) &&
         charset_add_property(set, text_from(name, 2), outside, reader->arena)))
        return ITEM_WAS_SET;
    Text cause = arena_printf(reader->arena, "\"%.*s\" is no Unicode property", TEXT_ARG(name));
    return fail_item(reader, cause.data);
}

/* After the backslash. */
static int32_t read_escape(PatternReader *reader, CharSet *set) {
    static const char controls[] = "btnvfr"; /* in the order of their codes */
    if (!reader->rest.length)
        return fail_item(reader, "it ends in a lone backslash");
    Text start = reader->rest;
    int32_t character = take_numbered(reader);
    if (character != ITEM_ABSENT)
        return character;
    reader->rest = start;
    char letter = reader_peek(reader);
    character = take_character(reader);
    if (!is_letter(letter))
        return character;
    if (strchr(controls, letter))
        return '\b' + (int32_t)(strchr(controls, letter) - controls);
    bool capital = letter < 'a';
    char small = (char)(letter | 0x20);
    if (small == 'p')
        return read_property(reader, set, capital);
    if (small == 'd' || small == 's' || small == 'w') {
        const char *space = reader->is_re2 ? "re2-space" : "ecma-space";
        const char *name = small == 'd' ? "digit" : small == 's' ? space : "word";
        charset_add_named(set, text_of(name), capital, reader->arena);
        return ITEM_WAS_SET;
    }
    if (letter == 'Q' && reader->is_re2)
        return fail_item(reader, "\\Q cannot stand in a class");
    if (letter == 'Q')
        return fail_item(reader, "\\Q is not ECMA-262; put a backslash before each sign instead");
    if (reader->is_re2 && letter == 'a')
        return '\a';
    if (reader->is_re2)
        reader->tree->caveat = letter == 'C'
                                   ? "\\C matches the letter C here, not any byte as in RE2"
                                   : "a backslash stands before a letter that has no "
                                     "meaning in RE2, so it matches that letter";
    /* Annex B makes any other letter itself, and keeps the backslash of a stray \c. */
    reader->tree->foreign = true;
    if (letter != 'c')
        return character;
    reader->rest = start;
    return '\\';
}

static bool take_posix_class(PatternReader *reader, CharSet *set) {
    Text start = reader->rest;
    if (reader_take(reader, "[:")) {
        bool outside = reader_take(reader, "^");
        if (charset_add_named(set, take_until(reader, TEXT(":]")), outside, reader->arena))
            return true;
    }
    reader->rest = start;
    return false;
}

/* Gives one character, or adds many to `set`. */
static int32_t read_item(PatternReader *reader, CharSet *set) {
    return reader_take(reader, "\\") ? read_escape(reader, set) : take_character(reader);
}

static int32_t read_class_item(PatternReader *reader, CharSet *set) {
    if (!reader->rest.length)
        return fail_item(reader, "a [ is not closed");
    return take_posix_class(reader, set) ? ITEM_WAS_SET : read_item(reader, set);
}

/* False if the item failed. */
static bool add_item(PatternReader *reader, CharSet *set, int32_t item) {
    if (item >= 0)
        charset_add(set, (uint32_t)item, (uint32_t)item, reader->arena);
    return item != ITEM_FAILED;
}

static bool read_range(PatternReader *reader, CharSet *set) {
    int32_t first = read_class_item(reader, set);
    if (first == ITEM_FAILED || text_starts_with(reader->rest, TEXT("-]")) ||
        !reader_take(reader, "-"))
        return add_item(reader, set, first);
    int32_t last = read_class_item(reader, set);
    /* Beside a set, as in [\w-.], the hyphen is itself. */
    if (first < 0 || last < 0)
        return add_item(reader, set, first) && add_item(reader, set, '-') &&
               add_item(reader, set, last);
    if (first > last)
        return reader_fail(reader, "a range runs backwards");
    charset_add(set, (uint32_t)first, (uint32_t)last, reader->arena);
    return true;
}

/* After the bracket. */
static bool read_class(PatternReader *reader, CharSet *set) {
    set->negated = reader_take(reader, "^");
    if (!reader->allows_empty_class && reader_peek(reader) == ']') {
        if (set->negated && reader->rest.length > 1 && strchr("*+{", reader->rest.data[1]))
            reader->tree->caveat = "[^] is not any character, as it is in JavaScript: in RE2, this "
                                   "] is a part of the class; write (?s:.) or [^\\]";
        if (!read_range(reader, set))
            return false;
    }
    while (!reader_take(reader, "]"))
        if (!read_range(reader, set))
            return false;
    return true;
}

static Term *reference_to(PatternReader *reader, uint32_t group) {
    Term *term = term_new(TERM_REFERENCE, reader->arena);
    term->group = group;
    term->set.caseless = reader->flags & FLAG_CASELESS;
    reader->tree->has_references = true;
    return term;
}

Term *reader_named_reference(PatternReader *reader, const char *closer) {
    Text name = reader_take_name(reader, closer);
    reader->may_refer = true;
    if (!name.data)
        return NULL;
    if (!reader->all_groups)
        return reference_to(reader, 0);
    const MapEntry *entry = map_find(&reader->all_groups->numbers, name);
    if (!entry || !entry->count)
        return reader_fail(reader,
                           entry ? "several groups have this name" : "no group has this name");
    return reference_to(reader, (uint32_t)entry->count);
}

/* NULL unless a backslash and the number of a group come next. */
static Term *take_numbered_reference(PatternReader *reader) {
    Text start = reader->rest;
    uint32_t group;
    if (reader_take(reader, "\\") && reader_peek(reader) != '0' &&
        reader_take_count(reader, &group)) {
        reader->may_refer = true;
        if (!reader->all_groups || group <= reader->all_groups->count)
            return reference_to(reader, group);
    }
    reader->rest = start;
    return NULL;
}

Term *reader_in_line(PatternReader *reader) {
    Term *term = term_new(TERM_SET, reader->arena);
    Text ends = reader->is_re2 ? TEXT("re2-line-end") : TEXT("line-end");
    charset_add_named(&term->set, ends, true, reader->arena);
    return term;
}

static Term *read_quoted(PatternReader *reader) {
    Term *term = term_new(TERM_SET, reader->arena);
    term->set.caseless = reader->flags & FLAG_CASELESS;
    add_item(reader, &term->set, take_character(reader));
    charset_finish(&term->set, reader->arena);
    return term;
}

Term *reader_atom(PatternReader *reader) {
    if (reader->is_quoting)
        return read_quoted(reader);
    if (reader_take(reader, "\\k<"))
        return reader_named_reference(reader, ">");
    Term *term = take_numbered_reference(reader);
    if (term)
        return term;
    if (!(reader->flags & FLAG_DOT_ALL) && reader_take(reader, "."))
        return reader_in_line(reader);
    term = term_new(TERM_SET, reader->arena);
    CharSet *set = &term->set;
    if (reader_take(reader, ".")) {
        charset_add(set, 0, LAST_CODE_POINT, reader->arena);
        return term;
    }
    set->caseless = reader->flags & FLAG_CASELESS;
    if (reader_take(reader, "[") ? !read_class(reader, set)
                                 : !add_item(reader, set, read_item(reader, set)))
        return NULL;
    charset_finish(set, reader->arena);
    return term;
}
