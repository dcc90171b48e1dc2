/* The keywords of numbers and strings, and `const` and `enum`. */
#include <unistr.h>

#include "schema/explain.h"

Outcome check_choices(SchemaChecker *checker, const Node *node, const Json *value, Marks *marks) {
    (void)marks;
    checker->run.work += value->type == JSON_STRING ? value->length / BYTES_PER_WORK : 1;
    Outcome outcome = VALID;
    for (const Choices *choices = node->choices; choices; choices = choices->next)
        if (!choices_have(choices, value, checker->run.arena))
            outcome = refuse_choice(checker, node, choices, value);
    return outcome;
}

static Outcome check_string_choice(SchemaChecker *checker, const Node *node, const Json *value,
                                   Marks *marks) {
    if (value->length <= LONGEST_SHORT_NAME) {
        Name name = name_from(json_text(value));
        if (*names_probe_short(&node->choices->strings, &name))
            return VALID;
    }
    return check_choices(checker, node, value, marks);
}

Step *check_choices_step(const Node *node, JsonType type) {
    return type == JSON_STRING && !node->choices->next ? check_string_choice : check_choices;
}

/* Of the characters in a number, only the digits have this bit. */
#define DIGIT_BITS UINT32_C(0x10101010)

static ALWAYS_INLINE bool has_only_digits(const char *text, size_t length) {
    if (length < 4)
        return text[0] & text[length / 2] & text[length - 1] & (uint8_t)DIGIT_BITS;
    uint32_t common, word;
    memcpy(&common, text + length - 4, 4);
    for (size_t i = 0; i < length - 4; i += 4) {
        memcpy(&word, text + i, 4);
        common &= word;
    }
    return (common & DIGIT_BITS) == DIGIT_BITS;
}

bool is_plain_integer(const Json *number) {
    bool is_negative = number->text[0] == '-';
    return has_only_digits(number->text + is_negative, number->length - is_negative);
}

static bool is_integer(const Node *node, const Json *value, const Number *number) {
    if (node->plain_integers)
        return is_plain_integer(value);
    return number->exponent >= 0 || number_is_integer(number);
}

static OUT_OF_LINE Outcome check_exactly(SchemaChecker *checker, const Node *node,
                                         const Json *value) {
    const NumberRules *rules = node->number;
    checker->run.work += 1 + value->length / BYTES_PER_WORK;
    Number number = number_parse(json_text(value));
    Outcome outcome = VALID;
    checker->run.may_break_strict |= wants_integer(node) && !is_plain_integer(value);
    if (wants_integer(node) && !is_integer(node, value, &number))
        outcome = refuse_type(checker, node, value);
    for (size_t i = 0; i < rules->bound_count; i++) {
        const Bound *bound = &rules->bounds[i];
        int side = number_compare(&number, &bound->limit);
        if (side == bound->refused_side || (side == 0 && bound->exclusive))
            outcome = refuse_bound(checker, node, bound, value);
    }
    if (rules->divisor && !number_is_multiple(&number, rules->divisor))
        outcome = refuse(checker, node, KEYWORD_MULTIPLE_OF, value);
    return outcome;
}

/* Most numbers are short, have no sign or exponent, and are settled by their whole part. */
static bool is_surely_valid(const Node *node, const Json *value) {
    if (value->length > NUMBER_SMALL_DIGITS)
        return false;
    const char *next = value->text, *end = next + value->length;
    int64_t whole = 0;
    do {
        uint64_t digit = (uint64_t)(unsigned char)*next - '0';
        if (digit > 9)
            break;
        whole = whole * 10 + (int64_t)digit;
    } while (++next < end);
    if (whole < node->number->sure_min)
        return false;
    if (next == end)
        return whole <= node->number->sure_max;
    if (*next != '.' || whole >= node->number->sure_max || wants_integer(node))
        return false;
    while (++next < end)
        if (!is_digit(*next))
            return false;
    return true;
}

