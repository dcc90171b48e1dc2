/* The delays are those of OpenAI's own client. */
#include "retry/scheduler.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"
#include "io/deadline.h"
#include "retry/classify.h"

enum { FIRST_DELAY_MS = 500, MOST_DOUBLINGS = 4, LONGEST_WAIT_MS = 60000 };

/* After this many rounds of calls have all been given up, none is made for a while. */
enum { ROUNDS_TOLERATED = 2, FEWEST_TOLERATED = 4, OUTAGE_MS = 60000 };

enum { BYTES_PER_TOKEN = 3, LONGEST_REQUEST_ID = 80 };

typedef struct {
    Call *first, *last;
    size_t count;
} Calls;

struct Scheduler {
    const RetryOptions *options;
    Transport *transport;
    Calls queued;  /* not yet sent */
    Calls delayed; /* to be sent again; they keep their places among the `jobs` */
    Calls in_flight;
    size_t places_taken;
    int64_t paused_until_ms, down_until_ms;
    Grace grace;
    uint64_t given_up_in_a_row;
    Spending spending;
    bool setup_failed;
    Error setup_error;
    JsonParser *parser;
    Arena scratch;
};

static void calls_add(Calls *calls, Call *call, bool at_front) {
    call->next = at_front ? calls->first : NULL;
    *(at_front || !calls->last ? &calls->first : &calls->last->next) = call;
    if (!call->next)
        calls->last = call;
    calls->count++;
}

static Call *calls_remove(Calls *calls, Call *call) {
    Call *before = NULL;
    for (Call *other = calls->first; other != call; other = other->next)
        before = other;
    *(before ? &before->next : &calls->first) = call->next;
    if (!call->next)
        calls->last = before;
    calls->count--;
    return call;
}

Scheduler *scheduler_open(const RetryOptions *options, Journal *journal, size_t longest_response,
                          Error *error) {
    const CallOptions *calls = &options->calls;
    Transport *transport = calls->endpoint ? endpoint_open(options, longest_response, error)
                           : calls->command
                               ? command_open(options, longest_response)
                               : results_open(calls->read_batch, longest_response, error);
    if (transport && transport->is_live)
        transport = threaded_transport_open(transport, journal, error);
    if (!transport)
        return NULL;
    Scheduler *scheduler = NEW(Scheduler);
    scheduler->options = options;
    scheduler->grace.cancel = options->streams.cancel;
    scheduler->transport = transport;
    scheduler->parser = json_parser_new(JSON_DEEPEST);
    return scheduler;
}

void scheduler_free(Scheduler *scheduler) {
    scheduler->transport->free(scheduler->transport);
    json_parser_free(scheduler->parser);
    arena_free(&scheduler->scratch);
    free(scheduler);
}

void scheduler_submit(Scheduler *scheduler, Call *call, bool continues) {
    call->failures = 0;
    call->goes_alone = false;
    calls_add(&scheduler->queued, call, continues);
}

bool scheduler_has_backlog(const Scheduler *scheduler) {
    return scheduler->queued.count >= scheduler->options->streams.jobs;
}

static bool may_send(Scheduler *scheduler, int64_t now) {
    Spending *spent = &scheduler->spending;
    if (spent->calls >= scheduler->options->calls.max_calls)
        spent->limit_reached = "--max-calls";
    else if (spent->input_tokens + spent->output_tokens + spent->guessed_tokens >=
             scheduler->options->calls.max_spend_tokens)
        spent->limit_reached = "--max-spend-tokens";
    return !spent->limit_reached && !cancel_requested(scheduler->grace.cancel) &&
           now >= scheduler->down_until_ms;
}

static bool any_goes_alone(const Calls *calls) {
    for (const Call *call = calls->first; call; call = call->next)
        if (call->goes_alone)
            return true;
    return false;
}

/* Whether calls are sent one at a time for now, and one is on its way. */
static bool awaits_turn(const Scheduler *scheduler) {
    return scheduler->in_flight.first &&
           (scheduler->in_flight.first->goes_alone || any_goes_alone(&scheduler->delayed));
}

static void send_call(Scheduler *scheduler, Call *call) {
    scheduler->spending.calls++;
    calls_add(&scheduler->in_flight, call, false);
    scheduler->transport->send(scheduler->transport, call);
}

