#include "pipeline/sifter.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/recovery.h"
#include "judge/unjudged.h"
#include "pipeline/drift.h"
#include "pipeline/shortage.h"

enum { LONG_LINE = 512 << 10 };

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
    Text letter;    /* in a replay, the line that the record was read from */
    Checks dropped; /* that letter was made with, and this run lacks */
    bool is_unfit;  /* for the memory that there is */
} PendingLine;

/* How far a batch has come. If memory runs out it starts again, unless it has left its mark. */
typedef struct {
    size_t lines_taken;
    bool passed_keys, passed_ids; /* the ordered locks, which let a ticket through only once */
    bool is_locked;
    bool used_long_line; /* which may have been spilled to a file */
    Shortage shortage;
} BatchProgress;

typedef struct Sifter {
    struct Sifter *next_idle;
    SiftShared *shared;
    const Contract *contract;
    Judge *judge; /* NULL until it is needed, and again after memory has run out */
    LetterReader letters;
    bool holds_batch; /* a stage needs all of a batch's cases at once */
    Arena arena;      /* of the cases at hand */
    PendingLine *pending;
    RulesSubject *subjects;
    bool *is_repeat; /* of each pending letter */
    BatchProgress progress;
    size_t pending_count, subject_count, capacity;
    Instant now;
    Buffer time;
    Profile *profile; /* of all that it has judged; NULL without --drift, or once it is lost */
    uint64_t profiled;
} Sifter;

static Sifter *sifter_new(const SiftRun *run) {
    Sifter *sifter = NEW(Sifter);
    sifter->contract = run->contract;
    if (run->drift)
        sifter->profile = drift_profile_new(run->contract);
    sifter->holds_batch =
        run->replay || duplicate_ids_matter(run->contract) || judge_prefers_batches(run->contract);
    return sifter;
}

static void start_judge(Sifter *sifter, const SiftRun *run) {
    sifter->judge = judge_new(run->contract);
    if (run->replay)
        sifter->letters = (LetterReader){run->contract, run->force,
                                         contract_parser_new(run->contract, RECORD_DEEPEST)};
}

static void end_judge(Sifter *sifter) {
    judge_free(sifter->judge);
    json_parser_free(sifter->letters.parser);
    arena_free(&sifter->arena);
    sifter->judge = NULL;
    sifter->letters.parser = NULL;
}

static void sifter_free(Sifter *sifter) {
    end_judge(sifter);
    buffer_free(&sifter->time);
    free(sifter->pending);
    free(sifter->subjects);
    free(sifter->is_repeat);
    free(sifter);
}

static void start_batch(Sifter *sifter, const InputBatch *batch) {
    size_t needed = sifter->holds_batch ? batch->block.line_count : 1;
    if (sifter->capacity < needed) {
        sifter->capacity = needed;
        sifter->pending = memory_resize(sifter->pending, needed, sizeof *sifter->pending);
        sifter->subjects = memory_resize(sifter->subjects, needed, sizeof *sifter->subjects);
        sifter->is_repeat = memory_resize(sifter->is_repeat, needed, sizeof *sifter->is_repeat);
    }
    sifter->progress = (BatchProgress){0};
    sifter->now = wall_clock_now(&sifter->shared->run->clock);
    sifter->time.length = 0;
    calendar_format(&sifter->time, sifter->now);
}

/* Takes a line as far as its value, which `finish_pending` then judges. */
static void begin_judging(Sifter *sifter, const Line *line, PendingLine *pending, Instant now) {
    Judgement *judgement = &pending->record.judgement;
    judgement_start(judgement, sifter->contract);
    if (pending->is_unfit && !line->too_long)
        refuse_unfit_line(judgement, &sifter->arena);
    else
        judge_text(sifter->judge, line, judgement, &sifter->arena);
    sifter->subjects[sifter->subject_count++] = (RulesSubject){judgement, now};
}

static bool last_line_is_unfit(const Sifter *sifter) {
    return shortage_refuses(&sifter->progress.shortage, sifter->progress.lines_taken - 1);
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
    added->is_unfit = last_line_is_unfit(sifter);
    sifter->progress.used_long_line |= line->too_long;
    if (line->too_long && !batch_keep_long_line(batch, sifter->shared->routes->options->spill, line,
                                                &added->record, &sifter->arena, error))
        return false;
    begin_judging(sifter, line, added, sifter->now);
    sifter->pending_count++;
    return true;
}

