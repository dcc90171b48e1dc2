#include "retry/retry.h"

#include <inttypes.h>

#include "base/signals.h"
#include "retry/journal.h"
#include "retry/letter_input.h"
#include "retry/reorder_queue.h"
#include "retry/scheduler.h"

typedef struct {
    AnswerChecker *checker;
    Scheduler *scheduler;
    Journal *journal; /* or NULL */
    uint64_t from_journal;
    Obstacles obstacles;
    LetterInput *input;
    ReorderQueue queue;
    bool reading;
    bool input_failed;
    Error input_error;
    uint64_t bytes_read;
} RetryRun;

/* False if the letter needs no call, or none can be made. */
static bool prepare_call(QueueEntry *entry) {
    if (!job_wants_answer(entry->job))
        return false;
    Error error;
    entry->call = (Call){job_key(entry->job), job_write_request(entry->job, &error), entry};
    if (!entry->call.body.data)
        map_put(&entry->output.outages, text_of(error.message));
    return entry->call.body.data;
}

static bool answer_from_journal(RetryRun *run, QueueEntry *entry) {
    if (!run->journal)
        return false;
    entry->call.name = journal_name_call(&run->checker->options->request, &entry->call,
                                         job_answer_count(entry->job), entry->call_name);
    Response earlier;
    if (!journal_find(run->journal, entry->call.name, &earlier))
        return false;
    job_take_reply(entry->job, earlier.text, earlier.latency_ms);
    run->from_journal++;
    return true;
}

static void ask(RetryRun *run, QueueEntry *entry, bool continues) {
    do
        entry->is_waiting = prepare_call(entry);
    while (entry->is_waiting && answer_from_journal(run, entry));
    reorder_queue_recount(&run->queue, entry);
    if (entry->is_waiting)
        scheduler_submit(run->scheduler, &entry->call, continues);
}

static void take_record(RetryRun *run, InputEvent *event) {
    RetryJob *job = cancel_requested(run->checker->options->streams.cancel)
                        ? NULL
                        : job_open(run->checker, &event->record, event->text);
    obstacles_note(&run->obstacles, job);
    if (job)
        ask(run, reorder_queue_add_job(&run->queue, job), false);
    else
        reorder_queue_add_record(&run->queue, &event->record, event->text);
}

static bool has_room(const RetryRun *run) {
    return !reorder_queue_is_full(&run->queue) && !scheduler_has_backlog(run->scheduler);
}

/* Takes in what has been read, as far as there is room. Returns whether it must wait for more. */
static bool take_letters(RetryRun *run) {
    while (run->reading && has_room(run)) {
        InputEvent event = {.bytes_read = run->bytes_read};
        InputEventKind kind = letter_input_next(run->input, &event, &run->input_error);
        run->bytes_read = event.bytes_read;
        switch (kind) {
        case EVENT_RECORD:
            take_record(run, &event);
            break;
        case EVENT_TORN:
            reorder_queue_add_record(&run->queue, &event.record, NO_TEXT);
            break;
        case EVENT_UNCOUNTED:
            output_batch_count_line(&run->queue.last->output, event.tally);
            break;
        case EVENT_INPUT_END:
            summary_add_input(&run->queue.last->output.summary, event.input);
            break;
        case EVENT_NOTHING:
            return true;
        case EVENT_FAILED:
        case EVENT_END:
            run->input_failed = kind == EVENT_FAILED;
            run->reading = false;
            break;
        }
    }
    return false;
}

static void take_results(RetryRun *run) {
    for (CallResult result; scheduler_next(run->scheduler, &result);) {
        QueueEntry *entry = result.call->owner;
        entry->is_waiting = false;
        if (result.outage)
            map_put(&entry->output.outages, text_of(result.outage));
        if (!result.reply.data)
            continue;
        job_take_reply(entry->job, result.reply, result.latency_ms);
        /* A batch has one answer for each letter. */
        if (!run->checker->options->calls.read_batch)
            ask(run, entry, true);
    }
}

static bool work_through_letters(RetryRun *run, Error *error) {
    for (;;) {
        bool awaits_input = take_letters(run);
        take_results(run);
        if (!reorder_queue_deliver(&run->queue, run->bytes_read, error))
            return false;
        if (!run->reading && !run->queue.job_count)
            return true;
        if (awaits_input || !run->reading || !has_room(run))
            scheduler_wait(run->scheduler, awaits_input ? letter_input_descriptor(run->input) : -1);
    }
}

static bool deliver_totals(RetryRun *run, Error *error) {
    const Spending *spent = scheduler_spending(run->scheduler);
    OutputBatch output = {.summary.tallies = {[TALLY_CALLS] = spent->calls,
                                              [TALLY_SPENT_INPUT_TOKENS] = spent->input_tokens,
                                              [TALLY_SPENT_OUTPUT_TOKENS] = spent->output_tokens}};
    Text damage = scheduler_batch_notes(run->scheduler)->damage;
    if (damage.data)
        map_put(&output.outages, damage);
    bool ok = streams_deliver(run->queue.streams, streams_destination(run->queue.streams), &output,
                              run->bytes_read, error);
    output_batch_free(&output);
    return ok;
}

