/* Exact decimal numbers. */
#ifndef JLSIFT_JSON_NUMBER_H
#define JLSIFT_JSON_NUMBER_H

#include <gmp.h>

#include "base/buffer.h"

enum { NUMBER_SMALL_DIGITS = 18 };

/* A written exponent counts as at most this far from zero. */
#define NUMBER_EXPONENT_LIMIT INT64_C(1000000000000000000)

/* The value is an integer times 10^exponent. One value has many forms: 1.50 is 150e-2.
 *
 * A small number holds the integer in `coefficient`, below 10^18 in size, and `digits` is absent.
 * A big one has more than 18 `digits`, borrowed, which neither start nor end with a zero and may
 * have a '.' among them that means nothing; `coefficient` is then its sign, 1 or -1. */
typedef struct {
    int64_t coefficient;
    int64_t exponent;
    Text digits;
} Number;

/* Whether text is exactly a number by JSON's grammar. */
bool number_is_valid(Text text);

/* The slow halves of the inline functions below. */
Number number_parse_long(Text text);
int number_compare_unaligned(const Number *a, const Number *b);

/* The quick half of `number_parse`. False for a long text, or one with an exponent. */
static inline bool number_parse_short(Text text, Number *number) {
    if (!text.length || text.length > NUMBER_SMALL_DIGITS)
        return false;
    const char *end = text.data + text.length;
    bool negative = text.data[0] == '-';
    int64_t coefficient = 0, exponent = 0;
    for (const char *at = text.data + negative; at < end; at++) {
        int64_t digit = (unsigned char)*at - (int64_t)'0';
        if ((uint64_t)digit <= 9)
            coefficient = coefficient * 10 + digit;
        else if (*at == '.')
            exponent = at + 1 - end;
        else
            return false;
    }
    *number = (Number){negative ? -coefficient : coefficient, exponent, NO_TEXT};
    return true;
}

/* Reads an optional '-', digits with an optional '.', and an optional exponent. The text must have
 * that form, as a tape's numbers do. Allocates nothing. */
static inline Number number_parse(Text text) {
    Number number;
    return number_parse_short(text, &number) ? number : number_parse_long(text);
}

/* `integer` is below 10^18 in size. */
static inline Number number_of(int64_t integer) {
    return (Number){.coefficient = integer};
}

static inline int number_sign(const Number *number) {
    return (number->coefficient > 0) - (number->coefficient < 0);
}

/* -1, 0 or 1. The time does not depend on the exponents. */
static inline int number_compare(const Number *a, const Number *b) {
    if (a->digits.data || b->digits.data ||
        (a->exponent != b->exponent && a->coefficient && b->coefficient))
        return number_compare_unaligned(a, b);
    return (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

/* The one form whose integer does not end with a zero. Zero is 0e0. */
Number number_normalize(Number number);

/* The digits of the integer; none for zero. */
size_t number_digit_count(const Number *number);

/* Appends those digits. */
void number_add_digits(Buffer *out, const Number *number);

/* By value: 3.0 and 1e999999999 are integers. */
bool number_is_integer(const Number *number);

/* False if it is not an integer, or does not fit. */
bool number_to_int64(const Number *number, int64_t *integer);

/* `divisor` is not zero. The time follows the digits, not the exponents. */
bool number_is_multiple(const Number *number, const Number *divisor);

/* Sets an initialised GMP integer to the number's signed integer, without the exponent. */
void number_get_integer(const Number *number, mpz_t integer);

/* Appends JSON text that is the same for equal numbers: plain digits, or an exponent where those
 * would need more than 40 zeros. */
void number_write(Buffer *out, const Number *number);

#endif
