#include "retry/retry.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#include "base/signals.h"
#include "io/output.h"
#include "retry/job.h"
#include "retry/journal.h"
#include "retry/letter_input.h"

typedef struct {
    AnswerChecker *checker;
    Output *output;
    Journal *journal; /* or NULL */
    Buffer line;
    uint64_t letters, requests, bytes;
    Obstacles obstacles;
    bool input_failed;
} BatchWriter;

static bool write_line(BatchWriter *writer, RetryJob *job, Text body, Error *error) {
    buffer_clear(&writer->line);
    api_write_batch_line(writer->checker->options->request.api, &writer->line, job_key(job), body);
    buffer_add_byte(&writer->line, '\n');
    writer->requests++;
    writer->bytes += writer->line.length;
    return output_write(writer->output, buffer_text(&writer->line), error);
}

static bool answer_from_journal(BatchWriter *writer, RetryJob *job, Text body) {
    if (!writer->journal)
        return false;
    char room[CALL_NAME_SIZE];
    Text name = journal_name_call(&writer->checker->options->request, &(Call){job_key(job), body},
                                  job_answer_count(job), room);
    Response earlier;
    if (!journal_find(writer->journal, name, &earlier))
        return false;
    job_take_reply(job, earlier.text, earlier.latency_ms);
    return true;
}

static bool write_next_call(BatchWriter *writer, RetryJob *job, Error *error) {
    while (job_wants_answer(job)) {
        Text body = job_write_request(job, error);
        if (!body.data || !answer_from_journal(writer, job, body))
            return body.data && write_line(writer, job, body, error);
    }
    return true;
}

static bool write_request(BatchWriter *writer, const InputEvent *event, Error *error) {
    writer->letters += event->record.judgement.reason != REASON_NONE;
    if (writer->requests == writer->checker->options->calls.max_calls)
        return true;
    RetryJob *job = job_open(writer->checker, &event->record, event->text);
    obstacles_note(&writer->obstacles, job);
    bool ok = !job || write_next_call(writer, job, error);
    job_free(job);
    return ok;
}

static bool write_requests(BatchWriter *writer, LetterInput *input, Error *error) {
    struct pollfd watch = {letter_input_descriptor(input), POLLIN, 0};
    while (!cancel_requested(writer->checker->options->streams.cancel)) {
        InputEvent event;
        InputEventKind kind = letter_input_next(input, &event, error);
        if (kind == EVENT_END || kind == EVENT_FAILED)
            return kind == EVENT_END;
        if (kind == EVENT_RECORD && !write_request(writer, &event, error))
            return false;
        writer->letters += kind == EVENT_TORN;
        if (kind == EVENT_NOTHING)
            poll(&watch, 1, -1);
        if (kind == EVENT_INPUT_END && event.input->message.data) {
            diag_say("%.*s: %.*s", TEXT_ARG(event.input->source), TEXT_ARG(event.input->message));
            writer->input_failed = true;
        }
    }
    return true;
}

static Output *open_output(const AnswerChecker *checker, Error *error) {
    const RetryOptions *options = checker->options;
    const char *path = options->dry_run ? "-" : options->calls.write_batch;
    bool is_safe = output_check_not_input(path, &checker->files, error) &&
                   output_check_not_input(path, &checker->contract->files, error);
    return is_safe && signals_catch(error) ? output_open(path, OUTPUT_REPLACE_PRIVATE, error)
                                           : NULL;
}

/* A dry run reads a journal, but starts none. */
static bool open_journal(BatchWriter *writer, Error *error) {
    const char *path = writer->checker->options->calls.journal;
    if (!path || access(path, F_OK) != 0)
        return true;
    writer->journal = journal_open(path, error);
    return writer->journal;
}

static void warn_of_batch(const BatchWriter *writer) {
    const RetryOptions *options = writer->checker->options;
    const Api *api = options->request.api;
    if (writer->obstacles.count)
        diag_say(OBSTACLES_WARNING, writer->obstacles.count, writer->obstacles.first.message);
    if (!options->dry_run && api->most_requests &&
        (writer->requests > api->most_requests || writer->bytes > api->most_bytes))
        diag_warn("one batch of the %s API can have at most %" PRIu64 " requests and %" PRIu64
                  " MB; split the file by lines, and join the results",
                  api->name, api->most_requests, api->most_bytes / 1000000);
}

Status retry_write_batch(AnswerChecker *checker, Error *error) {
    BatchWriter writer = {checker, open_output(checker, error)};
    LetterInput *input =
        writer.output && open_journal(&writer, error) ? letter_input_open(checker, error) : NULL;
    bool ok = input && write_requests(&writer, input, error);
    Error later;
    ok = output_close(writer.output, ok ? error : &later) && ok;
    letter_input_close(input);
    journal_close(writer.journal);
    buffer_free(&writer.line);
    if (!ok)
        return STATUS_FAILED;
    warn_of_batch(&writer);
    if (!checker->options->streams.quiet)
        diag_say("%s requests for %" PRIu64 " of %" PRIu64 " letters",
                 checker->options->dry_run ? "would send" : "wrote", writer.requests,
                 writer.letters);
    return writer.input_failed ? STATUS_DEGRADED : STATUS_OK;
}
