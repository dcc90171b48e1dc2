/* The schemas here are JSON with ' for a quote, and @ for the meta-schema itself. */
#include "schema/meta.h"

#include "json/write.h"

#define OF_TYPE(name) "{'type':'" name "'}"
#define IN_FORMAT(name) "{'type':'string','format':'" name "'}"
#define MATCHING(pattern) "{'type':'string','pattern':'" pattern "'}"
#define MAP_OF(schema) "{'type':'object','additionalProperties':" schema "}"
#define SET_OF(schema, least)                                                                      \
    "{'type':'array','uniqueItems':true,'minItems':" least ",'items':" schema "}"
#define EITHER(a, b) "{'anyOf':[" a "," b "]}"

#define ANYTHING "{}"
#define COUNT "{'type':'integer','minimum':0}"
#define SCHEMAS "{'type':'array','minItems':1,'items':@}"
#define NAMES(least) SET_OF(OF_TYPE("string"), least)
#define TYPE_NAME "{'enum':['null','boolean','integer','number','string','array','object']}"
#define ANCHOR MATCHING("^[A-Za-z_][-.\\\\w]*$")

/* Members that have one schema, in some drafts. */
typedef struct {
    const char *vocabulary; /* "" for one that is only in the whole meta-schema */
    Draft first, last;
    const char *names; /* parted by spaces */
    const char *schema;
} MetaRow;

