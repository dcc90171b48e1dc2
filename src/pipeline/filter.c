#include "pipeline/filter.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/signals.h"
#include "pipeline/folder_run.h"

static void say_replayed(Streams *streams) {
    const Summary *summary = streams_summary(streams);
    uint64_t repeats = summary->tallies[TALLY_DUPLICATES];
    char skipped[100] = "";
    if (repeats)
        snprintf(skipped, sizeof skipped, "; %" PRIu64 " more %s skipped for a repeated key",
                 repeats, repeats == 1 ? "was" : "were");
    streams_say(streams, "%" PRIu64 " of %" PRIu64 " letters are now accepted%s",
                summary->tallies[TALLY_ACCEPTED], summary_judged(summary), skipped);
}

static BatchReaderOptions plan_reading(const FilterOptions *options, const Contract *contract) {
    return (BatchReaderOptions){
        .cancel = options->streams.cancel,
        .stdin_name = options->streams.source,
        .spill = options->streams.spill,
        .max_line = options->replay ? record_longest() : contract->max_line,
        .layout = {.framing = options->replay ? (Framing){0} : contract->framing,
                   .expects_arrays = contract->schema && schema_root_types(contract->schema) &
                                                             JSON_TYPE_BIT(JSON_ARRAY),
                   .redacts = options->streams.redact},
        .is_strict = options->streams.atomic || options->streams.output_folder,
    };
}

static bool sift_to_one_output(SiftRun *run, const FileList *inputs, Error *error) {
    BatchReader *reader = sift_open_reader(run, inputs);
    bool ok = sift_inputs(run, inputs, reader, streams_destination(run->streams), error);
    batch_reader_free(reader);
    return ok;
}

/* `plan` is NULL unless there is an output for each input. */
static Status sift(const FilterOptions *options, const Routes *routes, const FileList *inputs,
                   FolderPlan *plan, Error *error) {
    SiftRun run = {.contract = routes->contract,
                   .replay = options->replay,
                   .force = options->force,
                   .fail_fast = options->fail_fast,
                   .drift = options->drift,
                   .reading = plan_reading(options, routes->contract),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    threads_plan(&run.threads, (size_t)options->streams.jobs);
    if (!wall_clock_init(&run.clock, error) || !signals_catch(error) ||
        !(run.streams = streams_open(
              routes, &(RunInfo){"jlsift", options->replay, inputs, &run.clock}, error)))
        return STATUS_FAILED;
    bool ok =
        plan ? folder_run(&run, routes, plan, error) : sift_to_one_output(&run, inputs, error);
    sift_end(&run);
    Text unique = run.contract->unique_pointer;
    if (ok && unique.data && !run.saw_unique_value &&
        streams_summary(run.streams)->tallies[TALLY_ACCEPTED])
        streams_say(run.streams,
                    "warning: no accepted record has a value at %.*s, so --unique checked nothing",
                    TEXT_ARG(unique));
    if (ok && options->replay && !options->streams.quiet)
        say_replayed(run.streams);
    return streams_close(run.streams, ok, error);
}

Status filter_run(const FilterOptions *options, const Contract *contract, Error *error) {
    Arena arena = {0};
    FileList outputs = routes_outputs(&options->streams, &arena);
    InputFiles inputs;
    Routes routes;
    FolderPlan plan = {0};
    Status status = STATUS_FAILED;
    if (folders_expand(&options->inputs, &outputs, &inputs, &arena, error) &&
        routes_plan(&routes, &options->streams, contract, &inputs.files, options->replay, error)) {
        if (!options->streams.output_folder)
            status = sift(options, &routes, &inputs.files, NULL, error);
        else if (folder_plan_make(&plan, &inputs, &routes, options->redo, error))
            status = sift(options, &routes, &plan.to_read, &plan, error);
    }
    folder_plan_free(&plan);
    arena_free(&arena);
    return status;
}
