/* A phrase is one amount, with its sign before it and any other words around it. Whatever might
 * change the amount in a way that is not worked out here makes the phrase unclear. */
#include "guard/quantity.h"

#include <unictype.h>
#include <unistr.h>

#include "repair/lexer.h"

enum { GROUP_DIGITS = 3, MINUS_SIGN = 0x2212, EURO_SIGN = 0x20AC };

typedef enum {
    WORD_UNIT,     /* any that is not listed */
    WORD_COUNT,    /* seven, forty */
    WORD_MULTIPLE, /* of the count before it: hundred */
    WORD_SCALE,    /* of all since the last larger scale: million */
    WORD_HALF,
    WORD_MINUS,
    WORD_PERCENT,
    WORD_JOINT,    /* may stand within an amount */
    WORD_VAGUE,    /* speaks of a number, but not of a clear one */
    WORD_MODIFIER, /* may change the number beside it */
} WordKind;

/* clang-format off */
static const struct {
    WordKind kind;
    unsigned long value; /* of the first; each count is `step` more than the one before */
    unsigned long step;
    const char *words;
} vocabulary[] = {
    {WORD_COUNT, 0, 1, "zero one two three four five six seven eight nine ten eleven twelve "
                       "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"},
    {WORD_COUNT, 20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"},
    {WORD_MULTIPLE, 12, 0, "dozen doz"},
    {WORD_MULTIPLE, 100, 0, "hundred"},
    {WORD_SCALE, 1000, 0, "thousand"},
    {WORD_SCALE, 100000, 0, "lakh lakhs"},
    {WORD_SCALE, 1000000, 0, "million mio mln"},
    {WORD_SCALE, 10000000, 0, "crore crores"},
    {WORD_SCALE, 1000000000, 0, "billion bn"},
    {WORD_HALF, 0, 0, "half"},
    {WORD_MINUS, 0, 0, "minus negative"},
    {WORD_PERCENT, 0, 0, "percent pct"},
    {WORD_JOINT, 0, 0, "a and"},
    {WORD_VAGUE, 0, 0, "dozens hundreds thousands millions billions trillion trillions couple "
                       "halves third thirds quarter quarters fifths eighths tenths hundredths"},
    {WORD_MODIFIER, 0, 0, "k m b mn mil mill mrd tn tsd grand gross score point cent cents pence "
                          "bps squared cubed neg cr dr loss deficit not below above under over "
                          "less fewer more least most"},
};
/* clang-format on */

typedef struct {
    Text text;
    size_t at;
    mpq_t total;         /* what the scales so far have made */
    mpq_t part;          /* what has been read since */
    unsigned long room;  /* a count that is added must be less: 10 after "twenty" */
    unsigned long scale; /* the last one */
    bool has_amount, has_ended, has_words, has_currency, has_euro;
    bool has_marks;          /* a numeral has a decimal mark, or thousands */
    bool has_three_decimals; /* and no other mark, as in 1.200 */
    bool is_negative, is_bracketed, is_percentage, is_vague, is_unclear;
} QuantityReader;

static WordKind look_up(Text word, unsigned long *value) {
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++) {
        *value = vocabulary[i].value;
        for (const char *at = vocabulary[i].words; *at; *value += vocabulary[i].step) {
            size_t length = strcspn(at, " ");
            if (text_equal_folded(word, (Text){at, length}))
                return vocabulary[i].kind;
            at += length + (at[length] == ' ');
        }
    }
    return WORD_UNIT;
}

static size_t digits_at(Text text, size_t at) {
    size_t count = 0;
    while (is_digit(byte_at(text, at + count)))
        count++;
    return count;
}

static bool is_mark_at(Text text, size_t at) {
    char c = byte_at(text, at);
    size_t digits = digits_at(text, at + 1);
    return c == '.' || c == ',' ? digits > 0 : (c == ' ' || c == '\'') && digits == GROUP_DIGITS;
}

