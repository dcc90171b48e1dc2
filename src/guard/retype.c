#include "guard/retype.h"

#include <stdio.h>

#include "guard/quantity.h"

/* 1 for true, 0 for false, or -1. */
static int truth_of(const Json *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "n",
                                        "y",     "off",  "on", "0",   "1"};
    if (value->type == JSON_BOOLEAN)
        return json_is_true(value);
    if (value->type == JSON_NULL)
        return -1;
    Text word = text_trim(json_text(value));
    word.length -= text_ends_with(word, TEXT(".")) || text_ends_with(word, TEXT("!"));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal_folded(word, text_of(words[i])))
            return (int)(i % 2);
    return -1;
}

/* As in {"value": 3, "unit": "box"}, which says what "3 box" does. */
static bool is_measure_of(const Json *object, const Json *after) {
    static const char *const unit_keys[] = {"unit", "units", "uom", "currency"};
    if (object->length != 2)
        return false;
    const Json *amount = NULL, *unit = NULL;
    JSON_EACH_MEMBER (key, object) {
        bool is_unit = text_index(json_text(key), unit_keys, COUNT_OF(unit_keys)) >= 0;
        *(is_unit ? &unit : &amount) = json_value_of(key);
    }
    if (!json_is(unit, JSON_STRING) ||
        !(json_is(amount, JSON_NUMBER) || json_is(amount, JSON_STRING)))
        return false;
    char phrase[LONGEST_QUANTITY + 1];
    int length = snprintf(phrase, sizeof phrase, "%.*s %.*s", TEXT_ARG(json_text(amount)),
                          TEXT_ARG(json_text(unit)));
    Number number = number_parse(json_text(after));
    return (size_t)length < sizeof phrase && quantity_equals(text_of(phrase), &number);
}

JsonTypes retype_targets(const Json *value) {
    JsonTypes types =
        JSON_TYPE_BIT(JSON_STRING) | JSON_TYPE_BIT(JSON_ARRAY) | JSON_TYPE_BIT(JSON_OBJECT);
    if (value->type == JSON_NULL || (value->type != JSON_BOOLEAN && !value->length))
        return 0;
    if (value->type >= JSON_ARRAY || truth_of(value) >= 0)
        types |= JSON_TYPE_BIT(JSON_BOOLEAN) | JSON_TYPE_BIT(JSON_NUMBER);
    else if (value->type == JSON_STRING && quantity_is_stated(json_text(value)))
        types |= JSON_TYPE_BIT(JSON_NUMBER);
    return types & ~JSON_TYPE_BIT(value->type);
}

bool retype_keeps(const Json *before, const Json *after) {
    if (before->type == JSON_OBJECT && after->type == JSON_NUMBER)
        return is_measure_of(before, after);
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
    return quantity_equals(json_text(is_read ? before : after), &number);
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
