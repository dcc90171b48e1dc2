/* jlsift-eval: its command line. eval/eval.h has the map. */
#include "cli/options.h"
#include "cli/program.h"
#include "eval/eval.h"
#include "json/pointer.h"

enum { DEFAULT_TOP = 20 };

static bool add_pointer(const OptionUse *use, Error *error) {
    Text pointer = text_of(use->argument);
    if (!text_list_has(use->field, pointer))
        text_list_add(use->field, pointer, use->arena);
    return pointer_check(pointer, error);
}

static bool add_file(const OptionUse *use, Error *error) {
    (void)error;
    file_list_add(use->field, use->argument, use->arena);
    return true;
}

static bool set_threshold(const OptionUse *use, Error *error) {
    return threshold_parse(use->field, use->argument, error);
}

#define FIELD(name) offsetof(EvalOptions, name)

static const Option joining[] = {
    {"gold", 'g', "FILE", "the cases, as lines of {\"id\":...,\"expected\":...}", option_string,
     FIELD(gold.path)},
    {"gold-id", 0, "POINTER", "where a case has its id (default /id)", option_pointer,
     FIELD(gold.id)},
    {"gold-value", 0, "POINTER", "where it has its answer (default /expected)", option_pointer,
     FIELD(gold.value)},
    {"by-line", 0, NULL, "join by line number, even if there are ids", option_flag,
     FIELD(scoring.by_line)},
    {0},
};

static const Option comparing[] = {
    {"field", 0, "POINTER", "compare only this member of each answer", option_pointer,
     FIELD(scoring.comparison.field)},
    {"ignore", 0, "POINTER", "leave this member out; * is any index or name", add_pointer,
     FIELD(scoring.comparison.ignored), true},
    {"normalize", 0, NULL, "fold case, spaces and Unicode forms in strings", option_flag,
     FIELD(scoring.comparison.normalize)},
    {"classes", 0, "POINTER", "precision, recall and confusion of this member", add_pointer,
     FIELD(scoring.classes), true},
    {0},
};

static const Option reporting[] = {
    {"baseline", 0, "RECORDS", "list the cases that changed since this run", add_file,
     FIELD(baseline), true},
    {"min-structural", 0, "SHARE", "exit 1 if fewer fit the schema: 95% or 0.95", set_threshold,
     FIELD(min_structural)},
    {"min-semantic", 0, "SHARE", "exit 1 if fewer equal the gold", set_threshold,
     FIELD(min_semantic)},
    {"top", 0, "N", "show N rows of each list (default 20)", option_positive, FIELD(top)},
    {"json", 0, NULL, "print all the figures as one line of JSON", option_flag, FIELD(json)},
    {0},
};

static Status evaluate(int argc, char **argv, Arena *arena, Error *error) {
    EvalOptions options = {.top = DEFAULT_TOP};
    const OptionGroup groups[] = {{"Gold", joining, &options},
                                  {"Comparing", comparing, &options},
                                  {"Results", reporting, &options}};
    const CommandLine command = {
        .name = "jlsift-eval",
        .usage = "--gold FILE [OPTION]... [RECORDS]...",
        .about = "Scores the records that jlsift --all writes against gold answers.",
        .footer = "A case with no record, or one that was not accepted, counts as wrong.\n"
                  "See jlsift-eval(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    FileList files = {0};
    if (!options_parse(&command, argc, argv, &files, arena, error))
        return STATUS_FAILED;
    return eval_run(&options, &files, error);
}

int main(int argc, char **argv) {
    return program_run(evaluate, argc, argv);
}
