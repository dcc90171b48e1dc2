#include "retry/job.h"

#include "base/memory.h"
#include "judge/replay.h"
#include "retry/chat.h"
#include "retry/guard.h"

typedef enum {
    PROGRESS_OPEN,      /* another answer could help */
    PROGRESS_STUCK,     /* none could */
    PROGRESS_SETTLED,   /* the last judgement is final: accepted, critical or meaning-changed */
    PROGRESS_UNDECIDED, /* the last answer is to be judged again, in a later run */
} Progress;

struct RetryJob {
    AnswerChecker *checker;
    Text text;
    Record letter;
    const Json *line; /* for the rules: the letter's, or else its request */
    Conversation conversation;
    Text prefill; /* of the original request */
    Guard guard;
    Progress progress;
    Judgement first, last;
    FailedOutput fault; /* what feedback is about; without an output, the request is made afresh */
    bool has_new_answer;
    Arena arena;
};

static bool takes_feedback(Reason reason) {
    return reason == REASON_SCHEMA || reason == REASON_RULE || reason == REASON_DUPLICATE_KEY ||
           reason == REASON_SYNTAX;
}

static bool needs_request(Reason reason) {
    return reason == REASON_TRUNCATED || reason == REASON_MISSING ||
           reason == REASON_PROVIDER_ERROR;
}

/* `limit` is the one at which the output was cut, or 0 if that is not known. */
static bool more_tokens_could_help(const RetryJob *job, const Judgement *cut, uint64_t limit) {
    if (cut->errors.last && finding_is(cut->errors.last, CAUSE_REPETITION_LOOP))
        return false;
    return job->checker->options->chat.max_tokens > (limit ? limit : cut->usage.output_tokens);
}

/* The step that follows a judged output, the first or a later one. */
static Progress progress_after(RetryJob *job, const FailedOutput *fault, uint64_t token_limit) {
    const Judgement *judgement = &fault->judgement;
    Reason reason = judgement->reason;
    if (reason == REASON_NONE || reason == REASON_MEANING_CHANGED ||
        judgement_is_critical(judgement))
        return PROGRESS_SETTLED;
    if (reason == REASON_UNDECIDED)
        return PROGRESS_UNDECIDED;
    if (reason == REASON_MISSING || reason == REASON_PROVIDER_ERROR)
        return PROGRESS_OPEN;
    if (reason == REASON_TRUNCATED ? !more_tokens_could_help(job, judgement, token_limit)
                                   : !takes_feedback(reason) || !fault->output.data)
        return PROGRESS_STUCK;
    if (fault->output.data && !guard_learn(&job->guard, fault->output, judgement))
        return PROGRESS_STUCK;
    if (reason != REASON_TRUNCATED)
        job->fault = *fault;
    return PROGRESS_OPEN;
}

static void apply_guard(RetryJob *job, CheckedOutput *answer) {
    Judgement *judgement = &answer->fault.judgement;
    Findings changes = {.limit = job->checker->contract->max_errors};
    if (answer->parsed)
        guard_check(&job->guard, answer->parsed, judgement, &changes);
    if (changes.first) {
        judgement->reason = REASON_MEANING_CHANGED;
        judgement->errors = changes;
    }
}

static void take_answer(RetryJob *job, CheckedOutput answer, uint64_t token_limit) {
    apply_guard(job, &answer);
    job->last = answer.fault.judgement;
    job->progress = progress_after(job, &answer.fault, token_limit);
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
    return json.data ? json_parse(job->checker->record_parser, json, &job->arena).value : NULL;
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
    job->prefill = found ? found->prefill : NO_TEXT;
    job->conversation = conversation_read(request, &job->arena);
    job->line = job->first.line ? job->first.line : request;
}

static FailedOutput first_output(RetryJob *job) {
    const Record *letter = &job->letter;
    if (!letter->request.data)
        return check_letter(job->checker, letter, &job->arena).fault;
    FailedOutput nothing = {.judgement = {.id = letter->judgement.id}};
    judgement_fail(&nothing.judgement, REASON_MISSING, STAGE_PAYLOAD, CAUSE_MISSING,
                   TEXT("the request has no result"), &job->arena);
    return nothing;
}

