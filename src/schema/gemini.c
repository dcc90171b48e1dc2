#include "schema/gemini.h"

#include "json/number.h"

/* The names of the fields in the Python SDK. */
static const struct {
    const char *name;
    Keyword keyword;
} field_names[] = {
    {"additional_properties", KEYWORD_ADDITIONAL_PROPERTIES},
    {"any_of", KEYWORD_ANY_OF},
    {"max_items", KEYWORD_MAX_ITEMS},
    {"max_length", KEYWORD_MAX_LENGTH},
    {"max_properties", KEYWORD_MAX_PROPERTIES},
    {"min_items", KEYWORD_MIN_ITEMS},
    {"min_length", KEYWORD_MIN_LENGTH},
    {"min_properties", KEYWORD_MIN_PROPERTIES},
    {"ref", KEYWORD_REF},
};

static const char no_type[] = "TYPE_UNSPECIFIED";

static bool is_own_type(Text type) {
    return text_index(type, capital_type_names, TYPE_NAME_COUNT) >= 0 || text_is(type, no_type);
}

bool gemini_wrote_part(const Json *root) {
    for (const Json *node = root + 1; node < json_next(root); node++) {
        Text type = json_string(node);
        if (type.length && type.data[0] < 'a' && text_is(json_string(node - 1), "type") &&
            is_own_type(type))
            return true;
    }
    return false;
}

bool gemini_wrote(const Json *schema) {
    Text type = json_string(keyword_value(schema, KEYWORD_TYPE));
    if (type.data)
        return is_own_type(type);
    /* A union and a reference have no type of their own. */
    static const char *const holders[] = {"anyOf", "any_of", "defs"};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        const Json *held = json_get(schema, holders[i]);
        if (held && held->span > 1 && gemini_wrote(held + (held->type == JSON_OBJECT ? 2 : 1)))
            return true;
    }
    return false;
}

bool gemini_ignores(const Json *key) {
    static const char *const comments[] = {"defs", "property_ordering"};
    const Json *value = json_value_of(key);
    Text name = json_text(key);
    return (value->type == JSON_NULL && !text_is(name, "const")) ||
           (text_is(name, "type") && text_is(json_string(value), no_type)) ||
           (text_is(name, "format") && text_is(json_string(value), "enum")) ||
           text_index(name, comments, COUNT_OF(comments)) >= 0;
}

static void unquote(Json *value) {
    if (value->type == JSON_STRING && number_is_valid(json_text(value)))
        value->type = JSON_NUMBER;
}

static bool is_numeric(const Json *schema) {
    Text type = json_string(keyword_value(schema, KEYWORD_TYPE));
    return text_equal_folded(type, TEXT("integer")) || text_equal_folded(type, TEXT("number"));
}

void gemini_respell(Place schema) {
    const Json *root = schema.document->json.root;
    Json *tape = (Json *)root; /* the catalog has made it a copy of its own */
    JSON_EACH_MEMBER (key, schema.json) {
        const Json *value = json_value_of(key);
        for (size_t i = 0; i < COUNT_OF(field_names) && value->type != JSON_NULL; i++)
            if (text_is(json_text(key), field_names[i].name) &&
                !keyword_value(schema.json, field_names[i].keyword))
                tape[key - root] = json_scalar(JSON_STRING, keywords[field_names[i].keyword].name);

        /* A count is an int64, which Protocol Buffers write in quotes; an enum holds only text. */
        Keyword keyword = keyword_find(json_text(key));
        if (keyword != KEYWORD_NONE && keywords[keyword].shape == SHAPE_COUNT)
            unquote(&tape[value - root]);
        if (keyword == KEYWORD_ENUM && value->type == JSON_ARRAY && is_numeric(schema.json))
            JSON_EACH_ELEMENT (choice, value)
                unquote(&tape[choice - root]);
    }
}
