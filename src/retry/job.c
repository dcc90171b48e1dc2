#include "retry/job.h"

#include <inttypes.h>

#include "base/memory.h"
#include "judge/replay.h"
#include "retry/request.h"
#include "retry/steps.h"
#include "json/write.h"

#define NOT_RESENT TEXT("not-resent")

enum { LONGEST_NAME = 60 };

typedef enum {
    PROGRESS_OPEN,      /* another answer could help */
    PROGRESS_STUCK,     /* none could */
    PROGRESS_SETTLED,   /* the last judgement is final: accepted, critical or meaning-changed */
    PROGRESS_UNDECIDED, /* the last answer is to be judged again, in a later run */
} JobProgress;

struct RetryJob {
    AnswerChecker *checker;
    Text text;
    Record letter;
    const Json *request; /* or NULL */
    const Json *line;    /* for the rules: the letter's, or else its request */
    Conversation conversation;
    Text prefill; /* of the original request */
    Guard guard;
    JobProgress progress;
    Judgement first, last;
    FailedOutput failed; /* what feedback is about; without an output, the request is made afresh */
    bool is_resent;      /* the first output has been given up, by --resend */
    Text obstacle;
    bool has_new_answer;
    size_t size;
    Arena arena;
};

static bool needs_request(Reason reason) {
    return reason == REASON_TRUNCATED || reason == REASON_MISSING ||
           reason == REASON_PROVIDER_ERROR;
}

static bool may_be_resent(const RetryOptions *options, Reason reason) {
    return options->resent >> reason & 1;
}

/* A --resend that an earlier run began goes on, whatever this run's options. */
static bool was_resent(const Record *letter) {
    return letter->retries.count && letter->retries.items->is_resent;
}

/* `limit` is the one at which the output was cut, or 0 if that is not known. */
static bool more_tokens_could_help(const RetryJob *job, const Judgement *cut, uint64_t limit) {
    if (cut->errors.last && finding_is(cut->errors.last, CAUSE_REPETITION_LOOP))
        return false;
    return job->checker->options->request.max_tokens > (limit ? limit : cut->usage.output_tokens);
}

/* The step that follows a judged output, the first or a later one. */
static JobProgress progress_after(RetryJob *job, const FailedOutput *failed, uint64_t token_limit) {
    const Judgement *judgement = &failed->judgement;
    Reason reason = judgement->reason;
    if (retry_is_settled(judgement))
        return PROGRESS_SETTLED;
    if (reason == REASON_UNDECIDED)
        return PROGRESS_UNDECIDED;
    if (reason == REASON_MISSING || reason == REASON_PROVIDER_ERROR)
        return PROGRESS_OPEN;
    if (reason == REASON_TRUNCATED ? !more_tokens_could_help(job, judgement, token_limit)
                                   : !retry_takes_feedback(reason) || !failed->output.data)
        return PROGRESS_STUCK;
    if (guard_forbids_mending(&job->guard, judgement,
                              judge_schema_text(job->checker->judge, judgement, &job->arena)))
        return PROGRESS_STUCK;
    if (failed->output.data && !guard_learn(&job->guard, failed->output, judgement))
        return PROGRESS_STUCK;
    if (reason != REASON_TRUNCATED)
        job->failed = *failed;
    return PROGRESS_OPEN;
}

static void take_answer(RetryJob *job, CheckedOutput answer, uint64_t token_limit) {
    retry_apply_guard(&job->guard, job->checker->contract, answer.parsed, &answer.failed.judgement);
    job->last = answer.failed.judgement;
    job->size += answer.parsed ? answer.parsed->span * sizeof *answer.parsed : 0;
    job->progress = progress_after(job, &answer.failed, token_limit);
    if (job->progress == PROGRESS_STUCK && job->is_resent && !job->failed.output.data &&
        may_be_resent(job->checker->options, job->last.reason))
        job->progress = PROGRESS_OPEN;
}

static CheckedOutput check_answer_in(RetryJob *job, const PayloadOptions *where, const Json *holder,
                                     Text prefill) {
    return check_answer(job->checker, &job->letter, job->line, where, holder, prefill, &job->arena);
}

/* What the provider said against an answer stands, since its text alone would not show it. */
static void take_earlier_answer(RetryJob *job, const Retry *retry) {
    const Judgement *stored = &retry->judgement;
    if (stored->reason && stored->errors.first &&
        text_equal(stored->errors.first->stage, STAGE_PAYLOAD))
        take_answer(job, (CheckedOutput){{stored->payload_text, *stored}}, retry->max_tokens);
    else
        take_answer(job, check_answer_in(job, &job->checker->of_retry, retry->stored, NO_TEXT),
                    retry->max_tokens);
}

