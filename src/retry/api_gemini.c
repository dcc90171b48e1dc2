/* Gemini's generateContent. */
#include "retry/api.h"

#include "json/write.h"

#define CONFIG "generationConfig"

static const char *const key_variables[] = {"GOOGLE_API_KEY", "GEMINI_API_KEY", NULL};

static const char *const members[] = {"contents",
                                      "model",
                                      "cachedContent",
                                      CONFIG,
                                      "labels",
                                      "safetySettings",
                                      "serviceTier",
                                      "systemInstruction",
                                      "tools",
                                      "toolConfig",
                                      NULL};

/* The SDK also takes strings and bare parts, which the wire does not. */
static bool is_own(const Json *body) {
    static const char *const turn[] = {"role", "parts", NULL}, *const no_types[] = {NULL};
    const Json *contents = json_get(body, "contents");
    if (json_is(contents, JSON_OBJECT)) /* the wire takes one turn for a list of one */
        return json_get(contents, "parts") && !member_not_among(contents, turn);
    return api_turns_fit(contents, turn, no_types);
}

static void set_instructions(Settings *settings, Text text) {
    Text quoted = json_quote(text, settings->arena);
    settings_set(settings, (SettingName){NULL, "systemInstruction"},
                 arena_printf(settings->arena, "{\"parts\":[{\"text\":%.*s}]}", TEXT_ARG(quoted)));
}

static void set_format(Settings *settings, ResponseFormat format, Text schema) {
    settings_set(settings, (SettingName){CONFIG, "responseMimeType"}, TEXT("\"application/json\""));
    settings_set(settings, (SettingName){CONFIG, "responseJsonSchema"},
                 format == FORMAT_OBJECT ? NO_TEXT : schema);
    settings_drop(settings, (SettingName){CONFIG, "responseSchema"});
}

static void open_turn(Buffer *turns, Speaker speaker) {
    json_write_comma(turns);
    buffer_add_byte(turns, '{');
    json_put_word(turns, "role", speaker == SPEAKER_MODEL ? TEXT("model") : TEXT("user"));
    json_put_open(turns, "parts", '[');
}

static void add_text(Buffer *turns, Speaker speaker, Text text) {
    open_turn(turns, speaker);
    buffer_add_byte(turns, '{');
    json_put_string(turns, "text", text);
    buffer_add_string(turns, "}]}");
}

/* Any part may have a signature of the model's thoughts, which must come back with it. */
static bool add_reply(Buffer *turns, const Json *body, const Json *response, JsonList *calls) {
    (void)body;
    const Json *candidate = json_element(json_get(response, "candidates"), 0);
    const Json *parts = json_get(json_get(candidate, "content"), "parts");
    if (!json_is(parts, JSON_ARRAY) || !parts->length)
        return false;
    open_turn(turns, SPEAKER_MODEL);
    JSON_EACH_ELEMENT (part, parts) {
        api_add_echo(turns, part, NULL);
        const Json *call = member_named(part, "functionCall");
        if (call)
            api_note_call(calls, call, turns->arena);
    }
    buffer_add_string(turns, "]}");
    return true;
}

static void add_results(Buffer *turns, const JsonList *calls, Text feedback) {
    open_turn(turns, SPEAKER_USER);
    for (size_t i = 0; i < calls->count; i++) {
        json_write_comma(turns);
        buffer_add_string(turns, "{\"functionResponse\":{");
        json_put_value(turns, "id", member_named(calls->items[i], "id"));
        json_put_value(turns, "name", member_named(calls->items[i], "name"));
        json_put_open(turns, "response", '{');
        json_put_string(turns, "error", api_result_text(i, feedback));
        buffer_add_string(turns, "}}}");
    }
    buffer_add_string(turns, "]}");
}

const Api api_gemini = {
    .name = "gemini",
    .version = "/v1beta",
    .model_path = "/models/",
    .path = ":generateContent",
    .key_header = "x-goog-api-key: ",
    .key_variables = key_variables,
    .id_member = "key",
    .body_member = "request",
    .turns = "contents",
    .members = members,
    .temperature = {CONFIG, "temperature"},
    .token_limit = {CONFIG, "maxOutputTokens"},
    .answer_count = {CONFIG, "candidateCount"},
    .is_own = is_own,
    .set_instructions = set_instructions,
    .set_format = set_format,
    .add_text = add_text,
    .add_reply = add_reply,
    .add_results = add_results,
};
