#include "pipeline/streams.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "base/memory.h"
#include "pipeline/console.h"
#include "pipeline/long_line.h"

enum { MOST_OUTAGES_SAID = 20 };

struct Streams {
    const Routes *routes;
    Destination destination;
    Output *summary_file;
    int64_t start_ms;

    pthread_mutex_t lock; /* guards the rest */
    Output *queues[MOST_SINKS];
    Summary summary;
    Console console;
    Map outages; /* those already said */
    uint64_t bytes_read;
    Status status;
    bool cut_a_line, failed_fast;
};

#define say(streams, ...) (console_clear(&(streams)->console), diag_say(__VA_ARGS__))

static void free_streams(Streams *streams) {
    for (size_t sink = 0; sink < MOST_SINKS; sink++)
        output_close(streams->queues[sink], &(Error){0});
    output_close(streams->summary_file, &(Error){0});
    destination_close(&streams->destination);
    summary_free(&streams->summary);
    map_free(&streams->outages);
    free(streams);
}

/* A file of its own can be written more than once, and so can tell of a run that was killed. */
static bool summary_is_rewritten(const Streams *streams) {
    return streams->summary_file && output_is_own_file(streams->summary_file);
}

static bool write_summary(Streams *streams, Status status, Error *error) {
    if (!streams->summary_file)
        return true;
    Summary *summary = &streams->summary;
    summary->status = status;
    summary->complete = status != STATUS_FAILED && !streams->failed_fast;
    summary->milliseconds = (uint64_t)(clock_elapsed_ms() - streams->start_ms);
    Buffer text = {0};
    summary_write(&text, summary);
    bool written = output_write(streams->summary_file, buffer_text(&text), error);
    buffer_free(&text);
    return written;
}

static bool any_input_exists(const FileList *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (file_is_standard(inputs->paths[i]) || access(inputs->paths[i], F_OK) == 0)
            return true;
    return inputs->count == 0;
}

static bool open_destination(Streams *streams, const FileList *inputs, Error *error) {
    Routes routes = *streams->routes;
    const char *path = routes.paths[ACCEPTED_SINK];
    /* A mistyped input must not cost the user the last run's output. */
    if (!routes.is_atomic && !any_input_exists(inputs) && output_is_plain_file(path) &&
        access(path, F_OK) == 0) {
        diag_say("no input exists, so %s is left as it was", path);
        routes.paths[ACCEPTED_SINK] = "/dev/null";
    }
    return destination_open(&streams->destination, &routes, error);
}

static bool open_outputs(Streams *streams, const FileList *inputs, Error *error) {
    const Routes *routes = streams->routes;
    const StreamOptions *options = routes->options;
    if (options->spill && !long_line_prepare_folder(options->spill, error))
        return false;
    for (int sink = ACCEPTED_SINK + 1; sink < routes->sink_count; sink++)
        if (!(streams->queues[sink] = output_open(routes->paths[sink], OUTPUT_QUEUE, error)))
            return false;
    if (options->summary &&
        !(streams->summary_file = output_open(options->summary, OUTPUT_REWRITTEN, error)))
        return false;
    if (summary_is_rewritten(streams) && !write_summary(streams, STATUS_FAILED, error))
        return false;
    /* Last, so that a mistake in another name does not cost the user this file. */
    return options->output_folder || open_destination(streams, inputs, error);
}

static bool any_output_is_terminal(const Streams *streams) {
    for (int sink = 0; sink < streams->routes->sink_count; sink++) {
        const Output *output =
            sink == ACCEPTED_SINK ? streams->destination.output : streams->queues[sink];
        if (output && output_is_terminal(output))
            return true;
    }
    return false;
}

Streams *streams_open(const Routes *routes, const RunInfo *run, Error *error) {
    Streams *streams = NEW(Streams);
    *streams = (Streams){
        .routes = routes, .start_ms = clock_elapsed_ms(), .lock = PTHREAD_MUTEX_INITIALIZER};
    Summary *summary = &streams->summary;
    Buffer time = buffer_in(&summary->arena);
    calendar_format(&time, wall_clock_now(run->clock));
    summary->program = text_of(run->program);
    summary->replay = run->replay;
    summary->time = buffer_text(&time);
    summary->contract = routes->contract->fingerprint;
    summary->options = routes->options->contract_options;
    summary->labels = routes->options->labels;
    summary->has_status = true;
    summary->is_timed = !run->clock->fixed;
    if (!open_outputs(streams, run->inputs, error)) {
        free_streams(streams);
        return NULL;
    }
    streams->console =
        console_open(run->inputs, routes->options->quiet, any_output_is_terminal(streams));
    return streams;
}

