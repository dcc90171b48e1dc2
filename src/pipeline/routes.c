#include "pipeline/routes.h"

static bool has_suffix(const char *path, const char *suffix) {
    Text name = text_of(path);
    size_t length = strlen(suffix);
    return name.length >= length &&
           text_equal_folded(text_from(name, name.length - length), text_of(suffix));
}

/* Refuses a name that promises compression, for a file that would hold plain text. */
static bool check_plain_name(const char *option, const char *path, Error *error) {
    static const struct {
        const char *suffix, *command;
    } formats[] = {
        {".gz", "gzip"}, {".zst", "zstd"}, {".xz", "xz"}, {".bz2", "bzip2"}, {".zip", "zip -q"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_suffix(path, formats[i].suffix))
            return fail(error,
                        "%s %s: this would be plain text, despite its name; use %s >(%s >%s)",
                        option, path, option, formats[i].command, path);
    return true;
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

static bool add_queue(Routes *routes, const char *option, const char *path, int *sink,
                      Error *error) {
    if (!path)
        return true;
    if (has_suffix(path, ".gz"))
        return fail(error,
                    "%s %s: this file is appended to, and in gzip one killed writer would "
                    "spoil all that follows; use %s >(gzip >%s)",
                    option, path, option, path);
    if (!check_plain_name(option, path, error))
        return false;
    for (*sink = 0; *sink < routes->sink_count; ++*sink)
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
    for (int sink = 0; path && sink < routes->sink_count; sink++)
        if (output_is_plain_file(path) && output_same_file(path, routes->paths[sink]))
            return fail(error, "--summary would overwrite the records in %s", path);
    return true;
}

static bool check_not_input(const Routes *routes, const FileList *inputs, Error *error) {
    for (int sink = 0; sink < routes->sink_count; sink++)
        if (!output_check_not_input(routes->paths[sink], inputs, error))
            return false;
    return !routes->options->summary ||
           output_check_not_input(routes->options->summary, inputs, error);
}

bool routes_plan(Routes *routes, const StreamOptions *options, const Contract *contract,
                 const FileList *inputs, bool reads_letters, Error *error) {
    int unnamed = options->all ? ACCEPTED_SINK : NO_SINK;
    *routes = (Routes){
        .options = options,
        .contract = contract,
        .paths = {options->accepted ? options->accepted : "-"},
        .sink_count = 1,
        .sink_of = {ACCEPTED_SINK, unnamed, unnamed},
        .audit_sink = NO_SINK,
        .codec = codec_for_name(options->accepted),
    };
    return choose_form(routes, reads_letters, error) &&
           (codec_check(routes->codec, error) || fail_within(error, "-o %s", options->accepted)) &&
           (routes->codec || check_plain_name("-o", options->accepted, error)) &&
           check_plain_name("--summary", options->summary, error) &&
           add_queue(routes, "-r", options->rejected, &routes->sink_of[VERDICT_REJECTED], error) &&
           add_queue(routes, "-d", options->dead_letter, &routes->sink_of[VERDICT_DEAD_LETTER],
                     error) &&
           add_queue(routes, "--audit", options->audit, &routes->audit_sink, error) &&
           check_summary(routes, error) && check_not_input(routes, inputs, error) &&
           check_not_input(routes, &contract->files, error);
}
