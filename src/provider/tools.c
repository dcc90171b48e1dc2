#include "provider/tools.h"

#include "json/write.h"

enum { LONGEST_QUOTE = 80 };

/* What may stand around the lists: a batch's line, a result that echoes its request, an SDK's
 * settings, Bedrock's `toolConfig` and the JSON-RPC result of MCP. */
static const char *const holders[] = {"body",       "params",      "request",
                                      "modelInput", "response",    "config",
                                      "toolConfig", "tool_config", "result"};
static const char *const lists[] = {"tools", "functions", "functionDeclarations",
                                    "function_declarations"};
static const char *const wrappers[] = {"function", "toolSpec", "custom"};
static const char *const schema_keys[] = {"parametersJsonSchema", "parameters_json_schema",
                                          "input_schema", "inputSchema", "parameters"};

typedef struct {
    Tools *tools;
    JsonParser *parser;
    Arena *arena;
    Error *error;
} ToolReader;

/* SDKs write out the members that are not set, as null. */
static const Json *first_set(const Json *object, const char *const *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Json *value = json_get(object, keys[i]);
        if (value && value->type != JSON_NULL)
            return value;
    }
    return NULL;
}

static bool is_among(const Json *key, const char *const *keys, size_t count) {
    return text_index(json_text(key), keys, count) >= 0 && json_value_of(key)->type != JSON_NULL;
}

static bool refuse_tool(const ToolReader *reader, const Json *tool, const char *problem) {
    bool shortened;
    return fail(reader->error, "%.*s %s",
                TEXT_ARG(json_abridge(tool, LONGEST_QUOTE, &shortened, reader->arena)), problem);
}

/* Some data sets leave out `properties`. Read as a schema, what is left would allow anything. */
static bool lists_bare_arguments(const Json *schema) {
    static const char *const keywords[] = {"type", "properties", "$ref", "anyOf", "oneOf", "allOf"};
    static const char *const holding_one[] = {"additionalProperties", "unevaluatedProperties"};
    if (schema->type != JSON_OBJECT || first_set(schema, keywords, COUNT_OF(keywords)))
        return false;
    JSON_EACH_MEMBER (key, schema)
        if (json_is(json_get(json_value_of(key), "type"), JSON_STRING) &&
            !is_among(key, holding_one, COUNT_OF(holding_one)))
            return true;
    return false;
}

/* For a tool without a schema. A function then takes nothing, and a custom tool takes free text.
 * Any other type is one of the provider's, such as its shell, whose parameters are not given. */
static Text implied_schema(Text type) {
    if (!type.data || text_is(type, "function"))
        return TEXT("{\"type\":\"object\",\"additionalProperties\":false}");
    return text_is(type, "custom") ? TEXT("{\"type\":\"string\"}") : TEXT("{\"type\":\"object\"}");
}

static bool add_tool(const ToolReader *reader, const Json *object, Text type, bool is_declaration) {
    Text name = json_string(json_get(object, "name"));
    if (!name.length || name.length > LONGEST_TOOL_NAME || memchr(name.data, '\0', name.length))
        return refuse_tool(reader, object, "has no name that a tool can have");
    if (reader->tools->count == MOST_TOOLS)
        return fail(reader->error, "there are more than %d tools", MOST_TOOLS);
    const Json *schema = first_set(object, schema_keys, COUNT_OF(schema_keys));
    if (json_get(schema, "json") && schema->length == 1) /* Bedrock's */
        schema = json_get(schema, "json");
    if (schema && lists_bare_arguments(schema))
        return fail(reader->error,
                    "tool %.*s: its parameters are not a JSON Schema; put them in "
                    "{\"type\":\"object\",\"properties\":...}",
                    TEXT_ARG(name));
    *ARENA_PUSH(reader->arena, reader->tools->items, reader->tools->count) =
        (Tool){name, schema ? json_to_text(schema, reader->arena) : implied_schema(type),
               is_declaration && schema == json_get(object, "parameters")};
    return true;
}

static bool read_lists(const ToolReader *reader, const Json *object, bool may_be_text);

static bool read_entry(const ToolReader *reader, const Json *entry, bool is_declaration) {
    if (entry->type != JSON_OBJECT)
        return refuse_tool(reader, entry, "is not a tool");
    if (first_set(entry, lists, COUNT_OF(lists))) /* Gemini's groups, and OpenAI's namespaces */
        return read_lists(reader, entry, false);
    Text type = json_string(json_get(entry, "type"));
    const Json *inner = first_set(entry, wrappers, COUNT_OF(wrappers));
    bool is_providers = !inner && !is_declaration && !json_get(entry, "name") &&
                        !json_get(entry, "description") && !text_is(type, "function") &&
                        !first_set(entry, schema_keys, COUNT_OF(schema_keys));
    return is_providers || add_tool(reader, inner ? inner : entry, type, is_declaration);
}

static bool read_list(const ToolReader *reader, const Json *list, bool of_declarations) {
    if (list->type == JSON_OBJECT)
        return read_entry(reader, list, of_declarations);
    if (list->type != JSON_ARRAY)
        return refuse_tool(reader, list, "is not a list of tools");
    JSON_EACH_ELEMENT (entry, list)
        if (!read_entry(reader, entry, of_declarations))
            return false;
    return true;
}

/* A data set that was kept as a table has its list as JSON text. */
static const Json *parsed_list(const ToolReader *reader, const Json *list) {
    if (list->type != JSON_STRING)
        return list;
    JsonResult parsed =
        json_parse(reader->parser, list->length ? json_text(list) : TEXT("[]"), reader->arena);
    return parsed.value && !parsed.has_duplicate_keys ? parsed.value : list;
}

static bool read_lists(const ToolReader *reader, const Json *object, bool may_be_text) {
    JSON_EACH_MEMBER (key, object) {
        const Json *list = json_value_of(key);
        if (is_among(key, lists, COUNT_OF(lists)) &&
            !read_list(reader, may_be_text ? parsed_list(reader, list) : list,
                       text_ends_with(json_text(key), TEXT("eclarations"))))
            return false;
    }
    return true;
}

bool tools_find(Tools *tools, const Json *holder, JsonParser *parser, Arena *arena, Error *error) {
    if (!json_is(holder, JSON_OBJECT))
        return true;
    if (!read_lists(&(ToolReader){tools, parser, arena, error}, holder, true))
        return false;
    for (size_t i = 0; i < COUNT_OF(holders) && !tools->count; i++)
        if (!tools_find(tools, json_get(holder, holders[i]), parser, arena, error))
            return false;
    return true;
}

bool tools_read(Tools *tools, const Json *root, JsonParser *parser, Arena *arena, Error *error) {
    return tools_find(tools, root, parser, arena, error) &&
           (tools->count || read_list(&(ToolReader){tools, parser, arena, error}, root, false));
}
