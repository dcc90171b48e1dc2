#include "pipeline/sift_run.h"

#include <inttypes.h>

#include "pipeline/drift.h"
#include "pipeline/sifter.h"

enum { MISSING_PER_OUTPUT = 64 };

/* Batches that were read ahead are dropped, so that the outputs do not depend on the threads. */
static bool give_up(SiftShared *shared, const SiftResult *last, Error *error) {
    const StreamOptions *options = shared->routes->options;
    shared->destination->failed_fast = true;
    shared->run->has_failed_fast = true;
    batch_reader_stop(shared->reader);
    if (!options->output_folder)
        cancel_request(options->cancel); /* a thread may be waiting for a pipe */
    OutputBatch ending = {0};
    summary_add_input(&ending.summary, &(InputSummary){last->source, last->lines,
                                                       TEXT("interrupted"), .bytes = last->bytes});
    bool ok = streams_deliver(shared->run->streams, shared->destination, &ending, 0, error);
    output_batch_free(&ending);
    return ok;
}

static bool deliver_result(SiftShared *shared, const SiftResult *sifted, Error *error) {
    Streams *streams = shared->run->streams;
    if (!streams_deliver(streams, shared->destination, &sifted->output, sifted->bytes_read, error))
        return false;
    if (!sifted->ok) {
        *error = sifted->error;
        return false;
    }
    if (sifted->warning)
        streams_say(streams, "warning: %.*s: %s", TEXT_ARG(sifted->source), sifted->warning);
    if (sifted->advice.text[0] && !shared->routes->options->quiet)
        streams_say(streams, "%.*s: %s", TEXT_ARG(sifted->source), sifted->advice.text);
    return !shared->run->fail_fast || !destination_exceeds_max_bad(shared->destination) ||
           give_up(shared, sifted, error);
}

static bool deliver(void *context, void *result, Error *error) {
    SiftShared *shared = context;
    bool ok = shared->destination->failed_fast || deliver_result(shared, result, error);
    output_batch_clear(&((SiftResult *)result)->output);
    return ok;
}

static void free_result(void *result) {
    output_batch_free(&((SiftResult *)result)->output);
}

static void summarize_drift(const SiftRun *run) {
    Profile *profile = drift_profile_new(run->contract);
    if (!sifters_merge_profiles(run, profile))
        streams_say(run->streams, "warning: memory ran short, so the counts of --drift are lost");
    else if (!run->has_failed_fast)
        drift_summarize(profile, run->contract, run->reading.layout.redacts,
                        streams_summary(run->streams));
    profile_free(profile);
}

void sift_end(SiftRun *run) {
    if (run->drift)
        summarize_drift(run);
    sifters_free(run);
}

static bool deliver_missing(SiftShared *shared, Error *error) {
    Buffer time = {0};
    calendar_format(&time, wall_clock_now(&shared->run->clock));
    Arena arena = {0};
    OutputBatch output = {0};
    bool ok = true;
    for (size_t count = 1; ok && count;) {
        Record letter;
        for (count = 0; count < MISSING_PER_OUTPUT &&
                        request_tracker_next_missing(shared->ids.tracker, &letter, &arena);
             count++) {
            letter.time = buffer_text(&time);
            output_batch_add(&output, shared->routes, &letter, &arena);
            arena_reset(&arena);
        }
        output_batch_seal(&output, shared->routes);
        ok = streams_deliver(shared->run->streams, shared->destination, &output, 0, error);
        output_batch_clear(&output);
    }
    output_batch_free(&output);
    arena_free(&arena);
    buffer_free(&time);
    return ok;
}

static void warn_of_dropped_checks(SiftShared *shared) {
    for (Check check = 0; check < CHECK_COUNT; check++) {
        uint64_t count = shared->accepted_without[check];
        if (count)
            streams_say(shared->run->streams,
                        "warning: %" PRIu64 " %s made with --%s, and accepted without it; give it "
                        "again, or --force if you mean this",
                        count, count == 1 ? "letter was" : "letters were", check_names[check]);
    }
}

BatchReader *sift_open_reader(const SiftRun *run, const FileList *inputs) {
    BatchReaderOptions options = run->reading;
    options.inputs = inputs;
    return batch_reader_new(&options);
}

bool sift_inputs(SiftRun *run, const FileList *inputs, BatchReader *reader,
                 Destination *destination, Error *error) {
    SiftShared shared = {run,
                         reader,
                         destination,
                         &destination->routes,
                         .keys_lock = {ORDERED_LOCK_INITIALIZER},
                         .ids_lock = {ORDERED_LOCK_INITIALIZER}};
    duplicate_ids_open(&shared.ids, run->contract);
    if (run->replay)
        duplicate_ids_learn_files(&shared.ids, inputs);
    WorkerCallbacks callbacks = {&shared,     sifter_take, sifter_return, sizeof(SiftResult),
                                 free_result, sifter_sift, deliver};
    bool ok = workers_run(&callbacks, reader, &run->threads, error);
    /* A result may lie in what was not read; and a replay sees only the results that failed. */
    if (ok && shared.ids.tracker && batch_reader_was_whole(reader) && !destination->failed_fast &&
        !run->replay)
        ok = deliver_missing(&shared, error);
    if (ok && run->replay && duplicate_ids_warning(&shared.ids))
        streams_say(run->streams, "warning: %s", duplicate_ids_warning(&shared.ids));
    warn_of_dropped_checks(&shared);
    if (shared.ids.saw_value)
        run->saw_unique_value = true;
    duplicate_ids_close(&shared.ids);
    key_set_free(&shared.replayed_keys);
    return ok;
}
