#include "json/stops.h"

#define EACH_BYTE(value) (UINT64_MAX / 0xFF * (value))

/* Sets the top bit of each byte that is below `limit`, and no other bit. */
static uint64_t bytes_below(uint64_t word, unsigned limit) {
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

StopsSeen stops_find_portably(Text text, uint8_t *map) {
    uint64_t all_bytes = 0, all_controls = 0;
    for (size_t at = 0; at < text.length; at += 8) {
        uint64_t word = EACH_BYTE(' ');
        if (text.length - at >= 8)
            memcpy(&word, text.data + at, 8);
        else
            memcpy(&word, text.data + at, text.length - at);
        word = le64toh(word);
        uint64_t controls = bytes_below(word, ' ');
        uint64_t stops = controls | bytes_below(word ^ EACH_BYTE('"'), 1) |
                         bytes_below(word ^ EACH_BYTE('\\'), 1);
        *map++ = (uint8_t)(stops * 0x0002040810204081 >> 56); /* gathers the top bits */
        all_bytes |= word;
        all_controls |= controls;
    }
    memset(map, 0, sizeof(uint64_t));
    return (StopsSeen){all_controls != 0, !(all_bytes & EACH_BYTE(0x80))};
}

/* Each instruction set gives the same few operations; the rest is written once, below. */
#if defined __x86_64__
#include <immintrin.h>

#define VECTOR __attribute__((target("avx2")))
#define HAS_VECTORS() __builtin_cpu_supports("avx2")
#define BIT_FOR_EACH_BYTE uint32_t
#elif defined __aarch64__ && defined __AARCH64EL__
#include <arm_neon.h>

#define VECTOR
#define HAS_VECTORS() true
#define BIT_FOR_EACH_BYTE uint16_t
#endif

#ifdef VECTOR
typedef BIT_FOR_EACH_BYTE ByteBits;
enum { WIDTH = 8 * sizeof(ByteBits), LOOK_BACK = 3, LEAST_LENGTH = WIDTH + LOOK_BACK };

typedef uint8_t ByteVector __attribute__((vector_size(WIDTH)));

#ifdef __x86_64__
/* The bytes moved up by `count` places, after zeros. */
#define DELAYED(bytes, count)                                                                      \
    ((ByteVector)_mm256_alignr_epi8(                                                               \
        (__m256i)(bytes), _mm256_permute2x128_si256((__m256i)(bytes), (__m256i)(bytes), 0x08),     \
        16 - (count)))

static inline VECTOR ByteBits top_bits(ByteVector bytes) {
    return (ByteBits)_mm256_movemask_epi8((__m256i)bytes);
}

static inline VECTOR ByteVector look_up(const uint8_t table[static 16], ByteVector indexes) {
    __m128i entries = _mm_loadu_si128((const __m128i *)(const void *)table);
    return (ByteVector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), (__m256i)indexes);
}

/* By how much each byte is above `limit`, or zero. */
static inline VECTOR ByteVector excess(ByteVector bytes, uint8_t limit) {
    return (ByteVector)_mm256_subs_epu8((__m256i)bytes, _mm256_set1_epi8((char)limit));
}
#else
#define DELAYED(bytes, count)                                                                      \
    ((ByteVector)vextq_u8(vdupq_n_u8(0), (uint8x16_t)(bytes), 16 - (count)))

static inline ByteBits top_bits(ByteVector bytes) {
    const ByteVector weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = (uint8x16_t)((ByteVector)(bytes >= 0x80) & weights);
    return (ByteBits)(vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8);
}

static inline ByteVector look_up(const uint8_t table[static 16], ByteVector indexes) {
    return (ByteVector)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)indexes);
}

static inline ByteVector excess(ByteVector bytes, uint8_t limit) {
    return (ByteVector)vqsubq_u8((uint8x16_t)bytes, vdupq_n_u8(limit));
}
#endif

