/* jlsift-report: its command line. report/report.h has the map. */
#include "base/clock.h"
#include "cli/options.h"
#include "cli/program.h"
#include "io/folder.h"
#include "io/output.h"
#include "report/extract.h"
#include "report/report.h"

typedef struct {
    const char *since, *until;
    Selection selection;
    ReportOptions report;
    bool open;
    bool letters;
    ExtractOptions extract;
} ReportSettings;

static bool add_reason(const OptionUse *use, Error *error) {
    return selection_add_reasons(use->field, text_of(use->argument), use->arena, error);
}

static bool add_name(const OptionUse *use, Error *error) {
    (void)error;
    text_list_add(use->field, text_of(use->argument), use->arena);
    return true;
}

static bool add_path(const OptionUse *use, Error *error) {
    return selection_add_path(use->field, text_of(use->argument), use->arena, error);
}

static bool add_label(const OptionUse *use, Error *error) {
    Selection *selection = use->field;
    WantedLabel *label = ARENA_PUSH(use->arena, selection->labels, selection->label_count);
    return option_split_pair(use->argument, &label->key, &label->value, error);
}

#define FIELD(name) offsetof(ReportSettings, name)

static const Option selecting[] = {
    {"since", 0, "WHEN", "take only letters from this date or time on, or from a span such as 7d",
     option_string, FIELD(since)},
    {"until", 0, "WHEN", "take only letters up to this time, or to the end of this date",
     option_string, FIELD(until)},
    {"reason", 0, "REASON", "take only letters with this reason, such as schema", add_reason,
     FIELD(selection), true},
    {"rule", 0, "RULE", "take only letters that fail this rule or schema keyword", add_name,
     FIELD(selection.rules), true},
    {"path", 0, "POINTER", "take only letters with an error at this place; * stands for any index",
     add_path, FIELD(selection), true},
    {"label", 0, "KEY=VALUE", "take only letters with this label; model=NAME selects a model",
     add_label, FIELD(selection), true},
    {"schema", 0, "NAME", "take only letters of this schema or tool, from jlsift --tag or --tools",
     add_name, FIELD(selection.schemas), true},
    {"id", 0, "ID", "take only the letters with this id", add_name, FIELD(selection.ids), true},
    {"source", 0, "NAME", "take only letters from this input, or from the files of this folder",
     add_name, FIELD(selection.sources), true},
    {"open", 0, NULL,
     "leave out letters that have been mended, as the accepted records among the FILEs show",
     option_flag, FIELD(open)},
    {0},
};

static const Option reporting[] = {
    {"by", 0, "KEY", "compare the values of the label KEY; --by model compares models",
     option_string, FIELD(report.by)},
    {"top", 0, "N", "show the N commonest causes (default 20)", option_positive, FIELD(report.top)},
    {"html", 0, "FILE", "write the report to FILE as a web page", option_string,
     FIELD(report.html)},
    {"json", 0, NULL, "print the report as JSON; given only summaries, print their sum",
     option_flag, FIELD(report.json)},
    {"redact", 0, NULL, "leave the lines' text and values out of the report", option_flag,
     FIELD(report.redact)},
    {0},
};

static const Option extracting[] = {
    {"letters", 0, NULL, "print the selected letters", option_flag, FIELD(letters)},
    {"raw", 0, NULL, "print the original lines that those letters hold", option_flag,
     FIELD(extract.raw)},
    {"invert", 0, NULL, "print the letters that are not selected", option_flag,
     FIELD(extract.invert)},
    {0},
};

static bool is_extracting(const ReportSettings *settings) {
    return settings->letters || settings->extract.raw || settings->extract.invert;
}

static bool set_period(ReportSettings *settings, Error *error) {
    Selection *selection = &settings->selection;
    WallClock clock;
    if (!wall_clock_init(&clock, error))
        return false;
    selection->now = wall_clock_now(&clock).seconds;
    if (settings->since && !selection_set_since(selection, text_of(settings->since), error))
        return fail_within(error, "--since");
    if (settings->until && !selection_set_until(selection, text_of(settings->until), error))
        return fail_within(error, "--until");
    return !settings->until || selection->since < selection->until ||
           fail(error, "--since %s is not before --until %s", settings->since, settings->until);
}

static bool check_outputs(const ReportSettings *settings, const FileList *files, Error *error) {
    const ReportOptions *report = &settings->report;
    if (is_extracting(settings) &&
        (report->by || report->top || report->html || report->json || report->redact))
        return fail(error, "--letters, --raw and --invert print lines as they are, so they do not "
                           "go with --by, --top, --html, --json or --redact");
    if (report->html && report->json && output_same_file(report->html, "-"))
        return fail(error, "--html and --json cannot both write to standard output");
    return output_check_not_input("-", files, error) &&
           (!report->html || output_check_not_input(report->html, files, error));
}

static Status review(ReportSettings *settings, const FileList *files, Arena *arena, Error *error) {
    Standing standing = {0};
    FileList paths = *files;
    if (settings->open && !standing_read_ahead(&standing, files, &paths, arena, error))
        return STATUS_FAILED;
    Selection selection = settings->selection;
    selection.accepted = settings->open ? &standing : NULL;
    RecordFiles inputs = {files, &paths};
    Status status =
        is_extracting(settings)
            ? extract_letters(&inputs, &selection, settings->extract, error)
            : report_run(&inputs, &selection, &standing, &settings->report, arena, error);
    standing_free(&standing);
    return status;
}

static Status run(int argc, char **argv, Arena *arena, Error *error) {
    ReportSettings settings = {.selection = {.since = NO_TIME, .until = NO_TIME}};
    const OptionGroup groups[] = {
        {"Selecting letters", selecting, &settings},
        {"Reporting", reporting, &settings},
        {"In place of a report", extracting, &settings},
    };
    const CommandLine command = {
        .name = "jlsift-report",
        .usage = "[OPTION]... [FILE]...",
        .about =
            "Group the bad lines that jlsift saved (its letters) by cause, and say what to do\n"
            "about each. FILEs hold letters, audit records or summaries, compressed or not.\n"
            "A folder stands for its files. Give the runs' summaries too, to see what share\n"
            "of all lines was bad, and which inputs failed.",
        .footer = "Exit status: 0 on success; 2 on failure; 3 if some input could not be read.\n"
                  "See jlsift-report(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    FileList operands = {0};
    InputFiles inputs;
    const char **page = &settings.report.html;
    if (!options_parse(&command, argc, argv, &operands, arena, error) ||
        !set_period(&settings, error) ||
        !folders_expand(&operands, &(FileList){page, *page != NULL}, &inputs, arena, error) ||
        !check_outputs(&settings, &inputs.files, error))
        return STATUS_FAILED;
    return review(&settings, &inputs.files, arena, error);
}

int main(int argc, char **argv) {
    return program_run(run, argc, argv);
}
