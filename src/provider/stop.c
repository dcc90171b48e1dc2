#include "provider/stop.h"

#define ROW(name, meaning)                                                                         \
    { TEXT_INIT(name), meaning }

/* No two providers mean different things by one name. The commonest come first. */
static const struct {
    Text name;
    Stop meaning;
} stops[] = {
    ROW("stop", STOP_GOOD),
    ROW("end_turn", STOP_GOOD),
    ROW("completed", STOP_GOOD),
    ROW("tool_calls", STOP_GOOD),
    ROW("tool_use", STOP_GOOD),
    ROW("function_call", STOP_GOOD),
    ROW("stop_sequence", STOP_GOOD),
    ROW("final", STOP_GOOD),             /* YandexGPT */
    ROW("eos", STOP_GOOD),               /* Together */
    ROW("eos_token", STOP_GOOD),         /* Text Generation Inference */
    ROW("complete", STOP_GOOD),          /* Cohere */
    ROW("tool_call", STOP_GOOD),         /* Cohere */
    ROW("finish", STOP_GOOD),            /* Titan */
    ROW("finished", STOP_GOOD),          /* Titan */
    ROW("stop_criteria_met", STOP_GOOD), /* Titan */
    ROW("word", STOP_GOOD),              /* llama.cpp */
    ROW("requires_action", STOP_GOOD),   /* Gemini's Interactions, at a tool call */

    ROW("length", STOP_LIMIT),
    ROW("max_tokens", STOP_LIMIT),
    ROW("max_output_tokens", STOP_LIMIT),
    ROW("incomplete", STOP_LIMIT),
    ROW("model_context_window_exceeded", STOP_LIMIT),
    ROW("model_length", STOP_LIMIT),    /* Mistral */
    ROW("error_limit", STOP_LIMIT),     /* Cohere */
    ROW("truncated_final", STOP_LIMIT), /* YandexGPT */
    ROW("limit", STOP_LIMIT),           /* llama.cpp */

    ROW("repetition", STOP_LOOP), /* vLLM */

    ROW("partial", STOP_UNFINISHED), /* YandexGPT */
    ROW("null", STOP_UNFINISHED),    /* DashScope */

    ROW("load", STOP_IDLE), /* Ollama */
    ROW("unload", STOP_IDLE),

    ROW("refusal", STOP_REFUSED),
    ROW("content_filter", STOP_REFUSED),
    ROW("content_filtered", STOP_REFUSED), /* Bedrock */
    ROW("guardrail_intervened", STOP_REFUSED),
    ROW("blacklist", STOP_REFUSED),   /* GigaChat */
    ROW("error_toxic", STOP_REFUSED), /* Cohere */
    ROW("sensitive", STOP_REFUSED),   /* GLM */
    ROW("safety", STOP_REFUSED),      /* Gemini, from here on */
    ROW("recitation", STOP_REFUSED),
    ROW("language", STOP_REFUSED),
    ROW("blocklist", STOP_REFUSED),
    ROW("prohibited_content", STOP_REFUSED),
    ROW("spii", STOP_REFUSED),
    ROW("model_armor", STOP_REFUSED),
    ROW("image_safety", STOP_REFUSED),
    ROW("image_prohibited_content", STOP_REFUSED),
    ROW("image_recitation", STOP_REFUSED),

    ROW("error", STOP_FAILED),
    ROW("failed", STOP_FAILED),
    ROW("cancelled", STOP_FAILED),
    ROW("abort", STOP_FAILED),
    ROW("queued", STOP_FAILED),
    ROW("in_progress", STOP_FAILED),
    ROW("insufficient_system_resource", STOP_FAILED), /* DeepSeek */
    ROW("timeout", STOP_FAILED),                      /* Cohere */
    ROW("user_cancel", STOP_FAILED),
    ROW("pause_turn", STOP_FAILED), /* Anthropic */
    ROW("compaction", STOP_FAILED),
    ROW("malformed_model_output", STOP_FAILED), /* Bedrock */
    ROW("malformed_tool_use", STOP_FAILED),
    ROW("malformed_function_call", STOP_FAILED), /* Gemini, from here on */
    ROW("unexpected_tool_call", STOP_FAILED),
    ROW("too_many_tool_calls", STOP_FAILED),
    ROW("other", STOP_FAILED),
    ROW("no_image", STOP_FAILED),
    ROW("image_other", STOP_FAILED),
};

/* YandexGPT's values have the first; a Python enumeration that was printed has the second. */
static Text without_prefix(Text name) {
    const Text prefixes[] = {TEXT("ALTERNATIVE_STATUS_"), TEXT("FinishReason.")};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]))
            return text_from(name, prefixes[i].length);
    return name;
}

Stop stop_meaning(const Json *value) {
    if (!value || value->type == JSON_NULL)
        return STOP_ABSENT;
    Text name = without_prefix(json_string(value));
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        if (name.length == stops[i].name.length && text_equal_folded(name, stops[i].name))
            return stops[i].meaning;
    /* Gemini adds its own reason where it imitates OpenAI. */
    return text_starts_with(name, TEXT("content_filter:")) ? STOP_REFUSED : STOP_UNKNOWN;
}

Stop stop_meaning_for_gemini(const Json *value) {
    /* Past these, the Gemini API and Vertex AI number their values differently. */
    static const Stop numbered[] = {STOP_UNKNOWN, STOP_GOOD, STOP_LIMIT, STOP_REFUSED,
                                    STOP_REFUSED};
    uint64_t number;
    if (json_count(value, &number) && number < COUNT_OF(numbered))
        return numbered[number];
    return stop_meaning(value);
}
