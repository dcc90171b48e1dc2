/* jlsift-report: its command line. report/report.h has the map. */
#include "base/clock.h"
#include "cli/options.h"
#include "cli/program.h"
#include "io/output.h"
#include "report/extract.h"
#include "report/report.h"

typedef struct {
    const char *since, *until;
    Selection selection;
    ReportOptions report;
    bool letters;
    ExtractOptions extract;
} ReportSettings;

static bool add_reason(const OptionUse *use, Error *error) {
    return selection_add_reasons(use->field, text_of(use->argument), use->arena, error);
}

static bool add_rule(const OptionUse *use, Error *error) {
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
    {"since", 0, "WHEN", "from this date, time, or span ago (7d)", option_string, FIELD(since)},
    {"until", 0, "WHEN", "up to this time, or to the end of this date", option_string,
     FIELD(until)},
    {"reason", 0, "REASON", "only letters with this reason", add_reason, FIELD(selection), true},
    {"rule", 0, "RULE", "only those that fail this rule or keyword", add_rule,
     FIELD(selection.rules), true},
    {"path", 0, "POINTER", "only those with a fault here; * is any index", add_path,
     FIELD(selection), true},
    {"label", 0, "KEY=VALUE", "only those with this label, or model", add_label, FIELD(selection),
     true},
    {0},
};

static const Option reporting[] = {
    {"by", 0, "KEY", "compare the values of a label, or models", option_string, FIELD(report.by)},
    {"top", 0, "N", "show the N largest causes (default 20)", option_positive, FIELD(report.top)},
    {"html", 0, "FILE", "write one self-contained page", option_string, FIELD(report.html)},
    {"json", 0, NULL, "print the figures; for summaries alone, their sum", option_flag,
     FIELD(report.json)},
    {"redact", 0, NULL, "leave out records' text and values", option_flag, FIELD(report.redact)},
    {0},
};

static const Option extracting[] = {
    {"letters", 0, NULL, "print the selected letters", option_flag, FIELD(letters)},
    {"raw", 0, NULL, "print their original lines", option_flag, FIELD(extract.raw)},
    {"invert", 0, NULL, "print all but the selected letters", option_flag, FIELD(extract.invert)},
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

static Status run(int argc, char **argv, Arena *arena, Error *error) {
    ReportSettings settings = {.selection = {.since = NO_TIME, .until = NO_TIME}};
    const OptionGroup groups[] = {
        {"Selecting", selecting, &settings},
        {"Reporting", reporting, &settings},
        {"In place of a report", extracting, &settings},
    };
    const CommandLine command = {
        .name = "jlsift-report",
        .usage = "[OPTION]... [FILE]...",
        .about =
            "Groups jlsift's letters by cause, and says what to do about each. Reads letters,\n"
            "audit records and summaries, plain or gzipped; summaries supply the rates.",
        .footer = "Status: 0 done, 2 failed, 3 an input was unreadable or a line was not whole.\n"
                  "See jlsift-report(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    FileList files = {0};
    if (!options_parse(&command, argc, argv, &files, arena, error) ||
        !set_period(&settings, error) || !check_outputs(&settings, &files, error))
        return STATUS_FAILED;
    if (is_extracting(&settings))
        return extract_letters(&files, &settings.selection, settings.extract, error);
    return report_run(&files, &settings.selection, &settings.report, arena, error);
}

int main(int argc, char **argv) {
    return program_run(run, argc, argv);
}
