#include "retry/api.h"

#include "json/write.h"

const Api *const apis[] = {&api_chat, &api_responses, &api_anthropic, &api_gemini, NULL};

const Api *api_find(const char *name) {
    const Api *const *api = apis;
    while (*api && strcmp((*api)->name, name) != 0)
        api++;
    return *api;
}

void api_write_batch_line(const Api *api, Buffer *out, Text id, Text body) {
    buffer_add_byte(out, '{');
    json_put_string(out, api->id_member, id);
    if (api->batch_url) {
        json_put_word(out, "method", TEXT("POST"));
        json_put_word(out, "url", text_of(api->batch_url));
    }
    json_put_text(out, api->body_member, body);
    buffer_add_byte(out, '}');
}

void api_add_plain_turn(Buffer *turns, Speaker speaker, Text text) {
    static const char *const roles[] = {
        [SPEAKER_SYSTEM] = "system", [SPEAKER_USER] = "user", [SPEAKER_MODEL] = "assistant"};
    json_write_comma(turns);
    buffer_add_byte(turns, '{');
    json_put_word(turns, "role", text_of(roles[speaker]));
    json_put_string(turns, "content", text);
    buffer_add_byte(turns, '}');
}

static void write_echo(Buffer *out, const Json *value, const char *except) {
    static const char *const arguments[] = {"arguments", "input", "args", NULL};
    /* What OpenAI's and Anthropic's SDKs add to a response when they parse it. */
    static const char *const additions[] = {"parsed", "parsed_arguments", "parsed_output", NULL};
    if (value->type == JSON_ARRAY) {
        buffer_add_byte(out, '[');
        JSON_EACH_ELEMENT (element, value)
            api_add_echo(out, element, NULL);
        buffer_add_byte(out, ']');
    } else if (value->type == JSON_OBJECT) {
        buffer_add_byte(out, '{');
        JSON_EACH_MEMBER (key, value) {
            const Json *member = json_value_of(key);
            Text name = json_text(key);
            if (member->type == JSON_NULL || name_is_among(name, additions) ||
                (except && name_is(name, except)))
                continue;
            json_write_key(out, name);
            if (name_is_among(name, arguments))
                json_write(out, member);
            else
                write_echo(out, member, NULL);
        }
        buffer_add_byte(out, '}');
    } else {
        json_write(out, value);
    }
}

void api_add_echo(Buffer *out, const Json *value, const char *except) {
    json_write_comma(out);
    write_echo(out, value, except);
}

void api_note_call(JsonList *calls, const Json *call, Arena *arena) {
    *ARENA_PUSH(arena, calls->items, calls->count) = call;
}

Text api_result_text(size_t index, Text feedback) {
    return index ? TEXT("This call was not run either. See the result of the first.") : feedback;
}

static bool parts_fit(const Json *content, const char *const *types) {
    if (json_is(content, JSON_ARRAY))
        JSON_EACH_ELEMENT (part, content)
            if (!name_is_among(json_string(json_get(part, "type")), types))
                return false;
    return true;
}

bool api_turns_fit(const Json *turns, const char *const *members, const char *const *part_types) {
    if (!json_is(turns, JSON_ARRAY))
        return false;
    JSON_EACH_ELEMENT (turn, turns)
        if (turn->type != JSON_OBJECT || member_not_among(turn, members) ||
            !parts_fit(json_get(turn, "content"), part_types))
            return false;
    return true;
}
