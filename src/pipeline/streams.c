#include "pipeline/streams.h"

#include <errno.h>
#include <inttypes.h>

#include "base/memory.h"
#include "pipeline/console.h"
#include "pipeline/long_line.h"

enum { MOST_OUTAGES_SAID = 20, MILLION = 1000000 };

struct Streams {
    const Routes *routes;
    Output *sinks[MOST_SINKS];
    Output *summary_file;
    Encoder *encoder; /* for the accepted sink */
    Summary summary;
    Console console;
    Map outages; /* those already said */
    bool had_no_stream, cut_a_line, input_failed;
};

/* Keeps the first error of several steps that must all be taken. */
typedef struct {
    bool ok;
    Error *first;
    Error later;
} FirstError;

static Error *next_error(FirstError *errors) {
    return errors->ok ? errors->first : &errors->later;
}

static void close_sinks(Streams *streams, FirstError *errors) {
    for (size_t sink = 0; sink < MOST_SINKS; sink++)
        errors->ok &= output_close(streams->sinks[sink], next_error(errors));
}

static void free_streams(Streams *streams) {
    summary_free(&streams->summary);
    map_free(&streams->outages);
    encoder_free(streams->encoder);
    free(streams);
}

static bool open_outputs(Streams *streams, Error *error) {
    const Routes *routes = streams->routes;
    const char *summary = routes->options->summary;
    if (routes->options->spill && !long_line_prepare_folder(routes->options->spill, error))
        return false;
    for (int sink = ACCEPTED_SINK + 1; sink < routes->sink_count; sink++)
        if (!(streams->sinks[sink] = output_open(routes->paths[sink], OUTPUT_QUEUE, error)))
            return false;
    if (summary && !(streams->summary_file = output_open(summary, OUTPUT_REPLACE, error)))
        return false;
    /* Last, so that a mistake in another name does not cost the user this file. */
    Output *accepted = output_open(routes->paths[ACCEPTED_SINK], OUTPUT_REPLACE, error);
    streams->sinks[ACCEPTED_SINK] = accepted;
    streams->encoder = encoder_new(routes->codec);
    return accepted != NULL;
}

static bool any_sink_is_terminal(const Streams *streams) {
    for (int sink = 0; sink < streams->routes->sink_count; sink++)
        if (output_is_terminal(streams->sinks[sink]))
            return true;
    return false;
}

Streams *streams_open(const Routes *routes, const RunInfo *run, Error *error) {
    Streams *streams = NEW(Streams);
    streams->routes = routes;
    if (!open_outputs(streams, error)) {
        FirstError errors = {.ok = false};
        close_sinks(streams, &errors);
        output_close(streams->summary_file, &errors.later);
        free_streams(streams);
        return NULL;
    }
    Summary *summary = &streams->summary;
    Buffer time = buffer_in(&summary->arena);
    calendar_format(&time, run->start);
    summary->program = text_of(run->program);
    summary->replay = run->replay;
    summary->time = buffer_text(&time);
    summary->contract = routes->contract->fingerprint;
    summary->labels = routes->options->labels;
    streams->console =
        console_open(run->inputs, routes->options->quiet, any_sink_is_terminal(streams));
    return streams;
}

void streams_say(Streams *streams, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    console_clear(&streams->console);
    diag_say("%s", message.data);
    buffer_free(&message);
}

static void say_input_problem(Streams *streams, const InputSummary *input) {
    Buffer message = {0};
    buffer_printf(&message, "%.*s: %.*s", TEXT_ARG(input->source), TEXT_ARG(input->message));
    if (input->unverified_from == 1 && input->lines == 1)
        buffer_printf(&message, "; 1 line was read, and no CRC vouches for it");
    else if (input->unverified_from && input->unverified_from <= input->lines)
        buffer_printf(&message,
                      "; %" PRIu64
                      " lines were read, and no CRC vouches for those from line %" PRIu64 " on",
                      input->lines, input->unverified_from);
    streams_say(streams, "%s", message.data);
    buffer_free(&message);
    streams->input_failed = true;
}