Destination *streams_destination(Streams *streams) {
    return &streams->destination;
}

Summary *streams_summary(Streams *streams) {
    return &streams->summary;
}

void streams_say(Streams *streams, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&streams->lock);
    say(streams, "%s", message.data);
    pthread_mutex_unlock(&streams->lock);
    buffer_free(&message);
}

static void say_input_problem(Streams *streams, const InputSummary *input) {
    Buffer message = {0};
    buffer_printf(&message, "%.*s: %.*s", TEXT_ARG(input->source), TEXT_ARG(input->message));
    if (input->unverified_from == 1 && input->lines == 1)
        buffer_printf(&message, "; 1 line was read, and no checksum vouches for it");
    else if (input->unverified_from && input->unverified_from <= input->lines)
        buffer_printf(&message,
                      "; %" PRIu64
                      " lines were read, and no checksum vouches for those from line %" PRIu64
                      " on",
                      input->lines, input->unverified_from);
    say(streams, "%s", message.data);
    buffer_free(&message);
}

/* The status tells of these lines even if stderr is closed or full. But if its reader has gone, as
 * in `2>&1 | head`, a run of nothing but bad lines would never notice by any other means. */
static bool describe_bad_lines(Streams *streams, Text descriptions, Error *error) {
    if (descriptions.length == 0)
        return true;
    console_clear(&streams->console);
    if (diag_write(descriptions) || errno != EPIPE)
        return true;
    return fail_errno(error, "cannot write to standard error") || fail_as(error, ERROR_BROKEN_PIPE);
}

static void say_problems(Streams *streams, const OutputBatch *output) {
    for (size_t i = 0; i < output->outages.count && streams->outages.count < MOST_OUTAGES_SAID;
         i++) {
        MapEntry *outage = map_put(&streams->outages, output->outages.entries[i].key);
        if (outage->count++ == 0)
            say(streams, "%s", outage->key.data);
    }
    if (output->cut_a_line && !streams->cut_a_line)
        say(streams, "a line past --max-line was not kept whole; --spill DIR keeps such lines");
    streams->cut_a_line |= output->cut_a_line;
    for (size_t i = 0; i < output->summary.input_count; i++)
        if (output->summary.inputs[i].message.data)
            say_input_problem(streams, &output->summary.inputs[i]);
}

static bool write_letters(Streams *streams, const OutputBatch *batch, Error *error) {
    pthread_mutex_lock(&streams->lock);
    bool written = true;
    for (int sink = ACCEPTED_SINK + 1; written && sink < streams->routes->sink_count; sink++)
        written = output_write(streams->queues[sink], buffer_text(&batch->bytes[sink]), error);
    written = written && describe_bad_lines(streams, buffer_text(&batch->descriptions), error);
    if (written)
        say_problems(streams, batch);
    pthread_mutex_unlock(&streams->lock);
    return written;
}

bool streams_deliver(Streams *streams, Destination *destination, const OutputBatch *batch,
                     uint64_t bytes_read, Error *error) {
    if (!write_letters(streams, batch, error) || !destination_write(destination, batch, error))
        return false;
    uint64_t new_bytes = bytes_read ? bytes_read - destination->bytes_read : 0;
    destination->bytes_read += new_bytes;
    pthread_mutex_lock(&streams->lock);
    summary_merge(&streams->summary, &batch->summary);
    for (size_t i = 0; i < batch->summary.input_count; i++)
        streams->summary.tallies[TALLY_BYTES] += batch->summary.inputs[i].bytes;
    console_update(&streams->console, &streams->summary, streams->bytes_read += new_bytes);
    pthread_mutex_unlock(&streams->lock);
    return true;
}

