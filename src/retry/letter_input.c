#include "retry/letter_input.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "judge/replay.h"
#include "pipeline/batch_reader.h"
#include "record/key_set.h"

struct LetterInput {
    AnswerChecker *checker;
    BatchReader *batches;
    pthread_t thread;
    int filled; /* an eventfd, which the reader raises when it hands the batch over */

    pthread_mutex_t lock; /* guards these */
    pthread_cond_t emptied;
    bool handed_over, ended, closing;

    InputBatch batch; /* the reader's, until it is handed over */
    bool in_batch;
    KeySet keys;
    Checks warned_of;
    Arena arena; /* of the event in hand */
};

static void *read_batches(void *context) {
    LetterInput *input = context;
    for (bool more = true; more;) {
        more = batch_reader_next(input->batches, &input->batch);
        pthread_mutex_lock(&input->lock);
        input->handed_over = more;
        input->ended = !more;
        eventfd_write(input->filled, 1);
        while (input->handed_over && !input->closing)
            pthread_cond_wait(&input->emptied, &input->lock);
        more = more && !input->closing;
        pthread_mutex_unlock(&input->lock);
    }
    return NULL;
}

static void free_input(LetterInput *input) {
    if (input->filled >= 0)
        close(input->filled);
    long_line_abandon(input->batch.block.long_line);
    buffer_free(&input->batch.block.bytes);
    batch_reader_free(input->batches);
    key_set_free(&input->keys);
    arena_free(&input->arena);
    free(input);
}

LetterInput *letter_input_open(AnswerChecker *checker, Error *error) {
    const RetryOptions *options = checker->options;
    LetterInput *input = NEW(LetterInput);
    *input = (LetterInput){
        .checker = checker,
        .batches = batch_reader_new(&(BatchReaderOptions){.inputs = &options->inputs,
                                                          .cancel = options->streams.cancel,
                                                          .stdin_name = options->streams.source,
                                                          .spill = options->streams.spill,
                                                          .max_line = record_longest(),
                                                          .drains = true}),
        .filled = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .emptied = PTHREAD_COND_INITIALIZER,
    };
    if (input->filled < 0)
        fail_errno(error, "cannot start reading");
    else if (pthread_create(&input->thread, NULL, read_batches, input) != 0)
        fail(error, "cannot start reading: out of memory or of threads");
    else
        return input;
    free_input(input);
    return NULL;
}

void letter_input_close(LetterInput *input) {
    if (!input)
        return;
    pthread_mutex_lock(&input->lock);
    input->closing = true;
    if (!input->ended)
        batch_reader_cancel(input->batches);
    pthread_cond_signal(&input->emptied);
    pthread_mutex_unlock(&input->lock);
    pthread_join(input->thread, NULL);
    free_input(input);
}

int letter_input_descriptor(const LetterInput *input) {
    return input->filled;
}

/* Gives back the batch in hand, if there is one, or else takes the next. */
static InputEventKind exchange_batch(LetterInput *input) {
    pthread_mutex_lock(&input->lock);
    eventfd_t count;
    eventfd_read(input->filled, &count);
    if (input->in_batch) {
        input->handed_over = false;
        pthread_cond_signal(&input->emptied);
    }
    input->in_batch = input->handed_over;
    InputEventKind kind = input->ended ? EVENT_END : EVENT_NOTHING;
    pthread_mutex_unlock(&input->lock);
    return kind;
}

static InputEventKind date_torn_letter(LetterInput *input, Record *letter) {
    Buffer time = buffer_in(&input->arena);
    calendar_format(&time, wall_clock_now(&input->checker->clock));
    letter->time = buffer_text(&time);
    return EVENT_TORN;
}

static InputEventKind read_long_line(LetterInput *input, const Line *line, Record *letter,
                                     Error *error) {
    InputBatch *batch = &input->batch;
    *letter = (Record){
        .source = batch->source, .line = line->number, .offset = line->offset, .raw = line->raw};
    judge_text(input->checker->judge, line, &letter->judgement, &input->arena);
    return batch_keep_long_line(batch, input->checker->options->streams.spill, line, letter,
                                &input->arena, error)
               ? date_torn_letter(input, letter)
               : EVENT_FAILED;
}

/* Without its tag, a letter's calls would be paid for under the wrong schema. */
static bool check_dropped(LetterInput *input, Checks dropped, const Line *line, Error *error) {
    if (dropped & CHECK_BIT(CHECK_TAG))
        return fail(error,
                    "%.*s:%" PRIu64 ": this letter was judged with --tag; give that again, or "
                    "--force to judge it without",
                    TEXT_ARG(input->batch.source), line->number);
    for (Check check = 0; check < CHECK_COUNT; check++)
        if (dropped & ~input->warned_of & CHECK_BIT(check))
            diag_warn("letters that were made with --%s are retried without it; give it again, or "
                      "--force if you mean this",
                      check_names[check]);
    input->warned_of |= dropped;
    return true;
}

static InputEventKind read_line(LetterInput *input, const Line *line, InputEvent *event,
                                Error *error) {
    const AnswerChecker *checker = input->checker;
    LetterReader reader = {checker->contract, checker->options->force, checker->record_parser};
    Record *record = &event->record;
    event->tally = TALLY_BLANK;
    if (line_is_blank(line))
        return EVENT_UNCOUNTED;
    if (line->too_long)
        return read_long_line(input, line, record, error);
    switch (letter_read(&reader, input->batch.source, line, record, &input->arena, error)) {
    case STORED_REFUSED:
        return EVENT_FAILED;
    case STORED_SUMMARY:
        event->tally = TALLY_SKIPPED;
        return EVENT_UNCOUNTED;
    case STORED_TORN:
        return date_torn_letter(input, record);
    case STORED_RECORD:
        break;
    }
    if (record->judgement.reason &&
        !check_dropped(input, letter_dropped_checks(&reader, record), line, error))
        return EVENT_FAILED;
    event->text = line_text(line);
    event->tally = TALLY_DUPLICATES;
    return key_set_add(&input->keys, record->key) ? EVENT_RECORD : EVENT_UNCOUNTED;
}

InputEventKind letter_input_next(LetterInput *input, InputEvent *event, Error *error) {
    InputBatch *batch = &input->batch;
    arena_reset(&input->arena);
    if (!input->in_batch) {
        InputEventKind kind = exchange_batch(input);
        if (!input->in_batch)
            return kind;
        if (batch->ended.source.data) {
            event->input = &batch->ended;
            return EVENT_INPUT_END;
        }
    }
    Line line;
    event->bytes_read = batch->bytes_read;
    if (!batch->ended.source.data && block_next_line(&batch->block, &line))
        return read_line(input, &line, event, error);
    return exchange_batch(input);
}
