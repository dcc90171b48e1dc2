#include "retry/retype.h"

#include "json/number.h"

/* A longer text is prose, whatever digits it has. */
enum { LONGEST_PHRASE = 100 };

/* 1 for true, 0 for false, or -1. */
static int truth_of(const Json *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "n",
                                        "y",     "off",  "on", "0",   "1"};
    if (value->type == JSON_BOOLEAN)
        return json_is_true(value);
    for (size_t i = 0; value->type != JSON_NULL && i < COUNT_OF(words); i++)
        if (text_equal_folded(text_trim(json_text(value)), text_of(words[i])))
            return (int)(i % 2);
    return -1;
}

/* The number that an English word names, or -1. */
static int count_of_word(Text text) {
    static const char *const words[] = {"zero",  "one",   "two",  "three", "four",   "five",  "six",
                                        "seven", "eight", "nine", "ten",   "eleven", "twelve"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal_folded(text, text_of(words[i])))
            return (int)i;
    return -1;
}

static bool has_digit_at(Text text, size_t at) {
    return at < text.length && is_digit(text.data[at]);
}

/* A group of thousands has three digits. */
static bool starts_group(Text text, size_t at) {
    return has_digit_at(text, at) && has_digit_at(text, at + 1) && has_digit_at(text, at + 2) &&
           !has_digit_at(text, at + 3);
}

/* Reads the numeral at `*at` with `point` as its decimal mark, and the other mark or a space
 * between thousands. The number borrows from `plain`. */
static Number read_numeral(Text text, size_t *at, char point,
                           char plain[static LONGEST_PHRASE + 1]) {
    size_t length = 0;
    bool has_point =
        *at && text.data[*at - 1] == '.' && (*at == 1 || !is_letter(text.data[*at - 2]));
    size_t start = *at - has_point;
    if (start && text.data[start - 1] == '-' && (start == 1 || !has_digit_at(text, start - 2)))
        plain[length++] = '-';
    if (has_point) {
        plain[length++] = '0';
        plain[length++] = '.';
    }
    for (; *at < text.length; ++*at) {
        char c = text.data[*at];
        bool is_mark = c == '.' || c == ',' || c == ' ';
        if (is_digit(c)) {
            plain[length++] = c;
        } else if (c == point && !has_point && has_digit_at(text, *at + 1)) {
            plain[length++] = '.';
            has_point = true;
        } else if (has_point || !is_mark || !starts_group(text, *at + 1)) {
            break;
        }
    }
    return number_parse((Text){plain, length});
}

/* Whether the text after a numeral makes it a larger number, as in "3k" or "3 million". */
static bool starts_with_multiplier(Text rest) {
    static const char *const symbols[] = {"k", "K", "M", "B", "bn"};
    static const char *const words[] = {"dozen",   "hundred", "thousand",
                                        "million", "billion", "trillion"};
    Text word = text_from(rest, text_skip_space(rest, 0));
    size_t length = 0;
    while (length < word.length && is_letter(word.data[length]))
        length++;
    word.length = length;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal_folded(word, text_of(words[i])))
            return true;
    return text_index(word, symbols, COUNT_OF(symbols)) >= 0;
}

/* Whether the text has this number in it; or any, if `wanted` is NULL. */
static bool spells(Text text, const Number *wanted) {
    text = text_trim(text);
    int count = count_of_word(text);
    if (count >= 0 || number_is_valid(text)) {
        Number whole = count >= 0 ? number_of(count) : number_parse(text);
        return !wanted || !number_compare(&whole, wanted);
    }
    for (const char *point = ".,"; *point && text.length <= LONGEST_PHRASE; point++) {
        for (size_t at = 0; at < text.length; at++) {
            if (!is_digit(text.data[at]))
                continue;
            char plain[LONGEST_PHRASE + 1];
            Number found = read_numeral(text, &at, *point, plain);
            if (!wanted ||
                (!number_compare(&found, wanted) && !starts_with_multiplier(text_from(text, at))))
                return true;
        }
    }
    return false;
}

JsonTypes retype_targets(const Json *value) {
    JsonTypes types =
        JSON_TYPE_BIT(JSON_STRING) | JSON_TYPE_BIT(JSON_ARRAY) | JSON_TYPE_BIT(JSON_OBJECT);
    if (value->type == JSON_NULL || (value->type != JSON_BOOLEAN && !value->length))
        return 0;
    if (value->type >= JSON_ARRAY || truth_of(value) >= 0)
        types |= JSON_TYPE_BIT(JSON_BOOLEAN) | JSON_TYPE_BIT(JSON_NUMBER);
    else if (value->type == JSON_STRING && spells(json_text(value), NULL))
        types |= JSON_TYPE_BIT(JSON_NUMBER);
    return types & ~JSON_TYPE_BIT(value->type);
}

bool retype_keeps(const Json *before, const Json *after) {
    if (before->type == after->type || before->type >= JSON_ARRAY || after->type >= JSON_ARRAY)
        return false;
    if (truth_of(before) >= 0 && truth_of(before) == truth_of(after))
        return true;
    bool is_read = before->type == JSON_STRING && after->type == JSON_NUMBER;
    /* To write a number as a string may add zeros, as in a postcode, but no words. */
    bool is_written = before->type == JSON_NUMBER && after->type == JSON_STRING;
    for (size_t i = 0; is_written && !number_is_valid(json_text(after)) && i < after->length; i++)
        is_written = is_digit(after->text[i]);
    if (!is_read && !is_written)
        return false;
    Number number = number_parse(json_text(is_read ? after : before));
    return spells(json_text(is_read ? before : after), &number);
}

static bool is_separator(char c) {
    return is_space(c) || c == ',' || c == ';' || c == '|' || c == '/';
}

bool retype_lists(const Json *text, const Json *array) {
    if (text->type != JSON_STRING || array->type != JSON_ARRAY)
        return false;
    Text rest = text_trim(json_text(text));
    JSON_EACH_ELEMENT (element, array) {
        if ((element->type != JSON_STRING && element->type != JSON_NUMBER) ||
            !text_starts_with(rest, json_text(element)))
            return false;
        size_t end = element->length;
        while (end < rest.length && is_separator(rest.data[end]))
            end++;
        if (end == element->length && end < rest.length)
            return false;
        rest = text_from(rest, end);
    }
    return !rest.length;
}
