#include "judge/replay.h"

#include <inttypes.h>

#include "json/number.h"

static bool has_all_checks(const LetterReader *reader, const Record *letter, Error *error) {
    static const char *const options[CHECK_COUNT] = {"--payload or --provider", "--schema",
                                                     "--rules"};
    Checks lacking = reader->force ? 0 : letter->checks & CHECKS_MAIN & ~reader->contract->checks;
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (lacking & CHECK_BIT(check))
            return fail(
                error,
                "this letter was judged with %s; give that again, or --force to judge it without",
                check == CHECK_SCHEMA && letter->checks & CHECK_BIT(CHECK_TOOLS) ? "--tools"
                                                                                 : options[check]);
    return true;
}

StoredKind letter_read(const LetterReader *reader, Text source, const Line *line, Record *record,
                       Arena *arena, Error *error) {
    const Json *parsed;
    StoredKind kind = stored_read(reader->parser, source, line, &parsed, record, arena, error);
    if (kind == STORED_RECORD && !has_all_checks(reader, record, error))
        kind = STORED_REFUSED;
    if (kind == STORED_REFUSED)
        fail_within(error, "%.*s:%" PRIu64, TEXT_ARG(source), line->number);
    return kind;
}

/* The letters of release 1.0 do not list --strict, but the errors that it gave show it. */
static bool is_error_of_strict(const Finding *error) {
    if (!text_equal(error->stage, STAGE_SCHEMA) || !error->schema_path.data)
        return false;
    if (text_is(error->rule, "additionalProperties"))
        return !text_ends_with(error->schema_path, TEXT("/additionalProperties"));
    if (!text_is(error->rule, "type") || !error->got.data || !number_is_valid(error->got))
        return false;
    Number got = number_parse(error->got);
    return number_is_integer(&got) && text_find(error->limit, TEXT("\"integer\""));
}

Checks letter_dropped_checks(const LetterReader *reader, const Record *letter) {
    Checks made_with = letter->checks;
    EACH_FINDING (error, &letter->judgement.errors)
        made_with |= is_error_of_strict(error) ? CHECK_BIT(CHECK_STRICT) : 0;
    return reader->force ? 0 : made_with & ~CHECKS_MAIN & ~reader->contract->checks;
}

bool letter_can_be_judged(const Record *letter) {
    /* A duplicate is one only beside the result that came first, which is not among the letters. */
    return letter->raw.data && !letter->raw_partial && !letter->is_fragment &&
           letter->judgement.reason != REASON_DUPLICATE_ID;
}

Line letter_line(const Record *letter, const Contract *contract) {
    const Finding *error = letter->judgement.errors.first;
    return (Line){
        .raw = letter->raw,
        .number = letter->line,
        .offset = letter->offset,
        .frame = letter->frame,
        .length = letter->raw.length,
        .too_long = letter->raw.length > contract->max_line,
        .cut_by_damage = letter->judgement.reason == REASON_TRUNCATED && error &&
                         text_equal(error->stage, STAGE_FRAME),
    };
}

Instant letter_time(const Record *letter, Instant otherwise) {
    Instant time;
    return calendar_parse_date_time(letter->time, &time) ? time : otherwise;
}

void letter_keep_identity(Judgement *judgement, const Judgement *earlier) {
    if (!judgement->id)
        judgement->id = earlier->id;
    if (!judgement->model.data)
        judgement->model = earlier->model;
    if (!judgement->usage.has_input && !judgement->usage.has_output)
        judgement->usage = earlier->usage;
}
