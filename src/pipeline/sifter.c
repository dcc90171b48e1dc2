#include "pipeline/sifter.h"

#include "base/memory.h"
#include "judge/replay.h"

typedef enum {
    ACTION_JUDGE,   /* it gets a new record */
    ACTION_PASS_ON, /* a letter that stays as it is */
    ACTION_SKIP,    /* an accepted record, in a replay */
    ACTION_DROP_REPEAT,
} LineAction;

/* One line on its way through. */
typedef struct {
    Record record;
    LineAction action;
    Text letter; /* in a replay, the line that the record was read from */
} PendingLine;

typedef struct {
    SiftShared *shared;
    const Contract *contract;
    Judge *judge;
    LetterReader letters;
    bool holds_batch; /* a stage needs all of a batch's cases at once */
    Arena arena;      /* of the cases at hand */
    PendingLine *pending;
    RulesSubject *subjects;
    size_t pending_count, subject_count, capacity;
    Instant now;
    Buffer time;
} Sifter;

typedef struct {
    OutputBatch output; /* after a failure, of the lines before the one at fault */
    uint64_t bytes_read;
    Text source;
    Advice advice; /* about that input */
    bool ok;
    Error error;
} SiftResult;

static void *sifter_new(void *context) {
    SiftShared *shared = context;
    Sifter *sifter = NEW(Sifter);
    sifter->shared = shared;
    sifter->contract = shared->routes->contract;
    sifter->judge = judge_new(sifter->contract);
    if (shared->replay)
        sifter->letters =
            (LetterReader){sifter->contract, shared->force, json_parser_new(RECORD_DEEPEST)};
    sifter->holds_batch =
        shared->replay || shared->tracker || judge_prefers_batches(sifter->contract);
    return sifter;
}

static void sifter_free(void *worker) {
    Sifter *sifter = worker;
    judge_free(sifter->judge);
    json_parser_free(sifter->letters.parser);
    arena_free(&sifter->arena);
    buffer_free(&sifter->time);
    free(sifter->pending);
    free(sifter->subjects);
    free(sifter);
}

static void start_batch(Sifter *sifter, const InputBatch *batch) {
    size_t needed = sifter->holds_batch ? batch->block.line_count : 1;
    if (sifter->capacity < needed) {
        sifter->capacity = needed;
        sifter->pending = memory_resize(sifter->pending, needed, sizeof *sifter->pending);
        sifter->subjects = memory_resize(sifter->subjects, needed, sizeof *sifter->subjects);
    }
    sifter->now = wall_clock_now(&sifter->shared->clock);
    sifter->time.length = 0;
    calendar_format(&sifter->time, sifter->now);
}

/* Takes a line as far as its value, which `finish_pending` then judges. */
static void begin_judging(Sifter *sifter, const Line *line, Judgement *judgement, Instant now) {
    judgement_start(judgement, sifter->contract);
    judge_text(sifter->judge, line, judgement, &sifter->arena);
    sifter->subjects[sifter->subject_count++] = (RulesSubject){judgement, now};
}

static bool add_line(Sifter *sifter, InputBatch *batch, const Line *line, Error *error) {
    PendingLine *added = &sifter->pending[sifter->pending_count];
    *added = (PendingLine){.record = {.source = batch->source,
                                      .line = line->number,
                                      .offset = line->offset,
                                      .time = buffer_text(&sifter->time),
                                      .raw = line->raw,
                                      .frame = line->frame,
                                      .is_fragment = line->fragment != CAUSE_NONE}};
    if (line->too_long && !batch_keep_long_line(batch, sifter->shared->routes->options->spill, line,
                                                &added->record, &sifter->arena, error))
        return false;
    begin_judging(sifter, line, &added->record.judgement, sifter->now);
    sifter->pending_count++;
    return true;
}

static bool add_letter(Sifter *sifter, InputBatch *batch, const Line *line, OutputBatch *output,
                       Error *error) {
    if (line->too_long)
        return add_line(sifter, batch, line, error);
    PendingLine *added = &sifter->pending[sifter->pending_count];
    Record *record = &added->record;
    switch (letter_read(&sifter->letters, batch->source, line, record, &sifter->arena, error)) {
    case STORED_REFUSED:
        return false;
    case STORED_SUMMARY:
        output_batch_count_line(output, TALLY_SKIPPED);
        return true;
    case STORED_TORN:
        record->time = buffer_text(&sifter->time);
        added->action = ACTION_JUDGE;
        break;
    case STORED_RECORD:
        added->action = record->judgement.reason ? ACTION_PASS_ON : ACTION_SKIP;
        break;
    }
    added->letter = line_text(line);
    sifter->pending_count++;
    return true;
}