/* Its last mark is the decimal one if it cannot part thousands, or is a point that stands alone. */
static void read_numeral(QuantityReader *reader, mpq_t value) {
    Text text = reader->text;
    size_t first_digits = digits_at(text, reader->at);
    bool may_group = first_digits && first_digits <= GROUP_DIGITS && text.data[reader->at] != '0';
    mpq_set_ui(value, 0, 1);
    for (char previous = 0;; reader->at++) {
        char c = byte_at(text, reader->at);
        if (is_digit(c)) {
            mpz_mul_ui(mpq_numref(value), mpq_numref(value), 10);
            mpz_add_ui(mpq_numref(value), mpq_numref(value), (unsigned long)(c - '0'));
            continue;
        }
        if (!is_mark_at(text, reader->at))
            break;
        size_t digits = digits_at(text, reader->at + 1);
        bool groups = may_group && digits == GROUP_DIGITS && (!previous || c == previous);
        bool is_last = !is_mark_at(text, reader->at + 1 + digits);
        if (is_last && c != previous && (c == '.' || (c == ',' && !groups))) {
            mpz_ui_pow_ui(mpq_denref(value), 10, digits);
            reader->has_three_decimals |= groups;
        } else {
            reader->is_unclear |= !groups;
        }
        reader->has_marks = true;
        previous = c;
    }
    mpq_canonicalize(value);
}

/* A numeral or a fraction. */
static void read_figures(QuantityReader *reader) {
    reader->is_unclear |= reader->has_amount;
    reader->has_amount = true;
    read_numeral(reader, reader->part);
    if (byte_at(reader->text, reader->at) != '/' || !digits_at(reader->text, reader->at + 1))
        return;
    reader->at++;
    mpq_t divisor;
    mpq_init(divisor);
    read_numeral(reader, divisor);
    if (mpq_sgn(divisor))
        mpq_div(reader->part, reader->part, divisor);
    else
        reader->is_unclear = true;
    mpq_clear(divisor);
}

static void add_count(QuantityReader *reader, unsigned long count) {
    reader->is_unclear |= reader->has_ended || (reader->has_amount && count >= reader->room);
    reader->has_amount = true;
    reader->room = count >= 20 ? 10 : 0;
    mpz_addmul_ui(mpq_numref(reader->part), mpq_denref(reader->part), count);
}

/* With no count before it, it is one of its kind: "a dozen", but not "a few dozen". */
static void multiply(QuantityReader *reader, unsigned long factor, bool is_scale) {
    if (!reader->has_amount)
        mpq_set_ui(reader->part, !reader->has_words, 1);
    reader->is_unclear |= reader->has_ended || !mpq_sgn(reader->part) ||
                          (is_scale && reader->scale && factor >= reader->scale);
    reader->has_amount = true;
    reader->room = factor;
    mpz_mul_ui(mpq_numref(reader->part), mpq_numref(reader->part), factor);
    mpq_canonicalize(reader->part);
    if (!is_scale)
        return;
    reader->scale = factor;
    mpq_add(reader->total, reader->total, reader->part);
    mpq_set_ui(reader->part, 0, 1);
}

static void negate(QuantityReader *reader) {
    reader->is_unclear |= reader->has_amount || reader->is_negative;
    reader->is_negative = true;
}

/* Some letters are a scale or a unit, by how they are written: 3k, 5 m, $5 m, 5MM. */
static WordKind kind_of_word(const QuantityReader *reader, Text word, unsigned long *value) {
    bool is_glued = word.data > reader->text.data && is_digit(word.data[-1]);
    *value = 1000;
    if (is_glued && text_equal_folded(word, TEXT("k")))
        return WORD_SCALE;
    if (text_is(word, "MM") || text_is(word, "T"))
        return WORD_MODIFIER;
    if (text_is(word, "m") && !is_glued && !reader->has_currency && !reader->has_words)
        return WORD_UNIT;
    return look_up(word, value);
}

static void read_word(QuantityReader *reader) {
    size_t from = reader->at;
    while (is_letter(byte_at(reader->text, reader->at)))
        reader->at++;
    unsigned long value;
    WordKind kind = kind_of_word(reader, text_slice(reader->text, from, reader->at), &value);
    if (kind == WORD_COUNT) {
        add_count(reader, value);
    } else if (kind == WORD_MULTIPLE || kind == WORD_SCALE) {
        multiply(reader, value, kind == WORD_SCALE);
    } else if (kind == WORD_HALF) {
        reader->is_unclear |= reader->has_amount;
        reader->has_amount = true;
        mpq_set_ui(reader->part, 1, 2);
    } else if (kind == WORD_MINUS) {
        negate(reader);
    } else if (kind != WORD_JOINT) {
        reader->has_words = true;
        reader->has_ended = reader->has_amount;
        reader->is_percentage |= kind == WORD_PERCENT;
        reader->is_vague |= kind == WORD_VAGUE;
        reader->is_unclear |= kind == WORD_MODIFIER;
    }
}