/* Returns a call that will not be sent, if there is one. */
static Call *send_due_calls(Scheduler *scheduler, int64_t now) {
    bool paused = now < scheduler->paused_until_ms;
    for (Call *call = scheduler->delayed.first, *next; call; call = next) {
        next = call->next;
        if (!may_send(scheduler, now)) {
            scheduler->places_taken--;
            return calls_remove(&scheduler->delayed, call);
        }
        if (!paused && now >= call->due_ms && !awaits_turn(scheduler))
            send_call(scheduler, calls_remove(&scheduler->delayed, call));
    }
    while (scheduler->queued.first) {
        if (!may_send(scheduler, now))
            return calls_remove(&scheduler->queued, scheduler->queued.first);
        if (paused || scheduler->places_taken == scheduler->options->streams.jobs ||
            awaits_turn(scheduler))
            break;
        scheduler->places_taken++;
        send_call(scheduler, calls_remove(&scheduler->queued, scheduler->queued.first));
    }
    return NULL;
}

/* Up to a quarter shorter, so that calls which failed together do not return together. */
static int64_t back_off(const Call *call) {
    int64_t delay = (int64_t)FIRST_DELAY_MS
                    << (call->failures < MOST_DOUBLINGS ? call->failures : MOST_DOUBLINGS);
    return delay - (int64_t)(hash_text(call->id, call->failures) % (uint64_t)(delay / 4));
}

/* No count that a server gives can wrap the sum round, and so renew the budget. */
static void add_tokens(uint64_t *sum, uint64_t amount) {
    *sum += amount < INT32_MAX ? amount : INT32_MAX;
}

static void count_tokens(Spending *spending, const Response *response,
                         const Classification *class) {
    add_tokens(&spending->input_tokens, class->usage.input_tokens);
    add_tokens(&spending->output_tokens, class->usage.output_tokens);
    if (class->reply && !class->usage.has_input && !class->usage.has_output)
        spending->guessed_tokens +=
            (response->call->body.length + response->text.length) / BYTES_PER_TOKEN;
}

static const char *describe(Scheduler *scheduler, const Response *response,
                            const Classification *class) {
    Buffer text = buffer_in(&scheduler->scratch);
    buffer_printf(&text, "%s %.*s", scheduler->transport->name, TEXT_ARG(class->what));
    if (class->detail.data && !scheduler->options->streams.redact)
        buffer_printf(&text, ": %.*s", TEXT_ARG(class->detail));
    if (response->request_id.data)
        buffer_printf(&text, " (request %.*s)",
                      TEXT_ARG(text_clip(response->request_id, LONGEST_REQUEST_ID)));
    if (class->advice)
        buffer_printf(&text, "; %s", class->advice);
    return text.data;
}

static void note_given_up(Scheduler *scheduler, int64_t now) {
    scheduler->given_up_in_a_row++;
    if (scheduler->given_up_in_a_row >= FEWEST_TOLERATED &&
        scheduler->given_up_in_a_row >= ROUNDS_TOLERATED * scheduler->options->streams.jobs)
        scheduler->down_until_ms = now + OUTAGE_MS;
}

static void stop_for(Scheduler *scheduler, const char *message) {
    if (!scheduler->setup_failed)
        fail(&scheduler->setup_error, "%s", message);
    scheduler->setup_failed = true;
    cancel_request(scheduler->options->streams.cancel);
}

/* Returns whether the call is to be sent again. */
static bool handle_failure(Scheduler *scheduler, const Response *response,
                           const Classification *class, const char *message, int64_t now) {
    FailureKind kind = class->kind;
    Call *call = response->call;
    if (kind == FAILURE_SPENT) {
        scheduler->down_until_ms = INT64_MAX;
    } else if (kind == FAILURE_SETUP) {
        stop_for(scheduler, message);
    }
    if (kind != FAILURE_PASSING && kind != FAILURE_BUSY)
        return false;
    call->due_ms = now + (class->delay_ms ? class->delay_ms : back_off(call));
    if (kind == FAILURE_BUSY && call->due_ms > scheduler->paused_until_ms)
        scheduler->paused_until_ms = call->due_ms;
    uint64_t allowed = scheduler->options->calls.transport_retries;
    if (call->failures++ < allowed && may_send(scheduler, now)) {
        /* A request that kills the command must not cost the others their last try. */
        call->goes_alone = call->failures == allowed && response->is_shared;
        return true;
    }
    note_given_up(scheduler, now);
    return false;
}

