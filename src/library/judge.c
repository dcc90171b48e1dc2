/* A judge's life, and the way from a text to its verdict. */
#include <stdlib.h>

#include "judge/stamp.h"
#include "library/handles.h"
#include "json/pointer.h"
#include "json/screen.h"
#include "json/write.h"

jlsift_judge *jlsift_judge_new(jlsift_contract *contract) {
    jlsift_judge *judge = calloc(1, sizeof *judge);
    if (judge)
        judge->contract = contract;
    return judge;
}

/* It may be running on the spare stack, so that stays. */
static void empty(void *handle) {
    jlsift_judge *judge = handle;
    guard_free(&judge->result.guard);
    judge_free(judge->core);
    json_parser_free(judge->parser);
    buffer_free(&judge->next.source);
    buffer_free(&judge->time);
    arena_free(&judge->arena);
    *judge = (jlsift_judge){judge->contract, judge->stack};
}

void jlsift_judge_free(jlsift_judge *judge) {
    if (!judge)
        return;
    empty(judge);
    spare_stack_free(&judge->stack);
    free(judge);
}

jlsift_status judge_call(void (*work)(void *call), JudgeCall *call) {
    jlsift_judge *judge = call->judge;
    LibraryCall guarded = {work, call, empty, judge, &judge->stack, JUDGE_STACK_SIZE};
    return library_call(&guarded) ? call->status : JLSIFT_NO_MEMORY;
}

static void set_source(void *context) {
    const JudgeCall *call = context;
    jlsift_judge *judge = call->judge;
    buffer_clear(&judge->next.source);
    buffer_add_string(&judge->next.source, call->name);
    judge->next.has_source = call->name != NULL;
}

jlsift_status jlsift_set_origin(jlsift_judge *judge, const char *source, uint64_t line,
                                uint64_t offset) {
    judge->next.line = line;
    judge->next.offset = offset;
    return judge_call(set_source, &(JudgeCall){judge, .name = source});
}

/* Bytes that are not UTF-8 stay as they are, for the parser to refuse. The writer would replace
 * them, and the answer might then pass. */
static void add_answer(Buffer *out, Text answer) {
    size_t valid = screen_find_invalid_utf8(answer);
    if (valid == answer.length) {
        json_write_string(out, answer);
        return;
    }
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < answer.length; i++) {
        unsigned char byte = (unsigned char)answer.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            buffer_printf(out, "\\u%04x", byte);
        else
            buffer_add_byte(out, (char)byte);
    }
    buffer_add_byte(out, '"');
}

Text judge_line_of_answer(Text answer, Arena *arena) {
    Buffer line = buffer_in(arena);
    buffer_reserve(&line, answer.length + answer.length / 2);
    buffer_add(&line, TEXT("{\"" ANSWER_MEMBER "\":"));
    if (answer.data)
        add_answer(&line, answer);
    else
        buffer_add(&line, TEXT("null"));
    buffer_add_byte(&line, '}');
    return buffer_text(&line);
}

/* Writing an answer's line, only to parse it, would add half to the cost. This is the tape that it
 * would give; or NULL, if the parser might refuse it. */
static const Json *tape_of_answer(Text answer, const Contract *contract, Arena *arena) {
    enum { LONGEST_ESCAPE = 6 };
    if (!answer.data ||
        answer.length + sizeof ANSWER_MEMBER > contract->max_line / LONGEST_ESCAPE ||
        !text_is_utf8(answer))
        return NULL;
    Json *tape = arena_alloc(arena, 3 * sizeof *tape);
    tape[0] = (Json){.length = 1, .type = JSON_OBJECT, .span = 3};
    tape[1] = json_scalar(JSON_STRING, TEXT(ANSWER_MEMBER));
    tape[2] = json_scalar(JSON_STRING, arena_copy(arena, answer));
    return tape;
}

static Line find_value(jlsift_judge *judge, Text text, Judgement *judgement) {
    const Contract *contract = judge->contract->core;
    bool is_answer = judge->contract->settings.answers;
    Arena *arena = &judge->arena;
    if (is_answer && (judgement->line = tape_of_answer(text, contract, arena))) {
        payload_extract(&contract->payload, judge->parser, judgement, arena);
        return (Line){0};
    }
    Text raw = is_answer ? judge_line_of_answer(text, arena) : arena_copy(arena, text);
    Line line = {.raw = raw, .length = raw.length, .too_long = raw.length > contract->max_line};
    judge_text(judge->core, &line, judgement, arena);
    return line;
}

