/* Only what these lists name is known to survive a change of API, or to be of no account. Anything
 * else may be an image, a document or a history, without which the question is another question. */
#include "retry/conversation.h"

#include "provider/shapes.h"
#include "json/pointer.h"

// clang-format off
#define NAMES(list, ...) static const char *const list[] = {__VA_ARGS__, NULL}

NAMES(wrappers, "body", "params", "request", "modelInput");
NAMES(instructions, "system", "instructions", "systemInstruction");
NAMES(turn_lists, "messages", "contents", "input", "prompt");
NAMES(contents, "text", "content", "parts");
NAMES(groups, "generationConfig", "config", "inferenceConfig", "completionOptions", "options");
NAMES(temperatures, "temperature");
NAMES(token_limits, "max_completion_tokens", "max_tokens", "max_output_tokens", "num_predict",
    "max_tokens_to_sample", "max_gen_len", "n_predict");

/* Of a turn, or of a part of one. */
NAMES(text_members, "text", "content", "parts", "role", "type", "id", "status", "prefix",
    "cache_control");
NAMES(text_types, "text", "input_text", "output_text", "message");

/* These steer how an answer is sampled, billed or delivered, and not what is asked. */
NAMES(harmless, "model", "modelId", "modelUri", "anthropic_version", "method", "url", "stream",
    "stream_options", "background", "n", "candidateCount", "seed", "random_seed", "top_p", "top_k",
    "min_p", "frequency_penalty", "presence_penalty", "repeat_penalty", "repetition_penalty", "stop",
    "stop_sequences", "logprobs", "top_logprobs", "num_ctx", "keep_alive", "think", "thinking",
    "thinkingConfig", "reasoning", "reasoning_effort", "reasoningOptions", "verbosity", "effort",
    "safetySettings", "safety_identifier", "service_tier", "store", "include", "truncation",
    "metadata", "labels", "user", "cache_control", "prompt_cache_key", "parallel_tool_calls");

/* These give the answer its form, as --response-format does. */
NAMES(formats, "response_format", "format", "output_config", "output_format",
    "responseMimeType", "responseSchema", "responseJsonSchema", "tools", "tool_choice",
    "toolConfig", "functions", "function_call");
// clang-format on

static const Json *first_of(const Json *object, const char *const *names) {
    const Json *found = NULL;
    while (*names && !(found = member_named(object, *names)))
        names++;
    return found;
}

static const Json *find_setting(const Json *body, const char *const *names) {
    const Json *found = first_of(body, names);
    for (const char *const *group = groups; *group && !found; group++)
        found = first_of(member_named(body, *group), names);
    return found;
}

/* A member's key stands before its value on the tape. */
static Text name_of(const Json *member) {
    return json_text(member - 1);
}

/* A line that is its own body, less the id that the user has added to it. */
static const Json *without_id(const Json *line, Text id_pointer, Arena *arena) {
    Text token;
    const Json *named = id_pointer.data && pointer_next_token(&id_pointer, &token)
                            ? pointer_step(line, token)
                            : NULL;
    const Json *usual = request_id_of(line);
    Json *body = ARENA_ARRAY(arena, Json, line->span);
    *body = (Json){.type = JSON_OBJECT, .span = 1};
    JSON_EACH_MEMBER (key, line) {
        const Json *value = json_value_of(key);
        if (value == named || value == usual)
            continue;
        memcpy(body + body->span, key, (1u + value->span) * sizeof *key);
        body->span = (body->span + 1u + value->span) & JSON_MOST_NODES;
        body->length++;
    }
    return body;
}

static bool is_wrapped_for_another(const Api *api, Text wrapper, const Json *body) {
    for (const Api *const *other = apis; *other; other++)
        if (*other != api && text_is(wrapper, (*other)->body_member) &&
            json_get(body, (*other)->turns))
            return true;
    return false;
}

/* A batch's wrapper vouches for the body in it. A bare one must show whose it is. `config` is the
 * form in which Google's SDK takes settings, and no API does. */
static bool is_request_to(const Api *api, const Json *line, Text wrapper, const Json *body) {
    const Json *turns = json_get(body, api->turns);
    Text url = json_string(json_get(line, "url"));
    if (!member_is_set(turns)) /* a stored prompt needs none */
        return api->batch_url && text_is(url, api->batch_url) && member_named(body, "prompt");
    bool is_wrapped = text_is(wrapper, api->body_member) && !json_get(body, "config");
    if (is_wrapped && turns->type == JSON_ARRAY)
        return true;
    return !is_wrapped_for_another(api, wrapper, body) &&
           (is_wrapped || !member_not_among(body, api->members)) &&
           (turns->type == JSON_ARRAY || turns->type == JSON_STRING ||
            (turns->type == JSON_OBJECT && api == &api_gemini)) &&
           api->is_own(body);
}

static bool lose(Conversation *conversation, Text name) {
    conversation->lost = name;
    return false;
}