static const MetaRow properties[] = {
    {"core", DRAFT_4, DRAFT_4, "id $schema", OF_TYPE("string")},
    {"core", DRAFT_6, DRAFT_7, "$id", IN_FORMAT("uri-reference")},
    {"core", DRAFT_2019, DRAFT_2020, "$id",
     "{'type':'string','format':'uri-reference','pattern':'^[^#]*#?$'}"},
    {"core", DRAFT_6, DRAFT_2020, "$schema", IN_FORMAT("uri")},
    {"core", DRAFT_6, DRAFT_2020, "$ref", IN_FORMAT("uri-reference")},
    {"core", DRAFT_7, DRAFT_2020, "$comment", OF_TYPE("string")},
    {"core", DRAFT_2019, DRAFT_2020, "$defs", MAP_OF("@")},
    {"core", DRAFT_2019, DRAFT_2020, "$vocabulary",
     "{'type':'object','propertyNames':{'format':'uri'},'additionalProperties':{'type':'boolean'}"
     "}"},
    {"core", DRAFT_2019, DRAFT_2019, "$anchor", MATCHING("^[A-Za-z][-.:\\\\w]*$")},
    {"core", DRAFT_2019, DRAFT_2019, "$recursiveAnchor", OF_TYPE("boolean")},
    {"core", DRAFT_2019, DRAFT_2019, "$recursiveRef", IN_FORMAT("uri-reference")},
    {"core", DRAFT_2020, DRAFT_2020, "$anchor $dynamicAnchor", ANCHOR},
    {"core", DRAFT_2020, DRAFT_2020, "$dynamicRef", IN_FORMAT("uri-reference")},

    {"applicator", DRAFT_4, DRAFT_2020, "allOf anyOf oneOf", SCHEMAS},
    {"applicator", DRAFT_4, DRAFT_2020, "not", "@"},
    {"applicator", DRAFT_4, DRAFT_2020, "properties", MAP_OF("@")},
    {"applicator", DRAFT_4, DRAFT_4, "patternProperties", MAP_OF("@")},
    {"applicator", DRAFT_6, DRAFT_2020, "patternProperties",
     "{'type':'object','propertyNames':{'format':'regex'},'additionalProperties':@}"},
    {"applicator", DRAFT_4, DRAFT_4, "additionalItems additionalProperties",
     EITHER(OF_TYPE("boolean"), "@")},
    {"applicator", DRAFT_6, DRAFT_2020, "additionalProperties contains propertyNames", "@"},
    {"applicator", DRAFT_6, DRAFT_2019, "additionalItems", "@"},
    {"applicator", DRAFT_4, DRAFT_2019, "items", EITHER("@", SCHEMAS)},
    {"applicator", DRAFT_2020, DRAFT_2020, "items", "@"},
    {"applicator", DRAFT_2020, DRAFT_2020, "prefixItems", SCHEMAS},
    {"applicator", DRAFT_7, DRAFT_2020, "if then else", "@"},
    {"applicator", DRAFT_2019, DRAFT_2020, "dependentSchemas", MAP_OF("@")},
    {"applicator", DRAFT_2019, DRAFT_2019, "unevaluatedItems unevaluatedProperties", "@"},
    {"unevaluated", DRAFT_2020, DRAFT_2020, "unevaluatedItems unevaluatedProperties", "@"},

    {"validation", DRAFT_4, DRAFT_2020, "type", EITHER(TYPE_NAME, SET_OF(TYPE_NAME, "1"))},
    {"validation", DRAFT_6, DRAFT_2020, "const", ANYTHING},
    {"validation", DRAFT_4, DRAFT_4, "enum", SET_OF(ANYTHING, "1")},
    {"validation", DRAFT_6, DRAFT_2020, "enum", OF_TYPE("array")},
    {"validation", DRAFT_4, DRAFT_2020, "minimum maximum", OF_TYPE("number")},
    {"validation", DRAFT_4, DRAFT_4, "exclusiveMinimum exclusiveMaximum", OF_TYPE("boolean")},
    {"validation", DRAFT_6, DRAFT_2020, "exclusiveMinimum exclusiveMaximum", OF_TYPE("number")},
    {"validation", DRAFT_4, DRAFT_4, "multipleOf",
     "{'type':'number','minimum':0,'exclusiveMinimum':true}"},
    {"validation", DRAFT_6, DRAFT_2020, "multipleOf", "{'type':'number','exclusiveMinimum':0}"},
    {"validation", DRAFT_4, DRAFT_2020,
     "minLength maxLength minItems maxItems minProperties maxProperties", COUNT},
    {"validation", DRAFT_2019, DRAFT_2020, "minContains maxContains", COUNT},
    {"validation", DRAFT_4, DRAFT_2020, "pattern", IN_FORMAT("regex")},
    {"validation", DRAFT_4, DRAFT_2020, "uniqueItems", OF_TYPE("boolean")},
    {"validation", DRAFT_4, DRAFT_4, "required", NAMES("1")},
    {"validation", DRAFT_6, DRAFT_2020, "required", NAMES("0")},
    {"validation", DRAFT_2019, DRAFT_2020, "dependentRequired", MAP_OF(NAMES("0"))},

    {"meta-data", DRAFT_4, DRAFT_2020, "title description", OF_TYPE("string")},
    {"meta-data", DRAFT_4, DRAFT_2020, "default", ANYTHING},
    {"meta-data", DRAFT_6, DRAFT_2020, "examples", OF_TYPE("array")},
    {"meta-data", DRAFT_7, DRAFT_2020, "readOnly", OF_TYPE("boolean")},
    {"meta-data", DRAFT_2019, DRAFT_2020, "writeOnly deprecated", OF_TYPE("boolean")},
    {"format", DRAFT_4, DRAFT_2019, "format", OF_TYPE("string")},
    {"format-annotation", DRAFT_2020, DRAFT_2020, "format", OF_TYPE("string")},
    {"content", DRAFT_7, DRAFT_2020, "contentEncoding contentMediaType", OF_TYPE("string")},
    {"content", DRAFT_2019, DRAFT_2020, "contentSchema", "@"},

    {"", DRAFT_4, DRAFT_2020, "definitions", MAP_OF("@")},
    {"", DRAFT_4, DRAFT_4, "dependencies", MAP_OF(EITHER("@", NAMES("1")))},
    {"", DRAFT_6, DRAFT_2020, "dependencies", MAP_OF(EITHER("@", NAMES("0")))},
    {"", DRAFT_2020, DRAFT_2020, "$recursiveAnchor", ANCHOR},
    {"", DRAFT_2020, DRAFT_2020, "$recursiveRef", IN_FORMAT("uri-reference")},
};