static const Json *parse(RetryJob *job, Text json) {
    const Json *value =
        json.data ? json_parse(job->checker->record_parser, json, &job->arena).value : NULL;
    /* The text, its decoded strings, and the tape. */
    job->size += value ? 2 * json.length + value->span * sizeof *value : 0;
    return value;
}

static void take_earlier_answers(RetryJob *job) {
    for (size_t i = 0; i < job->letter.retries.count; i++)
        if (job->progress == PROGRESS_OPEN || job->progress == PROGRESS_STUCK)
            take_earlier_answer(job, &job->letter.retries.items[i]);
}

static void find_request(RetryJob *job) {
    const Requests *requests = job->checker->contract->requests;
    const Request *found = requests ? requests_find(requests, job->first.id, &job->arena) : NULL;
    const Json *request = found ? parse(job, found->text) : NULL;
    job->request = request;
    job->prefill = found ? found->prefill : NO_TEXT;
    job->conversation = conversation_read(request, job->checker->contract->payload.id_pointer,
                                          &job->checker->options->request, &job->arena);
    job->line = job->first.line ? job->first.line : request;
}

static FailedOutput first_output(RetryJob *job) {
    const Record *letter = &job->letter;
    if (!letter->request.data)
        return check_letter(job->checker, letter, &job->arena).failed;
    FailedOutput nothing = {.judgement = {.id = letter->judgement.id}};
    judgement_fail(&nothing.judgement, REASON_MISSING, STAGE_PAYLOAD, CAUSE_MISSING,
                   TEXT("the request has no result"), &job->arena);
    return nothing;
}

/* False if there is no request. One that would lose something leaves an obstacle. */
static bool check_request(RetryJob *job) {
    const Conversation *conversation = &job->conversation;
    if (!conversation->lost.data)
        return conversation_continues(conversation);
    Buffer why = buffer_in(&job->arena);
    buffer_printf(
        &why, "the request was not made again, as its %.*s cannot be carried over to the %s API",
        TEXT_ARG(json_quote(text_clip(conversation->lost, LONGEST_NAME), &job->arena)),
        job->checker->options->request.api->name);
    if (conversation->fits)
        buffer_printf(&why, "; --api %s keeps it whole", conversation->fits->name);
    job->obstacle = buffer_text(&why);
    return true;
}

static void learn_cut_output(RetryJob *job, const FailedOutput *first) {
    if (first->output.data)
        guard_learn(&job->guard, first->output, &first->judgement);
    else
        guard_learn_cut_value(&job->guard, find_cut_value(job->checker, job->line, &job->arena));
}

/* Returns false if nothing is to be done. */
static bool begin(RetryJob *job) {
    FailedOutput first = first_output(job);
    Reason reason = first.judgement.reason;
    job->first = job->last = first.judgement;
    /* A line that was cut is no answer that was cut. */
    if (judgement_is_critical(&first.judgement) || retry_lacks_schema(&first.judgement) ||
        (reason == REASON_TRUNCATED && !first.judgement.line))
        return false;
    find_request(job);
    retry_guard_tools(&job->guard, job->checker->contract, job->first.line, &job->first);
    job->guard.root_types = judge_root_types(job->checker->judge, &(Judgement){.line = job->line});
    job->progress = progress_after(job, &first, job->conversation.max_tokens);
    if (job->progress == PROGRESS_STUCK) {
        job->is_resent = may_be_resent(job->checker->options, reason) || was_resent(&job->letter);
        if (!job->is_resent)
            return false;
        job->progress = PROGRESS_OPEN;
    }
    /* What a cut answer had finished holds, even if it is sent again. */
    if (reason == REASON_TRUNCATED && job->guard.baseline == BASELINE_NONE)
        learn_cut_output(job, &first);
    if ((needs_request(reason) || job->is_resent) && !check_request(job))
        return false;
    take_earlier_answers(job);
    if (job->failed.output.data || job->progress != PROGRESS_OPEN)
        job->obstacle = NO_TEXT;
    return true;
}

static bool may_be_retried(const Record *letter, const AnswerChecker *checker) {
    Reason reason = letter->judgement.reason;
    return letter->key.data && (letter_can_be_judged(letter) || letter->request.data) &&
           !judgement_is_critical(&letter->judgement) &&
           (retry_takes_feedback(reason) || reason == REASON_RETRY_EXHAUSTED ||
            may_be_resent(checker->options, reason) ||
            (needs_request(reason) && checker->contract->requests));
}

RetryJob *job_open(AnswerChecker *checker, const Record *record, Text text) {
    if (!may_be_retried(record, checker))
        return NULL;
    RetryJob *job = NEW(RetryJob);
    Arena *arena = &job->arena;
    job->checker = checker;
    job->text = arena_copy(arena, text);
    job->guard = retry_new_guard(checker->contract, &checker->kept, checker->options->freed,
                                 checker->value_parser, arena);
    Error unused;
    if (record_read(&job->letter, parse(job, job->text), arena, &unused) && begin(job))
        return job;
    job_free(job);
    return NULL;
}