static inline VECTOR ByteVector load(const char *bytes) {
    ByteVector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

/* What a pair of bytes may be. Each is a set of first bytes' high halves, of their low halves and
 * of second bytes' high halves, so three table lookups find them all (after Keiser and Lemire). */
enum {
    LEAD_ALONE = 1,  /* C0..FF, and then no continuation */
    STRAY = 2,       /* ASCII, and then a continuation */
    OVERLONG_2 = 4,  /* C0 or C1 */
    OVERLONG_3 = 8,  /* E0 80..9F */
    SURROGATE = 16,  /* ED A0..BF */
    OVERLONG_4 = 32, /* F0 80..8F */
    TOO_HIGH = 64,   /* F4..FF; the few valid ones are left to the exact search */
    TWO_TAILS = 128, /* two continuations, which are right only within a long character */
    ANY_LOW = LEAD_ALONE | STRAY | TWO_TAILS,
    ANY_NEXT = OVERLONG_2 | TOO_HIGH,
    TAIL = ANY_NEXT | STRAY | TWO_TAILS,
    HEAD = ANY_NEXT | LEAD_ALONE,
};

/* clang-format off */
static const uint8_t by_first_high[16] = {
    STRAY, STRAY, STRAY, STRAY, STRAY, STRAY, STRAY, STRAY,
    TWO_TAILS, TWO_TAILS, TWO_TAILS, TWO_TAILS,
    LEAD_ALONE | OVERLONG_2, LEAD_ALONE,
    LEAD_ALONE | OVERLONG_3 | SURROGATE, LEAD_ALONE | OVERLONG_4 | TOO_HIGH,
};
static const uint8_t by_first_low[16] = {
    ANY_LOW | OVERLONG_2 | OVERLONG_3 | OVERLONG_4, ANY_LOW | OVERLONG_2, ANY_LOW, ANY_LOW,
    ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH,
    ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH,
    ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH | SURROGATE, ANY_LOW | TOO_HIGH, ANY_LOW | TOO_HIGH,
};
static const uint8_t by_second_high[16] = {
    HEAD, HEAD, HEAD, HEAD, HEAD, HEAD, HEAD, HEAD,
    TAIL | OVERLONG_3 | OVERLONG_4, TAIL | OVERLONG_3, TAIL | SURROGATE, TAIL | SURROGATE,
    HEAD, HEAD, HEAD, HEAD,
};
/* clang-format on */

/* Not zero at each byte that may break UTF-8, given the three before each. */
static inline VECTOR ByteVector suspects(ByteVector byte, ByteVector back1, ByteVector back2,
                                         ByteVector back3) {
    ByteVector pair = look_up(by_first_high, back1 >> 4) & look_up(by_first_low, back1 & 15) &
                      look_up(by_second_high, byte >> 4);
    /* The top bit is set two bytes after E0 or more, and three bytes after F0 or more. */
    ByteVector due = (excess(back2, 0xE0 - 0x80) | excess(back3, 0xF0 - 0x80)) & TWO_TAILS;
    return pair ^ due;
}

static inline VECTOR ByteVector suspects_at(const char *bytes) {
    return suspects(load(bytes), load(bytes - 1), load(bytes - 2), load(bytes - 3));
}

static inline VECTOR bool is_surely_utf8(Text text) {
    ByteVector first = load(text.data);
    ByteVector found = suspects(first, DELAYED(first, 1), DELAYED(first, 2), DELAYED(first, 3));
    const char *last = text.data + text.length - WIDTH;
    for (const char *bytes = text.data + WIDTH; bytes < last; bytes += WIDTH)
        found |= suspects_at(bytes);
    found |= suspects_at(last);
    const uint8_t *end = (const uint8_t *)last + WIDTH;
    bool is_cut = end[-1] >= 0xC0 || end[-2] >= 0xE0 || end[-3] >= 0xF0;
    return !top_bits((ByteVector)(found != 0)) && !is_cut;
}

static inline VECTOR ByteVector controls_in(ByteVector bytes) {
    return (ByteVector)(excess(bytes, ' ' - 1) == 0);
}

static inline VECTOR ByteBits stops_in(ByteVector bytes) {
    return top_bits(controls_in(bytes) | (ByteVector)((bytes == '"') | (bytes == '\\')));
}

/* The text has at least LEAST_LENGTH bytes. Its last vector overlaps the one before. */
static VECTOR StopsSeen find_in_long_text(Text text, uint8_t *map) {
    ByteVector last = load(text.data + text.length - WIDTH);
    ByteVector all_bytes = last, all_controls = controls_in(last);
    size_t at = 0;
    for (; at + WIDTH < text.length; at += WIDTH, map += sizeof(ByteBits)) {
        ByteVector bytes = load(text.data + at);
        ByteBits bits = stops_in(bytes);
        memcpy(map, &bits, sizeof bits);
        all_bytes |= bytes;
        all_controls |= controls_in(bytes);
    }
    uint64_t rest[2] = {stops_in(last) >> (at + WIDTH - text.length), 0};
    memcpy(map, rest, sizeof(ByteBits) + sizeof(uint64_t));
    return (StopsSeen){top_bits(all_controls) != 0, !top_bits(all_bytes) || is_surely_utf8(text)};
}

static StopsSeen find_in_short_text(Text text, uint8_t *map) {
    char padded[LEAST_LENGTH];
    uint8_t padded_map[STOPS_SIZE(LEAST_LENGTH)] = {0};
    memset(padded, ' ', sizeof padded);
    memcpy(padded, text.data, text.length);
    StopsSeen seen = find_in_long_text((Text){padded, sizeof padded}, padded_map);
    memcpy(map, padded_map, STOPS_SIZE(0));
    return seen;
}
#endif

StopsSeen stops_find(Text text, uint8_t *map) {
#ifdef VECTOR
    if (text.length && HAS_VECTORS())
        return text.length < LEAST_LENGTH ? find_in_short_text(text, map)
                                          : find_in_long_text(text, map);
#endif
    return stops_find_portably(text, map);
}
