#include "schema/keyword.h"

#include "json/number.h"

const char *const draft_names[DRAFT_COUNT] = {"4", "6", "7", "2019-09", "2020-12"};

const char *const schema_type_names[TYPE_NAME_COUNT] = {"null",  "boolean", "number", "string",
                                                        "array", "object",  "integer"};
const char *const capital_type_names[TYPE_NAME_COUNT] = {"NULL",  "BOOLEAN", "NUMBER", "STRING",
                                                         "ARRAY", "OBJECT",  "INTEGER"};

/* A static initialiser cannot use TEXT(). */
#define NAME(literal)                                                                              \
    { literal, sizeof(literal) - 1 }

enum {
    CORE = 0,
    APPLICATOR = VOCABULARY_APPLICATOR,
    UNEVALUATED = VOCABULARY_UNEVALUATED,
    VALIDATION = VOCABULARY_VALIDATION,
};

/* `$defs`, `definitions` and `dependencies` are read in every draft, as schemas mix them freely. */
const KeywordInfo keywords[KEYWORD_COUNT] = {
    [KEYWORD_SCHEMA] = {NAME("$schema"), SHAPE_STRING},
    [KEYWORD_ID] = {NAME("$id"), SHAPE_STRING},
    [KEYWORD_ANCHOR] = {NAME("$anchor"), SHAPE_STRING},
    [KEYWORD_DYNAMIC_ANCHOR] = {NAME("$dynamicAnchor"), SHAPE_STRING, CORE, DRAFT_2020},
    [KEYWORD_RECURSIVE_ANCHOR] = {NAME("$recursiveAnchor"), SHAPE_BOOLEAN, CORE, DRAFT_2019,
                                  DRAFT_2020},
    [KEYWORD_DEFS] = {NAME("$defs"), SHAPE_SCHEMA_MAP},
    [KEYWORD_DEFINITIONS] = {NAME("definitions"), SHAPE_SCHEMA_MAP},
    [KEYWORD_CONTENT_SCHEMA] = {NAME("contentSchema"), SHAPE_SCHEMA},
    [KEYWORD_REF] = {NAME("$ref"), SHAPE_STRING},
    [KEYWORD_DYNAMIC_REF] = {NAME("$dynamicRef"), SHAPE_STRING, CORE, DRAFT_2020},
    [KEYWORD_RECURSIVE_REF] = {NAME("$recursiveRef"), SHAPE_STRING, CORE, DRAFT_2019, DRAFT_2020},
    [KEYWORD_ALL_OF] = {NAME("allOf"), SHAPE_SCHEMA_LIST, APPLICATOR},
    [KEYWORD_ANY_OF] = {NAME("anyOf"), SHAPE_SCHEMA_LIST, APPLICATOR},
    [KEYWORD_ONE_OF] = {NAME("oneOf"), SHAPE_SCHEMA_LIST, APPLICATOR},
    [KEYWORD_NOT] = {NAME("not"), SHAPE_SCHEMA, APPLICATOR},
    [KEYWORD_IF] = {NAME("if"), SHAPE_SCHEMA, APPLICATOR, DRAFT_7},
    [KEYWORD_THEN] = {NAME("then"), SHAPE_SCHEMA, APPLICATOR, DRAFT_7},
    [KEYWORD_ELSE] = {NAME("else"), SHAPE_SCHEMA, APPLICATOR, DRAFT_7},
    [KEYWORD_TYPE] = {NAME("type"), SHAPE_ANY, VALIDATION},
    [KEYWORD_CONST] = {NAME("const"), SHAPE_ANY, VALIDATION, DRAFT_6},
    [KEYWORD_ENUM] = {NAME("enum"), SHAPE_ARRAY, VALIDATION},
    [KEYWORD_MINIMUM] = {NAME("minimum"), SHAPE_NUMBER, VALIDATION},
    [KEYWORD_MAXIMUM] = {NAME("maximum"), SHAPE_NUMBER, VALIDATION},
    [KEYWORD_EXCLUSIVE_MINIMUM] = {NAME("exclusiveMinimum"), SHAPE_ANY, VALIDATION},
    [KEYWORD_EXCLUSIVE_MAXIMUM] = {NAME("exclusiveMaximum"), SHAPE_ANY, VALIDATION},
    [KEYWORD_MULTIPLE_OF] = {NAME("multipleOf"), SHAPE_NUMBER, VALIDATION},
    [KEYWORD_MIN_LENGTH] = {NAME("minLength"), SHAPE_COUNT, VALIDATION},
    [KEYWORD_MAX_LENGTH] = {NAME("maxLength"), SHAPE_COUNT, VALIDATION},
    [KEYWORD_PATTERN] = {NAME("pattern"), SHAPE_STRING, VALIDATION},
    [KEYWORD_FORMAT] = {NAME("format"), SHAPE_STRING},
    [KEYWORD_PREFIX_ITEMS] = {NAME("prefixItems"), SHAPE_SCHEMA_LIST, APPLICATOR, DRAFT_2020},
    [KEYWORD_ITEMS] = {NAME("items"), SHAPE_SCHEMA_OR_LIST, APPLICATOR},
    [KEYWORD_ADDITIONAL_ITEMS] = {NAME("additionalItems"), SHAPE_SCHEMA, APPLICATOR, DRAFT_4,
                                  DRAFT_2020},
    [KEYWORD_UNEVALUATED_ITEMS] = {NAME("unevaluatedItems"), SHAPE_SCHEMA, UNEVALUATED, DRAFT_2019},
    [KEYWORD_CONTAINS] = {NAME("contains"), SHAPE_SCHEMA, APPLICATOR, DRAFT_6},
    [KEYWORD_MIN_CONTAINS] = {NAME("minContains"), SHAPE_COUNT, VALIDATION, DRAFT_2019},
    [KEYWORD_MAX_CONTAINS] = {NAME("maxContains"), SHAPE_COUNT, VALIDATION, DRAFT_2019},
    [KEYWORD_MIN_ITEMS] = {NAME("minItems"), SHAPE_COUNT, VALIDATION},
    [KEYWORD_MAX_ITEMS] = {NAME("maxItems"), SHAPE_COUNT, VALIDATION},
    [KEYWORD_UNIQUE_ITEMS] = {NAME("uniqueItems"), SHAPE_BOOLEAN, VALIDATION},
    [KEYWORD_PROPERTIES] = {NAME("properties"), SHAPE_SCHEMA_MAP, APPLICATOR},
    [KEYWORD_PATTERN_PROPERTIES] = {NAME("patternProperties"), SHAPE_SCHEMA_MAP, APPLICATOR},
    [KEYWORD_ADDITIONAL_PROPERTIES] = {NAME("additionalProperties"), SHAPE_SCHEMA, APPLICATOR},
    [KEYWORD_UNEVALUATED_PROPERTIES] = {NAME("unevaluatedProperties"), SHAPE_SCHEMA, UNEVALUATED,
                                        DRAFT_2019},
    [KEYWORD_PROPERTY_NAMES] = {NAME("propertyNames"), SHAPE_SCHEMA, APPLICATOR, DRAFT_6},
    [KEYWORD_REQUIRED] = {NAME("required"), SHAPE_NAMES, VALIDATION},
    [KEYWORD_MIN_PROPERTIES] = {NAME("minProperties"), SHAPE_COUNT, VALIDATION},
    [KEYWORD_MAX_PROPERTIES] = {NAME("maxProperties"), SHAPE_COUNT, VALIDATION},
    [KEYWORD_DEPENDENCIES] = {NAME("dependencies"), SHAPE_SCHEMA_MAP, APPLICATOR},
    [KEYWORD_DEPENDENT_REQUIRED] = {NAME("dependentRequired"), SHAPE_OBJECT, VALIDATION,
                                    DRAFT_2019},
    [KEYWORD_DEPENDENT_SCHEMAS] = {NAME("dependentSchemas"), SHAPE_SCHEMA_MAP, APPLICATOR,
                                   DRAFT_2019},
};

