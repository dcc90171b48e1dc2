#include "pipeline/folder_run.h"

#include <unistd.h>

#include "base/memory.h"

/* For all the decoders and encoders together; one input is read whatever it takes. */
enum { CODEC_MEMORY = 512 << 20 };

typedef struct {
    SiftRun *run;
    const Routes *routes;
    FolderPlan *plan;
    atomic_size_t next_input;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t memory_freed;
    size_t memory_used, memory_allowed;
    bool failed;
    Error *error;
} FolderRun;

static void take_memory(FolderRun *folder, size_t size) {
    pthread_mutex_lock(&folder->lock);
    while (folder->memory_used && folder->memory_used + size > folder->memory_allowed)
        pthread_cond_wait(&folder->memory_freed, &folder->lock);
    folder->memory_used += size;
    pthread_mutex_unlock(&folder->lock);
}

static void return_memory(FolderRun *folder, size_t size) {
    pthread_mutex_lock(&folder->lock);
    folder->memory_used -= size;
    pthread_cond_broadcast(&folder->memory_freed);
    pthread_mutex_unlock(&folder->lock);
}

static bool is_stopping(const FolderRun *folder) {
    return cancel_requested(folder->routes->options->cancel);
}

static void withhold(FolderRun *folder, InputSummary *summary, const Destination *destination) {
    if (access(summary->output.data, F_OK) == 0)
        summary->stale = summary->output;
    if (!is_stopping(folder))
        streams_say(folder->run->streams, "%s %s, as %s %s", summary->output.data,
                    summary->stale.data ? "is stale: it was not renewed" : "was not written",
                    summary->source.data,
                    destination->had_no_stream ? "has bad lines, and no -r or -d keeps them"
                                               : "failed");
    summary->output = NO_TEXT;
    summary->withheld = true;
}

static bool finish_output(FolderRun *folder, PlannedInput *input, Destination *destination,
                          Error *error) {
    Streams *streams = folder->run->streams;
    streams_conclude(streams, destination, input->summary.source);
    if (is_stopping(folder) || destination_status(destination) != STATUS_OK)
        return true;
    input->entry.records = destination->records;
    input->is_written =
        destination_finish(destination, error) && streams_commit(streams, destination, error);
    return input->is_written &&
           manifest_mark_done(folder->plan->manifest, input->name, &input->entry, error);
}

static bool sift_input(FolderRun *folder, PlannedInput *input, Error *error) {
    FileList file = {&input->path, 1};
    BatchReader *reader = sift_open_reader(folder->run, &file);
    Routes routes = *folder->routes;
    routes.paths[ACCEPTED_SINK] = input->summary.output.data;
    routes.codec = batch_reader_codec(reader);
    take_memory(folder, codec_memory(routes.codec));

    Destination destination = {0};

    bool ok = folders_make_for(routes.paths[ACCEPTED_SINK], error) &&
              destination_open(&destination, &routes, error) &&
              sift_inputs(folder->run, &file, reader, &destination, error) &&
              finish_output(folder, input, &destination, error);
    destination_close(&destination);
    batch_reader_free(reader);
    return_memory(folder, codec_memory(routes.codec));
    if (!ok)
        cancel_request(folder->routes->options->cancel);
    if (!input->is_written)
        withhold(folder, &input->summary, &destination);
    return ok;
}

/* Once no input is left to start, its thread may help with those that are still being read. */
static void *take_inputs(void *context) {
    FolderRun *folder = context;
    for (size_t i; !is_stopping(folder) && (i = folder->next_input++) < folder->plan->count;) {
        Error error;
        if (folder->plan->inputs[i].is_skipped ||
            sift_input(folder, &folder->plan->inputs[i], &error))
            continue;
        pthread_mutex_lock(&folder->lock);
        if (!folder->failed)
            *folder->error = error;
        folder->failed = true;
        pthread_mutex_unlock(&folder->lock);
    }
    threads_release(&folder->run->threads);
    return NULL;
}

/* The summary has gained the inputs as they ended, and without their outputs. */
static void list_inputs(Summary *summary, const FolderPlan *plan) {
    Map ended = {0};
    for (size_t i = 0; i < summary->input_count; i++)
        map_put(&ended, summary->inputs[i].source)->value = &summary->inputs[i];
    summary->inputs = NULL;
    summary->input_count = 0;
    for (const PlannedInput *input = plan->inputs; input < plan->inputs + plan->count; input++) {
        const MapEntry *found = map_find(&ended, input->summary.source);
        InputSummary item = found ? *(InputSummary *)found->value : input->summary;
        item.output = input->summary.output;
        item.withheld = input->summary.withheld;
        item.stale = input->summary.stale;
        if (item.status.data)
            summary_add_input(summary, &item);
    }
    map_free(&ended);
}

/* A rule's command has turned out to be untrustworthy, after outputs were made by its verdicts. */
static void take_back_outputs(FolderRun *folder) {
    FolderPlan *plan = folder->plan;
    for (PlannedInput *input = plan->inputs; input < plan->inputs + plan->count; input++) {
        const char *output = input->summary.output.data;
        if (!input->is_written)
            continue;
        manifest_claim(plan->manifest, input->name, input->entry.source);
        streams_say(folder->run->streams,
                    unlink(output) == 0
                        ? "%s is removed, as a rule's verdicts are in doubt"
                        : "%s cannot be removed, though a rule's verdicts are in doubt",
                    output);
        input->summary.output = NO_TEXT;
        input->summary.withheld = true;
    }
}

bool folder_run(SiftRun *run, const Routes *routes, FolderPlan *plan, Error *error) {
    FolderRun folder = {run,
                        routes,
                        plan,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .memory_freed = PTHREAD_COND_INITIALIZER,
                        .memory_allowed =
                            memory_cap() / 4 < CODEC_MEMORY ? memory_cap() / 4 : CODEC_MEMORY,
                        .error = error};
    if (!manifest_begin(plan->manifest, error))
        return false;
    pthread_t *threads = memory_new(run->threads.most, sizeof *threads);
    size_t count = 0;
    while (count + 1 < plan->to_read.count && count + 1 < run->threads.most &&
           threads_start(&run->threads, &threads[count], take_inputs, &folder))
        count++;
    take_inputs(&folder);
    while (count)
        pthread_join(threads[--count], NULL);
    free(threads);
    if (run->contract->rules && !rules_finish(run->contract->rules, &(Error){0}))
        take_back_outputs(&folder);
    list_inputs(streams_summary(run->streams), plan);
    return !folder.failed && manifest_end(plan->manifest, error);
}
