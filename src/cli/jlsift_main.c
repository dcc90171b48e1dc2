/* jlsift, the filter. src/README.md is the map of what it calls. */
#include "base/clock.h"
#include "base/signals.h"
#include "cli/groups.h"
#include "cli/program.h"
#include "pipeline/filter.h"

typedef struct {
    ContractOptions contract;
    FilterOptions filter;
} FilterSettings;

static const Option modes[] = {
    {"check", 0, NULL, "compile the contract, run the rules' examples, and read no input",
     option_flag, offsetof(FilterSettings, contract.only_check)},
    {"replay", 0, NULL, "read letters, and judge their lines again", option_flag,
     offsetof(FilterSettings, filter.replay)},
    {"force", 0, NULL, "replay letters even without a check that they had", option_flag,
     offsetof(FilterSettings, filter.force)},
    {0},
};

static bool parse_settings(FilterSettings *settings, int argc, char **argv, Arena *arena,
                           Error *error) {
    OptionGroup groups[] = {contract_option_group(&settings->contract),
                            stream_option_group(&settings->filter.streams),
                            {"Modes", modes, settings}};
    CommandLine command = {
        .name = "jlsift",
        .usage = "[OPTION]... [FILE]...",
        .about = "Split JSON Lines, plain or gzipped, into accepted, rejected and dead-letter\n"
                 "streams. With no FILE, or for -, read standard input. A bad line becomes a\n"
                 "letter: a JSON object with its place, its errors and its own bytes.",
        .footer =
            "Exit status: 0 every line went to a stream; 1 bad lines had none, or passed\n"
            "--max-bad; 2 it did not finish; 3 an input was damaged or a lookup was down.\n\n"
            "Example:\n"
            "  jlsift -s schema.json -r rejected.jsonl -d dead.jsonl in.jsonl.gz >good.jsonl\n\n"
            "The manual starts at jlsift(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    if (!options_parse(&command, argc, argv, &settings->filter.inputs, arena, error))
        return false;
    if (settings->contract.only_check && !settings->contract.schema.location &&
        !settings->contract.rules)
        return fail(error, "--check needs --schema or --rules");
    const char *first_input = settings->filter.inputs.paths[0];
    if (settings->contract.only_check && !file_is_standard(first_input))
        diag_warn("--check tries only the contract; leave it out to judge %s", first_input);
    return !settings->filter.force || settings->filter.replay ||
           fail(error, "--force needs --replay");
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
