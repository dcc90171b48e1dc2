/* Asking again: the steps of retry/job.c, for a caller who makes the calls. */
#include "library/handles.h"

/* The caller may stop after any answer, so each leaves the record of a run that stops there. */
void judge_conclude(jlsift_judge *judge) {
    JudgeResult *result = &judge->result;
    const Judgement *last = &result->last.judgement, *first = &result->first;
    Retries *retries = &result->record.retries;
    result->has_verdict = true;
    result->record_text = NO_TEXT;
    if (!retries->count) {
        result->record.judgement = result->first = *last;
        return;
    }
    Retry *retry = &retries->items[retries->count - 1];
    *retry = (Retry){*last, .latency_ms = -1};
    retry->judgement.payload_text = result->last.output;

    /* A later run is to judge an undecided answer again. */
    result->record.judgement =
        last->reason == REASON_UNDECIDED ? *first : retry_final_judgement(first, last);
}

static bool feedback_could_help(const FailedOutput *failed) {
    const Judgement *judgement = &failed->judgement;
    return failed->output.data && retry_takes_feedback(judgement->reason) &&
           !retry_is_settled(judgement) && !retry_lacks_schema(judgement);
}

static void start_guard(jlsift_judge *judge) {
    const Contract *contract = judge->contract->core;
    Guard *guard = &judge->result.guard;
    *guard = retry_new_guard(contract, &judge->contract->settings.kept,
                             judge->contract->settings.freed, judge->parser, &judge->arena);
    guard->root_types = judge_root_types(judge->core, &judge->result.first);
    retry_guard_tools(guard, contract, judge->result.first.line, &judge->result.first);
}

/* Put off until it is needed, since until then the caller may add errors. */
static Text feedback_of(jlsift_judge *judge) {
    JudgeResult *result = &judge->result;
    if (result->has_learnt)
        return result->feedback;
    result->has_learnt = true;
    result->feedback = NO_TEXT;
    if (!feedback_could_help(&result->last))
        return NO_TEXT;
    result->may_reject = false;
    if (!result->guard.arena)
        start_guard(judge);
    const Judgement *last = &result->last.judgement;
    Prompt prompt = {.schema = judge_schema_text(judge->core, last, &judge->arena),
                     .kept = result->guard.kept};
    if (guard_forbids_mending(&result->guard, last, prompt.schema) ||
        !guard_learn(&result->guard, result->last.output, last))
        return NO_TEXT;
    Text feedback = prompt_write(&prompt, &result->last, PROMPT_AS_TURN, &judge->arena);
    return result->feedback = arena_copy(&judge->arena, feedback);
}

static void read_feedback(void *context) {
    JudgeCall *call = context;
    call->output = feedback_of(call->judge);
}

jlsift_status jlsift_get_feedback(jlsift_judge *judge, const char **text, size_t *length) {
    return judge_read(read_feedback, &(JudgeCall){judge}, text, length);
}

static void read_output(void *context) {
    JudgeCall *call = context;
    call->output = arena_copy_if_present(&call->judge->arena, call->judge->result.last.output);
}

jlsift_status jlsift_get_output(jlsift_judge *judge, const char **text, size_t *length) {
    return judge_read(read_output, &(JudgeCall){judge}, text, length);
}

static void check_retry(void *context) {
    JudgeCall *call = context;
    jlsift_judge *judge = call->judge;
    JudgeResult *result = &judge->result;
    if (!result->has_verdict || !feedback_of(judge).data) {
        call->status = JLSIFT_MISUSE;
        return;
    }
    judge_output(judge, call->text);
    Judgement *judgement = &result->last.judgement;
    retry_guard_tools(&result->guard, judge->contract->core, result->line, judgement);
    retry_apply_guard(&result->guard, judge->contract->core, result->parsed, judgement);
    result->may_reject = judgement_takes_errors(judgement);
    Retries *retries = &result->record.retries;
    *ARENA_PUSH(&judge->arena, retries->items, retries->count) = (Retry){0};
    judge_conclude(judge);
}

jlsift_status jlsift_check_retry(jlsift_judge *judge, const char *text, size_t length) {
    return judge_call(check_retry, &(JudgeCall){judge, {text, text ? length : 0}});
}
