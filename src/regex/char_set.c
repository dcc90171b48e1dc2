#include "regex/char_set.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <unictype.h>

#include "base/memory.h"

enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, LONG_S = 0x17F, KELVIN_SIGN = 0x212A };

typedef struct {
    const char *name;
    CharRange ranges[11]; /* in order, up to the first that ends at zero */
} NamedClass;

static const NamedClass NAMED_CLASSES[] = {
    {"digit", {{'0', '9'}}},
    {"word", {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}},
    {"line-end", {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}},
    {"re2-line-end", {{'\n', '\n'}}},
    {"re2-space", {{'\t', '\n'}, {'\f', '\r'}, {' ', ' '}}},
    {"ecma-space",
     {{'\t', '\r'},
      {' ', ' '},
      {0xA0, 0xA0},
      {0x1680, 0x1680},
      {0x2000, 0x200A},
      {0x2028, 0x2029},
      {0x202F, 0x202F},
      {0x205F, 0x205F},
      {0x3000, 0x3000},
      {0xFEFF, 0xFEFF}}},
    {"alnum", {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}}},
    {"alpha", {{'A', 'Z'}, {'a', 'z'}}},
    {"ascii", {{0, LAST_ASCII}}},
    {"blank", {{'\t', '\t'}, {' ', ' '}}},
    {"cntrl", {{0, 0x1F}, {0x7F, 0x7F}}},
    {"graph", {{'!', '~'}}},
    {"lower", {{'a', 'z'}}},
    {"print", {{' ', '~'}}},
    {"punct", {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}}},
    {"space", {{'\t', '\r'}, {' ', ' '}}},
    {"upper", {{'A', 'Z'}}},
    {"xdigit", {{'0', '9'}, {'A', 'F'}, {'a', 'f'}}},
};

void charset_add(CharSet *set, uint32_t first, uint32_t last, Arena *arena) {
    *ARENA_PUSH(arena, set->ranges, set->count) = (CharRange){first, last};
}

void charset_add_all(CharSet *set, const CharSet *other, Arena *arena) {
    for (size_t i = 0; i < other->count; i++)
        charset_add(set, other->ranges[i].first, other->ranges[i].last, arena);
    for (size_t i = 0; i < other->property_count; i++)
        *ARENA_PUSH(arena, set->properties, set->property_count) = other->properties[i];
}

/* Replaces sorted ranges by the gaps between them. */
static void invert(CharSet *set, Arena *arena) {
    CharSet gaps = {0};
    uint32_t next = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (set->ranges[i].first > next)
            charset_add(&gaps, next, set->ranges[i].first - 1, arena);
        next = set->ranges[i].last + 1;
    }
    if (next <= LAST_CODE_POINT)
        charset_add(&gaps, next, LAST_CODE_POINT, arena);
    set->ranges = gaps.ranges;
    set->count = gaps.count;
}

bool charset_add_named(CharSet *set, Text name, bool outside, Arena *arena) {
    const NamedClass *named = NAMED_CLASSES;
    while (!text_equal_folded(name, text_of(named->name)))
        if (++named == NAMED_CLASSES + COUNT_OF(NAMED_CLASSES))
            return false;
    CharSet part = {0};
    for (const CharRange *range = named->ranges; range->last; range++)
        charset_add(&part, range->first, range->last, arena);
    /* These two fold to ASCII letters, so a caseless \W with them would take "s" and "k". */
    if (set->caseless && text_is(name, "word")) {
        charset_add(&part, LONG_S, LONG_S, arena);
        charset_add(&part, KELVIN_SIGN, KELVIN_SIGN, arena);
    }
    if (outside)
        invert(&part, arena);
    charset_add_all(set, &part, arena);
    return true;
}

