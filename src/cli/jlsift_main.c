/* jlsift, the filter. src/README.md is the map of what it calls. */
#include "base/clock.h"
#include "base/signals.h"
#include "cli/groups.h"
#include "cli/program.h"
#include "pipeline/filter.h"
#include "pipeline/stale_summary.h"

typedef struct {
    ContractOptions contract;
    FilterOptions filter;
} FilterSettings;

static const Option modes[] = {
    {"check", 0, NULL, "test the schema, the rules and their examples; read no input", option_flag,
     offsetof(FilterSettings, contract.only_check)},
    {"replay", 0, NULL, "read saved letters, and check their lines again", option_flag,
     offsetof(FilterSettings, filter.replay)},
    {"force", 0, NULL,
     "replay even if a check that the letters were made with, such as --rules, is now left out",
     option_flag, offsetof(FilterSettings, filter.force)},
    {0},
};

static const Option nightly[] = {
    {"output-dir", 'O', "DIR",
     "write one output for each input, below DIR. Each appears only if its input is good, and "
     "inputs that are done are skipped",
     option_string, offsetof(FilterSettings, filter.streams.output_folder)},
    {"redo", 0, NULL, "with -O, skip no input", option_flag, offsetof(FilterSettings, filter.redo)},
    {"fail-fast", 0, NULL, "stop reading once there are more bad lines than --max-bad N allows",
     option_flag, offsetof(FilterSettings, filter.fail_fast)},
    {"drift", 0, NULL,
     "count in the summary which members the records have, so that jlsift-report can name those "
     "that are new, gone or renamed",
     option_flag, offsetof(FilterSettings, filter.drift)},
    {0},
};

static bool check_filter_options(const FilterOptions *options, Error *error) {
    BadLineLimit max_bad = options->streams.max_bad;
    if (options->redo && !options->streams.output_folder)
        return fail(error, "--redo needs -O");
    if (options->drift && !options->streams.summary)
        diag_warn("--drift does nothing without --summary");
    if (options->fail_fast && (!max_bad.given || max_bad.is_share))
        return fail(error, "--fail-fast needs a count of lines, as in --max-bad 100%s",
                    max_bad.given ? "; a percentage is known only at the end" : "");
    return !options->force || options->replay || fail(error, "--force needs --replay");
}

static bool parse_settings(FilterSettings *settings, int argc, char **argv, Arena *arena,
                           Error *error) {
    OptionGroup groups[] = {contract_option_group(&settings->contract),
                            framing_option_group(&settings->contract.framing),
                            stream_option_group(&settings->filter.streams),
                            {"Large jobs", nightly, settings},
                            {"Modes", modes, settings}};
    CommandLine command = {
        .name = "jlsift",
        .usage = "[OPTION]... [FILE]...",
        .about =
            "Check each line of JSON Lines files, plain or compressed, and pass on the good\n"
            "ones. Each bad line can be saved as a letter: a JSON object that holds the line,\n"
            "where it came from and what is wrong. A FILE may be a folder of files. With no\n"
            "FILE, or -, read standard input.",
        .footer =
            "Exit status: 0 if every line was accepted or saved; 1 if bad lines were not\n"
            "saved, or were more than --max-bad; 2 if the run did not finish; 3 if an input\n"
            "was damaged, or a database or program that the rules ask did not answer.\n\n"
            "Example:\n"
            "  jlsift -s schema.json -r rejected.jsonl -d dead.jsonl in.jsonl.gz >good.jsonl\n\n"
            "New to jlsift? See jlsift-guide(7). The full manual is jlsift(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    TextList uses = {0};
    groups[0].uses = &uses;
    if (!options_parse(&command, argc, argv, &settings->filter.inputs, arena, error))
        return false;
    /* The choice of parser may change no byte of any output. */
    for (size_t i = 0; i < uses.count; i++)
        if (!text_starts_with(uses.items[i], TEXT("--parser=")))
            text_list_add(&settings->filter.streams.contract_options, uses.items[i], arena);
    if (settings->contract.only_check && !settings->contract.schema.location &&
        !settings->contract.rules)
        return fail(error, "--check needs --schema or --rules");
    const char *first_input = settings->filter.inputs.paths[0];
    if (settings->contract.only_check && !file_is_standard(first_input))
        diag_warn("--check reads no input; leave it out to sift %s", first_input);
    return check_filter_options(&settings->filter, error);
}

static Status check(const Contract *contract, bool quiet, Error *error) {
    WallClock clock;
    if (!wall_clock_init(&clock, error))
        return STATUS_FAILED;
    if (!contract->rules)
        return STATUS_OK;
    ExampleCounts examples = rules_run_examples(contract->rules, wall_clock_now(&clock));
    if (!quiet && examples.passed + examples.failed)
        diag_say("examples: %zu passed, %zu failed", examples.passed, examples.failed);
    if (examples.outage)
        return STATUS_DEGRADED;
    return examples.failed ? STATUS_BAD_LINES : STATUS_OK;
}

static Status run(int argc, char **argv, Arena *arena, Error *error) {
    FilterSettings settings = {.contract = {.log = stderr_log, .cancel = signals_token()},
                               .filter.streams.cancel = signals_token()};
    if (!parse_settings(&settings, argc, argv, arena, error))
        return STATUS_FAILED;
    settings.contract.redact = settings.filter.streams.redact;
    if (!settings.contract.only_check)
        stale_summary_replace(&settings.filter.streams, "jlsift", &settings.filter.inputs);
    Contract *contract = contract_load(&settings.contract, error);
    if (!contract)
        return STATUS_FAILED;
    Status status = settings.contract.only_check
                        ? check(contract, settings.filter.streams.quiet, error)
                        : filter_run(&settings.filter, contract, error);
    contract_free(contract);
    return status;
}

int main(int argc, char **argv) {
    return program_run(run, argc, argv);
}
