/* A member with two spellings has two rows: SDKs dump in snake_case what the wire has in
 * camelCase. Reasoning has no row anywhere, and so is never read. */
#include "provider/shapes.h"

#include "json/pointer.h"

// clang-format off

#define LEAF(name, role) {TEXT_INIT(name), ROLE_##role, NULL}
#define NODE(name, role, inner) {TEXT_INIT(name), ROLE_##role, inner}
#define FIELDS(name, ...) static const Field name[] = {__VA_ARGS__, {{NULL, 0}}}

/* Bedrock's InvokeModel adds it to any model's body. */
#define GUARDRAIL LEAF("amazon-bedrock-guardrailAction", GUARDRAIL)

/* Wrappers. */
FIELDS(failure, LEAF("error", ERROR));
FIELDS(http_response,
    NODE("body", WRAPPER, failure),
    LEAF("status_code", HTTP_STATUS),
    LEAF("statusCode", HTTP_STATUS),
    LEAF("error", ERROR));
FIELDS(batch_result,
    LEAF("type", BATCH_RESULT),
    NODE("message", WRAPPER, failure),
    LEAF("error", ERROR));
FIELDS(xai_response, NODE("chat_get_completion", WRAPPER, failure));
FIELDS(xai_result, NODE("response", WRAPPER, xai_response), LEAF("error", ERROR));
FIELDS(wrapper,
    NODE("response", WRAPPER, http_response),
    NODE("result", WRAPPER, batch_result),
    NODE("modelOutput", WRAPPER, failure),
    NODE("batch_result", WRAPPER, xai_result),
    LEAF("error", ERROR));

const Field *const wrapper_fields = wrapper;

/* What several providers share. */
FIELDS(text, LEAF("text", TEXT));
FIELDS(refusal, LEAF("refusal", REFUSAL));
FIELDS(arguments, LEAF("arguments", ARGUMENTS));
FIELDS(input_as_text, LEAF("input", ARGUMENTS));
FIELDS(input_as_value, LEAF("input", INPUT));
FIELDS(usage,
    LEAF("input_tokens", TOKENS_IN),
    LEAF("output_tokens", TOKENS_OUT),
    LEAF("output_tokens_details", OUTPUT_DETAILS));
FIELDS(text_blocks,
    NODE("text", GROUP, text),
    NODE("output_text", GROUP, text),
    NODE("refusal", GROUP, refusal));
FIELDS(tool_call, NODE("function", CALL, arguments), NODE("custom", CALL, input_as_text));
FIELDS(chat_message,
    LEAF("content", TEXT),
    NODE("content", BLOCKS, text_blocks),
    LEAF("refusal", REFUSAL),
    NODE("tool_calls", GROUP, tool_call),
    NODE("toolCalls", GROUP, tool_call),
    NODE("function_call", CALL, arguments));

/* OpenAI's chat and text completions, and all that imitate them. */
FIELDS(choice,
    NODE("message", GROUP, chat_message),
    LEAF("text", TEXT),
    LEAF("finish_reason", STOP), LEAF("finishReason", STOP),
    LEAF("stop_reason", SPARE_STOP), /* Bedrock's DeepSeek; in vLLM it is the stop string */
    LEAF("error", ERROR));
FIELDS(chat_usage,
    LEAF("prompt_tokens", TOKENS_IN),
    LEAF("completion_tokens", TOKENS_OUT),
    LEAF("completion_tokens_details", OUTPUT_DETAILS),
    LEAF("promptTokens", TOKENS_IN), LEAF("completionTokens", TOKENS_OUT),
    LEAF("precached_prompt_tokens", TOKENS_IN)); /* GigaChat's `prompt_tokens` leaves these out */
FIELDS(chat,
    LEAF("id", ID),
    LEAF("model", MODEL),
    NODE("choices", CHOICES, choice),
    NODE("usage", GROUP, chat_usage),
    GUARDRAIL);

/* OpenAI's Responses. */
FIELDS(output_message, NODE("content", BLOCKS, text_blocks), LEAF("status", STOP));
FIELDS(output_call, LEAF("arguments", ARGUMENTS), LEAF("status", STOP));
FIELDS(output_items,
    NODE("message", MESSAGES, output_message),
    NODE("function_call", CALL, output_call),
    NODE("custom_tool_call", CALL, input_as_text));
FIELDS(incomplete_details, LEAF("reason", STOP));
FIELDS(responses,
    LEAF("id", ID),
    LEAF("model", MODEL),
    NODE("output", BLOCKS, output_items),
    LEAF("status", STOP),
    NODE("incomplete_details", GROUP, incomplete_details),
    NODE("usage", GROUP, usage));

/* Anthropic's messages, and its older text completions. */
FIELDS(claude_blocks,
    NODE("text", GROUP, text),
    NODE("tool_use", CALL, input_as_value),
    LEAF("server_tool_use", OWN_CALL), LEAF("mcp_tool_use", OWN_CALL));