static OUT_OF_LINE Outcome check_number(SchemaChecker *checker, const Node *node, const Json *value,
                                        Marks *marks) {
    (void)marks;
    return is_surely_valid(node, value) ? VALID : check_exactly(checker, node, value);
}

/* Without a maximum, a minimum of 0 is settled by the sign. */
static Outcome check_sign(SchemaChecker *checker, const Node *node, const Json *value,
                          Marks *marks) {
    (void)marks;
    return value->text[0] != '-' ? VALID : check_exactly(checker, node, value);
}

/* For an integer, a minimum of 0 or 1 is settled by the first digit. */
static Outcome check_first_digit(SchemaChecker *checker, const Node *node, const Json *value,
                                 Marks *marks) {
    if (value->text[0] - '0' >= node->number->sure_min &&
        has_only_digits(value->text, value->length))
        return VALID;
    return check_number(checker, node, value, marks);
}

Step *check_number_step(const Node *node) {
    const NumberRules *rules = node->number;
    if (rules->sure_max < INT64_MAX || rules->sure_min > 1)
        return check_number;
    if (wants_integer(node))
        return check_first_digit;
    return rules->sure_min ? check_number : check_sign;
}

static OUT_OF_LINE Outcome check_length(SchemaChecker *checker, const Node *node,
                                        const Json *value) {
    checker->run.work += value->length / BYTES_PER_WORK;
    size_t characters = u8_mbsnlen((const uint8_t *)value->text, value->length);
    return check_count(checker, node, KEYWORD_MIN_LENGTH, node->string->length, value, characters);
}

static Outcome check_format(SchemaChecker *checker, const Node *node, const Json *value,
                            Marks *marks) {
    (void)marks;
    checker->run.work += 1 + value->length / BYTES_PER_WORK;
    bool matches = node->string->format->matches(json_text(value), checker->run.arena);
    return matches ? VALID : refuse(checker, node, KEYWORD_FORMAT, value);
}

Outcome check_match_slowly(SchemaChecker *checker, const Node *node, Keyword keyword,
                           const Pattern *pattern, const Json *string) {
    CheckRun *run = &checker->run;
    int64_t left = budget_left(run->budget, run->root);
    int64_t offered = left > 0 ? left : 0, spare = offered;
    Match match = pattern_search_slowly(pattern, checker->matcher, json_text(string), &spare);
    run->budget->spent += offered - spare;
    if (match == MATCH_UNDECIDED)
        return check_gives_up(checker, node, keyword, string);
    return match == MATCH_YES ? VALID : INVALID;
}

static OUT_OF_LINE Outcome check_pattern(SchemaChecker *checker, const Node *node,
                                         const Json *value, Marks *marks) {
    (void)marks;
    Outcome match = check_match(checker, node, KEYWORD_PATTERN, node->string->pattern, value);
    return match == INVALID ? refuse(checker, node, KEYWORD_PATTERN, value) : match;
}

static Outcome check_fixed_pattern(SchemaChecker *checker, const Node *node, const Json *value,
                                   Marks *marks) {
    if (fixed_pattern_matches(node->string->fixed, json_text(value)))
        return VALID;
    return check_pattern(checker, node, value, marks);
}

static Outcome check_string(SchemaChecker *checker, const Node *node, const Json *value,
                            Marks *marks) {
    const StringRules *rules = node->string;
    Outcome outcome = VALID;
    if (!range_has(rules->sure_bytes, value->length))
        outcome = check_length(checker, node, value);
    if (rules->format && !check_is_over(checker, outcome))
        outcome |= check_format(checker, node, value, marks);
    if (rules->pattern && !check_is_over(checker, outcome))
        outcome |= check_pattern(checker, node, value, marks);
    return outcome;
}

Step *check_string_step(const Node *node) {
    const StringRules *rules = node->string;
    if (rules->length.min || rules->length.max < UINT32_MAX || !rules->pattern == !rules->format)
        return check_string;
    if (rules->format)
        return check_format;
    return rules->fixed ? check_fixed_pattern : check_pattern;
}
