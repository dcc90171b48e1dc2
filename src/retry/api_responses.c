/* OpenAI's Responses. */
#include "retry/api.h"

#include "provider/calls.h"
#include "json/write.h"

static const char *const key_variables[] = {"OPENAI_API_KEY", NULL};

// clang-format off
static const char *const members[] = {
    "input", "model", "background", "context_management", "conversation", "include", "instructions",
    "max_output_tokens", "max_tool_calls", "metadata", "moderation", "parallel_tool_calls",
    "previous_response_id", "prompt", "prompt_cache_key", "prompt_cache_options",
    "prompt_cache_retention", "reasoning", "safety_identifier", "service_tier", "store", "stream",
    "stream_options", "temperature", "text", "tool_choice", "tools", "top_logprobs", "top_p",
    "truncation", "user", NULL};
// clang-format on

/* Other APIs have a `prompt` or a `text` that is a string. */
static bool is_own(const Json *body) {
    return !json_is(json_get(body, "prompt"), JSON_STRING) &&
           !json_is(json_get(body, "text"), JSON_STRING);
}

static void set_format(Settings *settings, ResponseFormat format, Text schema) {
    settings_set(settings, (SettingName){"text", "format"},
                 format == FORMAT_OBJECT
                     ? TEXT("{\"type\":\"json_object\"}")
                     : arena_printf(settings->arena,
                                    "{\"type\":\"json_schema\",\"name\":\"answer\",\"strict\":%s,"
                                    "\"schema\":%.*s}",
                                    format == FORMAT_STRICT ? "true" : "false", TEXT_ARG(schema)));
}

static bool is_call(const Json *item) {
    return (api_has_type(item, "function_call") || api_has_type(item, "custom_tool_call")) &&
           json_get(item, "call_id") && !call_is_providers(item);
}

/* Reasoning can be given back only if the server has stored it, or has sent it encrypted. */
static bool is_usable_reasoning(const Json *item, const Json *body) {
    const Json *store = member_named(body, "store");
    return api_has_type(item, "reasoning") && json_get(item, "id") &&
           (!store || json_is_true(store) || member_named(item, "encrypted_content"));
}

/* The server refuses an item's id without the reasoning that led to it, and the reverse. */
static bool add_reply(Buffer *turns, const Json *body, const Json *response, JsonList *calls) {
    const Json *output = json_get(response, "output");
    if (!json_is(output, JSON_ARRAY))
        return false;
    bool has_reasoning = false;
    JSON_EACH_ELEMENT (item, output)
        has_reasoning |= is_usable_reasoning(item, body);
    JSON_EACH_ELEMENT (item, output) {
        if (has_reasoning || is_call(item))
            api_add_echo(turns, item, has_reasoning ? NULL : "id");
        if (is_call(item))
            api_note_call(calls, item, turns->arena);
    }
    return has_reasoning || calls->count;
}

static void add_results(Buffer *turns, const JsonList *calls, Text feedback) {
    for (size_t i = 0; i < calls->count; i++) {
        json_write_comma(turns);
        buffer_add_byte(turns, '{');
        json_put_word(turns, "type",
                      api_has_type(calls->items[i], "function_call")
                          ? TEXT("function_call_output")
                          : TEXT("custom_tool_call_output"));
        json_put_value(turns, "call_id", json_get(calls->items[i], "call_id"));
        json_put_string(turns, "output", api_result_text(i, feedback));
        buffer_add_byte(turns, '}');
    }
}

const Api api_responses = {
    .name = "responses",
    .path = "/responses",
    .key_header = "Authorization: Bearer ",
    .key_variables = key_variables,
    .id_member = "custom_id",
    .body_member = "body",
    .batch_url = "/v1/responses",
    .most_requests = 50000,
    .most_bytes = 200000000,
    .turns = "input",
    .members = members,
    .temperature = {NULL, "temperature"},
    .token_limit = {NULL, "max_output_tokens"},
    .is_own = is_own,
    .set_format = set_format,
    .add_text = api_add_plain_turn,
    .add_reply = add_reply,
    .add_results = add_results,
};
