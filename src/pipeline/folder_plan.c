#include "pipeline/folder_plan.h"

#include <inttypes.h>
#include <unistd.h>

#include "json/write.h"

typedef struct {
    Map by_identity; /* the files that the run reads or writes otherwise, to their names */
    Map by_name;     /* outputs, to their inputs */
} TakenFiles;

static Text identity_of(const struct stat *status, uint64_t room[static 2]) {
    room[0] = status->st_dev;
    room[1] = status->st_ino;
    return (Text){(const char *)room, 2 * sizeof *room};
}

static void take_files(TakenFiles *taken, const FileList *files) {
    struct stat status;
    for (size_t i = 0; i < files->count; i++)
        if (file_status(files->paths[i], STDOUT_FILENO, &status))
            map_put(&taken->by_identity, identity_of(&status, (uint64_t[2]){0}))->value =
                (void *)files->paths[i];
}

static bool check_replaceable(const TakenFiles *taken, const PlannedInput *input,
                              const FileList *others, Error *error) {
    const char *output = input->summary.output.data;
    struct stat status;
    if (stat(output, &status) == 0) {
        const MapEntry *same =
            map_find(&taken->by_identity, identity_of(&status, (uint64_t[2]){0}));
        if (same)
            return fail(
                error,
                "the output of %s would replace %s, which this run uses; give -O another folder",
                input->path, (char *)same->value);
        return S_ISREG(status.st_mode) ||
               fail(error, "the output of %s would replace %s, which is not a regular file",
                    input->path, output);
    }
    for (size_t i = 0; i < others->count; i++)
        if (strcmp(file_base_name(output), file_base_name(others->paths[i])) == 0 &&
            output_same_file(output, others->paths[i]))
            return fail(error, "the output of %s would replace %s, which this run writes",
                        input->path, output);
    return true;
}

/* Of two outputs, one can be neither the other nor a folder on the way to it. */
static bool check_apart(const TakenFiles *taken, const PlannedInput *input, const char *folder,
                        Error *error) {
    Text name = text_of(input->name);
    for (size_t end = 1; end <= name.length; end++) {
        const MapEntry *found = end == name.length || name.data[end] == '/'
                                    ? map_find(&taken->by_name, text_slice(name, 0, end))
                                    : NULL;
        if (found && found->value != input)
            return fail(error,
                        "%s and %s would both be written to %s/%s; name a folder that holds both, "
                        "or sift them to different folders",
                        input->path, ((PlannedInput *)found->value)->path, folder, found->key.data);
    }
    return true;
}

static bool check_outputs(const FolderPlan *plan, const InputFiles *inputs, const Routes *routes,
                          Error *error) {
    TakenFiles taken = {0};
    Arena arena = {0};
    FileList others = routes_outputs(routes->options, &arena);
    take_files(&taken, &inputs->files);
    take_files(&taken, &routes->contract->files);
    take_files(&taken, &others);
    for (size_t i = 0; i < plan->count; i++)
        map_put(&taken.by_name, text_of(plan->inputs[i].name))->value = &plan->inputs[i];
    bool ok = true;
    for (const PlannedInput *input = plan->inputs; ok && input < plan->inputs + plan->count;
         input++)
        ok = check_apart(&taken, input, routes->options->output_folder, error) &&
             check_replaceable(&taken, input, &others, error);
    map_free(&taken.by_identity);
    map_free(&taken.by_name);
    arena_free(&arena);
    return ok;
}

/* What shapes an output, beside the contract. Labels do not count, as they often hold the date. */
static Text form_of(const Routes *routes, Arena *arena) {
    const Labels *carried = &routes->options->carried;
    Buffer form = buffer_in(arena);
    buffer_add_string(&form, emit_names[routes->emit]);
    for (size_t i = 0; routes->emit == EMIT_RECORD && i < carried->count; i++)
        buffer_printf(&form, " %.*s=%.*s", TEXT_ARG(carried->items[i].key),
                      TEXT_ARG(json_text(carried->items[i].value)));
    return buffer_text(&form);
}

/* The input is looked at before it is read, so that one which changes meanwhile is read again. */
static bool plan_input(FolderPlan *plan, PlannedInput *input, bool redo, Error *error) {
    ManifestEntry *entry = &input->entry;
    Text owner = manifest_other_owner(plan->manifest, input->name, entry->source);
    if (owner.data)
        return fail(error,
                    "%s was made from %.*s, so the output of %s may not replace it; name the input "
                    "as before, remove that output, or give -O another folder",
                    input->summary.output.data, TEXT_ARG(owner), input->path);
    struct stat status;
    if (stat(input->path, &status) == 0 && S_ISREG(status.st_mode)) {
        entry->is_done = true;
        entry->size = (uint64_t)status.st_size;
        entry->time = arena_printf(&plan->arena, "%" PRId64 ".%09ld",
                                   (int64_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
    input->is_skipped =
        !redo && entry->is_done && manifest_is_current(plan->manifest, input->name, entry);
    if (input->is_skipped) {
        input->summary.status = TEXT(INPUT_SKIPPED);
        input->summary.records = entry->records;
    } else {
        manifest_claim(plan->manifest, input->name, entry->source);
        file_list_add(&plan->to_read, input->path, &plan->arena);
    }
    return true;
}

bool folder_plan_make(FolderPlan *plan, const InputFiles *inputs, const Routes *routes, bool redo,
                      Error *error) {
    const char *folder = routes->options->output_folder;
    *plan = (FolderPlan){.count = inputs->files.count};
    plan->inputs = ARENA_ARRAY(&plan->arena, PlannedInput, plan->count);
    Text form = form_of(routes, &plan->arena);
    for (size_t i = 0; i < plan->count; i++) {
        const char *path = inputs->files.paths[i], *name = inputs->names.paths[i];
        if (file_is_standard(path))
            return fail(error, "-O names each output after its input, so it needs files or "
                               "folders, and cannot read standard input");
        if (text_starts_with(text_of(name), TEXT(".jlsift-")))
            return fail(error, "%s: under -O, names that start with .jlsift- are jlsift's own",
                        path);
        Text output = arena_printf(&plan->arena, "%s%s%s", folder,
                                   text_ends_with(text_of(folder), TEXT("/")) ? "" : "/", name);
        plan->inputs[i] = (PlannedInput){path, name,
                                         .entry = {.source = text_of(path),
                                                   .contract = routes->contract->fingerprint,
                                                   .form = form},
                                         .summary = {.source = text_of(path), .output = output}};
    }
    if (!check_outputs(plan, inputs, routes, error) ||
        !(plan->manifest = manifest_open(folder, error)))
        return false;
    for (size_t i = 0; i < plan->count; i++)
        if (!plan_input(plan, &plan->inputs[i], redo, error))
            return false;
    return true;
}

void folder_plan_free(FolderPlan *plan) {
    manifest_free(plan->manifest);
    arena_free(&plan->arena);
}