void job_free(RetryJob *job) {
    if (!job)
        return;
    guard_free(&job->guard);
    arena_free(&job->arena);
    free(job);
}

Text job_key(const RetryJob *job) {
    return job->letter.key;
}

bool job_wants_answer(const RetryJob *job) {
    return job->progress == PROGRESS_OPEN && !job->obstacle.data &&
           job->letter.retries.count < job->checker->options->retries;
}

size_t job_answer_count(const RetryJob *job) {
    return job->letter.retries.count;
}

size_t job_size(const RetryJob *job) {
    return job->size;
}

void obstacles_note(Obstacles *obstacles, const RetryJob *job) {
    if (job && job->obstacle.data && !obstacles->count++)
        fail(&obstacles->first, "%.*s", TEXT_ARG(job->obstacle));
}

/* Under --tag and --tools, the schema is that of the output in hand. */
static Text schema_for_request(RetryJob *job) {
    Judgement unanswered = {.line = job->line, .request = job->request};
    return judge_schema_text(job->checker->judge,
                             job->failed.output.data ? &job->failed.judgement : &unanswered,
                             &job->arena);
}

static void warn_of_thinking_budget(RetryJob *job) {
    AnswerChecker *checker = job->checker;
    uint64_t limit = checker->options->request.max_tokens, budget;
    const Json *thinking = json_get(job->conversation.body, "thinking");
    if (!limit || checker->has_warned_of_thinking ||
        !json_count(json_get(thinking, "budget_tokens"), &budget) || limit > budget)
        return;
    checker->has_warned_of_thinking = true;
    diag_warn("--max-tokens %" PRIu64 " is not above a request's thinking budget of %" PRIu64
              " tokens, so the server may refuse it",
              limit, budget);
}

Text job_write_request(RetryJob *job, Error *error) {
    const RetryOptions *options = job->checker->options;
    if ((options->calls.endpoint || options->calls.write_batch) &&
        request_lacks_model(&options->request, &job->conversation)) {
        fail(error, "a letter has no request that names a model of the %s API; give --model",
             options->request.api->name);
        return NO_TEXT;
    }
    warn_of_thinking_budget(job);
    Prompt prompt = job->checker->prompt;
    prompt.schema = schema_for_request(job);
    Text body =
        request_write(&options->request, &prompt, &job->conversation, &job->failed, &job->arena);
    job->size += 4 * body.length; /* with the turns, the feedback and the schema that are in it */
    return body;
}

void job_take_reply(RetryJob *job, Text reply, int64_t latency_ms) {
    uint64_t token_limit = request_token_limit(&job->checker->options->request, &job->conversation);
    bool is_resent = job->is_resent && !job->failed.output.data;
    const Json *response = parse(job, arena_copy(&job->arena, reply));
    /* A request that is made afresh ends in its prefill again. */
    Text prefill = job->failed.output.data ? NO_TEXT : job->prefill;
    CheckedOutput answer = check_answer_in(job, &job->checker->of_response, response, prefill);
    retry_guard_tools(&job->guard, job->checker->contract, response, &answer.failed.judgement);
    take_answer(job, answer, token_limit);
    Retry *retry = ARENA_PUSH(&job->arena, job->letter.retries.items, job->letter.retries.count);
    *retry = (Retry){job->last, token_limit, latency_ms, is_resent};
    retry->judgement.payload_text = answer.failed.output;
    job->has_new_answer = true;
}

/* The letter as it came, with a warning in place of any that an earlier run gave it. */
static JobResult explain_obstacle(RetryJob *job) {
    JobResult result = {job->letter};
    Findings *warnings = &result.record.judgement.warnings;
    Finding *warning = warnings->last;
    if (!warning || !text_equal(warning->rule, NOT_RESENT))
        warning = findings_add(warnings, STAGE_RETRY, NOT_RESENT, NO_TEXT, &job->arena);
    warning->severity = SEVERITY_WARNING;
    warning->message = job->obstacle;
    return result;
}

JobResult job_conclude(RetryJob *job) {
    if (job->obstacle.data)
        return explain_obstacle(job);
    JobResult result = {job->letter, .retried = job->has_new_answer};
    Record *record = &result.record;
    bool is_over = job->progress != PROGRESS_UNDECIDED && !job_wants_answer(job);
    Judgement judgement = is_over ? retry_final_judgement(&job->first, &job->last) : job->first;
    if (!result.retried && (!is_over || judgement.reason == record->judgement.reason))
        result.unchanged = job->text;
    else
        record->judgement = judgement;
    record->judgement.outage = job->last.outage;
    return result;
}
