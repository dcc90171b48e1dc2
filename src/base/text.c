#include "base/text.h"

int text_compare(Text a, Text b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool text_equal_folded(Text a, Text b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (a.data[i] != b.data[i] && !(is_letter(a.data[i]) && (a.data[i] ^ b.data[i]) == 0x20))
            return false;
    return true;
}

const char *text_find(Text text, Text needle) {
    if (text.length == 0 || needle.length == 0)
        return needle.length ? NULL : text.data;
    return memmem(text.data, text.length, needle.data, needle.length);
}

size_t text_skip_space(Text text, size_t at) {
    while (at < text.length && is_space(text.data[at]))
        at++;
    return at;
}

Text text_trim(Text text) {
    text = text_from(text, text_skip_space(text, 0));
    while (text.length && is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

Text text_clip(Text text, size_t limit) {
    if (text.length <= limit)
        return text;
    for (int back = 0; back < 3 && limit && (text.data[limit] & 0xC0) == 0x80; back++)
        limit--;
    return text_slice(text, 0, limit);
}

bool text_to_count(Text text, uint64_t *count) {
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!is_digit(text.data[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, text.data[i] - '0', &value))
            return false;
    *count = value;
    return text.length > 0;
}

int text_index(Text name, const char *const *names, size_t count) {
    int first = name.length ? name.data[0] : '\0'; /* spares most names a strlen() */
    for (size_t i = 0; i < count; i++)
        if (names[i] && names[i][0] == first && text_is(name, names[i]))
            return (int)i;
    return -1;
}
