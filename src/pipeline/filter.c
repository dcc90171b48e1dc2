#include "pipeline/filter.h"

#include <inttypes.h>

#include "base/signals.h"
#include "pipeline/sifter.h"

enum { MISSING_PER_OUTPUT = 64 };

static bool deliver_missing(SiftShared *shared, Streams *streams, Error *error) {
    Buffer time = {0};
    calendar_format(&time, wall_clock_now(&shared->clock));
    Arena arena = {0};
    OutputBatch output = {0};
    bool ok = true;
    for (size_t count = 1; ok && count;) {
        Record letter;
        for (count = 0; count < MISSING_PER_OUTPUT &&
                        request_tracker_next_missing(shared->tracker, &letter, &arena);
             count++) {
            letter.time = buffer_text(&time);
            output_batch_add(&output, shared->routes, &letter, &arena);
            arena_reset(&arena);
        }
        output_batch_seal(&output, shared->routes);
        ok = streams_deliver(streams, &output, 0, error);
        output_batch_clear(&output);
    }
    output_batch_free(&output);
    arena_free(&arena);
    buffer_free(&time);
    return ok;
}

static void say_replayed(Streams *streams) {
    const Summary *summary = streams_summary(streams);
    streams_say(streams, "%" PRIu64 " of %" PRIu64 " letters are now accepted",
                summary->tallies[TALLY_ACCEPTED], summary_judged(summary));
}

static BatchReader *open_reader(const FilterOptions *options, const Contract *contract) {
    return batch_reader_new(&(BatchReaderOptions){
        .inputs = &options->inputs,
        .cancel = options->streams.cancel,
        .stdin_name = options->streams.source,
        .spill = options->streams.spill,
        .max_line = options->replay ? record_longest() : contract->max_line,
        .layout = {.framing = options->replay ? (Framing){0} : contract->framing,
                   .expects_arrays = contract->schema && schema_root_types(contract->schema) &
                                                             JSON_TYPE_BIT(JSON_ARRAY),
                   .redacts = options->streams.redact},
    });
}

static bool sift_inputs(const FilterOptions *options, SiftShared *shared, Streams *streams,
                        Error *error) {
    const Contract *contract = shared->routes->contract;
    BatchReader *reader = open_reader(options, contract);
    shared->tracker = contract->requests ? request_tracker_new(contract) : NULL;
    shared->streams = streams;
    WorkerCallbacks callbacks = sifter_callbacks(shared);
    bool ok = workers_run(&callbacks, reader, (size_t)options->streams.jobs, error);
    /* A result may lie in what was not read; and a replay sees only the results that failed. */
    if (ok && shared->tracker && batch_reader_was_whole(reader) && !options->replay)
        ok = deliver_missing(shared, streams, error);
    if (ok && options->replay && !options->streams.quiet)
        say_replayed(streams);
    key_set_free(&shared->replayed_keys);
    request_tracker_free(shared->tracker);
    batch_reader_free(reader);
    return ok;
}

Status filter_run(const FilterOptions *options, const Contract *contract, Error *error) {
    Routes routes;
    SiftShared shared = {.routes = &routes,
                         .replay = options->replay,
                         .force = options->force,
                         .keys_lock = ORDERED_LOCK_INITIALIZER,
                         .tracker_lock = ORDERED_LOCK_INITIALIZER};
    if (!wall_clock_init(&shared.clock, error) ||
        !routes_plan(&routes, &options->streams, contract, &options->inputs, options->replay,
                     error) ||
        !signals_catch(error))
        return STATUS_FAILED;
    RunInfo run = {"jlsift", options->replay, &options->inputs, wall_clock_now(&shared.clock)};
    Streams *streams = streams_open(&routes, &run, error);
    if (!streams)
        return STATUS_FAILED;
    return streams_close(streams, sift_inputs(options, &shared, streams, error), error);
}
