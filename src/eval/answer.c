#include "eval/answer.h"

#include <inttypes.h>

#include "base/map.h"
#include "json/pointer.h"

static Level level_of(const Judgement *judgement) {
    if (judgement->reason == REASON_NONE)
        return LEVEL_ACCEPTED;
    if (judgement->reason == REASON_RULE || judgement->reason == REASON_DUPLICATE_ID)
        return LEVEL_STRUCTURAL;
    if (reason_verdict(judgement->reason) == VERDICT_REJECTED)
        return LEVEL_PARSED;
    /* A letter that is undecided, or was retried in vain, shows by its errors how far it got. */
    EACH_FINDING (finding, &judgement->errors) {
        if (text_equal(finding->stage, STAGE_RULES))
            return LEVEL_STRUCTURAL;
        if (text_equal(finding->stage, STAGE_SCHEMA))
            return LEVEL_PARSED;
    }
    return LEVEL_ANSWERED;
}

static void add_faults(RunRecord *answer, RunFaultKind kind, const Findings *findings, Text stage,
                       Arena *scratch, Arena *arena) {
    Map names = {0};
    EACH_FINDING (finding, findings) {
        if (!text_equal(finding->stage, stage))
            continue;
        Buffer name = buffer_in(scratch);
        buffer_add(&name, finding->rule);
        if (kind == FAULT_SCHEMA && finding->path.length) {
            buffer_add(&name, TEXT(" at "));
            pointer_add_folded(&name, finding->path);
        }
        if (map_put(&names, buffer_text(&name))->count++ == 0)
            *ARENA_PUSH(arena, answer->faults, answer->fault_count) =
                (RunFault){kind, arena_copy(arena, buffer_text(&name))};
    }
    map_free(&names);
}

static void add_label(RunRecord *answer, Text key, const Json *value, Arena *arena) {
    *ARENA_PUSH(arena, answer->labels.items, answer->labels.count) =
        (Label){arena_copy(arena, key), json_copy(value, arena)};
}

/* The user's own label of the same name comes first. */
static void add_own_label(RunRecord *answer, const char *key, JsonType type, Text text,
                          Arena *arena) {
    Json value = json_scalar(type, text);
    if (!labels_get(&answer->labels, text_of(key)))
        add_label(answer, text_of(key), &value, arena);
}

static void add_count(RunRecord *answer, const char *key, uint64_t count, Arena *arena) {
    add_own_label(answer, key, JSON_NUMBER, arena_printf(arena, "%" PRIu64, count), arena);
}

static void add_retries(RunRecord *answer, const Retries *retries, Arena *arena) {
    uint64_t latency = 0, tokens = 0;
    for (const Retry *retry = retries->items; retry < retries->items + retries->count; retry++) {
        latency += retry->latency_ms > 0 ? (uint64_t)retry->latency_ms : 0;
        tokens += retry->judgement.usage.input_tokens + retry->judgement.usage.output_tokens;
    }
    add_count(answer, "retries", retries->count, arena);
    add_count(answer, "retry_latency_ms", latency, arena);
    if (tokens)
        add_count(answer, "retry_tokens", tokens, arena);
}

static void add_labels(RunRecord *answer, const Record *record, Arena *arena) {
    const Usage *usage = &record->judgement.usage;
    for (size_t i = 0; i < record->labels.count; i++)
        add_label(answer, record->labels.items[i].key, record->labels.items[i].value, arena);
    if (record->judgement.model.data)
        add_own_label(answer, "model", JSON_STRING, record->judgement.model, arena);
    if (usage->has_input)
        add_count(answer, "input_tokens", usage->input_tokens, arena);
    if (usage->has_output)
        add_count(answer, "output_tokens", usage->output_tokens, arena);
    if (record->retries.count)
        add_retries(answer, &record->retries, arena);
}

static RunRecord answer_of(const RecordItem *item, Arena *arena) {
    const Judgement *judgement = &item->record.judgement;
    bool has_id = judgement->id && !json_is(judgement->id, JSON_NULL);
    RunRecord answer = {
        .id = has_id ? json_copy(judgement->id, arena) : NULL,
        .source = arena_copy(arena, item->record.source),
        .line = item->record.line,
        .level = level_of(judgement),
        .reason = judgement->reason,
        .repaired = judgement->repairs.kinds & (REPAIRS_EXTRACTING | REPAIRS_MENDING),
        .value = judgement->value ? json_copy(judgement->value, arena) : NULL,
    };
    if (judgement->reason != REASON_NONE)
        *ARENA_PUSH(arena, answer.faults, answer.fault_count) =
            (RunFault){FAULT_REASON, text_of(reason_names[judgement->reason])};
    add_faults(&answer, FAULT_SCHEMA, &judgement->errors, STAGE_SCHEMA, item->arena, arena);
    add_faults(&answer, FAULT_RULE, &judgement->errors, STAGE_RULES, item->arena, arena);
    add_faults(&answer, FAULT_WARNING, &judgement->warnings, STAGE_RULES, item->arena, arena);
    add_labels(&answer, &item->record, arena);
    return answer;
}

typedef struct {
    RunRecords *answers;
    Arena *arena;
} AnswerSink;

static bool add_answer(void *context, const RecordItem *item, Error *error) {
    (void)error;
    const AnswerSink *sink = context;
    if (item->kind == STORED_RECORD)
        *ARENA_PUSH(sink->arena, sink->answers->items, sink->answers->count) =
            answer_of(item, sink->arena);
    return true;
}

bool answers_read(RunRecords *answers, const FileList *files, Arena *arena, Error *error) {
    *answers = (RunRecords){0};
    if (!records_read(&(RecordFiles){files, .skips_repeats = true}, add_answer,
                      &(AnswerSink){answers, arena}, &answers->reading, error))
        return false;
    return answers->count || answers->reading.torn + answers->reading.summaries == 0 ||
           fail(error, "no line is a record; score what jlsift --all writes");
}
