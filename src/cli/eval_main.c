/* jlsift-eval: its command line. eval/eval.h has the map. */
#include "cli/options.h"
#include "cli/program.h"
#include "eval/eval.h"
#include "io/folder.h"
#include "json/number.h"

enum { DEFAULT_TOP = 20 };

static bool add_pointer(const OptionUse *use, Error *error) {
    return text_list_has(use->field, text_of(use->argument)) || option_pointers(use, error);
}

static bool add_file(const OptionUse *use, Error *error) {
    (void)error;
    file_list_add(use->field, use->argument, use->arena);
    return true;
}

static bool set_threshold(const OptionUse *use, Error *error) {
    return threshold_parse(use->field, use->argument, error);
}

static bool set_tolerance(const OptionUse *use, Error *error) {
    Text *tolerance = use->field;
    *tolerance = text_of(use->argument);
    return (number_is_valid(*tolerance) && use->argument[0] != '-') ||
           fail(error, "\"%s\" is not a difference such as 0.01 or 5", use->argument);
}

#define FIELD(name) offsetof(EvalOptions, name)

static const Option joining[] = {
    {"gold", 'g', "FILE",
     "read the right answers from FILE, one case a line: {\"id\":...,\"expected\":...}",
     option_string, FIELD(gold.path)},
    {"gold-id", 0, "POINTER", "take a case's id from this member (default /id)", option_pointer,
     FIELD(gold.id)},
    {"gold-value", 0, "POINTER", "take its right answer from this member (default /expected)",
     option_pointer, FIELD(gold.value)},
    {"by-line", 0, NULL, "match records to cases by line number, not by id", option_flag,
     FIELD(scoring.by_line)},
    {0},
};

static const Option comparing[] = {
    {"field", 0, "POINTER", "compare only this member of each answer", option_pointer,
     FIELD(scoring.comparison.field)},
    {"ignore", 0, "POINTER", "do not compare this member; * stands for any index or name",
     add_pointer, FIELD(scoring.comparison.ignored), true},
    {"unordered", 0, "POINTER", "let the elements of this array come in any order", add_pointer,
     FIELD(scoring.comparison.unordered), true},
    {"tolerance", 0, "N", "take numbers as equal if they differ by N at most, even in strings",
     set_tolerance, FIELD(scoring.comparison.tolerance)},
    {"normalize", 0, NULL, "ignore case, spacing and Unicode form in strings", option_flag,
     FIELD(scoring.comparison.normalize)},
    {"classes", 0, "POINTER",
     "treat this member as a category, and show its precision, recall and confusions", add_pointer,
     FIELD(scoring.classes), true},
    {0},
};

static const Option reporting[] = {
    {"baseline", 0, "RECORDS", "list the cases that changed since this earlier run's records",
     add_file, FIELD(baseline), true},
    {"min-structural", 0, "SHARE",
     "exit with status 1 if a smaller share of answers fits the schema; write 95% or 0.95",
     set_threshold, FIELD(min_structural)},
    {"min-semantic", 0, "SHARE", "exit with status 1 if a smaller share of answers is right",
     set_threshold, FIELD(min_semantic)},
    {"top", 0, "N", "show N rows of each list (default 20)", option_positive, FIELD(top)},
    {"json", 0, NULL, "print all the figures as one line of JSON", option_flag, FIELD(json)},
    {0},
};

/* The gold is no record, so it is passed over if it lies in one of the folders. */
static bool expand_folders(FileList *files, EvalOptions *options, Arena *arena, Error *error) {
    FileList gold = {&options->gold.path, options->gold.path != NULL};
    InputFiles inputs;
    if (!folders_expand(files, &gold, &inputs, arena, error))
        return false;
    *files = inputs.files;
    return true;
}

static Status evaluate(int argc, char **argv, Arena *arena, Error *error) {
    EvalOptions options = {.top = DEFAULT_TOP};
    const OptionGroup groups[] = {{"The right answers", joining, &options},
                                  {"Comparing", comparing, &options},
                                  {"Results", reporting, &options}};
    const CommandLine command = {
        .name = "jlsift-eval",
        .usage = "--gold FILE [OPTION]... [RECORDS]...",
        .about = "Score a model's answers against answers that are known to be right (the gold).\n"
                 "RECORDS are files that jlsift --all wrote; with none, read standard input.",
        .footer = "A case with no record, or one that was not accepted, counts as wrong.\n"
                  "See jlsift-eval(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    FileList files = {0};
    if (!options_parse(&command, argc, argv, &files, arena, error) ||
        !expand_folders(&files, &options, arena, error) ||
        !expand_folders(&options.baseline, &options, arena, error))
        return STATUS_FAILED;
    return eval_run(&options, &files, error);
}

int main(int argc, char **argv) {
    return program_run(evaluate, argc, argv);
}
