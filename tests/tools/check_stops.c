/* Checks json/stops.c against a reading of one byte at a time, and names the first text that
 * differs. It needs only libc, so that tests/cli/scanner.bats can build it for any processor. */
#include <stdio.h>

#include "../unit/guarded_pages.h"
#include "json/stops.h"

enum { LONGEST = 140 };

/* By decoding, so as to share no idea with the tables under test. */
static bool is_utf8(Text text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < text.length;) {
        uint32_t code = (uint8_t)text.data[at++];
        size_t tails = (size_t)(code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
        if (code >= 0xF8 || (code >= 0x80 && !tails))
            return false;
        code &= 0x7Fu >> tails;
        for (size_t i = 0; i < tails; i++, at++) {
            if (at == text.length || (text.data[at] & 0xC0) != 0x80)
                return false;
            code = code << 6 | (text.data[at] & 0x3F);
        }
        if (code < least[tails] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
            return false;
    }
    return true;
}

/* A form must be sure of valid text whose bytes are all below `sure_below`. */
static bool finds_rightly(StopsSeen (*find)(Text, uint8_t *), unsigned sure_below, Text text) {
    uint8_t map[STOPS_SIZE(LONGEST) + 1];
    memset(map, 0xFF, sizeof map);
    StopsSeen seen = find(text, map);
    if (stops_word(map, text.length))
        return false;
    stops_add(map, text.length);
    bool is_valid = is_utf8(text), must_be_sure = is_valid, has_controls = false;
    for (size_t at = text.length, stop = at; at-- > 0;) {
        uint8_t byte = (uint8_t)text.data[at];
        if (byte < ' ' || byte == '"' || byte == '\\')
            stop = at;
        if (stops_next(map, at) != stop)
            return false;
        has_controls |= byte < ' ';
        must_be_sure &= byte < sure_below;
    }
    return seen.has_controls == has_controls && (seen.is_surely_utf8 ? is_valid : !must_be_sure) &&
           map[STOPS_SIZE(text.length)] == 0xFF;
}

static bool has_vectors(void) {
#if defined __x86_64__
    return __builtin_cpu_supports("avx2");
#elif defined __AARCH64EL__
    return true;
#else
    return false;
#endif
}

/* Checks `piece` at an offset in a text that is otherwise letters, and may cut it short. */
static void check(GuardedPages pages, Text piece, size_t at, size_t length) {
    char bytes[LONGEST + 8];
    memset(bytes, 'a', sizeof bytes);
    memcpy(bytes + at, piece.data, piece.length);
    Text text = (at % 2 ? at_first_page : at_last_page)(pages, (Text){bytes, length});
    if (finds_rightly(stops_find, has_vectors() ? 0xF4 : 0x80, text) &&
        finds_rightly(stops_find_portably, 0x80, text))
        return;
    printf("wrong:");
    for (size_t i = 0; i < length; i++)
        printf(" %02X", (uint8_t)bytes[i]);
    putchar('\n');
    exit(1);
}

int main(void) {
    static const Text pieces[] = {
        TEXT_INIT("\""), TEXT_INIT("\\\x1F"), TEXT_INIT("é"),        TEXT_INIT("订"),
        TEXT_INIT("😀"),  TEXT_INIT("\x80"),   TEXT_INIT("\xE2\x82"), TEXT_INIT("\xF0\x9F\x98"),
    };
    GuardedPages pages = guarded_pages_new();
    for (size_t length = 0; length <= LONGEST; length += length < 70 ? 1 : 7)
        for (size_t at = 0; at <= length; at++)
            for (size_t i = 0; i < COUNT_OF(pieces); i++)
                check(pages, pieces[i], at, length);
    /* Every pair of bytes, before up to two continuations. */
    for (unsigned pair = 0; pair < 0x10000; pair++) {
        char piece[] = {(char)(pair >> 8), (char)pair, (char)0x80, (char)0xBF};
        for (size_t length = 2; length <= (pair < 0xC000 ? 2 : 4); length++)
            check(pages, (Text){piece, length}, pair % 37, 40);
    }
    puts(has_vectors() ? "the vector and portable forms are right" : "the portable form is right");
    return 0;
}
