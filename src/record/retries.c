#include "record/retries.h"

#include "json/write.h"

static void write_retry(Buffer *out, const Retry *retry) {
    const Judgement *judgement = &retry->judgement;
    buffer_add_byte(out, '{');
    json_put_string(out, "text", judgement->payload_text);
    json_put_word(out, "result",
                  text_of(judgement->reason ? reason_names[judgement->reason]
                                            : verdict_names[VERDICT_ACCEPTED]));
    findings_put(out, "errors", &judgement->errors);
    if (retry->is_resent)
        json_put_boolean(out, "resent", true);
    json_put_string(out, "model", judgement->model);
    if (retry->max_tokens && judgement->reason == REASON_TRUNCATED)
        json_put_count(out, "max_tokens", retry->max_tokens);
    if (retry->latency_ms >= 0)
        json_put_count(out, "latency_ms", (uint64_t)retry->latency_ms);
    usage_put(out, &judgement->usage);
    buffer_add_byte(out, '}');
}

void retries_put(Buffer *out, const Retries *retries) {
    if (!retries->count)
        return;
    json_put_open(out, "retries", '[');
    for (size_t i = 0; i < retries->count; i++) {
        json_write_comma(out);
        if (retries->items[i].stored)
            json_write(out, retries->items[i].stored);
        else
            write_retry(out, &retries->items[i]);
    }
    buffer_add_byte(out, ']');
}

Retries retries_read(const Json *array, Arena *arena) {
    Retries retries = {0};
    if (!json_is(array, JSON_ARRAY))
        return retries;
    JSON_EACH_ELEMENT (stored, array) {
        int reason =
            text_index(json_string(json_get(stored, "result")), reason_names, REASON_COUNT);
        Retry *retry = ARENA_PUSH(arena, retries.items, retries.count);
        uint64_t latency;
        retry->stored = stored;
        retry->is_resent = json_is_true(json_get(stored, "resent"));
        retry->latency_ms =
            json_count(json_get(stored, "latency_ms"), &latency) ? (int64_t)latency : -1;
        retry->judgement = (Judgement){.reason = reason < 0 ? REASON_NONE : (Reason)reason,
                                       .errors = findings_read(json_get(stored, "errors"), arena),
                                       .payload_text = json_string(json_get(stored, "text")),
                                       .model = json_string(json_get(stored, "model")),
                                       .usage = usage_read(json_get(stored, "usage"))};
        json_count(json_get(stored, "max_tokens"), &retry->max_tokens);
    }
    return retries;
}