FIELDS(claude_usage,
    LEAF("input_tokens", TOKENS_IN),
    LEAF("cache_creation_input_tokens", TOKENS_IN),
    LEAF("cache_read_input_tokens", TOKENS_IN),
    LEAF("output_tokens", TOKENS_OUT));
FIELDS(claude,
    LEAF("id", ID),
    LEAF("model", MODEL),
    NODE("content", BLOCKS, claude_blocks),
    LEAF("completion", TEXT),
    LEAF("stop_reason", STOP),
    NODE("usage", GROUP, claude_usage),
    GUARDRAIL);

/* Gemini. */
FIELDS(gemini_call, LEAF("args", INPUT));
FIELDS(gemini_part,
    LEAF("text", TEXT),
    NODE("functionCall", CALL, gemini_call), NODE("function_call", CALL, gemini_call),
    LEAF("executableCode", OWN_CALL), LEAF("executable_code", OWN_CALL),
    LEAF("toolCall", OWN_CALL), LEAF("tool_call", OWN_CALL));
FIELDS(gemini_content, NODE("parts", PARTS, gemini_part));
FIELDS(gemini_candidate,
    NODE("content", GROUP, gemini_content),
    LEAF("finishReason", GEMINI_STOP), LEAF("finish_reason", GEMINI_STOP));
FIELDS(gemini_feedback, LEAF("blockReason", BLOCK_REASON), LEAF("block_reason", BLOCK_REASON));
FIELDS(gemini_usage,
    LEAF("promptTokenCount", TOKENS_IN), LEAF("prompt_token_count", TOKENS_IN),
    LEAF("toolUsePromptTokenCount", TOKENS_IN), LEAF("tool_use_prompt_token_count", TOKENS_IN),
    LEAF("candidatesTokenCount", TOKENS_OUT), LEAF("candidates_token_count", TOKENS_OUT),
    LEAF("thoughtsTokenCount", TOKENS_OUT), LEAF("thoughts_token_count", TOKENS_OUT));
FIELDS(gemini,
    NODE("candidates", CHOICES, gemini_candidate),
    LEAF("responseId", ID), LEAF("response_id", ID),
    LEAF("modelVersion", MODEL), LEAF("model_version", MODEL),
    NODE("usageMetadata", GROUP, gemini_usage), NODE("usage_metadata", GROUP, gemini_usage),
    NODE("promptFeedback", GROUP, gemini_feedback), NODE("prompt_feedback", GROUP, gemini_feedback));

/* Gemini's Interactions. */
FIELDS(interaction_output, NODE("content", BLOCKS, text_blocks), LEAF("error", ERROR));
FIELDS(interaction_steps,
    NODE("model_output", MESSAGES, interaction_output),
    NODE("function_call", CALL, arguments),
    LEAF("user_input", NEW_TURN), LEAF("function_result", NEW_TURN));
FIELDS(interaction_usage,
    LEAF("total_input_tokens", TOKENS_IN), LEAF("total_tool_use_tokens", TOKENS_IN),
    LEAF("total_output_tokens", TOKENS_OUT), LEAF("total_thought_tokens", TOKENS_OUT));
FIELDS(interaction,
    LEAF("id", ID),
    LEAF("model", MODEL),
    NODE("steps", BLOCKS, interaction_steps),
    LEAF("status", STOP),
    NODE("usage", GROUP, interaction_usage));

/* Vertex AI's predictions. */
FIELDS(prediction_safety, LEAF("blocked", REFUSAL));
FIELDS(prediction_candidate, LEAF("content", TEXT));
FIELDS(prediction,
    LEAF("content", TEXT),
    NODE("candidates", CHOICES, prediction_candidate),
    NODE("safetyAttributes", GROUP, prediction_safety));
FIELDS(predictions, NODE("predictions", PREDICTIONS, prediction));

/* Bedrock's Converse, and Nova's own body. */
FIELDS(converse_citation, NODE("content", GROUP, text));
FIELDS(converse_block,
    LEAF("text", TEXT),
    NODE("toolUse", CALL, input_as_value),
    NODE("citationsContent", GROUP, converse_citation));
FIELDS(converse_message, NODE("content", GROUP, converse_block));
FIELDS(converse_output, NODE("message", GROUP, converse_message));
FIELDS(converse_usage,
    LEAF("inputTokens", TOKENS_IN),
    LEAF("cacheReadInputTokens", CACHE_READ), LEAF("cacheReadInputTokenCount", CACHE_READ),
    LEAF("cacheWriteInputTokens", CACHE_WRITE), LEAF("cacheWriteInputTokenCount", CACHE_WRITE),
    LEAF("outputTokens", TOKENS_OUT));