static void say_result(RetryRun *run) {
    const uint64_t *tallies = streams_summary(run->queue.streams)->tallies;
    const char *budget = scheduler_spending(run->scheduler)->limit_reached;
    Buffer message = {0};
    buffer_printf(&message,
                  "recovered %" PRIu64 " of %" PRIu64 " retried; calls: %" PRIu64
                  ", tokens in: %" PRIu64 ", out: %" PRIu64,
                  tallies[TALLY_RECOVERED], tallies[TALLY_RETRIED], tallies[TALLY_CALLS],
                  tallies[TALLY_SPENT_INPUT_TOKENS], tallies[TALLY_SPENT_OUTPUT_TOKENS]);
    if (run->from_journal)
        buffer_printf(&message, "; answers from the journal: %" PRIu64, run->from_journal);
    /* Once it is stopping, letters are copied and not looked at. */
    if (cancel_requested(run->checker->options->streams.cancel))
        buffer_add_string(&message, "; the rest are left for another run");
    else if (run->queue.unanswered)
        buffer_printf(&message, "; %" PRIu64 " left for another run", run->queue.unanswered);
    if (budget)
        buffer_printf(&message, ", as %s was reached", budget);
    streams_say(run->queue.streams, "%s", buffer_string(&message));
    buffer_free(&message);
}

/* A second run with the same -o replaces the answers that the first has paid for. */
static void say_how_to_resume(RetryRun *run) {
    const RetryOptions *options = run->checker->options;
    bool was_stopped = cancel_requested(options->streams.cancel);
    if ((!run->queue.unanswered && !was_stopped) || options->calls.read_batch)
        return;
    streams_say(run->queue.streams, "%s",
                run->journal
                    ? "to resume, run the same command again; the journal keeps the answers"
                    : "to go on, retry the letters that are left, into another output; "
                      "with --journal FILE, the same command can safely be run again");
    if (run->journal && (options->streams.rejected || options->streams.dead_letter))
        streams_say(run->queue.streams, "-r and -d append, so first move their files away, or they "
                                        "will keep letters that the next run recovers");
}

static void warn_of_results(RetryRun *run) {
    if (run->obstacles.count)
        streams_say(run->queue.streams, OBSTACLES_WARNING, run->obstacles.count,
                    run->obstacles.first.message);
    const BatchNotes *notes = scheduler_batch_notes(run->scheduler);
    if (notes->rivals)
        streams_say(
            run->queue.streams,
            "warning: %zu of the results answer a letter once more; its first answer counts",
            notes->rivals);
    if (notes->unused && !cancel_requested(run->checker->options->streams.cancel))
        streams_say(run->queue.streams,
                    "warning: no letter asked for %zu of the results; --read-batch "
                    "needs the letters and options that --write-batch had",
                    notes->unused);
}

static bool retry_letters(RetryRun *run, Error *error) {
    Error later;
    duplicate_ids_learn_files(&run->queue.ids, &run->checker->options->inputs);
    bool ok =
        (run->input = letter_input_open(run->checker, error)) && work_through_letters(run, error);
    letter_input_close(run->input);
    ok = deliver_totals(run, ok ? error : &later) && ok;
    if (ok && run->input_failed)
        ok = fail(error, "%s", run->input_error.message);
    ok = ok && scheduler_check_setup(run->scheduler, error);
    if (ok)
        warn_of_results(run);
    if (ok && duplicate_ids_warning(&run->queue.ids))
        streams_say(run->queue.streams, "warning: %s", duplicate_ids_warning(&run->queue.ids));
    if (ok && !run->checker->options->streams.quiet) {
        say_result(run);
        say_how_to_resume(run);
    }
    return ok;
}

static Status run_with_journal(AnswerChecker *checker, const Routes *routes, Journal *journal,
                               Error *error) {
    const RetryOptions *options = checker->options;
    RetryRun run = {checker, scheduler_open(options, journal, checker->contract->max_line, error),
                    journal, .reading = true};
    if (!run.scheduler)
        return STATUS_FAILED;
    RunInfo info = {"jlsift-retry", false, &options->inputs, &checker->clock};
    Streams *streams = signals_catch(error) ? streams_open(routes, &info, error) : NULL;
    reorder_queue_open(&run.queue, routes, streams);
    bool ok = streams && retry_letters(&run, error);
    scheduler_free(run.scheduler);
    reorder_queue_close(&run.queue);
    return streams ? streams_close(streams, ok, error) : STATUS_FAILED;
}

Status retry_run(AnswerChecker *checker, Error *error) {
    const RetryOptions *options = checker->options;
    Routes routes;
    Journal *journal = NULL;
    if (!routes_plan(&routes, &options->streams, checker->contract, &checker->files, true, error) ||
        (options->calls.journal && !(journal = journal_open(options->calls.journal, error))))
        return STATUS_FAILED;
    Status status = run_with_journal(checker, &routes, journal, error);
    journal_close(journal);
    return status;
}