/* Returns whether the call has ended. */
static bool take_response(Scheduler *scheduler, const Response *response, CallResult *result) {
    int64_t now = clock_elapsed_ms();
    bool is_live = scheduler->transport->is_live;
    Call *call = calls_remove(&scheduler->in_flight, response->call);
    arena_reset(&scheduler->scratch);
    Classification class = classify_response(response, scheduler->parser, &scheduler->scratch);
    count_tokens(&scheduler->spending, response, &class);
    *result = (CallResult){call, .latency_ms = is_live ? response->latency_ms : -1};
    if (response->journal_failure)
        stop_for(scheduler, response->journal_failure);
    if (class.kind == FAILURE_NONE) {
        result->reply = text_skip_bom(response->text);
        scheduler->given_up_in_a_row = 0;
    } else if (class.kind == FAILURE_UNSENT) {
        scheduler->spending.calls--;
    } else {
        const char *message = describe(scheduler, response, &class);
        if (is_live && handle_failure(scheduler, response, &class, message, now)) {
            calls_add(&scheduler->delayed, call, false);
            return false;
        }
        result->outage = scheduler->setup_failed ? NULL : message;
    }
    scheduler->places_taken--;
    return true;
}

/* A threaded transport has its own copy of the call, and is not asked for its response. */
static bool abandon_call(Scheduler *scheduler, CallResult *result) {
    if (!scheduler->in_flight.first)
        return false;
    *result = (CallResult){calls_remove(&scheduler->in_flight, scheduler->in_flight.first)};
    return true;
}

bool scheduler_next(Scheduler *scheduler, CallResult *result) {
    for (;;) {
        int64_t now = clock_elapsed_ms();
        int64_t deadline = grace_deadline(&scheduler->grace, now);
        *result = (CallResult){send_due_calls(scheduler, now)};
        if (result->call)
            return true;
        if (now >= deadline)
            return abandon_call(scheduler, result);
        Response response;
        if (!scheduler->in_flight.first ||
            !scheduler->transport->receive(scheduler->transport, &response))
            return false;
        if (take_response(scheduler, &response, result))
            return true;
    }
}

/* When there is next something to do, if no response comes first. */
static int64_t next_due_ms(const Scheduler *scheduler, int64_t now) {
    if (scheduler->grace.ends_ms && scheduler->in_flight.first)
        return scheduler->grace.ends_ms;
    int64_t next = now + LONGEST_WAIT_MS;
    if (awaits_turn(scheduler))
        return next;
    if (scheduler->queued.first && scheduler->places_taken < scheduler->options->streams.jobs)
        next = now;
    for (const Call *call = scheduler->delayed.first; call; call = call->next)
        next = call->due_ms < next ? call->due_ms : next;
    return next < scheduler->paused_until_ms ? scheduler->paused_until_ms : next;
}

void scheduler_wait(Scheduler *scheduler, int descriptor) {
    int64_t now = clock_elapsed_ms(), left = next_due_ms(scheduler, now) - now;
    int timeout_ms = left < 0 ? 0 : (int)left;
    struct pollfd watches[MOST_WATCHES] = {{descriptor, POLLIN, 0}, grace_watch(&scheduler->grace)};
    if (scheduler->in_flight.first)
        scheduler->transport->wait(scheduler->transport, watches, timeout_ms);
    else
        poll(watches, MOST_WATCHES, timeout_ms);
}

const Spending *scheduler_spending(const Scheduler *scheduler) {
    return &scheduler->spending;
}

const BatchNotes *scheduler_batch_notes(const Scheduler *scheduler) {
    return &scheduler->transport->batch;
}

bool scheduler_check_setup(const Scheduler *scheduler, Error *error) {
    return !scheduler->setup_failed || fail(error, "%s", scheduler->setup_error.message);
}
