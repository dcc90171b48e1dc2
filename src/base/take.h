/* For small parsers: each takes something off the front of `rest`, if it is there. */
#ifndef JLSIFT_BASE_TAKE_H
#define JLSIFT_BASE_TAKE_H

#include "base/text.h"

static inline bool take_prefix(Text *rest, Text prefix) {
    bool found = text_starts_with(*rest, prefix);
    *rest = text_from(*rest, found ? prefix.length : 0);
    return found;
}

/* As `take_prefix`, in either case of ASCII letters. */
static inline bool take_folded(Text *rest, const char *word) {
    bool found = text_equal_folded(text_clip(*rest, strlen(word)), text_of(word));
    *rest = text_from(*rest, found ? strlen(word) : 0);
    return found;
}

static inline bool take_one_of(Text *rest, const char *bytes) {
    bool found = rest->length && rest->data[0] && strchr(bytes, rest->data[0]);
    *rest = text_from(*rest, found);
    return found;
}

static inline Text take_while(Text *rest, bool (*belongs)(char), size_t most) {
    size_t length = 0;
    while (length < rest->length && length < most && belongs(rest->data[length]))
        length++;
    Text taken = text_slice(*rest, 0, length);
    *rest = text_from(*rest, length);
    return taken;
}

static inline Text take_digits(Text *rest) {
    return take_while(rest, is_digit, SIZE_MAX);
}

#endif