static void mark_duplicates(Sifter *sifter, uint64_t ticket) {
    ordered_lock_acquire(&sifter->shared->keys_lock, ticket);
    for (size_t i = 0; i < sifter->pending_count; i++)
        if (!key_set_add(&sifter->shared->replayed_keys, sifter->pending[i].record.key))
            sifter->pending[i].action = ACTION_DROP_REPEAT;
    ordered_lock_release(&sifter->shared->keys_lock);
}

static void reopen(Sifter *sifter, PendingLine *reopened) {
    Record *record = &reopened->record;
    Line line = letter_line(record, sifter->contract);
    Judgement earlier = record->judgement;
    reopened->action = ACTION_JUDGE;
    record->judgement = (Judgement){0};
    record->replayed = buffer_text(&sifter->time);
    record->length = line.too_long ? line.length : 0;
    begin_judging(sifter, &line, &record->judgement, letter_time(record, sifter->now));
    letter_keep_identity(&record->judgement, &earlier);
}

static void reopen_letters(Sifter *sifter, uint64_t ticket) {
    mark_duplicates(sifter, ticket);
    for (size_t i = 0; i < sifter->pending_count; i++)
        if (sifter->pending[i].action == ACTION_PASS_ON &&
            letter_can_be_judged(&sifter->pending[i].record))
            reopen(sifter, &sifter->pending[i]);
}

static void track_requests(Sifter *sifter, uint64_t ticket) {
    ordered_lock_acquire(&sifter->shared->tracker_lock, ticket);
    for (size_t i = 0; i < sifter->pending_count; i++)
        if (sifter->pending[i].action == ACTION_JUDGE)
            request_tracker_add(sifter->shared->tracker, &sifter->pending[i].record,
                                &sifter->arena);
    ordered_lock_release(&sifter->shared->tracker_lock);
}

static void add_to_output(Sifter *sifter, PendingLine *line, OutputBatch *output) {
    const Routes *routes = sifter->shared->routes;
    if (line->action == ACTION_JUDGE)
        output_batch_add(output, routes, &line->record, &sifter->arena);
    else if (line->action == ACTION_PASS_ON)
        output_batch_pass_on(output, routes, &line->record, line->letter, &sifter->arena);
    else
        output_batch_count_line(output,
                                line->action == ACTION_SKIP ? TALLY_SKIPPED : TALLY_DUPLICATES);
}

static void finish_pending(Sifter *sifter, uint64_t ticket, OutputBatch *output) {
    if (sifter->shared->replay)
        reopen_letters(sifter, ticket);
    judge_values(sifter->judge, sifter->subjects, sifter->subject_count, &sifter->arena);
    if (sifter->shared->tracker)
        track_requests(sifter, ticket);
    for (size_t i = 0; i < sifter->pending_count; i++)
        add_to_output(sifter, &sifter->pending[i], output);
    sifter->pending_count = sifter->subject_count = 0;
    arena_reset(&sifter->arena);
}

static bool sift_lines(Sifter *sifter, InputBatch *batch, uint64_t ticket, OutputBatch *output,
                       Error *error) {
    start_batch(sifter, batch);
    bool ok = true;
    for (Line line; ok && block_next_line(&batch->block, &line);) {
        if (line_is_blank(&line))
            output_batch_count_line(output, TALLY_BLANK);
        else if (sifter->shared->replay)
            ok = add_letter(sifter, batch, &line, output, error);
        else
            ok = add_line(sifter, batch, &line, error);
        /* One line at a time keeps its tape in the nearest cache. */
        if (!sifter->holds_batch)
            finish_pending(sifter, ticket, output);
    }
    if (sifter->holds_batch)
        finish_pending(sifter, ticket, output);
    if (batch->ended.source.data)
        summary_add_input(&output->summary, &batch->ended);
    output_batch_seal(output, sifter->shared->routes);
    return ok;
}

static void sift(void *worker, InputBatch *batch, uint64_t ticket, void *result) {
    SiftResult *sifted = result;
    sifted->ok = sift_lines(worker, batch, ticket, &sifted->output, &sifted->error);
    sifted->bytes_read = batch->bytes_read;
    sifted->source = batch->source;
    sifted->advice = batch->advice;
}

static bool deliver(void *context, void *result, Error *error) {
    const SiftShared *shared = context;
    SiftResult *sifted = result;
    if (!streams_deliver(shared->streams, &sifted->output, sifted->bytes_read, error))
        return false;
    output_batch_clear(&sifted->output);
    if (!sifted->ok)
        *error = sifted->error;
    else if (sifted->advice.text[0] && !shared->routes->options->quiet)
        streams_say(shared->streams, "%.*s: %s", TEXT_ARG(sifted->source), sifted->advice.text);
    return sifted->ok;
}

static void free_result(void *result) {
    output_batch_free(&((SiftResult *)result)->output);
}

WorkerCallbacks sifter_callbacks(SiftShared *shared) {
    return (WorkerCallbacks){shared,      sifter_new, sifter_free, sizeof(SiftResult),
                             free_result, sift,       deliver};
}
