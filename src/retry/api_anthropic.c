/* Anthropic's Messages. */
#include "retry/api.h"

#include "json/write.h"

static const char *const key_variables[] = {"ANTHROPIC_API_KEY", NULL};

// clang-format off
static const char *const members[] = {
    "messages", "model", "max_tokens", "anthropic_version", "cache_control", "container",
    "context_management", "inference_geo", "mcp_servers", "metadata", "output_config",
    "output_format", "service_tier", "speed", "stop_sequences", "stream", "system", "temperature",
    "thinking", "tool_choice", "tools", "top_k", "top_p", NULL};
// clang-format on

static bool is_own(const Json *body) {
    static const char *const turn[] = {"role", "content", NULL};
    static const char *const parts[] = {
        "text",        "image",    "document",          "tool_use",
        "tool_result", "thinking", "redacted_thinking", "search_result",
        NULL};
    static const char *const roles[] = {"user", "assistant", NULL};
    const Json *turns = json_get(body, "messages");
    if (!api_turns_fit(turns, turn, parts) ||
        json_get(json_element(json_get(body, "tools"), 0), "function"))
        return false;
    JSON_EACH_ELEMENT (said, turns)
        if (!name_is_among(json_string(json_get(said, "role")), roles))
            return false;
    return true;
}

static void set_instructions(Settings *settings, Text text) {
    settings_set(settings, (SettingName){NULL, "system"}, json_quote(text, settings->arena));
}

static void set_format(Settings *settings, ResponseFormat format, Text schema) {
    (void)format;
    settings_set(settings, (SettingName){"output_config", "format"},
                 arena_printf(settings->arena, "{\"type\":\"json_schema\",\"schema\":%.*s}",
                              TEXT_ARG(schema)));
    settings_drop(settings, (SettingName){NULL, "output_format"}); /* its name in the beta */
}

static bool add_reply(Buffer *turns, const Json *body, const Json *response, JsonList *calls) {
    (void)body;
    const Json *content = json_get(response, "content");
    if (!json_is(content, JSON_ARRAY))
        return false;
    bool is_text = true;
    JSON_EACH_ELEMENT (block, content) {
        if (api_has_type(block, "tool_use") && !json_get(block, "id"))
            return false;
        is_text &= api_has_type(block, "text");
    }
    if (is_text)
        return false;
    json_write_comma(turns);
    buffer_add_string(turns, "{\"role\":\"assistant\",\"content\":[");
    JSON_EACH_ELEMENT (block, content) {
        /* The API sends blank text, but does not take it. */
        if (!api_has_type(block, "text") || text_trim(json_string(json_get(block, "text"))).length)
            api_add_echo(turns, block, NULL);
        if (api_has_type(block, "tool_use"))
            api_note_call(calls, block, turns->arena);
    }
    buffer_add_string(turns, "]}");
    return true;
}

static void add_results(Buffer *turns, const JsonList *calls, Text feedback) {
    json_write_comma(turns);
    buffer_add_string(turns, "{\"role\":\"user\",\"content\":[");
    for (size_t i = 0; i < calls->count; i++) {
        json_write_comma(turns);
        buffer_add_byte(turns, '{');
        json_put_word(turns, "type", TEXT("tool_result"));
        json_put_value(turns, "tool_use_id", json_get(calls->items[i], "id"));
        json_put_boolean(turns, "is_error", true);
        json_put_string(turns, "content", api_result_text(i, feedback));
        buffer_add_byte(turns, '}');
    }
    buffer_add_string(turns, "]}");
}

const Api api_anthropic = {
    .name = "anthropic",
    .version = "/v1",
    .path = "/messages",
    .key_header = "x-api-key: ",
    .more_header = "anthropic-version: 2023-06-01",
    .key_variables = key_variables,
    .id_member = "custom_id",
    .body_member = "params",
    .most_requests = 100000,
    .most_bytes = 256000000,
    .turns = "messages",
    .members = members,
    .temperature = {NULL, "temperature"},
    .token_limit = {NULL, "max_tokens"},
    .default_token_limit = 4096,
    .avoids_temperature = true, /* its SDK no longer has the parameter */
    .needs_schema = true,
    .is_own = is_own,
    .set_instructions = set_instructions,
    .set_format = set_format,
    .add_text = api_add_plain_turn,
    .add_reply = add_reply,
    .add_results = add_results,
};
