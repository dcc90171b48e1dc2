#include "infer/infer.h"

#include <stdlib.h>

#include "base/terminal.h"
#include "infer/save.h"
#include "infer/views.h"
#include "io/folder.h"
#include "io/output.h"

static void add_table(Buffer *out, Text heading, const PathNode *root) {
    Arena arena = {0};
    if (heading.data) {
        buffer_add_string(out, out->length ? "\nTag " : "Tag ");
        terminal_add(out, heading);
        buffer_add_byte(out, '\n');
    }
    table_view_write_members(out, root, &arena);
    arena_free(&arena);
}

static bool print_tables(const InferOptions *options, const Sample *sample, Error *error) {
    const PathNode *groups = sample->profile->groups;
    Buffer out = {0};
    for (size_t i = 0; i < groups->member_count; i++)
        add_table(&out, groups->members[i]->key, groups->members[i]);
    if (groups->others)
        add_table(&out, options->tag_pointer.data ? TEXT(DEFAULT_TAG) : NO_TEXT, groups->others);
    bool printed = output_save("-", OUTPUT_REPLACE, buffer_text(&out), error);
    buffer_free(&out);
    return printed;
}

static void warn_of_limits(const Sample *sample) {
    if (sample->lost_tags)
        diag_warn("there are too many tags, so the rest count as %s", DEFAULT_TAG);
    if (sample->profile->narrowings)
        diag_warn("the records have too many paths, so fewer members and levels are described");
    else if (sample->profile->is_too_deep)
        diag_warn("the records are nested too deeply for their last levels to be described");
    if (!sample->records)
        diag_say("there was no record to learn from");
}

static int compare_tags(const void *left, const void *right) {
    return text_compare((*(PathNode *const *)left)->key, (*(PathNode *const *)right)->key);
}

static Status learn_and_write(const InferOptions *options, const Contract *contract,
                              const FileList *inputs, Arena *arena, Error *error) {
    Sample sample = sample_learn(options, contract, inputs);
    warn_of_limits(&sample);
    PathNode *groups = sample.profile->groups;
    if (groups->member_count)
        qsort(groups->members, groups->member_count, sizeof(PathNode *), compare_tags);
    bool ok;
    if (options->profile)
        ok = print_tables(options, &sample, error);
    else if (options->output_folder)
        ok = save_folder(options, &sample, arena, error);
    else
        ok = save_schema("-", options, &sample, groups->others, error);
    Status status = sample.records ? STATUS_OK : STATUS_BAD_LINES;
    if (!sample.is_whole)
        status = STATUS_DEGRADED;
    sample_free(&sample);
    return ok ? status : STATUS_FAILED;
}

Status infer_run(const InferOptions *options, const Contract *contract, Error *error) {
    Arena arena = {0};
    FileList outputs = {0};
    if (options->output_folder)
        file_list_add(&outputs, options->output_folder, &arena);
    InputFiles inputs;
    Status status = STATUS_FAILED;
    if (folders_expand(&options->inputs, &outputs, &inputs, &arena, error) &&
        output_check_not_input("-", &inputs.files, error))
        status = learn_and_write(options, contract, &inputs.files, &arena, error);
    arena_free(&arena);
    return status;
}
