/* The order of judgement: the provider's error, a refusal, its word that the answer was cut, and
 * only then the answer itself. */
#include "payload/payload.h"

#include "payload/answer.h"
#include "payload/call_list.h"
#include "provider/unread_calls.h"
#include "repair/latex.h"
#include "repair/markers.h"
#include "json/compare.h"
#include "json/pointer.h"
#include "json/write.h"

enum { LONGEST_QUOTE = 300, DEEPEST_ERROR = 4 };

/* `got` may be NULL. Returns false. */
static bool fail_payload(Judgement *judgement, Reason reason, Cause cause, Text message,
                         const Json *got, Arena *arena) {
    Finding *error = judgement_fail(judgement, reason, STAGE_PAYLOAD, cause, message, arena);
    if (got)
        finding_set_got(error, got, arena);
    return false;
}

static Text quote(const Json *value, Arena *arena) {
    bool shortened;
    return json_abridge(value, LONGEST_QUOTE, &shortened, arena);
}

/* The sentence in an error, which providers wrap up to three times; else its code; else NULL. */
static const Json *message_of(const Json *error, int depth) {
    static const char *const keys[] = {"error", "message", "errorMessage", "code", "type"};
    if (json_string(error).length)
        return error;
    const Json *sentence = NULL;
    for (size_t i = 0; error && depth < DEEPEST_ERROR && !sentence && i < COUNT_OF(keys); i++)
        sentence = message_of(json_get(error, keys[i]), depth + 1);
    return sentence;
}

static bool fail_request(const Reply *reply, Judgement *judgement, Arena *arena) {
    Buffer message = buffer_in(arena);
    buffer_add(&message, TEXT("the request failed"));
    if (reply->http_status)
        buffer_printf(&message, " with HTTP status %.*s",
                      TEXT_ARG(quote(reply->http_status, arena)));
    const Json *detail = reply->error ? reply->error : reply->batch_result;
    const Json *sentence = message_of(detail ? detail : reply->response, 0);
    if (sentence)
        buffer_printf(&message, ": %.*s", TEXT_ARG(quote(sentence, arena)));
    return fail_payload(judgement, REASON_PROVIDER_ERROR, CAUSE_REQUEST_FAILED,
                        buffer_text(&message), detail ? detail : reply->http_status, arena);
}

/* The message is `before`, the stop value, and `after`. */
static bool fail_stop(const Reply *reply, Reason reason, const char *before, const char *after,
                      Judgement *judgement, Arena *arena) {
    Text message =
        arena_printf(arena, "%s%.*s%s", before, TEXT_ARG(quote(reply->stop_value, arena)), after);
    return fail_payload(judgement, reason, CAUSE_STOP_REASON, message, reply->stop_value, arena);
}

/* Whether the provider has nothing against the answer, the limit of tokens aside. */
static bool check_provider_status(const Reply *reply, Judgement *judgement, Arena *arena) {
    if (reply->error || reply->http_status || reply->batch_result)
        return fail_request(reply, judgement, arena);
    if (reply->stop == STOP_FAILED)
        return fail_stop(reply, REASON_PROVIDER_ERROR, "the model did not finish: it stopped with ",
                         "", judgement, arena);
    if (reply->stop == STOP_UNKNOWN)
        return fail_stop(reply, REASON_PROVIDER_ERROR, "the stop reason ",
                         " is not one that jlsift knows", judgement, arena);
    if (reply->refusal)
        return fail_payload(judgement, REASON_REFUSAL, CAUSE_REFUSED,
                            arena_printf(arena, "the request was refused: %.*s",
                                         TEXT_ARG(quote(reply->refusal, arena))),
                            reply->refusal, arena);
    if (reply->stop == STOP_REFUSED)
        return fail_stop(reply, REASON_REFUSAL, "the answer was refused or filtered: ", "",
                         judgement, arena);
    if (reply->stop == STOP_UNFINISHED)
        return fail_payload(judgement, REASON_TRUNCATED, CAUSE_UNFINISHED,
                            TEXT("the line is a piece of a stream, not a finished answer"), NULL,
                            arena);
    return true;
}