FIELDS(converse,
    NODE("output", GROUP, converse_output),
    LEAF("stopReason", STOP),
    NODE("usage", GROUP, converse_usage),
    GUARDRAIL);

/* The models' own bodies, which Bedrock's InvokeModel passes on. */
FIELDS(llama,
    LEAF("generation", TEXT),
    LEAF("stop_reason", STOP),
    LEAF("prompt_token_count", TOKENS_IN),
    LEAF("generation_token_count", TOKENS_OUT),
    GUARDRAIL);
FIELDS(titan_result,
    LEAF("outputText", TEXT),
    LEAF("completionReason", STOP),
    LEAF("tokenCount", TOKENS_OUT));
FIELDS(titan,
    NODE("results", CHOICES, titan_result),
    LEAF("inputTextTokenCount", TOKENS_IN),
    GUARDRAIL);

/* Mistral's body on Bedrock, and vLLM's RequestOutput, which has all its members and more. */
FIELDS(output,
    LEAF("text", TEXT),
    LEAF("finish_reason", STOP),
    LEAF("stop_reason", SPARE_STOP),
    LEAF("token_ids", TOKEN_IDS_OUT));
FIELDS(outputs,
    NODE("outputs", CHOICES, output),
    LEAF("request_id", ID),
    LEAF("finished", DONE),
    LEAF("prompt_token_ids", TOKEN_IDS_IN),
    GUARDRAIL);

/* Cohere's generate, and both versions of its chat. */
FIELDS(cohere_call, LEAF("parameters", INPUT));
FIELDS(cohere_usage, NODE("tokens", GROUP, usage));
FIELDS(cohere,
    LEAF("text", TEXT),
    NODE("tool_calls", CALL, cohere_call),
    LEAF("finish_reason", STOP),
    NODE("generations", CHOICES, choice),
    NODE("meta", GROUP, cohere_usage),
    GUARDRAIL);
FIELDS(cohere_v2,
    LEAF("id", ID),
    NODE("message", MESSAGES, chat_message),
    LEAF("finish_reason", STOP),
    NODE("usage", GROUP, cohere_usage));

/* The /completion of llama.cpp's server. Older versions have flags for `stop_type`. */
FIELDS(llama_cpp,
    LEAF("content", TEXT),
    LEAF("model", MODEL),
    LEAF("stop", DONE),
    LEAF("stop_type", STOP),
    LEAF("stopped_eos", FINISHED), LEAF("stopped_word", FINISHED), LEAF("stopped_limit", AT_LIMIT),
    LEAF("truncated", AT_LIMIT), /* the context was full */
    LEAF("tokens_evaluated", TOKENS_IN),
    LEAF("tokens_predicted", TOKENS_OUT));

/* DashScope. The parts of a multimodal message have no `type`. */
FIELDS(dashscope_message,
    LEAF("content", TEXT),
    NODE("content", GROUP, text),
    NODE("tool_calls", GROUP, tool_call));
FIELDS(dashscope_choice, NODE("message", GROUP, dashscope_message), LEAF("finish_reason", STOP));
FIELDS(dashscope_output,
    LEAF("text", TEXT),
    LEAF("finish_reason", STOP),
    NODE("choices", CHOICES, dashscope_choice));
FIELDS(dashscope,
    LEAF("request_id", ID),
    LEAF("status_code", HTTP_STATUS),
    NODE("output", GROUP, dashscope_output),
    NODE("usage", GROUP, usage));

/* Ollama's chat and generate. */
FIELDS(ollama,
    LEAF("model", MODEL),
    NODE("message", GROUP, chat_message),
    LEAF("response", TEXT),
    NODE("tool_calls", GROUP, tool_call),
    LEAF("done", DONE),
    LEAF("done_reason", STOP),
    LEAF("prompt_eval_count", TOKENS_IN),
    LEAF("eval_count", TOKENS_OUT));

/* GigaChat's second shape; its first is OpenAI's. */
FIELDS(gigachat_part, LEAF("text", TEXT), NODE("function_call", CALL, arguments));
FIELDS(gigachat_message,
    LEAF("content", TEXT),
    NODE("content", GROUP, gigachat_part),
    NODE("function_call", CALL, arguments),
    LEAF("finish_reason", STOP));
FIELDS(gigachat,
    LEAF("model", MODEL),
    NODE("messages", MESSAGES, gigachat_message),
    LEAF("finish_reason", STOP),
    NODE("usage", GROUP, usage));

/* YandexGPT. */
FIELDS(yandex_call, NODE("functionCall", CALL, arguments));
FIELDS(yandex_calls, NODE("toolCalls", GROUP, yandex_call));
FIELDS(yandex_message, LEAF("text", TEXT), NODE("toolCallList", GROUP, yandex_calls));
FIELDS(yandex_alternative, NODE("message", GROUP, yandex_message), LEAF("status", STOP));
FIELDS(yandex_usage, LEAF("inputTextTokens", TOKENS_IN), LEAF("completionTokens", TOKENS_OUT));
FIELDS(yandex,
    NODE("alternatives", CHOICES, yandex_alternative),
    LEAF("modelVersion", MODEL),
    NODE("usage", GROUP, yandex_usage));

