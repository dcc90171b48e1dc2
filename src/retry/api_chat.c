/* OpenAI's chat completions, which most other servers imitate. */
#include "retry/api.h"

#include "json/write.h"

static const char *const key_variables[] = {"OPENAI_API_KEY", NULL};

/* OpenAI's own, and then those of vLLM, llama.cpp, Mistral, DeepSeek and OpenRouter. */
// clang-format off
static const char *const members[] = {
    "messages", "model", "audio", "frequency_penalty", "function_call", "functions", "logit_bias",
    "logprobs", "max_completion_tokens", "max_tokens", "metadata", "modalities", "moderation", "n",
    "parallel_tool_calls", "prediction", "presence_penalty", "prompt_cache_key",
    "prompt_cache_options", "prompt_cache_retention", "reasoning_effort", "response_format",
    "safety_identifier", "seed", "service_tier", "stop", "store", "stream", "stream_options",
    "temperature", "tool_choice", "tools", "top_logprobs", "top_p", "user", "verbosity",
    "web_search_options",
    "add_generation_prompt", "chat_template_kwargs", "continue_final_message", "grammar",
    "guided_json", "json_schema", "min_p", "provider", "random_seed", "reasoning",
    "repetition_penalty", "safe_prompt", "structured_outputs", "thinking", "top_k", NULL};
// clang-format on

static bool is_own(const Json *body) {
    static const char *const turn[] = {
        "role",  "content", "name",   "tool_calls",    "tool_call_id",
        "audio", "refusal", "prefix", "function_call", "reasoning_content",
        NULL};
    static const char *const parts[] = {"text", "image_url", "input_audio",
                                        "file", "refusal",   NULL};
    const Json *turns = json_get(body, "messages");
    if (!api_turns_fit(turns, turn, parts) ||
        json_get(json_element(json_get(body, "tools"), 0), "name"))
        return false;
    /* Ollama's own API gives calls no ids. */
    JSON_EACH_ELEMENT (said, turns)
        if (text_is(json_string(json_get(said, "role")), "tool") && !json_get(said, "tool_call_id"))
            return false;
    return true;
}

static void set_format(Settings *settings, ResponseFormat format, Text schema) {
    settings_set(settings, (SettingName){NULL, "response_format"},
                 format == FORMAT_OBJECT
                     ? TEXT("{\"type\":\"json_object\"}")
                     : arena_printf(settings->arena,
                                    "{\"type\":\"json_schema\",\"json_schema\":{\"name\":"
                                    "\"answer\",\"strict\":%s,\"schema\":%.*s}}",
                                    format == FORMAT_STRICT ? "true" : "false", TEXT_ARG(schema)));
}

static bool all_have_ids(const Json *calls) {
    JSON_EACH_ELEMENT (call, calls)
        if (!json_string(json_get(call, "id")).length)
            return false;
    return true;
}

/* DeepSeek and OpenRouter want the reasoning back beside tools. Without tools, some refuse it. */
static bool add_reply(Buffer *turns, const Json *body, const Json *response, JsonList *calls) {
    const Json *message = json_get(json_element(json_get(response, "choices"), 0), "message");
    const Json *list = json_get(message, "tool_calls");
    const Json *reasoning = member_named(message, "reasoning_content");
    const Json *details = member_named(message, "reasoning_details");
    bool has_calls = json_is(list, JSON_ARRAY) && list->length;
    if (!member_is_set(json_get(body, "tools")) ||
        (has_calls ? !all_have_ids(list)
                   : !(reasoning || details) || !member_is_set(json_get(message, "content"))))
        return false;
    json_write_comma(turns);
    buffer_add_byte(turns, '{');
    json_put_word(turns, "role", TEXT("assistant"));
    json_put_value(turns, "content", json_get(message, "content"));
    json_put_value(turns, "reasoning_content", reasoning);
    json_put_value(turns, "reasoning_details", details);
    if (has_calls) {
        json_put_open(turns, "tool_calls", '[');
        JSON_EACH_ELEMENT (call, list) {
            api_add_echo(turns, call, "index");
            api_note_call(calls, call, turns->arena);
        }
        buffer_add_byte(turns, ']');
    }
    buffer_add_byte(turns, '}');
    return true;
}

static void add_results(Buffer *turns, const JsonList *calls, Text feedback) {
    for (size_t i = 0; i < calls->count; i++) {
        json_write_comma(turns);
        buffer_add_byte(turns, '{');
        json_put_word(turns, "role", TEXT("tool"));
        json_put_value(turns, "tool_call_id", json_get(calls->items[i], "id"));
        json_put_string(turns, "content", api_result_text(i, feedback));
        buffer_add_byte(turns, '}');
    }
}

const Api api_chat = {
    .name = "chat",
    .path = "/chat/completions",
    .key_header = "Authorization: Bearer ",
    .key_variables = key_variables,
    .id_member = "custom_id",
    .body_member = "body",
    .batch_url = "/v1/chat/completions",
    .most_requests = 50000,
    .most_bytes = 200000000,
    .turns = "messages",
    .members = members,
    .temperature = {NULL, "temperature"},
    .token_limit = {NULL, "max_tokens"},
    .new_token_limit = "max_completion_tokens",
    .answer_count = {NULL, "n"},
    .is_own = is_own,
    .set_format = set_format,
    .add_text = api_add_plain_turn,
    .add_reply = add_reply,
    .add_results = add_results,
};