static Answers answers_at(const Json *line, Text pointer, Arena *arena) {
    const Json *member = pointer_get(line, pointer);
    Text text = json_string(member);
    if (!member || member->type == JSON_NULL ||
        (text.data && text_skip_space(text, 0) == text.length))
        return (Answers){0};
    Answer *answer = ARENA_NEW(arena, Answer);
    *answer = text.data ? (Answer){.text = text, .node = member}
                        : (Answer){.value = member, .node = member};
    return (Answers){answer, 1};
}

/* Returns whether the provider, if there is one, sends such lines. */
static bool read_line(const PayloadOptions *options, JsonParser *parser, const Json *line,
                      Reply *reply, Arena *arena) {
    bool known = true;
    if (options->provider) {
        reply_read(reply, line, parser, arena);
        known = reply->shape && provider_sends(options->provider, line, reply->shape);
        if (reply->shape && !known)
            *reply = (Reply){.shape = reply->shape, .id = reply->id};
    }
    if (options->payload_pointer.data) {
        reply->answers = answers_at(line, options->payload_pointer, arena);
        reply->has_empty_call = false;
    } else if (!options->provider) {
        reply->answers = (Answers){ARENA_NEW(arena, Answer), 1};
        reply->answers.items->value = line;
    }
    if (options->id_pointer.data)
        reply->id = pointer_get(line, options->id_pointer);
    if (options->stop_pointer.data) {
        reply->stop_value = pointer_get(line, options->stop_pointer);
        reply->stop = stop_meaning(reply->stop_value);
    }
    return known;
}

static Text explain_silence(const Reply *reply, JsonParser *parser, const Json *line,
                            Arena *arena) {
    if (reply->has_empty_call)
        return TEXT("the model called a tool with empty arguments");
    const Json *reasoning = reply_reasoning(reply);
    if (!reasoning)
        return TEXT("the model gave no text or tool call");
    const Json *value = json_parse(parser, json_text(reasoning), arena).value;
    if (!value || value->type < JSON_ARRAY || !json_holds(line, reasoning))
        return TEXT("the model gave its reasoning, and then no answer");
    return arena_printf(arena,
                        "the answer is empty, and the model wrote JSON as its reasoning; turn "
                        "thinking off, or read it with --payload %.*s",
                        TEXT_ARG(pointer_of(line, reasoning, arena)));
}

static bool fail_without_answer(const PayloadOptions *options, const Reply *reply, bool known,
                                JsonParser *parser, Judgement *judgement, Arena *arena) {
    Text pointer = options->payload_pointer, message;
    if (pointer.data) {
        const Json *member = pointer_get(judgement->line, pointer);
        message = arena_printf(arena, "the payload, %.*s, is %s", TEXT_ARG(pointer),
                               !member                     ? "absent"
                               : member->type == JSON_NULL ? "null"
                                                           : "blank");
    } else if (!known) {
        return fail_payload(
            judgement, REASON_NO_PAYLOAD, CAUSE_UNKNOWN_SHAPE,
            provider_explain_mismatch(options->provider, judgement->line, reply->shape, arena),
            NULL, arena);
    } else {
        message = explain_silence(reply, parser, judgement->line, arena);
    }
    bool is_normal = !pointer.data && reply->stop == STOP_GOOD;
    return fail_payload(judgement, REASON_NO_PAYLOAD, CAUSE_NO_ANSWER, message,
                        is_normal ? reply->stop_value : NULL, arena);
}

/* Without a stop reason nothing vouches that the model had finished. */
static bool fail_without_stop(const PayloadOptions *options, Judgement *judgement, Arena *arena) {
    Text message = TEXT("the line has no stop reason, so the answer may be unfinished");
    if (options->stop_pointer.data)
        message = arena_printf(arena, "the line has no stop reason at %.*s",
                               TEXT_ARG(options->stop_pointer));
    return fail_payload(judgement, REASON_PROVIDER_ERROR, CAUSE_STOP_REASON, message, NULL, arena);
}

