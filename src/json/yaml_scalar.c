#include "json/yaml_scalar.h"

#include "base/take.h"
#include "json/number.h"

static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
static const char *const truths[] = {"true", "True", "TRUE"};
static const char *const falsehoods[] = {"false", "False", "FALSE"};
static const char *const infinities[] = {".inf", ".Inf", ".INF"};
static const char *const not_numbers[] = {".nan", ".NaN", ".NAN"};

#define IS_AMONG(text, words) (text_index(text, words, COUNT_OF(words)) >= 0)

static bool is_zero(char c) {
    return c == '0';
}

/* These two give JSON's spelling of a number, or are absent for other text. */

static Text respell_in_base(Text digits, int base, Arena *arena) {
    for (size_t i = 0; i < digits.length; i++)
        if (hex_value(digits.data[i]) < 0 || hex_value(digits.data[i]) >= base)
            return NO_TEXT;
    if (!digits.length)
        return NO_TEXT;
    mpz_t integer;
    mpz_init_set_str(integer, arena_copy(arena, digits).data, base);
    char *decimal = mpz_get_str(arena_alloc(arena, mpz_sizeinbase(integer, 10) + 2), 10, integer);
    mpz_clear(integer);
    return text_of(decimal);
}

static Text respell_decimal(Text rest, Arena *arena) {
    bool is_negative = text_starts_with(rest, TEXT("-"));
    take_one_of(&rest, "+-");
    Text zeros = take_while(&rest, is_zero, SIZE_MAX);
    Text whole = take_digits(&rest);
    bool has_point = take_one_of(&rest, ".");
    Text fraction = take_digits(&rest);
    Text exponent = rest;
    if (take_one_of(&rest, "eE")) {
        take_one_of(&rest, "+-");
        if (!take_digits(&rest).length)
            return NO_TEXT;
    }
    if (rest.length || !(zeros.length || whole.length || fraction.length))
        return NO_TEXT;
    if (!whole.length)
        whole = TEXT("0");
    if (has_point && !fraction.length)
        fraction = TEXT("0");
    return arena_printf(arena, "%s%.*s%s%.*s%.*s", is_negative ? "-" : "", TEXT_ARG(whole),
                        has_point ? "." : "", TEXT_ARG(fraction), TEXT_ARG(exponent));
}

static Text respell_number(Text text, Arena *arena) {
    if (take_prefix(&text, TEXT("0x")))
        return respell_in_base(text, 16, arena);
    if (take_prefix(&text, TEXT("0o")))
        return respell_in_base(text, 8, arena);
    return respell_decimal(text, arena);
}

bool yaml_scalar_value(Text text, Json *value, Arena *arena) {
    Text number = respell_number(text, arena);
    if (number.data)
        *value = json_scalar(JSON_NUMBER, number);
    else if (IS_AMONG(text, nulls))
        *value = json_scalar(JSON_NULL, NO_TEXT);
    else if (IS_AMONG(text, truths) || IS_AMONG(text, falsehoods))
        *value = (Json){.type = JSON_BOOLEAN, .length = IS_AMONG(text, truths), .span = 1};
    else
        *value = json_scalar(JSON_STRING, text);

    Text magnitude = text;
    take_one_of(&magnitude, "+-");
    return !IS_AMONG(magnitude, infinities) && !IS_AMONG(text, not_numbers);
}

bool yaml_scalar_looks_octal(Text text) {
    take_one_of(&text, "+-");
    return take_one_of(&text, "0") && take_digits(&text).length && !text.length;
}
