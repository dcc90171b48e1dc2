#include "retry/classify.h"

#include <inttypes.h>
#include <stdlib.h>

#include "provider/reply.h"
#include "json/number.h"
#include "json/screen.h"
#include "json/write.h"

enum { LONGEST_DELAY_MS = 120000, LONGEST_DETAIL = 300 };

static FailureKind failure_of_status(uint64_t status) {
    switch (status) {
    case 401:
    case 403:
    case 404:
    case 405:
        return FAILURE_SETUP;
    case 402:
        return FAILURE_SPENT;
    case 429:
    case 498: /* Groq has no spare capacity */
    case 529: /* nor has Anthropic */
        return FAILURE_BUSY;
    case 408:
    case 409:
        return FAILURE_PASSING;
    default:
        if (status / 100 == 3)
            return FAILURE_SETUP;
        return status / 100 == 4 ? FAILURE_REQUEST : FAILURE_PASSING;
    }
}

static bool is_out_of_quota(const Json *error) {
    return text_is(json_string(json_get(error, "code")), "insufficient_quota") ||
           text_is(json_string(json_get(error, "type")), "insufficient_quota");
}

/* Google's errors have a list of details, each with members of its own. */
static const Json *find_detail(const Json *error, const char *name) {
    const Json *details = json_get(error, "details");
    if (json_is(details, JSON_ARRAY))
        JSON_EACH_ELEMENT (detail, details)
            if (json_get(detail, name))
                return json_get(detail, name);
    return NULL;
}

static FailureKind failure_of_error(uint64_t status, const Json *error) {
    if (is_out_of_quota(error))
        return FAILURE_SPENT;
    /* OpenRouter's moderation has flagged this one request. */
    if (status == 403 && json_get(json_get(error, "metadata"), "reasons"))
        return FAILURE_REQUEST;
    /* Google answers a wrong key with 400. */
    if (text_is(json_string(find_detail(error, "reason")), "API_KEY_INVALID"))
        return FAILURE_SETUP;
    return failure_of_status(status);
}

/* A duration such as "8s" or "0.25s". */
static int64_t delay_in_error(const Json *error, Arena *arena) {
    Text delay = json_string(find_detail(error, "retryDelay"));
    if (!text_ends_with(delay, TEXT("s")) ||
        !number_is_valid(text_slice(delay, 0, delay.length - 1)))
        return 0;
    double delay_ms = 1000 * strtod(arena_copy(arena, delay).data, NULL);
    return delay_ms <= 0 ? 0 : delay_ms < INT32_MAX ? (int64_t)delay_ms : INT32_MAX;
}

/* Reasoning models refuse settings that others need. */
static const char *advise(Text detail, const Json *error) {
    if (text_is(json_string(json_get(error, "param")), "temperature") ||
        (detail.data && text_find(detail, TEXT("emperature"))))
        return "--temperature none leaves that setting out";
    if (detail.data && text_find(detail, TEXT("max_tokens")) &&
        text_find(detail, TEXT("max_completion_tokens")))
        return "--max-tokens-name sets the name of that limit";
    return NULL;
}

static FailureKind apply_retry_hint(FailureKind kind, const Response *response, int64_t delay_ms) {
    if (response->again == AGAIN_NEVER)
        return FAILURE_SETUP;
    bool passes = kind == FAILURE_PASSING || kind == FAILURE_BUSY;
    if (passes && delay_ms > LONGEST_DELAY_MS)
        return FAILURE_SPENT;
    if (passes && response->again == AGAIN_NO)
        return FAILURE_REQUEST;
    return kind == FAILURE_REQUEST && response->again == AGAIN_YES ? FAILURE_PASSING : kind;
}

static Text quote(const Json *words, Arena *arena) {
    bool shortened;
    return words ? json_abridge(words, LONGEST_DETAIL, &shortened, arena) : NO_TEXT;
}

/* Servers that are built on FastAPI say `detail`. */
static Text detail_of(const Reply *reply, Arena *arena) {
    const Json *words = json_get(reply->error ? reply->error : reply->response, "message");
    if (!words)
        words = reply->error ? reply->error : json_get(reply->response, "detail");
    return quote(words, arena);
}

/* A proxy's page of HTML would say nothing in its first few hundred bytes. */
static Text detail_of_plain_text(Text body, Arena *arena) {
    Json words = json_scalar(JSON_STRING, text_trim(body));
    bool is_prose = words.length && json_text(&words).data[0] != '<' && text_is_utf8(body);
    return quote(is_prose ? &words : NULL, arena);
}

static Classification classify_text(const Response *response, JsonParser *parser, Arena *arena) {
    JsonResult parsed = json_parse(parser, text_skip_bom(response->text), arena);
    /* Where Gemini imitates OpenAI, its errors come in an array. */
    if (json_get(json_element(parsed.value, 0), "error"))
        parsed.value = json_element(parsed.value, 0);
    Reply reply = {0};
    if (parsed.value)
        reply_read(&reply, parsed.value, parser, arena);
    uint64_t status = (uint64_t)response->status;
    if (reply.http_status)
        text_to_count(json_text(reply.http_status), &status);

    Classification class = {FAILURE_PASSING, .usage = reply.usage,
                            .delay_ms = delay_in_error(reply.error, arena)};
    if (status && status != 200) {
        class.kind = failure_of_error(status, reply.error);
        class.what = arena_printf(arena, "answered with HTTP status %" PRIu64 "%s", status,
                                  status == 401 ? ": the API key is wrong or missing" : "");
    } else if (!parsed.value) {
        class.what = TEXT("answered with a body that is not JSON");
    } else if (reply.error || reply.batch_result) {
        class.what = TEXT("answered with an error");
    } else if (!reply.shape) {
        class.what = TEXT("answered with JSON that is no model's response");
    } else {
        return (Classification){.reply = parsed.value, .usage = reply.usage};
    }
    /* The words of a 401 tend to quote a part of the key. */
    if (status != 401 && parsed.value)
        class.detail = detail_of(&reply, arena);
    else if (status != 401 && status >= 400)
        class.detail = detail_of_plain_text(response->text, arena);
    if (class.kind == FAILURE_REQUEST)
        class.advice = advise(class.detail, reply.error);
    return class;
}

Classification classify_response(const Response *response, JsonParser *parser, Arena *arena) {
    Classification class = {response->failure ? FAILURE_PASSING : FAILURE_UNSENT,
                            .what = text_of(response->failure)};
    if (response->text.data)
        class = classify_text(response, parser, arena);
    if (response->delay_ms)
        class.delay_ms = response->delay_ms;
    class.kind = apply_retry_hint(class.kind, response, class.delay_ms);
    if (class.kind && class.delay_ms > LONGEST_DELAY_MS)
        class.what = arena_printf(arena, "%.*s, and asks for a wait of %" PRId64 " s",
                                  TEXT_ARG(class.what), class.delay_ms / 1000);
    return class;
}