// clang-format on

/* The first that fits is taken. */
static const ReplyShape shapes[] = {
    {TEXT_INIT("choices"), JSON_ARRAY, NULL, VENDOR_OPENAI | VENDOR_GIGACHAT, chat},
    {TEXT_INIT("content"), JSON_ARRAY, "stop_reason", VENDOR_ANTHROPIC, claude},
    {TEXT_INIT("candidates"), JSON_ARRAY, NULL, VENDOR_GEMINI, gemini},
    {TEXT_INIT("output"), JSON_ARRAY, "status", VENDOR_OPENAI, responses},
    {TEXT_INIT("output"), JSON_OBJECT, "stopReason", VENDOR_BEDROCK, converse},
    {TEXT_INIT("done"), JSON_BOOLEAN, "model", VENDOR_OLLAMA, ollama},
    {TEXT_INIT("alternatives"), JSON_ARRAY, NULL, VENDOR_YANDEX, yandex},
    {TEXT_INIT("incomplete_details"), JSON_OBJECT, "status", VENDOR_OPENAI, responses},
    {TEXT_INIT("promptFeedback"), JSON_OBJECT, NULL, VENDOR_GEMINI, gemini},
    {TEXT_INIT("prompt_feedback"), JSON_OBJECT, NULL, VENDOR_GEMINI, gemini},
    {TEXT_INIT("usageMetadata"), JSON_OBJECT, NULL, VENDOR_GEMINI, gemini},
    {TEXT_INIT("usage_metadata"), JSON_OBJECT, "model_version", VENDOR_GEMINI, gemini},
    {TEXT_INIT("completion"), JSON_STRING, "stop_reason", VENDOR_ANTHROPIC, claude},
    {TEXT_INIT("generation"), JSON_STRING, "stop_reason", VENDOR_BEDROCK, llama},
    {TEXT_INIT("results"), JSON_ARRAY, "inputTextTokenCount", VENDOR_BEDROCK, titan},
    {TEXT_INIT("outputs"), JSON_ARRAY, NULL, VENDOR_BEDROCK, outputs},
    {TEXT_INIT("generations"), JSON_ARRAY, NULL, VENDOR_BEDROCK, cohere},
    {TEXT_INIT("text"), JSON_STRING, "finish_reason", VENDOR_BEDROCK, cohere},
    {TEXT_INIT("messages"), JSON_ARRAY, "finish_reason", VENDOR_GIGACHAT, gigachat},
    {TEXT_INIT("messages"), JSON_ARRAY, "usage", VENDOR_GIGACHAT, gigachat},
    {TEXT_INIT("steps"), JSON_ARRAY, "status", VENDOR_GEMINI, interaction},
    {TEXT_INIT("predictions"), JSON_ARRAY, NULL, VENDOR_GEMINI, predictions},
    {TEXT_INIT("message"), JSON_OBJECT, "finish_reason", VENDOR_OTHER, cohere_v2},
    {TEXT_INIT("output"), JSON_OBJECT, "request_id", VENDOR_OTHER, dashscope},
    {TEXT_INIT("stop"), JSON_BOOLEAN, "content", VENDOR_OTHER, llama_cpp},
};

const ReplyShape *shape_of(const Json *response) {
    for (const ReplyShape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
        if (json_is(json_member(response, shape->marker), shape->marker_type) &&
            (!shape->companion || json_get(response, shape->companion)))
            return shape;
    return NULL;
}

bool is_request(const Json *line) {
    if (json_get(line, "response") || json_get(line, "modelOutput"))
        return false;
    return json_get(line, "request") || json_get(line, "modelInput") ||
           (json_get(line, "custom_id") && (json_get(line, "body") || json_get(line, "params")));
}

const Json *request_id_of(const Json *line) {
    /* `id` is last, since beside any of the others it is the provider's own. */
    static const Text keys[] = {TEXT_INIT("custom_id"), TEXT_INIT("key"),
                                TEXT_INIT("recordId"),  TEXT_INIT("customId"),
                                TEXT_INIT("record_id"), TEXT_INIT("batch_request_id"),
                                TEXT_INIT("id")};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Json *id = json_member(line, keys[i]);
        if (id && id->type != JSON_NULL)
            return id;
    }
    /* Vertex AI echoes a request's labels, and Gemini's inline results its metadata. */
    const Json *label = pointer_get(line, TEXT("/request/labels/custom_id"));
    return label ? label : pointer_get(line, TEXT("/metadata/key"));
}
