#include "retry/conversation.h"

#include "json/pointer.h"
#include "json/write.h"

/* Each list has the places where the providers keep one thing. */
static const char *const bodies[] = {"/body", "/params", "/request", "/modelInput", "", NULL};
static const char *const instructions[] = {"/system", "/instructions", "/systemInstruction",
                                           "/system_instruction", NULL};
static const char *const turns[] = {"/messages", "/contents", "/input", "/prompt", NULL};
static const char *const contents[] = {"/text", "/content", "/parts", NULL};
static const char *const token_limits[] = {"/max_completion_tokens",
                                           "/max_tokens",
                                           "/max_output_tokens",
                                           "/generationConfig/maxOutputTokens",
                                           "/generation_config/max_output_tokens",
                                           "/inferenceConfig/maxTokens",
                                           "/completionOptions/maxTokens",
                                           "/options/num_predict",
                                           NULL};

static const Json *first_of(const Json *value, const char *const *pointers) {
    for (; *pointers; pointers++) {
        const Json *found = pointer_get(value, text_of(*pointers));
        if (found && found->type != JSON_NULL)
            return found;
    }
    return NULL;
}

void conversation_add_turn(Buffer *messages, Text role, Text content) {
    json_write_comma(messages);
    buffer_add_byte(messages, '{');
    json_put_string(messages, "role", role);
    json_put_string(messages, "content", content);
    buffer_add_byte(messages, '}');
}

/* False if some of it is not text: a question without its image would be another question. */
static bool gather_text(Buffer *out, const Json *content) {
    if (json_is(content, JSON_STRING)) {
        if (out->length)
            buffer_add(out, TEXT("\n\n"));
        buffer_add(out, json_text(content));
        return true;
    }
    if (json_is(content, JSON_OBJECT))
        return gather_text(out, first_of(content, contents));
    if (!json_is(content, JSON_ARRAY))
        return false;
    JSON_EACH_ELEMENT (block, content)
        if (!gather_text(out, block))
            return false;
    return true;
}

static bool convert_turn(Buffer *messages, Text role, const Json *content) {
    Buffer text = buffer_in(messages->arena);
    if (!gather_text(&text, content))
        return false;
    if (text_is(role, "model"))
        role = TEXT("assistant");
    conversation_add_turn(messages, role.data ? role : TEXT("user"), buffer_text(&text));
    return true;
}

static bool convert_turns(Buffer *messages, const Json *body) {
    const Json *system = first_of(body, instructions), *said = first_of(body, turns);
    buffer_add_byte(messages, '[');
    if (system && !convert_turn(messages, TEXT("system"), system))
        return false;
    if (!json_is(said, JSON_ARRAY))
        return convert_turn(messages, NO_TEXT, said);
    JSON_EACH_ELEMENT (turn, said)
        if (!convert_turn(messages, json_string(json_get(turn, "role")), turn))
            return false;
    return said->length;
}

Conversation conversation_read(const Json *request, Arena *arena) {
    Conversation conversation = {0};
    if (!request)
        return conversation;
    const Json *body = first_of(request, bodies), *chat = json_get(body, "messages");
    const Json *limit = first_of(body, token_limits);
    if (json_is(limit, JSON_NUMBER) || json_is(limit, JSON_STRING))
        text_to_count(json_text(limit), &conversation.max_tokens);
    conversation.model = json_get(body, "model");

    Buffer messages = buffer_in(arena);
    if (body == json_get(request, "body") && json_is(chat, JSON_ARRAY) && chat->length) {
        conversation.body = body;
        json_write(&messages, chat);
        messages.length--; /* the closing bracket, as more turns may follow */
    } else if (!convert_turns(&messages, body)) {
        return conversation;
    }
    conversation.messages = buffer_text(&messages);
    return conversation;
}