/* PCRE2 knows general categories only by their short names. */
static Text short_property_name(Text name, Arena *arena) {
    static const char *const aliases[][2] = {
        {"digit", "Nd"},         {"punct", "P"}, {"cntrl", "Cc"},       {"Assigned", "^Cn"},
        {"Combining_Mark", "M"}, {"LC", "L&"},   {"Cased_Letter", "L&"}};
    if (text_starts_with(name, TEXT("gc=")) || text_starts_with(name, TEXT("General_Category=")))
        name = text_from(name, (size_t)(text_find(name, TEXT("=")) - name.data) + 1);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_is(name, aliases[i][0]))
            return text_of(aliases[i][1]);
    uc_general_category_t category = uc_general_category_byname(arena_copy(arena, name).data);
    const char *short_name = uc_general_category_name(category);
    return short_name ? text_of(short_name) : name;
}

static bool engine_knows(Text property) {
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)property.data, property.length, PCRE2_UTF, &code, &offset, NULL);
    if (!compiled && code == PCRE2_ERROR_HEAP_FAILED)
        memory_exhausted();
    bool known = compiled != NULL;
    pcre2_code_free(compiled);
    return known;
}

bool charset_add_property(CharSet *set, Text name, bool outside, Arena *arena) {
    Text short_name = short_property_name(name, arena);
    Text property = arena_printf(arena, "\\%c{%.*s}", outside ? 'P' : 'p', TEXT_ARG(short_name));
    if (!engine_knows(property))
        return false;
    *ARENA_PUSH(arena, set->properties, set->property_count) = property;
    return true;
}

static int compare_ranges(const void *a, const void *b) {
    return (int)((const CharRange *)a)->first - (int)((const CharRange *)b)->first;
}

void charset_finish(CharSet *set, Arena *arena) {
    if (set->count > 1) {
        qsort(set->ranges, set->count, sizeof *set->ranges, compare_ranges);
        CharRange *kept = set->ranges;
        for (size_t i = 1; i < set->count; i++) {
            if (set->ranges[i].first > kept->last + 1)
                *++kept = set->ranges[i];
            else if (set->ranges[i].last > kept->last)
                kept->last = set->ranges[i].last;
        }
        set->count = (size_t)(kept - set->ranges) + 1;
    }
    if (set->negated && !set->property_count && !set->caseless) {
        invert(set, arena);
        set->negated = false;
    }
}

static void write_character(Buffer *out, uint32_t character) {
    if (character < ' ' || character >= LAST_ASCII) {
        buffer_printf(out, "\\x{%x}", character);
        return;
    }
    if (!is_letter((char)character) && !is_digit((char)character))
        buffer_add_byte(out, '\\');
    buffer_add_byte(out, (char)character);
}

static bool is_surrogate(uint32_t character) {
    return character >= FIRST_SURROGATE && character <= LAST_SURROGATE;
}

/* PCRE2 refuses to name a surrogate, and no subject holds one. */
static void write_range(Buffer *out, CharRange range) {
    uint32_t first = is_surrogate(range.first) ? LAST_SURROGATE + 1 : range.first;
    uint32_t last = is_surrogate(range.last) ? FIRST_SURROGATE - 1 : range.last;
    if (first <= last)
        write_character(out, first);
    if (first < last) {
        buffer_add_byte(out, '-');
        write_character(out, last);
    }
}

void charset_write(Buffer *out, const CharSet *set, Arena *arena) {
    CharSet shown = *set;
    /* What reaches the last code point is shorter, and faster, as what it leaves out. */
    if (charset_is_plain(set) && set->count &&
        set->ranges[set->count - 1].last == LAST_CODE_POINT) {
        invert(&shown, arena);
        shown.negated = true;
    }
    buffer_add_string(out, shown.negated ? "[^" : "[");
    size_t start = out->length;
    for (size_t i = 0; i < shown.count; i++)
        write_range(out, shown.ranges[i]);
    for (size_t i = 0; i < shown.property_count; i++)
        buffer_add(out, shown.properties[i]);
    /* PCRE2's own empty class fails even where it is repeated no times. */
    if (out->length == start)
        buffer_add_string(out, "\\P{Any}");
    buffer_add_byte(out, ']');
}
