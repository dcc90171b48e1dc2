#include "schema/gemini.h"

#include "json/number.h"

/* The names of the fields in the Python SDKs. */
static const struct {
    const char *name;
    Keyword keyword;
} field_names[] = {
    {"additional_properties", KEYWORD_ADDITIONAL_PROPERTIES},
    {"any_of", KEYWORD_ANY_OF},
    {"format_", KEYWORD_FORMAT},
    {"max_items", KEYWORD_MAX_ITEMS},
    {"max_length", KEYWORD_MAX_LENGTH},
    {"max_properties", KEYWORD_MAX_PROPERTIES},
    {"min_items", KEYWORD_MIN_ITEMS},
    {"min_length", KEYWORD_MIN_LENGTH},
    {"min_properties", KEYWORD_MIN_PROPERTIES},
    {"ref", KEYWORD_REF},
    {"type_", KEYWORD_TYPE},
};

static const char no_type[] = "TYPE_UNSPECIFIED";

/* By their numbers in Protocol Buffers. */
static const char *const numbered_types[] = {no_type,   "STRING", "NUMBER", "INTEGER",
                                             "BOOLEAN", "ARRAY",  "OBJECT", "NULL"};

static bool is_own_type(Text type) {
    return text_index(type, capital_type_names, TYPE_NAME_COUNT) >= 0 || text_is(type, no_type);
}

/* The type that a `type_` gives by its name or its number; or absent. */
static Text message_type(const Json *value) {
    uint64_t number;
    if (json_is(value, JSON_NUMBER) && json_count(value, &number) &&
        number < COUNT_OF(numbered_types))
        return text_of(numbered_types[number]);
    return is_own_type(json_string(value)) ? json_text(value) : NO_TEXT;
}

bool gemini_wrote_part(const Json *root) {
    for (const Json *node = root + 1; node < json_next(root); node++) {
        Text type = json_string(node);
        if (type.length && type.data[0] < 'a' && text_is(json_string(node - 1), "type") &&
            is_own_type(type))
            return true;
        if (text_is(json_string(node - 1), "type_") && message_type(node).data)
            return true;
    }
    return false;
}

bool gemini_wrote(const Json *schema) {
    Text type = json_string(keyword_value(schema, KEYWORD_TYPE));
    if (type.data)
        return is_own_type(type);
    if (message_type(json_get(schema, "type_")).data)
        return true;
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

/* A message of Protocol Buffers is dumped with "", [] or "0" in the fields that are not set. */
static bool is_default(const Json *key) {
    const Json *value = json_value_of(key);
    if (value->type == JSON_STRING && text_is(json_text(value), "0"))
        return text_starts_with(json_text(key), TEXT("max"));
    return (value->type == JSON_STRING || value->type == JSON_ARRAY) && !value->length &&
           !text_is(json_text(key), "const");
}

static void respell_message(const Json *schema, const Json *root, Json *tape) {
    const Json *type = json_get(schema, "type_");
    if (!message_type(type).data)
        return;
    tape[type - root] = json_scalar(JSON_STRING, message_type(type));
    JSON_EACH_MEMBER (key, schema)
        if (is_default(key))
            tape[json_value_of(key) - root] = json_scalar(JSON_NULL, TEXT("null"));
}

/* google-genai gives every union of a function's parameter the type OBJECT, even `int | str`. */
static bool is_mistyped_union(const Json *schema) {
    const Json *branches = keyword_value(schema, KEYWORD_ANY_OF);
    if (!json_is(branches, JSON_ARRAY) ||
        json_is(keyword_value(schema, KEYWORD_PROPERTIES), JSON_OBJECT) ||
        !text_is(json_string(keyword_value(schema, KEYWORD_TYPE)), "OBJECT"))
        return false;
    JSON_EACH_ELEMENT (branch, branches) {
        Text type = json_string(keyword_value(branch, KEYWORD_TYPE));
        if (is_own_type(type) && !text_is(type, "OBJECT") && !text_is(type, no_type))
            return true;
    }
    return false;
}

void gemini_respell(Place schema) {
    const Json *root = schema.document->json.root;
    Json *tape = (Json *)root; /* the catalog has made it a copy of its own */
    respell_message(schema.json, root, tape);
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
    if (is_mistyped_union(schema.json))
        tape[keyword_value(schema.json, KEYWORD_TYPE) - root] =
            json_scalar(JSON_STRING, text_of(no_type));
}
