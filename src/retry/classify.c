#include "retry/classify.h"

#include <inttypes.h>

#include "provider/reply.h"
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

static FailureKind apply_retry_hint(FailureKind kind, const Response *response) {
    if (response->again == AGAIN_NEVER)
        return FAILURE_SETUP;
    bool passes = kind == FAILURE_PASSING || kind == FAILURE_BUSY;
    if (passes && response->delay_ms > LONGEST_DELAY_MS)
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
    Reply reply = {0};
    if (parsed.value)
        reply_read(&reply, parsed.value, parser, arena);
    uint64_t status = (uint64_t)response->status;
    if (reply.http_status)
        text_to_count(json_text(reply.http_status), &status);

    Classification class = {FAILURE_PASSING, .usage = reply.usage};
    if (status && status != 200) {
        class.kind = is_out_of_quota(reply.error) ? FAILURE_SPENT : failure_of_status(status);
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
    return class;
}

Classification classify_response(const Response *response, JsonParser *parser, Arena *arena) {
    Classification class = {response->failure ? FAILURE_PASSING : FAILURE_UNSENT,
                            .what = text_of(response->failure)};
    if (response->text.data)
        class = classify_text(response, parser, arena);
    class.kind = apply_retry_hint(class.kind, response);
    if (class.kind && response->delay_ms > LONGEST_DELAY_MS)
        class.what = arena_printf(arena, "%.*s, and asks for a wait of %" PRId64 " s",
                                  TEXT_ARG(class.what), response->delay_ms / 1000);
    return class;
}
