#include "infer/learn.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/signals.h"
#include "display/numbers.h"
#include "judge/judge.h"
#include "judge/line_value.h"
#include "pipeline/console.h"
#include "pipeline/describe.h"
#include "pipeline/workers.h"
#include "profile/ids.h"
#include "json/pointer.h"

enum {
    MOST_NAMED = 10,  /* lines that have no value */
    INPUT_SHIFT = 40, /* a record's order is its input's index, and then its number there */
};

typedef struct {
    const InferOptions *options;
    const Contract *contract;
    Sample sample;
    pthread_mutex_t lock; /* guards the sample's profile */
    Summary counts;       /* only its tallies and reasons */
    Console console;
    uint64_t named;
} LearnRun;

typedef struct {
    LearnRun *run;
    JsonParser *parser;
    Profile *profile;
    Arena arena;
} Learner;

/* What is to be said of one batch. Its records stay in the learner's profile. */
typedef struct {
    uint64_t reasons[REASON_COUNT];
    uint64_t repairable, described;
    Buffer descriptions; /* a line for each of the first that have no value */
    Buffer notes;        /* each ends in a NUL */
    size_t input;
    uint64_t lines, bytes_read;
} LearnResult;

static Profile *profile_for(const InferOptions *options) {
    ProfileDetail detail = options->rare ? DETAIL_DIRT : DETAIL_SCHEMA;
    return profile_new(options->profile ? DETAIL_PROFILE : detail, options->tag_pointer.data);
}

static void *learner_new(void *context) {
    LearnRun *run = context;
    Learner *learner = NEW(Learner);
    *learner = (Learner){run, contract_parser_new(run->contract, run->contract->max_depth),
                         profile_for(run->options)};
    return learner;
}

static void learner_free(void *worker) {
    Learner *learner = worker;
    pthread_mutex_lock(&learner->run->lock);
    profile_merge(learner->run->sample.profile, learner->profile);
    pthread_mutex_unlock(&learner->run->lock);
    json_parser_free(learner->parser);
    arena_free(&learner->arena);
    free(learner);
}

static Text tag_of(const InferOptions *options, const Json *line) {
    Text pointer = options->tag_pointer;
    Text tag = pointer.data ? json_string(pointer_get(line, pointer)) : NO_TEXT;
    return text_is(tag, DEFAULT_TAG) ? NO_TEXT : tag;
}

static void learn_line(Learner *learner, const InputBatch *batch, const Line *line, uint64_t order,
                       LearnResult *result) {
    const LearnRun *run = learner->run;
    Record record = {.source = batch->source, .line = line->number};
    Judgement *judgement = &record.judgement;
    judgement_start(judgement, run->contract);
    if (line_decode(run->contract, learner->parser, line, judgement, &learner->arena))
        payload_extract(&run->contract->payload, learner->parser, judgement, &learner->arena);
    result->reasons[judgement->reason]++;
    result->repairable += judgement->reason && judgement->repairable;
    if (!judgement->reason)
        profile_add(learner->profile, tag_of(run->options, judgement->line), judgement->value,
                    (RecordOrigin){order, line->number});
    else if (result->described++ < MOST_NAMED)
        describe_record(&result->descriptions, &record, &judgement->errors);
    arena_reset(&learner->arena);
}

static void add_note(LearnResult *result, const char *prefix, Text source, const char *note) {
    buffer_printf(&result->notes, "%s%.*s: %s", prefix, TEXT_ARG(source), note);
    buffer_add_byte(&result->notes, '\0');
}

static void learn_batch(void *worker, InputBatch *batch, uint64_t ticket, void *context) {
    (void)ticket;
    Learner *learner = worker;
    LearnResult *result = context;
    result->input = batch->input;
    result->lines = batch->ended.lines;
    result->bytes_read = batch->bytes_read;
    uint64_t order =
        ((uint64_t)batch->input << INPUT_SHIFT) + batch->lines - batch->block.line_count;
    for (Line line; block_next_line(&batch->block, &line);) {
        order++;
        if (!line_is_blank(&line))
            learn_line(learner, batch, &line, order, result);
    }
    if (batch->ended.message.data)
        add_note(result, "", batch->source, batch->ended.message.data);
    if (batch->warning)
        add_note(result, "warning: ", batch->source, batch->warning);
    if (batch->advice.text[0] && !learner->run->options->quiet)
        add_note(result, "", batch->source, batch->advice.text);
}

static void say_problems(LearnRun *run, const LearnResult *result) {
    Text rest = buffer_text(&result->descriptions);
    for (; rest.length && run->named < MOST_NAMED; run->named++) {
        size_t length = (size_t)(text_find(rest, TEXT("\n")) - rest.data) + 1;
        console_clear(&run->console);
        diag_write(text_slice(rest, 0, length));
        rest = text_from(rest, length);
    }
    for (size_t at = 0; at < result->notes.length; at += strlen(result->notes.data + at) + 1) {
        console_clear(&run->console);
        diag_say("%s", result->notes.data + at);
    }
}

