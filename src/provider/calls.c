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
static bool is_result(const Json *object, Text type) {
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
    if (is_result(value, type))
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

/* Frameworks keep calls in more shapes than can be read, but name them in few ways. */

#define IS_ONE_OF(text, names) is_one_of(text, names, COUNT_OF(names))

typedef struct {
    const Json *line;
    const bool *was_read; /* for each node of the line */
    bool (*shows_call)(Text);
} UnreadSearch;

/* Such as tool_call, toolCalls or function-call. */
static bool names_call(Text name) {
    static const char *const names[] = {"toolcall",       "functioncall", "tooluse",
                                        "toolinvocation", "toolrequest",  "dynamictool"};
    char letters[24];
    size_t length = 0;
    if (name.length > sizeof letters)
        return false;
    for (size_t at = 0; at < name.length; at++)
        if (is_letter(name.data[at]))
            letters[length++] = (char)(name.data[at] | 0x20);
    length -= length && letters[length - 1] == 's';
    return IS_ONE_OF(((Text){letters, length}), names);
}

static bool has_label(const Json *object, bool (*fits)(Text)) {
    static const char *const keys[] = {"role", "from", "type", "kind", "part_kind"};
    JSON_EACH_MEMBER (key, object)
        if (IS_ONE_OF(json_text(key), keys) && fits(json_string(json_value_of(key))))
            return true;
    return false;
}

static bool names_model(Text label) {
    static const char *const labels[] = {"assistant", "model", "gpt", "ai", "response"};
    return IS_ONE_OF(label, labels);
}

static bool names_other_speaker(Text label) {
    static const char *const labels[] = {"system", "developer", "user", "human"};
    return IS_ONE_OF(label, labels);
}

/* A result, or a call of a built-in tool. */
static bool names_no_call(Text label) {
    static const char *const labels[] = {"tool",          "tool-return",  "tool-error",
                                         "tool_response", "toolResult",   "ipython",
                                         "observation",   "mcp_tool_use", "mcp_approval_request"};
    return IS_ONE_OF(label, labels);
}

/* What declares or chooses tools, what they gave back, and notes on the line. */
static bool holds_no_call(const Json *object, Text key) {
    static const char *const keys[] = {
        "tools",       "functions",       "tool_choice",      "toolConfig",
        "tool_config", "response_format", "functionResponse", "function_response",
        "toolResult",  "toolResponse",    "tool_response",    "metadata",
        "usage"};
    /* LangChain keeps the provider's form of the calls beside its own. */
    static const char *const copies[] = {"additional_kwargs", "response_metadata",
                                         "tool_call_chunks"};
    if (IS_ONE_OF(key, copies)) {
        const Json *calls = json_get(object, "tool_calls");
        return json_is(calls, JSON_ARRAY) && calls->length;
    }
    return IS_ONE_OF(key, keys) || (text_is(key, "function_call") && json_get(object, "functions"));
}

/* The last two are a bare call, and a part of Vercel's whose type is "tool-NAME". */
static bool looks_like_call(const Json *object) {
    return has_label(object, names_call) ||
           (set_member(object, "name") && set_member(object, "arguments")) ||
           (text_starts_with(json_string(json_get(object, "type")), TEXT("tool-")) &&
            (json_get(object, "input") || json_get(object, "state")));
}

/* Where a value stands. */
typedef enum { IN_OTHER, IN_MODELS_TURN, IN_CALLS } CallContext;

static CallContext context_of_member(Text key, CallContext outer, bool is_line) {
    static const char *const answers[] = {"chosen", "rejected", "response", "output", "completion"};
    if (names_call(key))
        return IN_CALLS;
    if (is_line)
        return IS_ONE_OF(key, answers) ? IN_MODELS_TURN : IN_OTHER;
    return text_starts_with(key, TEXT("reasoning")) || text_is(key, "thinking") ? IN_OTHER : outer;
}

static const Json *find_unread(const UnreadSearch *search, const Json *value, CallContext context) {
    const Json *found = NULL;
    if (value->type < JSON_STRING || !value->length || search->was_read[value - search->line])
        return NULL;
    if (value->type == JSON_STRING) {
        Text text = json_text(value);
        bool is_call = context == IN_CALLS
                           ? text_find(text, TEXT("{")) || text_find(text, TEXT("("))
                           : context == IN_MODELS_TURN && search->shows_call(text);
        return is_call ? value : NULL;
    }
    if (value->type == JSON_ARRAY) {
        JSON_EACH_ELEMENT (element, value)
            found = found ? found : find_unread(search, element, context);
        return found;
    }
    bool is_line = value == search->line;
    if (!is_line) {
        Text type = json_string(json_get(value, "type"));
        /* The last two are Gemini's mark of a built-in tool. */
        if (call_is_providers(value) || has_label(value, names_no_call) ||
            (is_result(value, type) && !names_call(type)) || json_get(value, "toolType") ||
            json_get(value, "tool_type"))
            return NULL;
        if (context == IN_CALLS || looks_like_call(value))
            return value;
        if (has_label(value, names_model))
            context = IN_MODELS_TURN;
        else if (has_label(value, names_other_speaker))
            context = IN_OTHER;
    }
    JSON_EACH_MEMBER (key, value)
        if (!found && !holds_no_call(value, json_text(key)))
            found = find_unread(search, json_value_of(key),
                                context_of_member(json_text(key), context, is_line));
    return found;
}

const Json *calls_find_unread(const ToolCalls *calls, const Json *line, bool (*shows_call)(Text),
                              Arena *arena) {
    bool *was_read = ARENA_ARRAY(arena, bool, line->span);
    for (size_t i = 0; i < calls->count; i++)
        if (json_holds(line, calls->items[i].source))
            was_read[calls->items[i].source - line] = true;
    return find_unread(&(UnreadSearch){line, was_read, shows_call}, line, IN_OTHER);
}