Line judge_output(jlsift_judge *judge, Text text) {
    const Contract *contract = judge->contract->core;
    JudgeResult *result = &judge->result;
    Judgement *judgement = &result->last.judgement;
    *judgement = (Judgement){0};
    judgement_start(judgement, contract);
    Line line = find_value(judge, text, judgement);
    result->parsed = judgement->value;
    result->line = judgement->line;
    result->last.output =
        contract_has_payload(contract) ? judgement->payload_text : line_text(&line);
    if (!result->last.output.data && judgement->value)
        result->last.output = json_to_text(judgement->value, &judge->arena);
    /* Rules look at the first line, as in jlsift-retry. */
    if (result->has_verdict && contract_has_payload(contract) && result->first.line)
        judgement->line = result->first.line;
    judge_values(judge->core, &(RulesSubject){judgement, result->now}, 1, &judge->arena);
    result->has_learnt = false;
    return line;
}

static Text time_text(jlsift_judge *judge, Instant now) {
    if (!judge->time.length || judge->time_shown != now.seconds) {
        judge->time.length = 0;
        calendar_format(&judge->time, now);
        judge->time_shown = now.seconds;
    }
    return buffer_text(&judge->time);
}

static void take_origin(jlsift_judge *judge, Record *record) {
    jlsift_contract *contract = judge->contract;
    record->source = judge->next.has_source
                         ? arena_copy(&judge->arena, buffer_text(&judge->next.source))
                         : text_of(contract->settings.source);
    record->line = judge->next.line ? judge->next.line : ++contract->numbered;
    record->offset = judge->next.offset;
    judge->next.has_source = false;
    judge->next.line = judge->next.offset = 0;
}

static void check(void *context) {
    const JudgeCall *call = context;
    jlsift_judge *judge = call->judge;
    const LibrarySettings *settings = &judge->contract->settings;
    const Contract *contract = judge->contract->core;
    if (!judge->core) {
        judge->core = judge_new(contract);
        judge->parser = contract_parser_new(contract, contract->max_depth);
    }
    JudgeResult *result = &judge->result;
    guard_free(&result->guard);
    arena_reset(&judge->arena);
    *result = (JudgeResult){.now = wall_clock_now(&settings->clock)};

    Record *record = &result->record;
    take_origin(judge, record);
    record->time = time_text(judge, result->now);
    record->labels = settings->labels;
    Line line = judge_output(judge, call->text);
    record->raw = line.raw;
    if (line.too_long) {
        stamp_record(record, contract, &judge->arena); /* the key is of all of it */
        stamp_long_line(record, &line);
    }
    result->may_reject = judgement_takes_errors(&result->last.judgement);
    judge_conclude(judge);
}

jlsift_status jlsift_check(jlsift_judge *judge, const char *text, size_t length) {
    return judge_call(check, &(JudgeCall){judge, {text, text ? length : 0}});
}

static void reject(void *context) {
    JudgeCall *call = context;
    JudgeResult *result = &call->judge->result;
    Arena *arena = &call->judge->arena;
    Text path = text_of(call->path);
    if (!result->may_reject || !pointer_check(path, &(Error){0})) {
        call->status = JLSIFT_MISUSE;
        return;
    }
    Judgement *judgement = &result->last.judgement;
    Finding *error =
        findings_add(&judgement->errors, STAGE_RULES, arena_copy(arena, text_of(call->name)),
                     arena_copy(arena, call->text), arena);
    error->path = arena_copy(arena, path);
    const Json *got = path.length ? pointer_get(judgement->value, path) : NULL;
    if (got)
        finding_set_got(error, got, arena);
    if (!judgement->reason)
        judgement->reason = REASON_RULE;
    result->was_rejected_by_caller = true;
    result->has_learnt = false;
    judge_conclude(call->judge);
}

jlsift_status jlsift_reject(jlsift_judge *judge, const char *rule, const char *path,
                            const char *message) {
    return judge_call(reject, &(JudgeCall){judge, text_of(message), rule, path});
}
