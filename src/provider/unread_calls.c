/* Frameworks keep calls in more shapes than can be read, but name them in few ways. */
#include "provider/unread_calls.h"

#define IS_ONE_OF(text, names) (text_index(text, names, COUNT_OF(names)) >= 0)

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

static bool is_label(const Json *key) {
    static const char *const keys[] = {"role", "from", "type", "kind", "part_kind"};
    return IS_ONE_OF(json_text(key), keys);
}

static bool has_label(const Json *object, bool (*fits)(Text)) {
    JSON_EACH_MEMBER (key, object)
        if (is_label(key) && fits(json_string(json_value_of(key))))
            return true;
    return false;
}

static bool names_model(Text label) {
    static const char *const labels[] = {"assistant", "model", "gpt", "ai", "response"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_equal_folded(label, text_of(labels[i])))
            return true;
    return false;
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
    static const char *const keys[] = {"tools",
                                       "functions",
                                       "tool_choice",
                                       "toolConfig",
                                       "tool_config",
                                       "response_format",
                                       "functionResponse",
                                       "function_response",
                                       "toolResult",
                                       "toolResponse",
                                       "tool_response",
                                       "metadata",
                                       "usage",
                                       "meta",
                                       "logprobs"};
    /* LangChain keeps the provider's form of the calls beside its own. */
    static const char *const copies[] = {"additional_kwargs", "response_metadata",
                                         "tool_call_chunks"};
    if (IS_ONE_OF(key, copies)) {
        const Json *calls = json_get(object, "tool_calls");
        return json_is(calls, JSON_ARRAY) && calls->length;
    }
    return IS_ONE_OF(key, keys) || (text_is(key, "function_call") && json_get(object, "functions"));
}

static bool has_member(const Json *object, const char *key) {
    const Json *value = json_get(object, key);
    return value && value->type != JSON_NULL;
}

/* Such as {"type":"tool_uses","value":3}, which names no tool. */
static bool only_counts(const Json *object) {
    JSON_EACH_MEMBER (key, object)
        if (json_value_of(key)->type >= JSON_STRING && !is_label(key))
            return false;
    return true;
}

/* A part that has a call and its result in one: Vercel's "tool-NAME", or OpenCode's "tool". */
static bool is_tool_part(const Json *object) {
    Text type = json_string(json_get(object, "type"));
    return (text_is(type, "tool") || text_starts_with(type, TEXT("tool-"))) &&
           (json_get(object, "state") ||
            (json_get(object, "input") && !has_label(object, names_no_call) &&
             !call_is_result(object)));
}

/* Where a value stands. */
typedef enum { IN_OTHER, IN_MODELS_TURN, IN_CALLS } CallContext;

/* Outside the model's turn, an object with a name and parameters is more likely to declare a tool.
 */
static bool has_arguments(const Json *object, CallContext context) {
    return has_member(object, "arguments") ||
           (context == IN_MODELS_TURN &&
            (has_member(object, "args") || has_member(object, "input") ||
             has_member(object, "parameters")));
}

static bool looks_like_call(const Json *object, CallContext context) {
    return context == IN_CALLS || has_label(object, names_call)
               ? !only_counts(object)
               : has_member(object, "name") && has_arguments(object, context);
}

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
        if (is_tool_part(value))
            return value;
        /* The last two are Gemini's mark of a built-in tool. */
        if (call_is_providers(value) || has_label(value, names_no_call) ||
            (call_is_result(value) && !names_call(type)) || json_get(value, "toolType") ||
            json_get(value, "tool_type"))
            return NULL;
        if (looks_like_call(value, context))
            return value;
        if (has_label(value, names_model))
            context = IN_MODELS_TURN;
        else if (has_label(value, names_other_speaker) || json_is_true(json_get(value, "thought")))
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
