#include "retry/request.h"

#include <inttypes.h>

#include "json/write.h"

/* One whole answer is wanted, at once. The last is how Bedrock and Vertex AI wrap a header. */
static const char *const never_sent[] = {"stream", "stream_options", "background",
                                         "anthropic_version"};

/* How vLLM is told that the last turn is a prefill. */
static const char *const of_prefill[] = {"continue_final_message", "add_generation_prompt"};

typedef struct {
    const RequestOptions *options;
    const Api *api;
    const Conversation *conversation;
    bool drops_prefill; /* the output that follows starts with it */
    Settings settings;
    Buffer turns;
    Arena *arena;
} RequestWriter;

static void drop_all(Settings *settings, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        settings_drop(settings, (SettingName){NULL, names[i]});
}

static bool is_models_turn(const Json *turn) {
    Text role = json_string(json_get(turn, "role"));
    return text_is(role, "assistant") || text_is(role, "model");
}

static void add_own_turns(RequestWriter *writer) {
    const Json *turns = json_get(writer->conversation->body, writer->api->turns);
    if (json_is(turns, JSON_STRING))
        writer->api->add_text(&writer->turns, SPEAKER_USER, json_text(turns));
    if (json_is(turns, JSON_OBJECT))
        json_write(&writer->turns, turns);
    if (!json_is(turns, JSON_ARRAY))
        return;
    JSON_EACH_ELEMENT (turn, turns) {
        if (writer->drops_prefill && json_next(turn) == json_next(turns) && is_models_turn(turn))
            break;
        json_write_comma(&writer->turns);
        json_write(&writer->turns, turn);
    }
}

static void add_converted_turns(RequestWriter *writer) {
    const Conversation *conversation = writer->conversation;
    size_t count = conversation->turn_count;
    if (writer->drops_prefill && count && conversation->turns[count - 1].speaker == SPEAKER_MODEL)
        count--;
    Buffer instructions = buffer_in(writer->arena);
    for (const Turn *turn = conversation->turns; count--; turn++) {
        if (turn->speaker != SPEAKER_SYSTEM || !writer->api->set_instructions) {
            writer->api->add_text(&writer->turns, turn->speaker, turn->text);
            continue;
        }
        buffer_add_string(&instructions, instructions.length ? "\n\n" : "");
        buffer_add(&instructions, turn->text);
    }
    if (instructions.length)
        writer->api->set_instructions(&writer->settings, buffer_text(&instructions));
}

/* Many servers parse the arguments of earlier calls, and refuse a request in which they are broken.
 * An answer to a prefill is only the rest of the output. */
static bool may_echo(const RequestWriter *writer, const FailedOutput *failed) {
    return writer->conversation->body && failed->response && !failed->judgement.prefill.data &&
           (failed->judgement.reason != REASON_SYNTAX || !failed->is_call);
}

static void add_feedback(RequestWriter *writer, const Prompt *prompt, const FailedOutput *failed) {
    const Api *api = writer->api;
    JsonList calls = {0};
    bool continues = conversation_continues(writer->conversation);
    bool is_echoed =
        may_echo(writer, failed) &&
        api->add_reply(&writer->turns, writer->conversation->body, failed->response, &calls);
    if (continues && !is_echoed)
        api->add_text(&writer->turns, SPEAKER_MODEL, failed->output);
    PromptPlace place = calls.count ? PROMPT_AS_RESULT : continues ? PROMPT_AS_TURN : PROMPT_ALONE;
    Text feedback = prompt_write(prompt, failed, place, writer->arena);
    if (calls.count)
        api->add_results(&writer->turns, &calls, feedback);
    else
        api->add_text(&writer->turns, SPEAKER_USER, feedback);
}

static void set_turns(RequestWriter *writer, const Prompt *prompt, const FailedOutput *failed) {
    const Json *body = writer->conversation->body;
    if (body && !failed->output.data && !json_is(json_get(body, writer->api->turns), JSON_ARRAY))
        return;
    buffer_add_byte(&writer->turns, '[');
    if (body)
        add_own_turns(writer);
    else
        add_converted_turns(writer);
    if (failed->output.data) {
        add_feedback(writer, prompt, failed);
        drop_all(&writer->settings, of_prefill, COUNT_OF(of_prefill));
    }
    buffer_add_byte(&writer->turns, ']');
    settings_set(&writer->settings, (SettingName){NULL, writer->api->turns},
                 buffer_text(&writer->turns));
}

static void set_model(RequestWriter *writer) {
    const char *chosen = writer->options->model;
    const Json *original = writer->conversation->model;
    SettingName name = {NULL, "model"};
    if (writer->api->model_path && chosen)
        settings_drop(&writer->settings, name);
    else if (chosen)
        settings_set(&writer->settings, name, json_quote(text_of(chosen), writer->arena));
    else if (original && !writer->api->model_path)
        settings_set(&writer->settings, name, json_to_text(original, writer->arena));
}

static Text choose_temperature(const RequestWriter *writer) {
    const RequestOptions *options = writer->options;
    const Conversation *conversation = writer->conversation;
    if (options->temperature.is_given)
        return options->temperature.number;
    if (conversation->temperature)
        return json_text(conversation->temperature);
    bool has_original = conversation_continues(conversation) || conversation->lost.data;
    return writer->api->avoids_temperature || (options->names_api && has_original) ? NO_TEXT
                                                                                   : TEXT("0");
}

uint64_t request_token_limit(const RequestOptions *options, const Conversation *conversation) {
    if (options->max_tokens)
        return options->max_tokens;
    return conversation->max_tokens ? conversation->max_tokens : options->api->default_token_limit;
}

/* Some models refuse the old name, and some servers know no other. */
static void set_token_limit(RequestWriter *writer) {
    const RequestOptions *options = writer->options;
    const Conversation *conversation = writer->conversation;
    const Api *api = writer->api;
    uint64_t limit = request_token_limit(options, conversation);
    bool stands = conversation->body && conversation->max_tokens && !options->max_tokens &&
                  !options->max_tokens_name;
    if (!limit || stands)
        return;
    SettingName name = api->token_limit;
    if (options->max_tokens_name)
        name.name = options->max_tokens_name;
    else if (api->new_token_limit && conversation->limits_reasoning)
        name.name = api->new_token_limit;
    settings_set(&writer->settings, name, arena_printf(writer->arena, "%" PRIu64, limit));
    settings_drop(&writer->settings, api->token_limit);
    settings_drop(&writer->settings, (SettingName){name.group, api->new_token_limit});
}

Text request_write(const RequestOptions *options, const Prompt *prompt,
                   const Conversation *conversation, const FailedOutput *failed, Arena *arena) {
    const Api *api = options->api;
    RequestWriter writer = {options,          api,  conversation, failed->output.data, {arena},
                            buffer_in(arena), arena};
    set_model(&writer);
    set_turns(&writer, prompt, failed);
    settings_set(&writer.settings, api->temperature, choose_temperature(&writer));
    set_token_limit(&writer);
    if (options->format == FORMAT_OBJECT || (options->format && prompt->schema.data))
        api->set_format(&writer.settings, options->format, prompt->schema);
    settings_drop(&writer.settings, api->answer_count);
    drop_all(&writer.settings, never_sent, COUNT_OF(never_sent));
    Buffer out = buffer_in(arena);
    settings_write(&out, &writer.settings, conversation->body);
    return buffer_text(&out);
}

bool request_lacks_model(const RequestOptions *options, const Conversation *conversation) {
    return !options->model && !options->api->model_path &&
           (!conversation->model || conversation->is_other_vendors) &&
           !member_named(conversation->body, "prompt");
}