/* Returns false if nothing is to be done. */
static bool begin(RetryJob *job) {
    FailedOutput first = first_output(job);
    Reason reason = first.judgement.reason;
    job->first = job->last = first.judgement;
    find_request(job);
    if (judgement_is_critical(&first.judgement) ||
        (needs_request(reason) && (!job->conversation.messages.data ||
                                   (reason == REASON_TRUNCATED && !first.judgement.line))))
        return false;
    job->progress = progress_after(job, &first, job->conversation.max_tokens);
    if (job->progress == PROGRESS_STUCK)
        return false;
    if (reason == REASON_TRUNCATED && !first.output.data)
        guard_learn_cut_value(&job->guard, find_cut_value(job->checker, job->line, &job->arena));
    take_earlier_answers(job);
    return true;
}

static bool may_be_retried(const Record *letter, const Contract *contract) {
    Reason reason = letter->judgement.reason;
    return letter->key.data && (letter_can_be_judged(letter) || letter->request.data) &&
           !judgement_is_critical(&letter->judgement) &&
           (takes_feedback(reason) || reason == REASON_RETRY_EXHAUSTED ||
            (needs_request(reason) && contract->requests));
}

RetryJob *job_open(AnswerChecker *checker, const Record *record, Text text) {
    if (!may_be_retried(record, checker->contract))
        return NULL;
    RetryJob *job = NEW(RetryJob);
    Arena *arena = &job->arena;
    job->checker = checker;
    job->text = arena_copy(arena, text);
    job->guard = (Guard){.kept = &checker->options->kept,
                         .root_types = checker->of_retry.decode.root_types,
                         .parser = checker->value_parser,
                         .arena = arena,
                         .allowed.filled = checker->filled,
                         .allowed.known = contract_names(checker->contract)};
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
    return job->progress == PROGRESS_OPEN &&
           job->letter.retries.count < job->checker->options->retries;
}

Text job_write_request(RetryJob *job) {
    const AnswerChecker *checker = job->checker;
    return chat_write_body(&checker->options->chat, &checker->prompt, &job->conversation,
                           job->fault.output.data ? &job->fault : NULL, &job->arena);
}

void job_take_reply(RetryJob *job, Text reply, int64_t latency_ms) {
    uint64_t asked = job->checker->options->chat.max_tokens;
    uint64_t token_limit = asked ? asked : job->conversation.max_tokens;
    const Json *response = parse(job, arena_copy(&job->arena, reply));
    /* A request that is made afresh ends in its prefill again. */
    Text prefill = job->fault.output.data ? NO_TEXT : job->prefill;
    CheckedOutput answer = check_answer_in(job, &job->checker->of_response, response, prefill);
    take_answer(job, answer, token_limit);
    Retry *retry = ARENA_PUSH(&job->arena, job->letter.retries.items, job->letter.retries.count);
    *retry = (Retry){job->last, token_limit, latency_ms};
    retry->judgement.payload_text = answer.fault.output;
    job->has_new_answer = true;
}

/* The last answer's judgement, as that of the letter's line. */
static Judgement final_judgement(const RetryJob *job) {
    Judgement judgement = job->last;
    if (job->progress != PROGRESS_SETTLED)
        judgement.reason = REASON_RETRY_EXHAUSTED;
    judgement.line = job->first.line;
    judgement.id = job->first.id;
    judgement.prefill = job->first.prefill;
    judgement.model = job->first.model;
    judgement.usage = job->first.usage;
    judgement.repairable = 0;
    return judgement;
}

JobResult job_conclude(RetryJob *job) {
    JobResult result = {job->letter, .retried = job->has_new_answer};
    Record *record = &result.record;
    bool is_over = job->progress != PROGRESS_UNDECIDED && !job_wants_answer(job);
    Judgement judgement = is_over ? final_judgement(job) : job->first;
    if (!result.retried && (!is_over || judgement.reason == record->judgement.reason))
        result.unchanged = job->text;
    else
        record->judgement = judgement;
    record->judgement.outage = job->last.outage;
    return result;
}