static bool add_letter(Sifter *sifter, InputBatch *batch, const Line *line, OutputBatch *output,
                       Error *error) {
    if (line->too_long)
        return add_line(sifter, batch, line, error);
    PendingLine *added = &sifter->pending[sifter->pending_count];
    Record *record = &added->record;
    added->dropped = 0;
    added->is_unfit = last_line_is_unfit(sifter);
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

static void abandon_turn(void *context) {
    SiftLock *held = context;
    held->is_broken = true;
    ordered_lock_release(&held->lock);
}

/* Returns how many of the pending lines to go through. */
static size_t take_turn(Sifter *sifter, SiftLock *wanted, uint64_t ticket) {
    ordered_lock_acquire(&wanted->lock, ticket);
    sifter->progress.is_locked = true;
    recovery_enter_shared(wanted, abandon_turn);
    return wanted->is_broken ? 0 : sifter->pending_count;
}

static void end_turn(Sifter *sifter, SiftLock *held) {
    recovery_leave_shared(held);
    sifter->progress.is_locked = false;
    ordered_lock_release(&held->lock);
}

static void mark_duplicates(Sifter *sifter, uint64_t ticket) {
    if (!sifter->progress.passed_keys) {
        sifter->progress.passed_keys = true;
        size_t count = take_turn(sifter, &sifter->shared->keys_lock, ticket);
        for (size_t i = 0; i < sifter->pending_count; i++)
            sifter->is_repeat[i] = i < count && !key_set_add(&sifter->shared->replayed_keys,
                                                             sifter->pending[i].record.key);
        end_turn(sifter, &sifter->shared->keys_lock);
    }
    for (size_t i = 0; i < sifter->pending_count; i++)
        if (sifter->is_repeat[i])
            sifter->pending[i].action = ACTION_DROP_REPEAT;
}

static void reopen(Sifter *sifter, PendingLine *reopened) {
    Record *record = &reopened->record;
    Line line = letter_line(record, sifter->contract);
    Judgement earlier = record->judgement;
    reopened->action = ACTION_JUDGE;
    reopened->dropped = letter_dropped_checks(&sifter->letters, record);
    record->judgement = (Judgement){.prefill = earlier.prefill};
    record->replayed = buffer_text(&sifter->time);
    record->length = line.too_long ? line.length : 0;
    begin_judging(sifter, &line, reopened, letter_time(record, sifter->now));
    letter_keep_identity(&record->judgement, &earlier);
}

static void reopen_letters(Sifter *sifter, uint64_t ticket) {
    mark_duplicates(sifter, ticket);
    for (size_t i = 0; i < sifter->pending_count; i++)
        if (sifter->pending[i].action == ACTION_PASS_ON &&
            letter_can_be_judged(&sifter->pending[i].record))
            reopen(sifter, &sifter->pending[i]);
}

static void check_ids(Sifter *sifter, uint64_t ticket) {
    sifter->progress.passed_ids = true;
    size_t count = take_turn(sifter, &sifter->shared->ids_lock, ticket);
    for (size_t i = 0; i < count; i++) {
        PendingLine *line = &sifter->pending[i];
        if (line->action == ACTION_JUDGE)
            duplicate_ids_check(&sifter->shared->ids, &line->record, &sifter->arena);
        else if (!line->record.judgement.reason)
            duplicate_ids_learn(&sifter->shared->ids, &line->record, &sifter->arena);
    }
    end_turn(sifter, &sifter->shared->ids_lock);
}

static void add_to_output(Sifter *sifter, PendingLine *line, OutputBatch *output) {
    const Routes *routes = sifter->shared->routes;
    for (Check check = 0; line->dropped >> check && !line->record.judgement.reason; check++)
        sifter->shared->accepted_without[check] += line->dropped >> check & 1;
    if (sifter->profile && line->action == ACTION_JUDGE)
        drift_count(sifter->profile, sifter->contract, &line->record.judgement, ++sifter->profiled);
    if (line->action == ACTION_JUDGE)
        output_batch_add(output, routes, &line->record, &sifter->arena);
    else if (line->action == ACTION_PASS_ON)
        output_batch_pass_on(output, routes, &line->record, line->letter, &sifter->arena);
    else
        output_batch_count_line(output,
                                line->action == ACTION_SKIP ? TALLY_SKIPPED : TALLY_DUPLICATES);
}

/* Once its ids are learnt a batch cannot start again, so a long line must first show that there is
 * memory to write it. */
static void rehearse_long_lines(Sifter *sifter) {
    for (size_t i = 0; i < sifter->pending_count; i++) {
        const PendingLine *line = &sifter->pending[i];
        if (line->action != ACTION_JUDGE || line->record.raw.length < LONG_LINE)
            continue;
        Record copy = line->record;
        OutputBatch unsent = {0};
        output_batch_add(&unsent, sifter->shared->routes, &copy, &sifter->arena);
        output_batch_seal(&unsent, sifter->shared->routes);
        output_batch_free(&unsent);
    }
}

static void finish_pending(Sifter *sifter, uint64_t ticket, OutputBatch *output) {
    if (sifter->shared->run->replay)
        reopen_letters(sifter, ticket);
    judge_values(sifter->judge, sifter->subjects, sifter->subject_count, &sifter->arena);
    if (duplicate_ids_matter(sifter->contract)) {
        rehearse_long_lines(sifter);
        check_ids(sifter, ticket);
    }
    for (size_t i = 0; i < sifter->pending_count; i++)
        add_to_output(sifter, &sifter->pending[i], output);
    sifter->pending_count = sifter->subject_count = 0;
    arena_reset(&sifter->arena);
}

static bool sift_lines(Sifter *sifter, InputBatch *batch, uint64_t ticket, OutputBatch *output,
                       Error *error) {
    bool ok = true;
    for (Line line; ok && block_next_line(&batch->block, &line);) {
        sifter->progress.lines_taken++;
        if (line_is_blank(&line))
            output_batch_count_line(output, TALLY_BLANK);
        else if (sifter->shared->run->replay)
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

typedef struct {
    Sifter *sifter;
    InputBatch *batch;
    uint64_t ticket;
    SiftResult *result;
} BatchJob;

static void try_batch(void *context) {
    BatchJob *job = context;
    Sifter *sifter = job->sifter;
    if (!sifter->judge)
        start_judge(sifter, sifter->shared->run);
    sifter->progress.lines_taken = 0;
    job->result->ok =
        sift_lines(sifter, job->batch, job->ticket, &job->result->output, &job->result->error);
}

static void undo_batch(void *context) {
    BatchJob *job = context;
    Sifter *sifter = job->sifter;
    end_judge(sifter);
    sifter->pending_count = sifter->subject_count = 0;
    output_batch_free(&job->result->output);
    if (sifter->profile)
        profile_free(sifter->profile);
    sifter->profile = NULL;
}

/* So that the batches after it are not kept waiting. */
static void pass_locks(Sifter *sifter, uint64_t ticket) {
    if (sifter->shared->run->replay)
        mark_duplicates(sifter, ticket);
    if (duplicate_ids_matter(sifter->contract) && !sifter->progress.passed_ids)
        check_ids(sifter, ticket);
}

/* Returns whether the batch can be tried again. */
static bool note_shortage(Sifter *sifter, Block unread) {
    BatchProgress *progress = &sifter->progress;
    size_t end = progress->lines_taken, first = sifter->holds_batch || !end ? 0 : end - 1;
    return shortage_note(&progress->shortage, unread, first, end) && !progress->is_locked &&
           !progress->passed_ids && !progress->used_long_line;
}

static void sift_within_memory(BatchJob *job) {
    Sifter *sifter = job->sifter;
    Block unread = job->batch->block;
    while (!recovery_try(try_batch, job, undo_batch, job)) {
        if (!note_shortage(sifter, unread)) {
            uint64_t blamed = sifter->progress.shortage.blamed;
            job->result->ok = fail(&job->result->error, "%.*s:%" PRIu64 ": out of memory",
                                   TEXT_ARG(job->batch->source), blamed ? blamed : unread.number);
            pass_locks(sifter, job->ticket);
            return;
        }
        job->batch->block = unread;
    }
}

void sifter_sift(void *worker, InputBatch *batch, uint64_t ticket, void *result) {
    SiftResult *sifted = result;
    start_batch(worker, batch);
    sift_within_memory(&(BatchJob){worker, batch, ticket, sifted});
    sifted->bytes_read = batch->bytes_read;
    sifted->source = batch->source;
    sifted->lines = batch->lines;
    sifted->bytes = batch->bytes;
    sifted->warning = batch->warning;
    sifted->advice = batch->advice;
}

void *sifter_take(void *context) {
    SiftShared *shared = context;
    SiftRun *run = shared->run;
    pthread_mutex_lock(&run->lock);
    Sifter *sifter = run->idle;
    if (sifter)
        run->idle = sifter->next_idle;
    pthread_mutex_unlock(&run->lock);
    if (!sifter)
        sifter = sifter_new(run);
    sifter->shared = shared;
    return sifter;
}

void sifter_return(void *worker) {
    Sifter *sifter = worker;
    SiftRun *run = sifter->shared->run;
    pthread_mutex_lock(&run->lock);
    sifter->next_idle = run->idle;
    run->idle = sifter;
    pthread_mutex_unlock(&run->lock);
}

bool sifters_merge_profiles(const SiftRun *run, Profile *profile) {
    const Sifter *sifter = run->idle;
    for (; sifter && sifter->profile; sifter = sifter->next_idle)
        profile_merge(profile, sifter->profile);
    return !sifter;
}

void sifters_free(SiftRun *run) {
    for (Sifter *sifter; (sifter = run->idle); sifter_free(sifter))
        run->idle = sifter->next_idle;
}