Keyword keyword_find(Text name) {
    Keyword keyword = 0;
    while (keyword < KEYWORD_COUNT && !text_equal(name, keywords[keyword].name))
        keyword++;
    return keyword;
}

bool keyword_in_draft(Keyword keyword, Draft draft) {
    const KeywordInfo *info = &keywords[keyword];
    return draft >= info->first && (info->dropped_by == DRAFT_4 || draft < info->dropped_by);
}

static bool is_count(const Json *value) {
    if (value->type != JSON_NUMBER)
        return false;
    Number number = number_parse(json_text(value));
    return number_sign(&number) >= 0 && number_is_integer(&number);
}

static bool is_list_of_names(const Json *value) {
    if (value->type != JSON_ARRAY)
        return false;
    JSON_EACH_ELEMENT (name, value)
        if (name->type != JSON_STRING)
            return false;
    return true;
}

const char *shape_mismatch(KeywordShape shape, const Json *value) {
    bool is_array = value->type == JSON_ARRAY;
    bool is_schema = value->type == JSON_OBJECT || value->type == JSON_BOOLEAN;
    switch (shape) {
    case SHAPE_ANY:
        break;
    case SHAPE_BOOLEAN:
        return value->type == JSON_BOOLEAN ? NULL : "true or false";
    case SHAPE_NUMBER:
        return value->type == JSON_NUMBER ? NULL : "a number";
    case SHAPE_COUNT:
        return is_count(value) ? NULL : "a whole number, 0 or more";
    case SHAPE_STRING:
        return value->type == JSON_STRING ? NULL : "a string";
    case SHAPE_ARRAY:
        return is_array ? NULL : "an array";
    case SHAPE_NAMES:
        return is_list_of_names(value) ? NULL : "an array of member names";
    case SHAPE_OBJECT:
    case SHAPE_SCHEMA_MAP:
        return value->type == JSON_OBJECT ? NULL : "an object";
    case SHAPE_SCHEMA_LIST:
        return is_array && value->length ? NULL : "an array of one or more schemas";
    case SHAPE_SCHEMA:
    case SHAPE_SCHEMA_OR_LIST:
        if (is_schema || (is_array && shape == SHAPE_SCHEMA_OR_LIST))
            break;
        return "a schema (an object, true or false)";
    }
    return NULL;
}