static void free_result(void *context) {
    LearnResult *result = context;
    buffer_free(&result->descriptions);
    buffer_free(&result->notes);
    *result = (LearnResult){0};
}

static bool deliver(void *context, void *delivered, Error *error) {
    (void)error;
    LearnRun *run = context;
    const LearnResult *result = delivered;
    uint64_t *tallies = run->counts.tallies;
    for (Reason reason = 0; reason < REASON_COUNT; reason++) {
        run->counts.reasons[reason] += result->reasons[reason];
        tallies[TALLY_ACCEPTED + reason_verdict(reason)] += result->reasons[reason];
        tallies[TALLY_LINES] += result->reasons[reason];
    }
    tallies[TALLY_REPAIRABLE] += result->repairable;
    uint64_t *before = &run->sample.lines_before[result->input];
    before[1] = before[0] + result->lines;
    say_problems(run, result);
    console_update(&run->console, &run->counts, result->bytes_read);
    free_result(delivered);
    return true;
}

static void say_left_out(const Summary *counts) {
    uint64_t lines = counts->tallies[TALLY_LINES];
    uint64_t left_out = lines - counts->tallies[TALLY_ACCEPTED];
    if (!left_out)
        return;
    Arena arena = {0};
    Buffer reasons = buffer_in(&arena);
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (counts->reasons[reason])
            buffer_printf(&reasons, "%s%s %s", reasons.length ? ", " : "",
                          format_count(counts->reasons[reason], &arena).data, reason_names[reason]);
    if (counts->tallies[TALLY_REPAIRABLE])
        buffer_printf(&reasons, "; %s would parse with --repair",
                      format_count(counts->tallies[TALLY_REPAIRABLE], &arena).data);
    diag_say("nothing was learned from %s of %s: %s", format_count(left_out, &arena).data,
             counted(lines, "line", "lines", &arena), reasons.data);
    arena_free(&arena);
}

/* Folds the keys that are data, and counts the paths that had a null. */
static void finish_node(Sample *sample, PathNode *node) {
    Profile *profile = sample->profile;
    if (!node)
        return;
    if (node != profile->groups) {
        DataKeys keys = data_keys_of(profile, node);
        profile_fold(profile, node, key_is_data, &keys);
        sample->null_paths += value_stats_of(&node->details->stats, SHAPE_NULL).values != 0;
    }
    for (size_t i = 0; i < node->member_count; i++)
        finish_node(sample, node->members[i]);
    finish_node(sample, node->others);
    finish_node(sample, node->items);
}

Sample sample_learn(const InferOptions *options, const Contract *contract, const FileList *inputs) {
    LearnRun run = {
        options,
        contract,
        {profile_for(options), inputs, memory_new(inputs->count + 1, sizeof(uint64_t))},
        PTHREAD_MUTEX_INITIALIZER,
        .console = console_open(inputs, options->quiet, false),
    };
    BatchReader *reader = batch_reader_new(&(BatchReaderOptions){
        .inputs = inputs,
        .cancel = signals_token(),
        .max_line = contract->max_line,
        .layout.framing = contract->framing,
    });
    ThreadBudget threads;
    threads_plan(&threads, (size_t)options->jobs);
    WorkerCallbacks callbacks = {&run,        learner_new, learner_free, sizeof(LearnResult),
                                 free_result, learn_batch, deliver};
    Error error;
    bool was_read = workers_run(&callbacks, reader, &threads, &error);
    console_clear(&run.console);
    if (!was_read)
        diag_say("%s", error.message);

    say_left_out(&run.counts);

    Sample *sample = &run.sample;
    sample->is_whole = was_read && batch_reader_was_whole(reader);
    sample->records = run.counts.tallies[TALLY_ACCEPTED];
    sample->lost_tags = profile_overflowed(sample->profile, sample->profile->groups);
    finish_node(sample, sample->profile->groups);
    batch_reader_free(reader);
    return *sample;
}

void sample_free(Sample *sample) {
    profile_free(sample->profile);
    free(sample->lines_before);
}

uint64_t sample_position(const Sample *sample, uint64_t order) {
    return sample->lines_before[order >> INPUT_SHIFT] + order % (UINT64_C(1) << INPUT_SHIFT);
}

Text sample_place(const Sample *sample, RecordOrigin origin, Arena *arena) {
    return arena_printf(arena, "%s:%" PRIu64, sample->inputs->paths[origin.order >> INPUT_SHIFT],
                        origin.line);
}