static bool gather_text(Conversation *conversation, Buffer *out, const Json *content) {
    if (json_is(content, JSON_STRING)) {
        if (out->length)
            buffer_add(out, TEXT("\n\n"));
        buffer_add(out, json_text(content));
        return true;
    }
    if (json_is(content, JSON_ARRAY)) {
        JSON_EACH_ELEMENT (part, content)
            if (!gather_text(conversation, out, part))
                return false;
        return true;
    }
    if (!json_is(content, JSON_OBJECT))
        return lose(conversation, TEXT("content"));
    Text type = json_string(json_get(content, "type"));
    if (type.data && !name_is_among(type, text_types))
        return lose(conversation, type);
    const Json *stranger = member_not_among(content, text_members);
    return stranger ? lose(conversation, json_text(stranger))
                    : gather_text(conversation, out, first_of(content, contents));
}

static bool convert_turn(Conversation *conversation, Text role, const Json *content, Arena *arena) {
    Speaker speaker = SPEAKER_USER;
    if (name_is(role, "system") || name_is(role, "developer"))
        speaker = SPEAKER_SYSTEM;
    else if (name_is(role, "assistant") || name_is(role, "model"))
        speaker = SPEAKER_MODEL;
    else if (role.length && !name_is(role, "user"))
        return lose(conversation, role);
    Buffer text = buffer_in(arena);
    if (!gather_text(conversation, &text, content))
        return false;
    *ARENA_PUSH(arena, conversation->turns, conversation->turn_count) =
        (Turn){speaker, buffer_text(&text)};
    return true;
}

static bool convert_turns(Conversation *conversation, const Json *system, const Json *said,
                          Arena *arena) {
    if (!member_is_set(said))
        return lose(conversation, TEXT("messages"));
    if (system && !convert_turn(conversation, TEXT("system"), system, arena))
        return false;
    if (said->type != JSON_ARRAY)
        return convert_turn(conversation, NO_TEXT, said, arena) ||
               lose(conversation, name_of(said));
    JSON_EACH_ELEMENT (turn, said)
        if (!convert_turn(conversation, json_string(json_get(turn, "role")), turn, arena))
            return false;
    return true;
}

typedef struct {
    const Json *system, *said;
    bool replaces_format;
} Carried;

static bool is_accounted_for(Text name, const Json *value, const Carried *carried) {
    /* Responses has its format in `text`, where a line of the user's own may have a document. */
    bool is_format =
        name_is_among(name, formats) || (name_is(name, "text") && value->type == JSON_OBJECT);
    if (is_format)
        return carried->replaces_format;
    return value == carried->system || value == carried->said || name_is_among(name, harmless) ||
           name_is_among(name, token_limits) || name_is_among(name, temperatures);
}

/* The name of the first member that matters and is not carried over, or absent. */
static Text find_loss(const Json *object, const Carried *carried) {
    JSON_EACH_MEMBER (key, object) {
        const Json *value = json_value_of(key);
        Text name = json_text(key), lost = NO_TEXT;
        if (value->type == JSON_OBJECT && name_is_among(name, groups))
            lost = find_loss(value, carried);
        else if (member_is_set(value) && !is_accounted_for(name, value, carried))
            lost = name;
        if (lost.data)
            return lost;
    }
    return NO_TEXT;
}

static void convert(Conversation *conversation, const Json *body, ResponseFormat format,
                    Arena *arena) {
    Carried carried = {find_setting(body, instructions), first_of(body, turn_lists),
                       format > FORMAT_OBJECT};
    if (convert_turns(conversation, carried.system, carried.said, arena))
        conversation->lost = find_loss(body, &carried);
    else
        conversation->turn_count = 0;
}

static void read_settings(Conversation *conversation, const Json *body) {
    const Json *limit = find_setting(body, token_limits);
    if (json_is(limit, JSON_NUMBER) || json_is(limit, JSON_STRING)) {
        text_to_count(json_text(limit), &conversation->max_tokens);
        conversation->limits_reasoning =
            json_get(body, "max_completion_tokens") || json_get(body, "max_output_tokens");
    }
    const Json *temperature = find_setting(body, temperatures);
    conversation->temperature = json_is(temperature, JSON_NUMBER) ? temperature : NULL;
    conversation->model = member_named(body, "model");
}

Conversation conversation_read(const Json *request, Text id_pointer, const RequestOptions *options,
                               Arena *arena) {
    Conversation conversation = {0};
    if (!json_is(request, JSON_OBJECT))
        return conversation;
    const Json *body = first_of(request, wrappers);
    Text wrapper = json_is(body, JSON_OBJECT) ? name_of(body) : NO_TEXT;
    if (!wrapper.data)
        body = without_id(request, id_pointer, arena);
    read_settings(&conversation, body);
    if (is_request_to(options->api, request, wrapper, body)) {
        conversation.body = body;
        return conversation;
    }
    conversation.is_other_vendors = wrapper.data && !text_is(wrapper, options->api->body_member);
    convert(&conversation, body, options->format, arena);
    for (const Api *const *api = apis; *api && !conversation.fits; api++)
        if (is_request_to(*api, request, wrapper, body))
            conversation.fits = *api;
    return conversation;
}
