#include "json/compare.h"

#include <stdlib.h>

#include "base/map.h"
#include "json/write.h"

enum { FEW_MEMBERS = 8 };

static int compare_keys(const void *left, const void *right) {
    const Json *a = *(const Json *const *)left;
    const Json *b = *(const Json *const *)right;
    int order = text_compare(json_text(a), json_text(b));
    return order ? order : (a > b) - (a < b);
}

const Json **json_sorted_keys(const Json *object, Arena *arena) {
    const Json **keys = ARENA_ARRAY(arena, const Json *, object->length);
    size_t count = 0;
    JSON_EACH_MEMBER (key, object)
        keys[count++] = key;
    qsort(keys, count, sizeof *keys, compare_keys);
    return keys;
}

static bool numbers_equal(Text a, Text b) {
    if (text_equal(a, b))
        return true;
    Number x = number_parse(a);
    Number y = number_parse(b);
    return number_compare(&x, &y) == 0;
}

static bool elements_equal(const Json *a, const Json *b, Arena *scratch) {
    const Json *other = b + 1;
    JSON_EACH_ELEMENT (element, a) {
        if (!json_equal(element, other, scratch))
            return false;
        other = json_next(other);
    }
    return true;
}

static bool members_equal(const Json *a, const Json *b, Arena *scratch) {
    if (a->length <= FEW_MEMBERS) {
        JSON_EACH_MEMBER (key, a) {
            const Json *other = json_member(b, json_text(key));
            if (!other || !json_equal(json_value_of(key), other, scratch))
                return false;
        }
        return true;
    }
    const Json **a_keys = json_sorted_keys(a, scratch);
    const Json **b_keys = json_sorted_keys(b, scratch);
    for (size_t i = 0; i < a->length; i++)
        if (!text_equal(json_text(a_keys[i]), json_text(b_keys[i])) ||
            !json_equal(json_value_of(a_keys[i]), json_value_of(b_keys[i]), scratch))
            return false;
    return true;
}

bool json_equal(const Json *a, const Json *b, Arena *scratch) {
    if (a->type != b->type || a->span != b->span)
        return false;
    if (a->type == JSON_NUMBER)
        return numbers_equal(json_text(a), json_text(b));
    if (a->length != b->length)
        return false;
    switch (a->type) {
    case JSON_STRING:
        return text_equal(json_text(a), json_text(b));
    case JSON_ARRAY:
        return elements_equal(a, b, scratch);
    case JSON_OBJECT:
        return members_equal(a, b, scratch);
    default:
        return true;
    }
}

static uint64_t hash_pair(uint64_t first, uint64_t second) {
    uint64_t pair[] = {first, second};
    return hash_text((Text){(const char *)pair, sizeof pair}, 0);
}

uint64_t json_hash_string(Text text) {
    return hash_text(text, JSON_STRING);
}

uint64_t json_hash_number(Number number) {
    number = number_normalize(number);
    uint64_t hash = hash_pair((uint64_t)number.coefficient, (uint64_t)number.exponent);
    /* Digit by digit, since equal numbers may have their point in different places. */
    for (size_t i = 0; i < number.digits.length; i++)
        if (number.digits.data[i] != '.')
            hash = hash_pair(hash, (uint64_t)number.digits.data[i]);
    return hash;
}

uint64_t json_hash_start(JsonType type, size_t length) {
    return hash_pair(length, ~(uint64_t)type);
}

uint64_t json_hash_element(uint64_t hash, uint64_t element) {
    return hash_pair(hash, element);
}

uint64_t json_hash_member(uint64_t hash, uint64_t key, uint64_t value) {
    return hash + hash_pair(key, value);
}

uint64_t json_hash(const Json *value) {
    if (value->type == JSON_STRING)
        return json_hash_string(json_text(value));
    if (value->type == JSON_NUMBER)
        return json_hash_number(number_parse(json_text(value)));
    uint64_t hash = json_hash_start(value->type, value->length);
    if (value->type == JSON_ARRAY) {
        JSON_EACH_ELEMENT (element, value)
            hash = json_hash_element(hash, json_hash(element));
    } else if (value->type == JSON_OBJECT) {
        JSON_EACH_MEMBER (key, value)
            hash = json_hash_member(hash, json_hash(key), json_hash(json_value_of(key)));
    }
    return hash;
}

void json_write_canonical(Buffer *out, const Json *value, Arena *scratch) {
    if (value->type == JSON_NUMBER) {
        Number number = number_parse(json_text(value));
        number_write(out, &number);
    } else if (value->type == JSON_ARRAY) {
        buffer_add_byte(out, '[');
        JSON_EACH_ELEMENT (element, value) {
            json_write_comma(out);
            json_write_canonical(out, element, scratch);
        }
        buffer_add_byte(out, ']');
    } else if (value->type == JSON_OBJECT) {
        const Json **keys = json_sorted_keys(value, scratch);
        buffer_add_byte(out, '{');
        for (size_t i = 0; i < value->length; i++) {
            json_write_key(out, json_text(keys[i]));
            json_write_canonical(out, json_value_of(keys[i]), scratch);
        }
        buffer_add_byte(out, '}');
    } else {
        json_write(out, value);
    }
}
