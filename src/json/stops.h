/* Finds the stops of a text: its quotes, backslashes and control codes, which are the bytes that a
 * JSON string cannot hold as they are. This is the only code that depends on an instruction set.
 * It reads no byte outside the text. */
#ifndef JLSIFT_JSON_STOPS_H
#define JLSIFT_JSON_STOPS_H

#include <endian.h>

#include "base/text.h"

/* What else the search saw. */
typedef struct {
    bool has_controls;
    bool is_surely_utf8; /* false means only that an exact check is needed */
} StopsSeen;

/* The bytes of a map for a text of this length. */
#define STOPS_SIZE(length) ((length) / 8 + 16)

/* Fills `map` with a bit for each byte. Uses AVX2 or NEON, if the processor has it. */
StopsSeen stops_find(Text text, uint8_t *map);

/* The same in plain C, which is sure only of ASCII. */
StopsSeen stops_find_portably(Text text, uint8_t *map);

static inline void stops_add(uint8_t *map, size_t at) {
    map[at / 8] |= (uint8_t)(1u << at % 8);
}

/* The bits from `at` on, which is at most the text's length: 64 if `at` is a multiple of 8, and
 * never fewer than 57. Those past the text are zero. */
static inline uint64_t stops_word(const uint8_t *map, size_t at) {
    uint64_t bits;
    memcpy(&bits, map + at / 8, sizeof bits);
    return le64toh(bits) >> at % 8;
}

/* The offset of the first stop from `at` on. There must be one. */
static inline size_t stops_next(const uint8_t *map, size_t at) {
    for (;; at += 56) {
        uint64_t bits = stops_word(map, at);
        if (__builtin_expect(bits != 0, 1))
            return at + (unsigned)__builtin_ctzll(bits);
    }
}

/* Copies the bytes between two stops. Most runs are short, and a fixed size needs no call; so
 * `to` must have STOPS_SLACK bytes to spare. */
enum { STOPS_SLACK = 32 };

static inline char *stops_copy_run(char *to, Text text, size_t from, size_t stop) {
    if (__builtin_expect(stop - from <= STOPS_SLACK && from + STOPS_SLACK <= text.length, 1))
        memcpy(to, text.data + from, STOPS_SLACK);
    else
        memcpy(to, text.data + from, stop - from);
    return to + (stop - from);
}

#endif
