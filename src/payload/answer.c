#include "payload/answer.h"

#include "payload/repetition.h"
#include "repair/difference.h"

#define LOOP_MESSAGE "the text was cut off while it repeated itself; more tokens would not help"

static const Json *decode(Answer answer, const DecodeOptions *options, JsonParser *parser,
                          Judgement *judgement, Arena *arena) {
    judgement->payload_text = answer.text;
    judgement->payload_at = answer.node;
    if (answer.value)
        return answer.value;
    return decode_text(options, parser, answer.text, LAYER_PAYLOAD, judgement, arena);
}

/* The answer that speaks for several: one that is cut, else the first if they agree or all fail.
 * NULL if they disagree, and then `difference` says how. */
static const Answer *representative_of(const Answers *answers, const DecodeOptions *options,
                                       JsonParser *parser, Text *difference, Arena *arena) {
    const Json *previous = NULL;
    for (size_t i = 0; i < answers->count; i++) {
        Judgement trial = {.errors.limit = 1};
        const Json *value = decode(answers->items[i], options, parser, &trial, arena);
        if (trial.reason == REASON_TRUNCATED)
            return &answers->items[i];
        if (i && !difference->data && (value || previous))
            *difference = value && previous ? difference_describe(previous, value, arena)
                                            : TEXT("in that only some of them are JSON");
        previous = value;
    }
    return difference->data ? NULL : answers->items;
}

bool answers_decode(const Answers *answers, const DecodeOptions *options, JsonParser *parser,
                    Judgement *judgement, Arena *arena) {
    Text difference = NO_TEXT;
    const Answer *answer = answers->count == 1
                               ? answers->items
                               : representative_of(answers, options, parser, &difference, arena);
    if (!answer) {
        Text message = arena_printf(arena, "the line holds %zu answers, and they differ %.*s",
                                    answers->count, TEXT_ARG(difference));
        judgement_fail(judgement, REASON_AMBIGUOUS, STAGE_PAYLOAD, CAUSE_SEVERAL_ANSWERS, message,
                       arena);
        return false;
    }
    judgement->value = decode(*answer, options, parser, judgement, arena);
    if (judgement->reason == REASON_TRUNCATED && ends_in_loop(answer->text, arena)) {
        judgement->errors.last->rule = cause_name(CAUSE_REPETITION_LOOP);
        judgement->errors.last->message = TEXT(LOOP_MESSAGE);
    }
    return judgement->value;
}

/* What the user allows has no bearing on whether more tokens would help. */
static bool is_whole(Answer answer, JsonTypes root_types, JsonParser *parser, Arena *arena) {
    DecodeOptions lenient = {
        .allowed = REPAIRS_OF_TEXT, .root_types = root_types, .allow_duplicate_keys = true};
    Judgement trial = {0};
    return decode(answer, &lenient, parser, &trial, arena);
}

/* A server may ignore the prefill, and answer whole. But what is found among prose may be only an
 * inner part of the answer that the prefill began. */
static bool stands_alone(Answer answer, JsonParser *parser, Arena *arena) {
    DecodeOptions lenient = {.allowed = REPAIRS_OF_TEXT & ~REPAIR_BIT(REPAIR_PROSE),
                             .root_types = JSON_ANY_TYPE,
                             .allow_duplicate_keys = true};
    Judgement trial = {0};
    return decode(answer, &lenient, parser, &trial, arena);
}

bool answers_join_prefill(Answers *answers, Text prefill, JsonParser *parser, Arena *arena) {
    bool any = false;
    for (size_t i = 0; i < answers->count; i++) {
        Answer *answer = &answers->items[i];
        if (answer->value || answer->is_call)
            continue;
        Buffer joined = buffer_in(arena);
        buffer_add(&joined, prefill);
        buffer_add(&joined, answer->text);
        bool is_due = !json_parse(parser, answer->text, arena).value &&
                      (json_parse(parser, buffer_text(&joined), arena).value ||
                       !stands_alone(*answer, parser, arena));
        if (is_due)
            *answer = (Answer){.text = buffer_text(&joined)};
        any |= is_due;
    }
    return any;
}

static bool fail_truncated(Judgement *judgement, Cause cause, Text message, Arena *arena) {
    Finding *error =
        judgement_fail(judgement, REASON_TRUNCATED, STAGE_PAYLOAD, cause, message, arena);
    if (judgement->payload_text.data) {
        error->layer = LAYER_PAYLOAD;
        error->at = judgement->payload_text.length;
    }
    return false;
}

bool answers_fail_in_loop(Judgement *judgement, Arena *arena) {
    return fail_truncated(judgement, CAUSE_REPETITION_LOOP, TEXT(LOOP_MESSAGE), arena);
}

bool answers_fail_at_limit(const Answers *answers, const DecodeOptions *options, JsonParser *parser,
                           Judgement *judgement, Arena *arena) {
    if (!answers->count)
        return fail_truncated(judgement, CAUSE_TOKEN_LIMIT,
                              TEXT("the model reached its token limit before it gave an answer"),
                              arena);
    for (const Answer *answer = answers->items; answer < answers->items + answers->count;
         answer++) {
        judgement->payload_text = answer->text;
        judgement->payload_at = answer->node;
        if (ends_in_loop(answer->text, arena))
            return answers_fail_in_loop(judgement, arena);
        if (!is_whole(*answer, options->root_types, parser, arena))
            return fail_truncated(judgement, CAUSE_TOKEN_LIMIT,
                                  TEXT("the text was cut off at the token limit"), arena);
    }
    return fail_truncated(
        judgement, CAUSE_WHOLE_AT_LIMIT,
        TEXT("the value is whole, but the model stopped at its token limit and may have had more"),
        arena);
}