/* Nothing above uses these, but other schemas point at them. */
static const MetaRow definitions[] = {
    {"core", DRAFT_2020, DRAFT_2020, "anchorString", ANCHOR},
    {"core", DRAFT_2020, DRAFT_2020, "uriString", IN_FORMAT("uri")},
    {"core", DRAFT_2020, DRAFT_2020, "uriReferenceString", IN_FORMAT("uri-reference")},
    {"applicator", DRAFT_4, DRAFT_2020, "schemaArray", SCHEMAS},
    {"validation", DRAFT_4, DRAFT_4, "positiveInteger positiveIntegerDefault0", COUNT},
    {"validation", DRAFT_6, DRAFT_2020, "nonNegativeInteger nonNegativeIntegerDefault0", COUNT},
    {"validation", DRAFT_4, DRAFT_2020, "simpleTypes", TYPE_NAME},
    {"validation", DRAFT_4, DRAFT_4, "stringArray", NAMES("1")},
    {"validation", DRAFT_6, DRAFT_2020, "stringArray", NAMES("0")},
};

#define PLAIN_HEAD "{'type':['object','boolean']"

static const struct {
    const char *head;
    const char *itself;
} drafts[DRAFT_COUNT] = {
    {"{'type':'object','dependencies':{'exclusiveMinimum':['minimum'],'exclusiveMaximum':['maximum'"
     "]}",
     "{'$ref':'#'}"},
    {PLAIN_HEAD, "{'$ref':'#'}"},
    {PLAIN_HEAD, "{'$ref':'#'}"},
    {PLAIN_HEAD ",'$recursiveAnchor':true", "{'$recursiveRef':'#'}"},
    {PLAIN_HEAD ",'$dynamicAnchor':'meta'", "{'$dynamicRef':'#meta'}"},
};

typedef struct {
    Draft draft;
    Text vocabulary; /* absent for all of them */
    Buffer out;
} MetaWriter;

static void put_schema(MetaWriter *writer, const char *schema) {
    for (; *schema; schema++) {
        if (*schema == '@')
            put_schema(writer, drafts[writer->draft].itself);
        else
            buffer_add_byte(&writer->out, (char)(*schema == '\'' ? '"' : *schema));
    }
}

/* Returns whether any row belonged there. */
static bool put_rows(MetaWriter *writer, const char *member, const MetaRow *rows, size_t count) {
    json_put_open(&writer->out, member, '{');
    size_t start = writer->out.length;
    for (const MetaRow *row = rows; row < rows + count; row++) {
        if (writer->draft < row->first || writer->draft > row->last ||
            (writer->vocabulary.data && !text_is(writer->vocabulary, row->vocabulary)))
            continue;
        for (const char *name = row->names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            json_write_key(&writer->out, (Text){name, length});
            put_schema(writer, row->schema);
            name += length;
        }
    }
    bool any = writer->out.length > start;
    buffer_add_byte(&writer->out, '}');
    return any;
}

Text meta_schema_text(Draft draft, Text path, Arena *arena) {
    MetaWriter writer = {draft, NO_TEXT, buffer_in(arena)};
    Text folder = TEXT("meta/");
    if (draft >= DRAFT_2019 && path.length > folder.length && text_starts_with(path, folder))
        writer.vocabulary = text_from(path, folder.length);
    else if (!text_is(path, "schema"))
        return NO_TEXT;
    if (text_is(writer.vocabulary, "format-assertion"))
        writer.vocabulary = TEXT("format-annotation");

    put_schema(&writer, drafts[draft].head);
    if (!put_rows(&writer, "properties", properties, COUNT_OF(properties)))
        return NO_TEXT;
    put_rows(&writer, draft >= DRAFT_2019 ? "$defs" : "definitions", definitions,
             COUNT_OF(definitions));
    buffer_add_byte(&writer.out, '}');
    return buffer_text(&writer.out);
}
