/* Reading what a judge has found. */
#include "judge/stamp.h"
#include "library/handles.h"
#include "json/write.h"

jlsift_verdict jlsift_get_verdict(const jlsift_judge *judge) {
    static const jlsift_verdict verdicts[VERDICT_COUNT] = {
        [VERDICT_ACCEPTED] = JLSIFT_ACCEPTED,
        [VERDICT_REJECTED] = JLSIFT_REJECTED,
        [VERDICT_DEAD_LETTER] = JLSIFT_DEAD_LETTER,
    };
    const JudgeResult *result = &judge->result;
    return result->has_verdict ? verdicts[record_verdict(&result->record)] : JLSIFT_NO_VERDICT;
}

const char *jlsift_get_reason(const jlsift_judge *judge) {
    return reason_names[judge->result.record.judgement.reason];
}

size_t jlsift_get_error_count(const jlsift_judge *judge) {
    return judge->result.record.judgement.errors.count;
}

jlsift_status judge_read(void (*work)(void *call), JudgeCall *call, const char **text,
                         size_t *length) {
    jlsift_status status = call->judge->result.has_verdict ? judge_call(work, call) : JLSIFT_OK;
    Text output = status == JLSIFT_OK ? call->output : NO_TEXT;
    *text = output.data;
    if (length)
        *length = output.length;
    return status;
}

static Text with_nul(Buffer *buffer) {
    buffer_string(buffer);
    return buffer_text(buffer);
}

/* Through the record's own writer, so that a new member needs nothing here. */
static const Json *error_as_json(Finding error, Arena *arena) {
    error.next = NULL;
    Buffer text = buffer_in(arena);
    buffer_add_byte(&text, '{');
    findings_put(&text, "errors", &(Findings){&error, &error, 1});
    buffer_add_byte(&text, '}');
    JsonParser *parser = json_parser_new(RECORD_DEEPEST);
    const Json *list = json_get(json_parse(parser, buffer_text(&text), arena).value, "errors");
    json_parser_free(parser);
    return list ? json_element(list, 0) : NULL;
}

static void read_error(void *context) {
    JudgeCall *call = context;
    Arena *arena = &call->judge->arena;
    const Finding *error = call->judge->result.record.judgement.errors.first;
    for (size_t i = 0; error && i < call->index; i++)
        error = error->next;
    const Json *member = error ? json_get(error_as_json(*error, arena), call->name) : NULL;
    if (!member)
        return;
    bool is_any_value = strcmp(call->name, "got") == 0 || strcmp(call->name, "limit") == 0;
    bool is_words = member->type == JSON_STRING && !is_any_value;
    call->output = arena_copy(arena, is_words ? json_text(member) : json_to_text(member, arena));
}

jlsift_status jlsift_get_error(jlsift_judge *judge, size_t index, const char *member,
                               const char **text, size_t *length) {
    return judge_read(read_error, &(JudgeCall){judge, .name = member, .index = index}, text,
                      length);
}

static void read_value(void *context) {
    JudgeCall *call = context;
    const Judgement *judgement = &call->judge->result.record.judgement;
    if (judgement->reason)
        return;
    Buffer out = buffer_in(&call->judge->arena);
    record_write_value(&out, judgement);
    call->output = with_nul(&out);
}

jlsift_status jlsift_get_value(jlsift_judge *judge, const char **text, size_t *length) {
    return judge_read(read_value, &(JudgeCall){judge}, text, length);
}

static void read_rejected_value(void *context) {
    JudgeCall *call = context;
    const JudgeResult *result = &call->judge->result;
    if (!result->may_reject || !result->last.judgement.reason)
        return;
    Buffer out = buffer_in(&call->judge->arena);
    record_write_value(&out, &result->last.judgement);
    call->output = with_nul(&out);
}

jlsift_status jlsift_get_rejected_value(jlsift_judge *judge, const char **text, size_t *length) {
    return judge_read(read_rejected_value, &(JudgeCall){judge}, text, length);
}

static void read_record(void *context) {
    enum { USUAL_OVERHEAD = 256 };
    JudgeCall *call = context;
    JudgeResult *result = &call->judge->result;
    Record *record = &result->record;
    if (!result->record_text.data) {
        if (!record->raw.data)
            record->raw = judge_line_of_answer(
                json_string(json_get(result->first.line, ANSWER_MEMBER)), &call->judge->arena);
        stamp_record(record, call->judge->contract->core, &call->judge->arena);
        /* So that a replay with no rules at all refuses the letter, rather than accept it. */
        if (result->was_rejected_by_caller)
            record->checks |= CHECK_BIT(CHECK_RULES);
        Buffer out = buffer_in(&call->judge->arena);
        buffer_reserve(&out, record->raw.length + USUAL_OVERHEAD);
        record_write(&out, record, false);
        result->record_text = with_nul(&out);
    }
    call->output = result->record_text;
}

jlsift_status jlsift_get_record(jlsift_judge *judge, const char **text, size_t *length) {
    return judge_read(read_record, &(JudgeCall){judge}, text, length);
}
