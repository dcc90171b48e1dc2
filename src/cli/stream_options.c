#include "cli/groups.h"

#include "json/pointer.h"

static bool set_emit(const OptionUse *use, Error *error) {

    int emit = text_index(text_of(use->argument), emit_names, EMIT_COUNT);
    if (emit < 0)
        return fail(error, "\"%s\" is not value, line or record", use->argument);
    *(Emit *)use->field = (Emit)emit;
    return true;
}

static bool set_carry(const OptionUse *use, Error *error) {
    return option_label(use, error) &&
           pointer_check(text_of(strchr(use->argument, '=') + 1), error);
}

static bool set_max_bad(const OptionUse *use, Error *error) {
    Text text = text_of(use->argument);
    BadLineLimit *max_bad = use->field;
    *max_bad = (BadLineLimit){.given = true, .is_share = text_ends_with(text, TEXT("%"))};
    if (max_bad->is_share ? option_parse_share(text, &max_bad->limit)
                          : text_to_count(text, &max_bad->limit))
        return true;
    return fail(error, "\"%s\" is neither a count of lines, such as 10, nor a share, such as 0.5%%",
                use->argument);
}

#define FIELD(name) offsetof(StreamOptions, name)

static const Option options[] = {
    {"accepted", 'o', "FILE",
     "write accepted lines to FILE, not standard output; a name ending in .gz, .zst, .xz or .bz2 "
     "is compressed",
     option_string, FIELD(accepted)},
    {"atomic", 0, NULL,
     "let the file of -o appear only if the exit status is 0; otherwise leave the old one",
     option_flag, FIELD(atomic)},
    {"rejected", 'r', "FILE",
     "append to FILE a letter for each line that is JSON but fails a check", option_string,
     FIELD(rejected)},
    {"dead-letter", 'd', "FILE",
     "append to FILE a letter for each line that cannot be checked, such as one that is cut off",
     option_string, FIELD(dead_letter)},
    {"audit", 0, "FILE",
     "append to FILE a record of each line that was accepted after a change or with a warning",
     option_string, FIELD(audit)},
    {"emit", 0, "FORM",
     "write an accepted line as the checked value, the whole line, or a record with its origin: "
     "FORM is value, line or record",
     set_emit, FIELD(emit)},
    {"all", 0, NULL, "write a record of every line, good or bad, to standard output", option_flag,
     FIELD(all)},
    {"spill", 0, "DIR", "save lines longer than --max-line as files in DIR", option_string,
     FIELD(spill)},
    {"summary", 0, "FILE", "write the run's counts to FILE, as JSON", option_string,
     FIELD(summary)},
    {"label", 0, "KEY=VALUE", "add this label to every record and to the summary", option_label,
     FIELD(labels), .repeatable = true},
    {"carry", 0, "KEY=POINTER", "label each record with this member of its line", set_carry,
     FIELD(carried), .repeatable = true},
    {"source", 0, "NAME", "call standard input NAME in records", option_string, FIELD(source)},
    {"redact", 0, NULL, "keep the input's text out of messages and the summary", option_flag,
     FIELD(redact)},
    {"max-bad", 0, "N[%]",
     "exit with status 1 if more than N lines, or N percent, are not accepted", set_max_bad,
     FIELD(max_bad)},
    {"min-lines", 0, "N", "exit with status 1 if the input has fewer than N records", option_count,
     FIELD(min_lines)},
    {"jobs", 'j', "N", "use N threads (default: one for each processor)", option_positive,
     FIELD(jobs)},
    {"quiet", 'q', NULL, "show no progress, final counts or advice", option_flag, FIELD(quiet)},
    {0},
};

OptionGroup stream_option_group(StreamOptions *settings) {
    return (OptionGroup){"What to write", options, settings};
}