/* The status tells of these lines even if stderr is closed or full. But if its reader has gone, as
 * in `2>&1 | head`, a run of nothing but bad lines would never notice by any other means. */
static bool describe_bad_lines(Streams *streams, Text descriptions, Error *error) {
    if (descriptions.length == 0)
        return true;
    streams->had_no_stream = true;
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
            streams_say(streams, "%s", outage->key.data);
    }
    if (output->cut_a_line && !streams->cut_a_line)
        streams_say(streams,
                    "a line past --max-line was not kept whole; --spill DIR keeps such lines");
    streams->cut_a_line |= output->cut_a_line;
    for (size_t i = 0; i < output->summary.input_count; i++)
        if (output->summary.inputs[i].message.data)
            say_input_problem(streams, &output->summary.inputs[i]);
}

bool streams_deliver(Streams *streams, const OutputBatch *output, uint64_t bytes_read,
                     Error *error) {
    const Routes *routes = streams->routes;
    for (int sink = ACCEPTED_SINK + 1; sink < routes->sink_count; sink++)
        if (!output_write(streams->sinks[sink], buffer_text(&output->bytes[sink]), error))
            return false;
    if (!describe_bad_lines(streams, buffer_text(&output->descriptions), error))
        return false;
    say_problems(streams, output);
    Text accepted =
        encoder_add(streams->encoder, buffer_text(&output->bytes[ACCEPTED_SINK]), &output->encoded);
    if (!output_write(streams->sinks[ACCEPTED_SINK], accepted, error)) {
        encoder_take_back(streams->encoder);
        return false;
    }
    summary_merge(&streams->summary, &output->summary);
    console_update(&streams->console, &streams->summary, bytes_read);
    return true;
}

const Summary *streams_summary(const Streams *streams) {
    return &streams->summary;
}

static void finish_files(Streams *streams, FirstError *errors) {
    Buffer bytes = {0};
    errors->ok &= output_write(streams->sinks[ACCEPTED_SINK], encoder_finish(streams->encoder),
                               next_error(errors));
    close_sinks(streams, errors);
    streams->summary.complete = errors->ok && !cancel_requested(streams->routes->options->cancel);
    if (streams->summary_file) {
        summary_write(&bytes, &streams->summary);
        errors->ok &= output_write(streams->summary_file, buffer_text(&bytes), next_error(errors));
        errors->ok &= output_close(streams->summary_file, next_error(errors));
    }
    buffer_free(&bytes);
}

static bool exceeds(BadLineLimit threshold, uint64_t bad, uint64_t judged) {
    return threshold.given &&
           (threshold.is_share ? bad * MILLION > threshold.limit * judged : bad > threshold.limit);
}

/* The status of a run that has finished. Says so if --max-bad was exceeded. */
static Status conclude(const Streams *streams) {
    uint64_t judged = summary_judged(&streams->summary);
    uint64_t bad = judged - streams->summary.tallies[TALLY_ACCEPTED];
    bool too_many = exceeds(streams->routes->options->max_bad, bad, judged);
    if (too_many)
        diag_say("%" PRIu64 " of %" PRIu64
                 " lines were not accepted, which is more than --max-bad allows",
                 bad, judged);
    if (streams->input_failed || streams->cut_a_line || streams->outages.count)
        return STATUS_DEGRADED;
    return too_many || streams->had_no_stream ? STATUS_BAD_LINES : STATUS_OK;
}

Status streams_close(Streams *streams, bool succeeded, Error *error) {
    FirstError errors = {.ok = succeeded, .first = error};
    finish_files(streams, &errors);
    console_clear(&streams->console);
    if (errors.ok)
        console_show_table(&streams->console, &streams->summary);
    Status status = errors.ok ? conclude(streams) : STATUS_FAILED;
    free_streams(streams);
    return status;
}
