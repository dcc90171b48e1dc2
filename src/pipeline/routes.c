#include "pipeline/routes.h"

const char *const emit_names[EMIT_COUNT] = {
    [EMIT_VALUE] = "value", [EMIT_LINE] = "line", [EMIT_RECORD] = "record"};

/* For formats that no output can have. Scripts may rely on any such name but .zip. */
static bool check_other_archive(const char *option, const char *path, Error *error) {
    static const char *const others[] = {".7z",   ".br",  ".bzip2", ".gzip", ".lz4",
                                         ".lzma", ".tgz", ".Z",     ".zstd"};
    const char *suffix = path ? strrchr(path, '.') : NULL;
    if (text_index(text_of(suffix), others, COUNT_OF(others)) >= 0)
        diag_warn(
            "%s %s: this is plain text, despite its name; -o can write .gz, .zst, .xz and .bz2",
            option, path);
    return !text_equal_folded(text_of(suffix), TEXT(".zip")) ||
           fail(error,
                "%s %s: this would be plain text, despite its name; -o can write .gz, .zst, .xz "
                "and .bz2",
                option, path);
}

/* Refuses a name that promises compression, for a file that would hold plain text. */
static bool check_plain_name(const char *option, const char *path, const char *why, Error *error) {
    const Codec *codec = codec_for_name(path);
    return codec ? fail(error, "%s %s: %s; give a plain name, and run %s on the file afterwards",
                        option, path, why, codec_name(codec))
                 : check_other_archive(option, path, error);
}

static bool check_accepted(const Routes *routes, Error *error) {
    const StreamOptions *options = routes->options;
    if (options->output_folder && (options->accepted || options->all))
        return fail(error, "-O writes an output for each input, and so cannot go with -o or --all");
    if (options->output_folder && routes->contract->requests)
        return fail(error, "-O judges each input by itself, so --requests could not tell which "
                           "results are missing; use -o with --atomic");
    if (options->atomic && !options->output_folder &&
        !output_is_plain_file(routes->paths[ACCEPTED_SINK]))
        return fail(error, "--atomic needs -o with the name of a regular file");
    return check_other_archive("-o", options->accepted, error) &&
           (codec_check(routes->codec, error) || fail_within(error, "-o %s", options->accepted));
}

static bool choose_form(Routes *routes, bool reads_letters, Error *error) {
    const StreamOptions *options = routes->options;
    if (options->all &&
        (options->accepted || options->rejected || options->dead_letter || options->emit))
        return fail(error,
                    "--all puts every verdict on standard output, as records, and so cannot go "
                    "with -o, -r, -d or --emit");
    if (options->emit == EMIT_LINE && contract_changes_values(routes->contract))
        return fail(error, "--emit line cannot go with --repair or a fill: it would give out the "
                           "line as it was, not the value that was accepted");
    bool needs_record = options->all || reads_letters || contract_has_payload(routes->contract);
    routes->emit = options->emit ? options->emit : needs_record ? EMIT_RECORD : EMIT_VALUE;
    return true;
}

/* Under --output-dir the accepted sink has no one name, and so is shared with no queue. */
static int first_sink(const Routes *routes) {
    return routes->options->output_folder ? ACCEPTED_SINK + 1 : ACCEPTED_SINK;
}

static bool add_queue(Routes *routes, const char *option, const char *path, int *sink,
                      Error *error) {
    if (!path)
        return true;
    if (!check_plain_name(option, path,
                          "this file is appended to, and in an archive one killed writer would "
                          "spoil what follows",
                          error))
        return false;
    for (*sink = first_sink(routes); *sink < routes->sink_count; ++*sink)
        if (output_same_file(routes->paths[*sink], path))
            break;
    if (*sink == ACCEPTED_SINK && output_is_plain_file(routes->paths[ACCEPTED_SINK]))
        return fail(error, "-o and %s both name %s, which -o writes anew", option, path);
    if (*sink == routes->sink_count)
        routes->paths[routes->sink_count++] = path;
    return true;
}

static bool check_summary(const Routes *routes, Error *error) {
    const char *path = routes->options->summary;
    for (int sink = first_sink(routes); path && sink < routes->sink_count; sink++)
        if (output_is_plain_file(path) && output_same_file(path, routes->paths[sink]))
            return fail(error, "--summary would overwrite the records in %s", path);
    return true;
}

static bool check_not_input(const Routes *routes, const FileList *inputs, Error *error) {
    /* Each message about a bad line would be read back as another. */
    if (!output_check_not_input("/dev/stderr", inputs, error))
        return false;
    for (int sink = first_sink(routes); sink < routes->sink_count; sink++)
        if (!output_check_not_input(routes->paths[sink], inputs, error))
            return false;
    return !routes->options->summary ||
           output_check_not_input(routes->options->summary, inputs, error);
}

static void warn_of_idle_source(const StreamOptions *options, const FileList *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (file_is_standard(inputs->paths[i]))
            return;
    if (options->source)
        diag_warn("--source names standard input, which this run does not read; a file's records "
                  "have the file's name");
}

FileList routes_outputs(const StreamOptions *options, Arena *arena) {
    const char *paths[] = {options->accepted,     options->rejected, options->dead_letter,
                           options->audit,        options->summary,  options->spill,
                           options->output_folder};
    FileList outputs = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && !file_is_standard(paths[i]))
            file_list_add(&outputs, paths[i], arena);
    return outputs;
}

bool routes_plan(Routes *routes, const StreamOptions *options, const Contract *contract,
                 const FileList *inputs, bool reads_letters, Error *error) {
    warn_of_idle_source(options, inputs);
    int unnamed = options->all ? ACCEPTED_SINK : NO_SINK;
    *routes = (Routes){
        .options = options,
        .contract = contract,
        .paths = {options->accepted ? options->accepted : "-"},
        .sink_count = 1,
        .sink_of = {ACCEPTED_SINK, unnamed, unnamed},
        .audit_sink = NO_SINK,
        .codec = codec_for_name(options->accepted),
        .is_atomic = options->atomic || options->output_folder,
    };
    return choose_form(routes, reads_letters, error) && check_accepted(routes, error) &&
           check_plain_name("--summary", options->summary, "a summary is plain text", error) &&
           add_queue(routes, "-r", options->rejected, &routes->sink_of[VERDICT_REJECTED], error) &&
           add_queue(routes, "-d", options->dead_letter, &routes->sink_of[VERDICT_DEAD_LETTER],
                     error) &&
           add_queue(routes, "--audit", options->audit, &routes->audit_sink, error) &&
           check_summary(routes, error) && check_not_input(routes, inputs, error) &&
           check_not_input(routes, &contract->files, error);
}
