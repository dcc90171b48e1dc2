#include "format/idna.h"

#include <idn2.h>
#include <unictype.h>
#include <unistr.h>

#include "base/buffer.h"
#include "base/memory.h"

/* No name this long has an ASCII form that fits, and Punycode takes quadratic time. */
enum { LONGEST_NAME = 2048 };

#define BIDI(name) (1u << UC_BIDI_##name)
#define BIDI_RIGHT_TO_LEFT (BIDI(R) | BIDI(AL))
#define BIDI_NUMBERS (BIDI(EN) | BIDI(AN))
#define BIDI_NEUTRAL (BIDI(EN) | BIDI(ES) | BIDI(CS) | BIDI(ET) | BIDI(ON) | BIDI(BN) | BIDI(NSM))

/* RFC 5893 binds every label once any is right-to-left, and libidn2 sees one label at a time. */
typedef struct {
    bool applies;
    bool broken;
} BidiRule;

static void check_bidi(BidiRule *rule, Text label) {
    unsigned first = 0, last = 0, all = 0;
    for (size_t at = 0; at < label.length;) {
        ucs4_t character;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)label.data + at, label.length - at);
        unsigned kind = 1u << uc_bidi_category(character);
        first = first ? first : kind;
        last = kind == BIDI(NSM) ? last : kind;
        all |= kind;
    }
    unsigned own = first & BIDI_RIGHT_TO_LEFT ? BIDI_RIGHT_TO_LEFT | BIDI(AN) : BIDI(L);
    rule->applies |= (all & (BIDI_RIGHT_TO_LEFT | BIDI(AN))) != 0;
    rule->broken |= !(first & (BIDI_RIGHT_TO_LEFT | BIDI(L))) || (all & ~(own | BIDI_NEUTRAL)) ||
                    !(last & (own | BIDI(EN))) || (all & BIDI_NUMBERS) == BIDI_NUMBERS;
}

/* Moves libidn2's result to the arena. */
static Text adopt(int status, char *result, Arena *scratch) {
    if (status == IDN2_MALLOC)
        memory_exhausted();
    if (status != IDN2_OK)
        return NO_TEXT;
    Text copy = arena_copy(scratch, text_of(result));
    idn2_free(result);
    return copy;
}

static Text encode(Text label, bool normalize, Arena *scratch) {
    uint8_t *result = NULL;
    int status = idn2_register_u8((const uint8_t *)arena_copy(scratch, label).data, NULL, &result,
                                  normalize ? IDN2_NFC_INPUT : 0);
    return adopt(status, (char *)result, scratch);
}

static Text decode(Text label, Arena *scratch) {
    Buffer lower = buffer_in(scratch);
    for (size_t i = 0; i < label.length; i++)
        buffer_add_byte(&lower, (char)(label.data[i] | (is_letter(label.data[i]) ? 0x20 : 0)));
    char *result = NULL;
    int status = idn2_to_unicode_8z8z(buffer_string(&lower), &result, 0);
    return adopt(status, result, scratch);
}

static Text convert_label(Text label, bool normalize, BidiRule *rule, Arena *scratch) {
    bool ascii = u8_mbsnlen((const uint8_t *)label.data, label.length) == label.length;
    if (ascii && text_equal_folded(text_clip(label, 4), TEXT("xn--"))) {
        Text decoded = decode(label, scratch);
        check_bidi(rule, decoded);
        bool canonical =
            decoded.length && text_equal_folded(encode(decoded, false, scratch), label);
        return canonical ? label : NO_TEXT;
    }
    check_bidi(rule, label);
    return ascii ? label : encode(label, normalize, scratch);
}

/* The length of the dot that text starts with, or 0. East Asian scripts have three of their own. */
static size_t dot_length(Text text) {
    static const char *const dots[] = {".", "\u3002", "\uFF0E", "\uFF61"};
    for (size_t i = 0; i < COUNT_OF(dots); i++)
        if (text_starts_with(text, text_of(dots[i])))
            return strlen(dots[i]);
    return 0;
}

Text idna_to_ascii(Text name, bool normalize, Arena *scratch) {
    if (name.length > LONGEST_NAME || memchr(name.data, 0, name.length))
        return NO_TEXT;
    Buffer ascii = buffer_in(scratch);
    BidiRule rule = {0};
    for (;;) {
        size_t end = 0;
        while (end < name.length && !dot_length(text_from(name, end)))
            end++;
        Text label = convert_label(text_slice(name, 0, end), normalize, &rule, scratch);
        if (!label.length || (rule.applies && rule.broken))
            return NO_TEXT;
        buffer_add(&ascii, label);
        if (end == name.length)
            return buffer_text(&ascii);
        buffer_add_byte(&ascii, '.');
        name = text_from(name, end + dot_length(text_from(name, end)));
    }
}
