#include "retry/secret.h"

/* The byte that two hexadecimal digits after `prefix` stand for, or -1. */
static int code_after(Text text, Text prefix) {
    if (text.length < prefix.length + 2 || !text_starts_with(text, prefix))
        return -1;
    int high = hex_value(text.data[prefix.length]), low = hex_value(text.data[prefix.length + 1]);
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

/* Takes a character off the text, with any escapes that stand before it or spell it. -1 at its end.
 */
static int take_character(Text *text) {
    for (bool is_escaped = false; text->length; is_escaped = true) {
        int code = is_escaped ? code_after(*text, TEXT("u00")) : -1;
        int character = code < 0 ? (unsigned char)text->data[0] : code;
        *text = text_from(*text, code < 0 ? 1 : strlen("u0000"));
        if (character != '\\')
            return character;
    }
    return -1;
}

/* Takes the secret off the start of the text, if it is there. */
static bool take_secret(Text *text, Text secret) {
    for (int wanted; (wanted = take_character(&secret)) >= 0;)
        if (take_character(text) != wanted)
            return false;
    return true;
}

Text secret_find(Text text, Text secret) {
    int first = take_character(&secret);
    while (first >= 0 && text.length) {
        const char *start = text.data;
        bool starts = take_character(&text) == first;
        Text rest = text;
        if (starts && take_secret(&rest, secret))
            return (Text){start, (size_t)(rest.data - start)};
    }
    return NO_TEXT;
}

void secret_mask(Buffer *out, Text text, Text secret) {
    for (Text found; (found = secret_find(text, secret)).data;) {
        size_t at = (size_t)(found.data - text.data);
        buffer_add(out, text_slice(text, 0, at));
        buffer_add(out, TEXT("***"));
        text = text_from(text, at + found.length);
    }
    buffer_add(out, text);
}
