/* The drafts of JSON Schema, and the keywords of each that bear on a verdict. */
#ifndef JLSIFT_SCHEMA_KEYWORD_H
#define JLSIFT_SCHEMA_KEYWORD_H

#include "json/tape.h"

typedef enum { DRAFT_4, DRAFT_6, DRAFT_7, DRAFT_2019, DRAFT_2020, DRAFT_COUNT } Draft;

/* As --draft spells them. */
extern const char *const draft_names[DRAFT_COUNT];

/* The vocabularies that a meta-schema can leave out. */
enum {
    VOCABULARY_APPLICATOR = 1,
    VOCABULARY_UNEVALUATED = 2,
    VOCABULARY_VALIDATION = 4,
};

/* What a schema was written for, where that changes its meaning. */
typedef enum {
    ORIGIN_JSON_SCHEMA,
    ORIGIN_SWAGGER,
    ORIGIN_OPENAPI_3_0,
    ORIGIN_OPENAPI_3_1, /* or later */
    ORIGIN_GEMINI,
} SchemaOrigin;

/* How a schema is to be read. */
typedef struct {
    Draft draft;
    unsigned left_out; /* vocabularies */
    SchemaOrigin origin;
} Dialect;

static inline bool dialect_is_openapi_3(Dialect dialect) {
    return dialect.origin == ORIGIN_OPENAPI_3_0 || dialect.origin == ORIGIN_OPENAPI_3_1;
}

static inline bool dialect_has_nullable(Dialect dialect) {
    return dialect.origin == ORIGIN_OPENAPI_3_0 || dialect.origin == ORIGIN_GEMINI;
}

/* The names of JsonType, and then the one that JSON Schema adds; and the same in capitals. */
enum { TYPE_NAME_COUNT = JSON_OBJECT + 2 };
extern const char *const schema_type_names[TYPE_NAME_COUNT];
extern const char *const capital_type_names[TYPE_NAME_COUNT];

typedef enum {
    /* These name schemas, or hold them for later. */
    KEYWORD_SCHEMA,
    KEYWORD_ID,
    KEYWORD_ANCHOR,
    KEYWORD_DYNAMIC_ANCHOR,
    KEYWORD_RECURSIVE_ANCHOR,
    KEYWORD_DEFS,
    KEYWORD_DEFINITIONS,
    KEYWORD_CONTENT_SCHEMA,
    /* The rest check something. */
    KEYWORD_REF,
    KEYWORD_DYNAMIC_REF,
    KEYWORD_RECURSIVE_REF,
    KEYWORD_ALL_OF,
    KEYWORD_ANY_OF,
    KEYWORD_ONE_OF,
    KEYWORD_NOT,
    KEYWORD_IF,
    KEYWORD_THEN,
    KEYWORD_ELSE,
    KEYWORD_TYPE,
    KEYWORD_CONST,
    KEYWORD_ENUM,
    KEYWORD_MINIMUM,
    KEYWORD_MAXIMUM,
    KEYWORD_EXCLUSIVE_MINIMUM,
    KEYWORD_EXCLUSIVE_MAXIMUM,
    KEYWORD_MULTIPLE_OF,
    KEYWORD_MIN_LENGTH,
    KEYWORD_MAX_LENGTH,
    KEYWORD_PATTERN,
    KEYWORD_FORMAT,
    KEYWORD_PREFIX_ITEMS,
    KEYWORD_ITEMS,
    KEYWORD_ADDITIONAL_ITEMS,
    KEYWORD_UNEVALUATED_ITEMS,
    KEYWORD_CONTAINS,
    KEYWORD_MIN_CONTAINS,
    KEYWORD_MAX_CONTAINS,
    KEYWORD_MIN_ITEMS,
    KEYWORD_MAX_ITEMS,
    KEYWORD_UNIQUE_ITEMS,
    KEYWORD_PROPERTIES,
    KEYWORD_PATTERN_PROPERTIES,
    KEYWORD_ADDITIONAL_PROPERTIES,
    KEYWORD_UNEVALUATED_PROPERTIES,
    KEYWORD_PROPERTY_NAMES,
    KEYWORD_REQUIRED,
    KEYWORD_MIN_PROPERTIES,
    KEYWORD_MAX_PROPERTIES,
    KEYWORD_DEPENDENCIES,
    KEYWORD_DEPENDENT_REQUIRED,
    KEYWORD_DEPENDENT_SCHEMAS,
    KEYWORD_COUNT,
    KEYWORD_NONE = KEYWORD_COUNT,
} Keyword;

/* What a keyword's value must be. */
typedef enum {
    SHAPE_ANY, /* or the keyword's own code decides */
    SHAPE_BOOLEAN,
    SHAPE_NUMBER,
    SHAPE_COUNT,
    SHAPE_STRING,
    SHAPE_ARRAY,
    SHAPE_NAMES,
    SHAPE_OBJECT,
    SHAPE_SCHEMA,
    SHAPE_SCHEMA_LIST,
    SHAPE_SCHEMA_OR_LIST,
    SHAPE_SCHEMA_MAP,
} KeywordShape;

typedef struct {
    Text name;
    KeywordShape shape;
    unsigned vocabulary;
    Draft first;
    Draft dropped_by; /* DRAFT_4, the zero, if none has */
} KeywordInfo;

extern const KeywordInfo keywords[KEYWORD_COUNT];

/* KEYWORD_NONE for any other name. */
Keyword keyword_find(Text name);

static inline bool keyword_checks(Keyword keyword) {
    return keyword >= KEYWORD_REF && keyword != KEYWORD_NONE;
}

bool keyword_in_draft(Keyword keyword, Draft draft);

/* The value of a keyword in a schema, or NULL. */
static inline const Json *keyword_value(const Json *schema, Keyword keyword) {
    return json_member(schema, keywords[keyword].name);
}

/* NULL if the value has the shape; otherwise what it should be: "a string". */
const char *shape_mismatch(KeywordShape shape, const Json *value);

#endif
