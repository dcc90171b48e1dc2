/* Unlike reply.c, this goes by no table of one provider's, since a transcript does not say whose it
 * is. And it passes over nothing that stands where a call should: a line would be accepted. */
#include "provider/calls.h"

static const char *const choice_keys[] = {"choices", "candidates", "alternatives"};
static const char *const turn_keys[] = {"message", "messages", "content",     "parts",
                                        "output",  "steps",    "toolCallList"};
static const char *const call_keys[] = {"tool_calls",   "toolCalls", "function_call",
                                        "functionCall", "toolUse",   "invalid_tool_calls"};
static const char *const call_types[] = {"tool_use", "function_call", "custom_tool_call",
                                         "tool_call", "tool-call"};

static bool is_one_of(Text text, const char *const *names, size_t count) {
    return text_index(text, names, count) >= 0;
}

/* SDKs write out the members that are not set, as null. */
static const Json *set_member(const Json *object, const char *key) {
    const Json *value = json_get(object, key);
    return json_is(value, JSON_NULL) ? NULL : value;
}

const Json *transcript_turns(const Json *line) {
    static const char *const keys[] = {"messages", "contents"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_is(json_get(line, keys[i]), JSON_ARRAY))
            return json_get(line, keys[i]);
    return NULL;
}

const Json *response_choices(const Json *response) {
    for (size_t i = 0; i < COUNT_OF(choice_keys); i++)
        if (json_is(json_get(response, choice_keys[i]), JSON_ARRAY))
            return json_get(response, choice_keys[i]);
    const Json *inner = json_get(json_get(response, "output"), "choices"); /* DashScope's */
    return json_is(inner, JSON_ARRAY) ? inner : NULL;
}

/* Bedrock labels its own tools; xAI's searches of X are known only by their names. */
bool call_is_providers(const Json *call) {
    static const char *const searches[] = {"x_keyword_search", "x_semantic_search", "x_user_search",
                                           "x_thread_fetch"};
    Text type = json_string(json_get(call, "type"));
    return text_is(type, "server_tool_use") ||
           (text_is(type, "custom_tool_call") &&
            is_one_of(json_string(json_get(call, "name")), searches, COUNT_OF(searches)));
}

static void add_call(ToolCalls *calls, const Json *call, Arena *arena) {
    static const char *const wrappers[] = {"function", "custom", "functionCall", "function_call",
                                           "toolUse"};
    static const char *const keys[] = {"arguments", "args", "input", "parameters"};
    const Json *source = call;
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (json_is(json_get(call, wrappers[i]), JSON_OBJECT))
            call = json_get(call, wrappers[i]);
    if (call_is_providers(call))
        return;
    ToolCall *added = ARENA_PUSH(arena, calls->items, calls->count);
    added->source = source;
    added->name = set_member(call, json_get(call, "toolName") ? "toolName" : "name"); /* Vercel's */
    for (size_t i = 0; i < COUNT_OF(keys) && !added->arguments; i++) {
        added->arguments = set_member(call, keys[i]);
        added->is_text = i == 0 && json_is(added->arguments, JSON_STRING);
    }
}

static void add_calls(ToolCalls *calls, const Json *value, Arena *arena) {
    if (value->type == JSON_ARRAY) {
        JSON_EACH_ELEMENT (call, value)
            add_call(calls, call, arena);
    } else if (value->length) {
        add_call(calls, value, arena);
    }
}

/* What a tool gave back is data, and may look like anything. */
bool call_is_result(const Json *object) {
    Text type = json_string(json_get(object, "type"));
    Text role = json_string(json_get(object, "role"));
    return text_is(role, "tool") || text_is(role, "function") ||
           text_ends_with(type, TEXT("_result")) || text_is(type, "tool-result") ||
           text_ends_with(type, TEXT("_output")) || text_ends_with(type, TEXT("_call"));
}

void calls_find(ToolCalls *calls, const Json *value, Arena *arena) {
    if (value->type == JSON_ARRAY)
        JSON_EACH_ELEMENT (element, value)
            calls_find(calls, element, arena);
    if (value->type != JSON_OBJECT)
        return;
    Text type = json_string(json_get(value, "type"));
    if (is_one_of(type, call_types, COUNT_OF(call_types))) {
        add_call(calls, value, arena);
        return;
    }
    if (call_is_result(value))
        return;
    JSON_EACH_MEMBER (key, value) {
        Text name = json_text(key);
        if (is_one_of(name, call_keys, COUNT_OF(call_keys)))
            add_calls(calls, json_value_of(key), arena);
        else if (is_one_of(name, turn_keys, COUNT_OF(turn_keys)))
            calls_find(calls, json_value_of(key), arena);
    }
}

static void read_item(ToolCalls *calls, const Json *item, Arena *arena) {
    if (!json_get(item, "role") && (item->type != JSON_OBJECT || json_get(item, "name") ||
                                    json_get(item, "function") || json_get(item, "arguments")))
        add_call(calls, item, arena);
    else
        calls_find(calls, item, arena);
}

void calls_read(ToolCalls *calls, const Json *value, Arena *arena) {
    if (value->type == JSON_ARRAY) {
        JSON_EACH_ELEMENT (item, value)
            read_item(calls, item, arena);
    } else if (value->type == JSON_OBJECT) {
        read_item(calls, value, arena);
    }
}
