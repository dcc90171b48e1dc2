#include "provider/prefill.h"

#include "base/buffer.h"

/* The members that lead from a line to its turns, or to its prompt. */
static const char *const holders[] = {"body",
                                      "params",
                                      "request",
                                      "modelInput",
                                      "instance",
                                      "batch_request",
                                      "chat_get_completion",
                                      "messages",
                                      "contents",
                                      "input",
                                      "prompt",
                                      NULL};
static const char *const contents[] = {"content", "parts", "text", NULL};

/* What opens the model's turn in a prompt that is one text: Anthropic's completions, then the
 * templates ChatML, Llama 3, Gemma and Mistral. */
static const char *const openers[] = {"\n\nAssistant:", "<|im_start|>assistant\n",
                                      "<|start_header_id|>assistant<|end_header_id|>",
                                      "<start_of_turn>model\n", "[/INST]"};

static const Json *first_member(const Json *object, const char *const *keys) {
    for (; *keys; keys++) {
        const Json *member = json_get(object, *keys);
        if (member && member->type != JSON_NULL)
            return member;
    }
    return NULL;
}

static void add_text(Buffer *out, const Json *content) {
    if (json_is(content, JSON_STRING))
        buffer_add(out, json_text(content));
    else if (json_is(content, JSON_OBJECT) && !json_is_true(json_get(content, "thought")))
        add_text(out, first_member(content, contents));
    else if (json_is(content, JSON_ARRAY))
        JSON_EACH_ELEMENT (part, content)
            add_text(out, part);
}

static Text after_last_opener(Text prompt) {
    Text rest = prompt;
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        for (const char *at; (at = text_find(rest, text_of(openers[i])));)
            rest = text_from(rest, (size_t)(at - rest.data) + strlen(openers[i]));
    return rest.length < prompt.length ? rest : TEXT("");
}

Text prefill_of(const Json *request, Arena *arena) {
    const Json *said = request;
    while (json_is(said, JSON_OBJECT))
        said = first_member(said, holders);
    Buffer text = buffer_in(arena);
    if (json_is(said, JSON_STRING)) {
        buffer_add(&text, after_last_opener(json_text(said)));
    } else if (json_is(said, JSON_ARRAY) && said->length) {
        const Json *turn = json_element(said, said->length - 1);
        Text role = json_string(json_get(turn, "role"));
        if (text_is(role, "assistant") || text_is(role, "model"))
            add_text(&text, turn);
    }
    return text_trim(buffer_text(&text)).length ? buffer_text(&text) : NO_TEXT;
}
