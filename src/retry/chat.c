#include "retry/chat.h"

#include "json/write.h"

static bool is_token_limit(Text key) {
    return text_is(key, "max_tokens") || text_is(key, "max_completion_tokens");
}

/* Whether a setting of the original request gives way. One whole answer is wanted. */
static bool is_replaced(const ChatOptions *options, Text key) {
    static const char *const always[] = {"model", "messages", "temperature",
                                         "n",     "stream",   "stream_options"};
    return text_index(key, always, COUNT_OF(always)) >= 0 ||
           (options->max_tokens && is_token_limit(key)) ||
           (options->format && text_is(key, "response_format"));
}

static void put_messages(Buffer *out, const Prompt *prompt, const Conversation *conversation,
                         const FailedOutput *fault) {
    bool continues = conversation->messages.data;
    json_put_text(out, "messages", continues ? conversation->messages : TEXT("["));
    if (fault && continues)
        conversation_add_turn(out, TEXT("assistant"), fault->output);
    if (fault)
        conversation_add_turn(out, TEXT("user"),
                              prompt_write(prompt, fault, continues, out->arena));
    buffer_add_byte(out, ']');
}

/* Some models refuse the old name, and some servers know no other. */
static const char *name_of_token_limit(const ChatOptions *options, const Json *original) {
    if (options->max_tokens_name)
        return options->max_tokens_name;
    return json_get(original, "max_completion_tokens") ? "max_completion_tokens" : "max_tokens";
}

static void put_response_format(Buffer *out, ResponseFormat format, Text schema) {
    json_put_open(out, "response_format", '{');
    json_put_word(out, "type", format == FORMAT_OBJECT ? TEXT("json_object") : TEXT("json_schema"));
    if (format != FORMAT_OBJECT) {
        json_put_open(out, "json_schema", '{');
        json_put_word(out, "name", TEXT("answer"));
        json_put_boolean(out, "strict", format == FORMAT_STRICT);
        json_put_text(out, "schema", schema);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, '}');
}

Text chat_write_body(const ChatOptions *options, const Prompt *prompt,
                     const Conversation *conversation, const FailedOutput *fault, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_add_byte(&out, '{');
    if (options->model)
        json_put_string(&out, "model", text_of(options->model));
    else
        json_put_value(&out, "model", conversation->model);
    put_messages(&out, prompt, conversation, fault);
    json_put_text(&out, "temperature", options->temperature);
    if (options->max_tokens)
        json_put_count(&out, name_of_token_limit(options, conversation->body), options->max_tokens);
    else if (conversation->max_tokens && !conversation->body)
        json_put_count(&out, name_of_token_limit(options, NULL), conversation->max_tokens);
    if (options->format)
        put_response_format(&out, options->format, prompt->schema);
    if (conversation->body) {
        JSON_EACH_MEMBER (key, conversation->body) {
            if (!is_replaced(options, json_text(key))) {
                json_write_key(&out, json_text(key));
                json_write(&out, json_value_of(key));
            }
        }
    }
    buffer_add_byte(&out, '}');
    return buffer_text(&out);
}

void chat_write_batch_line(Buffer *out, Text id, Text body) {
    buffer_add_byte(out, '{');
    json_put_string(out, "custom_id", id);
    json_put_word(out, "method", TEXT("POST"));
    json_put_word(out, "url", TEXT("/v1/chat/completions"));
    json_put_text(out, "body", body);
    buffer_add_byte(out, '}');
}
