/* A borrowed run of bytes. It may hold NUL, and is not NUL-terminated. */
#ifndef JLSIFT_BASE_TEXT_H
#define JLSIFT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A NULL `data` means "absent", which is not the same as empty. */
typedef struct {
    const char *data;
    size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
/* The same, for a static table, where a compound literal is no constant. */
#define TEXT_INIT(literal)                                                                         \
    { "" literal, sizeof(literal) - 1 }
#define NO_TEXT ((Text){NULL, 0})

/* The two arguments of a "%.*s". */
#define TEXT_ARG(text) (int)(text).length, ((text).data ? (text).data : "")

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline Text text_of(const char *string) {
    return string ? (Text){string, strlen(string)} : NO_TEXT;
}

static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* Whether the first and the last `width` bytes are equal. `length` is at least `width`. */
static inline bool text_ends_equal(const char *a, const char *b, size_t length, size_t width) {
    size_t last = length - width;
    return memcmp(a, b, width) == 0 && memcmp(a + last, b + last, width) == 0;
}

/* As `text_equal`, but a short text takes two overlapping machine words and no call. */
static inline __attribute__((always_inline)) bool text_equal_short(Text a, Text b) {
    size_t length = a.length;
    if (length != b.length)
        return false;
    if (length >= 8)
        return length <= 16 ? text_ends_equal(a.data, b.data, length, 8) : text_equal(a, b);
    if (length >= 4)
        return text_ends_equal(a.data, b.data, length, 4);
    if (length >= 2)
        return text_ends_equal(a.data, b.data, length, 2);
    return length == 0 || a.data[0] == b.data[0];
}

static inline bool text_is(Text text, const char *string) {
    return text_equal(text, (Text){string, strlen(string)});
}

static inline Text text_slice(Text text, size_t from, size_t to) {
    return (Text){from ? text.data + from : text.data, to - from};
}

static inline Text text_from(Text text, size_t from) {
    return text_slice(text, from, text.length);
}

static inline bool text_starts_with(Text text, Text prefix) {
    return text.length >= prefix.length && text_equal(text_slice(text, 0, prefix.length), prefix);
}

static inline bool text_ends_with(Text text, Text suffix) {
    return text.length >= suffix.length &&
           text_equal(text_from(text, text.length - suffix.length), suffix);
}

/* ASCII classes. Unlike <ctype.h>, they take a plain char and ignore the locale. */
static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* White space as JSON defines it. */
static inline bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* The value of a hexadecimal digit, or -1. */
static inline int hex_value(char c) {
    if (is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline Text text_skip_bom(Text text) {
    return text_starts_with(text, TEXT("\xEF\xBB\xBF")) ? text_from(text, 3) : text;
}

/* Byte order, which for UTF-8 is code point order. */
int text_compare(Text a, Text b);

/* Equal but for the case of ASCII letters. */
bool text_equal_folded(Text a, Text b);

/* Where `needle` first stands in `text`, or NULL. Linear time. */
const char *text_find(Text text, Text needle);

/* The offset of the first byte from `at` on that is not white space, or the length. */
size_t text_skip_space(Text text, size_t at);

Text text_trim(Text text);

/* At most `limit` bytes from the start, not ending inside a UTF-8 character. */
Text text_clip(Text text, size_t limit);

/* Reads text that is all decimal digits and fits. */
bool text_to_count(Text text, uint64_t *count);

/* The index of `name` in `names`, which may have NULL gaps, or -1. */
int text_index(Text name, const char *const *names, size_t count);

#endif