/* So that nobody raises the token limit in vain. */
static void note_normal_stop(const Reply *reply, Judgement *judgement, Arena *arena) {
    Finding *error = judgement->errors.last;
    if (judgement->reason != REASON_TRUNCATED || reply->stop != STOP_GOOD ||
        !finding_is(error, CAUSE_CUT_OFF))
        return;
    Text stop = finding_set_got(error, reply->stop_value, arena);
    error->message = arena_printf(arena, "%.*s, though the model stopped normally, with %.*s",
                                  TEXT_ARG(error->message), TEXT_ARG(stop));
}

static void join_prefill(const PayloadOptions *options, Answers *answers, JsonParser *parser,
                         Judgement *judgement, Arena *arena) {
    const Request *request =
        options->prefilled ? requests_find(options->prefilled, judgement->id, arena) : NULL;
    Text prefill = request ? request->prefill : judgement->prefill;
    bool is_joined = prefill.data && (options->provider || options->payload_pointer.data) &&
                     answers_join_prefill(answers, prefill, parser, arena);
    judgement->prefill = is_joined ? prefill : NO_TEXT;
    if (is_joined)
        repairs_add(&judgement->repairs, REPAIR_PREFILL, arena);
}

static bool lacks_stop(const PayloadOptions *options, const Reply *reply, bool known) {
    return reply->stop == STOP_ABSENT &&
           (options->stop_pointer.data || (options->provider && known && !reply->never_has_stop));
}

/* Choices are alternatives, and not calls made together: each must make the calls of the first. */
static bool check_other_choices(const Json *choices, const DecodeOptions *options,
                                JsonParser *parser, Judgement *judgement, Arena *arena) {
    const Json *first = NULL;
    JSON_EACH_ELEMENT (choice, choices) {
        ToolCalls calls = {0};
        Judgement trial = {.errors.limit = 1};
        calls_find(&calls, choice, arena);
        call_list_decode(&calls, options, parser, &trial, arena);
        if (choice == choices + 1)
            first = trial.value;
        else if (first && !(trial.value && json_equal(first, trial.value, arena)))
            return fail_payload(judgement, REASON_AMBIGUOUS, CAUSE_SEVERAL_ANSWERS,
                                TEXT("the line holds several answers, and their calls differ"),
                                NULL, arena);
    }
    return true;
}

/* For an answer that is itself a list of calls, a call or a message. */
static bool read_written_calls(const PayloadOptions *options, const Reply *reply, ToolCalls *calls,
                               JsonParser *parser, Judgement *judgement, Arena *arena) {
    if (!answers_decode(&reply->answers, &options->decode, parser, judgement, arena))
        return false;
    calls_read(calls, judgement->value, arena);
    judgement->value = NULL;
    return true;
}

static bool fail_calls_at_limit(const PayloadOptions *options, const Reply *reply,
                                const ToolCalls *calls, JsonParser *parser, Judgement *judgement,
                                Arena *arena) {
    if (!calls->count)
        return answers_fail_at_limit(&reply->answers, &options->decode, parser, judgement, arena);
    judgement->schemas.first = json_string(calls->items[calls->count - 1].name);
    Answer cut = {.text = call_list_cut_text(calls, arena)};
    return answers_fail_at_limit(&(Answers){&cut, 1}, &options->decode, parser, judgement, arena);
}

/* A transcript need not have a call, so one that was not read would pass unchecked. */
static bool check_all_read(ToolCalls read, const Json *choices, Judgement *judgement,
                           Arena *arena) {
    if (choices) /* those after the first were compared with it */
        calls_find(&read, choices, arena);
    const Json *unread = calls_find_unread(&read, judgement->line, markers_show_call, arena);
    if (!unread)
        return true;
    Text message =
        arena_printf(arena, "%.*s seems to hold a tool call, in a shape that jlsift does not read",
                     TEXT_ARG(pointer_of(judgement->line, unread, arena)));
    return fail_payload(judgement, REASON_NO_PAYLOAD, CAUSE_UNKNOWN_SHAPE, message, NULL, arena);
}

