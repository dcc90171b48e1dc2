/* jlsift-infer: learns a schema from records. */
#include "cli/groups.h"
#include "cli/program.h"
#include "infer/infer.h"
#include "judge/line_value.h"

static bool set_rare(const OptionUse *use, Error *error) {
    uint64_t *rare = use->field;
    return (option_parse_share(text_of(use->argument), rare) && *rare <= 500000) ||
           fail(error, "\"%s\" is not a percentage up to 50%%, such as 0.1%%", use->argument);
}

#define FIELD(name) offsetof(InferOptions, name)

static const Option options[] = {
    {"rare", 0, "PERCENT",
     "leave out what fewer records than this do, such as 0.1%, and list it with example lines",
     set_rare, FIELD(rare)},
    {"profile", 0, NULL,
     "print a table of the members in place of the schema: presence, types, range and commonest "
     "values",
     option_flag, FIELD(profile)},
    {"tag", 0, "POINTER", "learn a schema for each string that lines have there, such as /type",
     option_pointer, FIELD(tag_pointer)},
    {"output-dir", 'O', "DIR", "with --tag, write the schemas to DIR, ready for jlsift -s DIR",
     option_string, FIELD(output_folder)},
    {"jobs", 'j', "N", "use N threads (default: one for each processor)", option_positive,
     FIELD(jobs)},
    {"quiet", 'q', NULL, "show no progress or advice", option_flag, FIELD(quiet)},
    {0},
};

/* Those of the filter's contract that lead from a line to its value. */
static const char *const reading_options[] = {
    "allow-duplicate-keys",
    "payload",
    "stop",
    "provider",
    "repair",
    "max-line",
    "max-depth",
    "parser",
};

static bool check_options(const InferOptions *infer, RepairChoice repair, Error *error) {
    if (repair.named & REPAIR_BIT(REPAIR_NUMBERS))
        return fail(error, "--repair=numbers needs a schema, and so only jlsift has it");
    if (infer->profile && (infer->output_folder || infer->rare))
        return fail(error, "--profile makes no schema, so it cannot go with -O or --rare");
    if (infer->output_folder && !infer->tag_pointer.data)
        return fail(error, "-O needs --tag; a single schema goes to standard output");
    return !infer->tag_pointer.data || infer->output_folder || infer->profile ||
           fail(error, "--tag needs -O DIR, a folder for the schemas, or --profile");
}

static Status run(int argc, char **argv, Arena *arena, Error *error) {
    InferOptions infer = {0};
    ContractOptions reading = {.log = stderr_log};
    OptionGroup groups[] = {
        {"What to write", options, &infer},
        option_group_part("Where the value is, as for jlsift", contract_option_group(&reading),
                          reading_options, COUNT_OF(reading_options), arena),
        framing_option_group(&reading.framing),
    };
    CommandLine command = {
        .name = "jlsift-infer",
        .usage = "[OPTION]... [FILE]...",
        .about =
            "Learn a JSON Schema from JSON Lines files, plain or compressed, and print it. It\n"
            "accepts every record that could be parsed. A FILE may be a folder of files. With\n"
            "no FILE, or -, read standard input.",
        .footer = "Exit status: 0 if a schema was learned, even if some lines did not parse; 1 if\n"
                  "there was no record; 2 if the run did not finish; 3 if an input was damaged or\n"
                  "could not be read.\n\n"
                  "Example:\n"
                  "  jlsift-infer --rare 0.1% archives/ >schema.json\n\n"
                  "The full manual is jlsift-infer(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    if (!options_parse(&command, argc, argv, &infer.inputs, arena, error) ||
        !check_options(&infer, reading.repair, error))
        return STATUS_FAILED;
    Contract contract = {0};
    if (!contract_set_limits(&contract, &reading, error) ||
        !contract_plan_decoding(&contract, &reading, JSON_ANY_TYPE, error))
        return STATUS_FAILED;
    return infer_run(&infer, &contract, error);
}

int main(int argc, char **argv) {
    return program_run(run, argc, argv);
}