static bool sync_queues(Streams *streams, Error *error) {
    pthread_mutex_lock(&streams->lock);
    bool synced = true;
    for (size_t sink = 0; synced && sink < MOST_SINKS; sink++)
        synced = !streams->queues[sink] || output_sync(streams->queues[sink], error);
    pthread_mutex_unlock(&streams->lock);
    return synced;
}

bool streams_commit(Streams *streams, Destination *destination, Error *error) {
    return (!destination->wrote_letters || sync_queues(streams, error)) &&
           output_commit(destination->output, error);
}

void streams_conclude(Streams *streams, const Destination *destination, Text source) {
    Status status = destination_status(destination);
    pthread_mutex_lock(&streams->lock);
    if (destination_exceeds_max_bad(destination))
        say(streams,
            "%.*s%s%" PRIu64 " of %" PRIu64
            " lines were not accepted, which is more than --max-bad allows%s",
            TEXT_ARG(source), source.data ? ": " : "", destination->bad, destination->records,
            destination->failed_fast ? "; the rest was not read" : "");
    if (status > streams->status)
        streams->status = status;
    streams->failed_fast |= destination->failed_fast;
    pthread_mutex_unlock(&streams->lock);
}

static bool has_enough_records(const Streams *streams) {
    const Summary *summary = &streams->summary;
    uint64_t least = streams->routes->options->min_lines;
    uint64_t records = summary_judged(summary) - summary->reasons[REASON_MISSING];
    for (size_t i = 0; i < summary->input_count; i++)
        records += summary->inputs[i].records;
    if (records < least && !streams->failed_fast)
        diag_say("--min-lines asks for %" PRIu64 " records, and the input had %" PRIu64, least,
                 records);
    return records >= least;
}

/* The status of a run that has met no failure of its own. */
static Status conclude(Streams *streams) {
    const Rules *rules = streams->routes->contract->rules;
    Error doubt;
    if (rules && !rules_finish(rules, &doubt)) {
        diag_say("%s", doubt.message);
        streams->status = STATUS_DEGRADED;
    }
    console_show_table(&streams->console, &streams->summary);
    if (!streams->routes->options->output_folder)
        streams_conclude(streams, &streams->destination, NO_TEXT);
    return has_enough_records(streams) || streams->status ? streams->status : STATUS_BAD_LINES;
}

static bool close_queues(Streams *streams, Error *error) {
    bool closed = !(streams->routes->is_atomic && streams->destination.wrote_letters) ||
                  sync_queues(streams, error);
    for (size_t sink = 0; closed && sink < MOST_SINKS; sink++) {
        closed = output_close(streams->queues[sink], error);
        streams->queues[sink] = NULL;
    }
    return closed;
}

/* An output must not appear unless the summary can be written, nor a summary claim an output that
 * has not appeared; so where it can be, the summary is written before and after. */
static bool publish(Streams *streams, Status status, Error *error) {
    bool is_twice = summary_is_rewritten(streams);
    return write_summary(streams, is_twice ? STATUS_FAILED : status, error) &&
           output_commit(streams->destination.output, error) &&
           (!is_twice || write_summary(streams, status, error));
}

Status streams_close(Streams *streams, bool succeeded, Error *error) {
    Destination *destination = &streams->destination;
    Error later;
    bool ok =
        (!destination->output || destination_finish(destination, succeeded ? error : &later)) &&
        succeeded && close_queues(streams, error);
    console_clear(&streams->console);
    Status status = ok ? conclude(streams) : STATUS_FAILED;
    /* The program then dies by its signal. */
    bool was_stopped =
        cancel_requested(streams->routes->options->cancel) && !destination->failed_fast;
    bool is_withheld = destination->output && (status != STATUS_OK || was_stopped);
    if (destination->output && !is_withheld)
        ok = publish(streams, status, error);
    else
        ok =
            write_summary(streams, was_stopped ? STATUS_FAILED : status, ok ? error : &later) && ok;
    if (ok && is_withheld)
        diag_say("%s was not written, as --atomic asks of a run that fails",
                 streams->routes->paths[ACCEPTED_SINK]);
    ok = output_close(streams->summary_file, ok ? error : &later) && ok;
    streams->summary_file = NULL;
    free_streams(streams);
    return ok ? status : STATUS_FAILED;
}