/* A line may be a transcript, a response, or a log of both. */
static bool extract_calls(const PayloadOptions *options, const Reply *reply, bool known,
                          JsonParser *parser, Judgement *judgement, Arena *arena) {
    bool is_pointed_at = options->payload_pointer.data;
    const Json *turns = is_pointed_at ? NULL : transcript_turns(judgement->line);
    bool is_response = known && reply->shape && !is_pointed_at &&
                       turns != json_member(reply->response, reply->shape->marker);
    const Json *choices = is_response ? response_choices(reply->response) : NULL;
    const Json *answer = choices ? json_element(choices, 0) : is_response ? reply->response : NULL;
    ToolCalls calls = {0};
    if (turns && answer != judgement->line)
        calls_find(&calls, turns, arena);
    if (answer)
        calls_find(&calls, answer, arena);

    if (reply->stop == STOP_LIMIT)
        return fail_calls_at_limit(options, reply, &calls, parser, judgement, arena);
    if (!turns && ((!calls.count && !reply->answers.count) || reply->stop == STOP_IDLE))
        return fail_without_answer(options, reply, known, parser, judgement, arena);
    if (lacks_stop(options, reply, turns ? is_response : known))
        return fail_without_stop(options, judgement, arena);
    if (!turns && !calls.count && (is_pointed_at || options->calls_may_be_text) &&
        !read_written_calls(options, reply, &calls, parser, judgement, arena))
        return false;
    if (choices && choices->length > 1 &&
        !check_other_choices(choices, &options->decode, parser, judgement, arena))
        return false;
    if (turns && !check_all_read(calls, choices, judgement, arena))
        return false;
    if (!turns && !calls.count)
        return fail_payload(judgement, REASON_NO_PAYLOAD, CAUSE_NO_ANSWER,
                            TEXT("the answer calls no tool"), NULL, arena);
    judgement->payload_text = NO_TEXT;
    judgement->payload_at = NULL;
    if (!call_list_decode(&calls, &options->decode, parser, judgement, arena)) {
        note_normal_stop(reply, judgement, arena);
        return false;
    }
    latex_warn(judgement, arena);
    return true;
}

/* A call without arguments is an answer too, and agrees only with {}. */
static bool check_empty_call(const Reply *reply, Judgement *judgement, Arena *arena) {
    const Json *value = judgement->value;
    if (!reply->has_empty_call || (value->type == JSON_OBJECT && !value->length))
        return true;
    judgement->value = NULL;
    return fail_payload(judgement, REASON_AMBIGUOUS, CAUSE_SEVERAL_ANSWERS,
                        TEXT("the line holds an answer, and also a call with empty arguments"),
                        NULL, arena);
}

bool payload_extract(const PayloadOptions *options, JsonParser *parser, Judgement *judgement,
                     Arena *arena) {
    Reply reply = {0};
    bool known = read_line(options, parser, judgement->line, &reply, arena);
    judgement->id = json_is(reply.id, JSON_NULL) ? NULL : reply.id;
    judgement->model = reply.model;
    judgement->usage = reply.usage;
    if (options->prefilled || judgement->prefill.data)
        join_prefill(options, &reply.answers, parser, judgement, arena);
    judgement->payload_text = reply.answers.count ? reply.answers.items->text : NO_TEXT;
    judgement->payload_at = reply.answers.count ? reply.answers.items->node : NULL;
    judgement->value = NULL;

    if (!check_provider_status(&reply, judgement, arena))
        return false;
    if (reply.stop == STOP_LOOP)
        return answers_fail_in_loop(judgement, arena);
    if (options->wants_calls)
        return extract_calls(options, &reply, known, parser, judgement, arena);
    if (reply.stop == STOP_LIMIT)
        return answers_fail_at_limit(&reply.answers, &options->decode, parser, judgement, arena);
    if (!reply.answers.count || reply.stop == STOP_IDLE)
        return fail_without_answer(options, &reply, known, parser, judgement, arena);
    if (lacks_stop(options, &reply, known))
        return fail_without_stop(options, judgement, arena);
    if (!answers_decode(&reply.answers, &options->decode, parser, judgement, arena)) {
        note_normal_stop(&reply, judgement, arena);
        return false;
    }
    if (!check_empty_call(&reply, judgement, arena))
        return false;
    if (options->provider || options->payload_pointer.data)
        latex_warn(judgement, arena);
    return true;
}
