#include "cli/groups.h"

#include "json/number.h"
#include "json/pointer.h"

static bool set_emit(const OptionUse *use, Error *error) {
    static const char *const names[] = {
        [EMIT_VALUE] = "value", [EMIT_LINE] = "line", [EMIT_RECORD] = "record"};
    int emit = text_index(text_of(use->argument), names, COUNT_OF(names));
    if (emit < 0)
        return fail(error, "\"%s\" is not value, line or record", use->argument);
    *(Emit *)use->field = (Emit)emit;
    return true;
}

static bool set_carry(const OptionUse *use, Error *error) {
    return option_label(use, error) &&
           pointer_check(text_of(strchr(use->argument, '=') + 1), error);
}

static bool parse_share(Text percent, uint64_t *in_a_million) {
    if (!number_is_valid(percent))
        return false;
    Number share = number_parse(percent);
    share.exponent += 4;
    int64_t parts;
    if (!number_to_int64(&share, &parts) || parts < 0 || parts > 1000000)
        return false;
    *in_a_million = (uint64_t)parts;
    return true;
}

static bool set_max_bad(const OptionUse *use, Error *error) {
    Text text = text_of(use->argument);
    BadLineLimit *threshold = use->field;
    *threshold = (BadLineLimit){.given = true, .is_share = text_ends_with(text, TEXT("%"))};
    if (threshold->is_share ? parse_share(text_slice(text, 0, text.length - 1), &threshold->limit)
                            : text_to_count(text, &threshold->limit))
        return true;
    return fail(error, "\"%s\" is neither a count of lines, such as 10, nor a share, such as 0.5%%",
                use->argument);
}

#define FIELD(name) offsetof(StreamOptions, name)

static const Option options[] = {
    {"accepted", 'o', "FILE", "in place of standard output; gzipped if its name ends in .gz",
     option_string, FIELD(accepted)},
    {"rejected", 'r', "FILE", "append letters of lines that break the contract", option_string,
     FIELD(rejected)},
    {"dead-letter", 'd', "FILE", "append letters of lines that cannot be judged", option_string,
     FIELD(dead_letter)},
    {"audit", 0, "FILE", "append the records of accepted lines that were changed or warned about",
     option_string, FIELD(audit)},
    {"emit", 0, "FORM", "write accepted lines as value, line or record", set_emit, FIELD(emit)},
    {"all", 0, NULL, "every verdict on standard output, as records", option_flag, FIELD(all)},
    {"spill", 0, "DIR", "keep each line that is past --max-line there", option_string,
     FIELD(spill)},
    {"summary", 0, "FILE", "write the run's counts as JSON", option_string, FIELD(summary)},
    {"label", 0, "KEY=VALUE", "stamp records and the summary", option_label, FIELD(labels),
     .repeatable = true},
    {"carry", 0, "KEY=POINTER", "copy a member of the line into the labels", set_carry,
     FIELD(carried), .repeatable = true},
    {"source", 0, "NAME", "the name that records give standard input", option_string,
     FIELD(source)},
    {"redact", 0, NULL, "keep records' text out of messages and the summary", option_flag,
     FIELD(redact)},
    {"max-bad", 0, "N[%]", "exit 1 if more lines than this are not accepted", set_max_bad,
     FIELD(max_bad)},
    {"jobs", 'j', "N", "threads (one for each processor)", option_positive, FIELD(jobs)},
    {"quiet", 'q', NULL, "no progress, closing table or advice", option_flag, FIELD(quiet)},
    {0},
};

OptionGroup stream_option_group(StreamOptions *settings) {
    return (OptionGroup){"Streams", options, settings};
}