/* A dash is a hyphen in "3-pack", and may be anything in "B-2", "- 5" and "5-". */
static void read_dash(QuantityReader *reader, size_t from) {
    char next = byte_at(reader->text, reader->at);
    if (reader->has_amount && is_letter(next))
        return;
    reader->is_unclear |= is_space(next) || (from && is_letter(reader->text.data[from - 1]));
    negate(reader);
}

static void read_symbol(QuantityReader *reader) {
    size_t from = reader->at;
    Text rest = text_from(reader->text, from);
    ucs4_t c;
    reader->at += (size_t)u8_mbtouc(&c, (const uint8_t *)rest.data, rest.length);
    Text symbol = text_slice(reader->text, from, reader->at);
    if (c == MINUS_SIGN || uc_is_general_category(c, UC_DASH_PUNCTUATION))
        read_dash(reader, from);
    reader->is_bracketed |= c == '(' && !reader->has_amount;
    reader->is_percentage |= c == '%';
    reader->has_currency |= uc_is_general_category(c, UC_CURRENCY_SYMBOL);
    reader->has_euro |= c == EURO_SIGN;
    reader->is_vague |= uc_is_general_category(c, UC_NUMBER);
    reader->is_unclear |= text_find(TEXT("<>≤≥±‰¢△▲十百千万萬亿億兆천만억"), symbol) != NULL;
}

static void read_phrase(QuantityReader *reader, Text phrase) {
    *reader = (QuantityReader){.text = phrase};
    mpq_inits(reader->total, reader->part, NULL);
    while (reader->at < phrase.length && phrase.length <= LONGEST_QUANTITY) {
        char c = phrase.data[reader->at];
        /* The point in "No.5" is not the numeral's. */
        bool after_letter = reader->at && is_letter(phrase.data[reader->at - 1]);
        if (is_digit(c) || (c != ' ' && !after_letter && is_mark_at(phrase, reader->at)))
            read_figures(reader);
        else if (is_letter(c))
            read_word(reader);
        else
            read_symbol(reader);
    }
    /* Accounts put a negative sum in brackets; but (5) may be only an aside. */
    if (reader->is_bracketed)
        reader->is_unclear |= reader->is_negative || reader->has_words ||
                              !(reader->has_marks || reader->has_currency);
    reader->is_unclear |= reader->is_vague || (reader->has_euro && reader->has_three_decimals);
    mpq_add(reader->total, reader->total, reader->part);
    if (reader->is_negative || reader->is_bracketed)
        mpq_neg(reader->total, reader->total);
}

bool quantity_is_stated(Text phrase) {
    phrase = text_trim(phrase);
    QuantityReader reader;
    read_phrase(&reader, phrase);
    mpq_clears(reader.total, reader.part, NULL);
    return reader.has_amount || reader.is_vague || number_is_valid(phrase);
}

/* Whether `value` is the number times 10^shift. */
static bool is_number(const mpq_t value, Number number, int shift) {
    number = number_normalize(number);
    int64_t exponent = number.exponent + shift;
    if (exponent < -4 * LONGEST_QUANTITY || exponent > 4 * LONGEST_QUANTITY)
        return false;
    mpq_t other;
    mpq_init(other);
    number_get_integer(&number, mpq_numref(other));
    for (; exponent; exponent += exponent < 0 ? 1 : -1) {
        mpz_ptr side = exponent < 0 ? mpq_denref(other) : mpq_numref(other);
        mpz_mul_ui(side, side, 10);
    }
    mpq_canonicalize(other);
    bool is_equal = mpq_equal(value, other);
    mpq_clear(other);
    return is_equal;
}

bool quantity_equals(Text phrase, const Number *number) {
    phrase = text_trim(phrase);
    if (number_is_valid(phrase)) {
        Number whole = number_parse(phrase);
        return !number_compare(&whole, number);
    }
    QuantityReader reader;
    read_phrase(&reader, phrase);
    bool is_equal = reader.has_amount && !reader.is_unclear &&
                    (is_number(reader.total, *number, 0) ||
                     (reader.is_percentage && is_number(reader.total, *number, 2)));
    mpq_clears(reader.total, reader.part, NULL);
    return is_equal;
}
