#include "judge/replay.h"

#include <inttypes.h>

#include "record/summary.h"

static bool has_all_checks(const LetterReader *reader, const Record *letter, Error *error) {
    static const char *const options[CHECK_COUNT] = {"--payload or --provider", "--schema",
                                                     "--rules"};
    Checks lacking = reader->force ? 0 : letter->checks & ~reader->contract->checks;
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (lacking & CHECK_BIT(check))
            return fail(
                error,
                "this letter was judged with %s; give that again, or --force to judge it without",
                options[check]);
    return true;
}

static void start_torn_letter(Record *record, Text source, const Line *line) {
    *record =
        (Record){.source = source, .line = line->number, .offset = line->offset, .raw = line->raw};
}

static LetterKind read_parsed(const LetterReader *reader, const Json *parsed, Record *record,
                              Arena *arena, Error *error) {
    uint64_t version;
    if (is_summary(parsed))
        return LETTER_SUMMARY;
    if (record_read(record, parsed, arena, error))
        return has_all_checks(reader, record, error) ? LETTER_RECORD : LETTER_REFUSED;
    bool is_later = json_count(json_get(parsed, "jlsift"), &version) && version > RECORD_VERSION;
    return is_later ? LETTER_REFUSED : LETTER_TORN;
}

LetterKind letter_read(const LetterReader *reader, Text source, const Line *line, Record *record,
                       Arena *arena, Error *error) {
    JsonResult result = json_parse(reader->parser, line_text(line), arena);
    if (!result.value) {
        start_torn_letter(record, source, line);
        judgement_fail_parse(&record->judgement, &result.fault, LAYER_LINE, arena);
        return LETTER_TORN;
    }
    LetterKind kind = read_parsed(reader, result.value, record, arena, error);
    if (kind == LETTER_TORN) {
        start_torn_letter(record, source, line);
        judgement_fail(&record->judgement, REASON_SYNTAX, STAGE_PARSE, TEXT("not-a-record"),
                       arena_copy(arena, text_of(error->message)), arena);
    } else if (kind == LETTER_REFUSED) {
        fail_within(error, "%.*s:%" PRIu64, TEXT_ARG(source), line->number);
    }
    return kind;
}

bool letter_can_be_judged(const Record *letter) {
    /* A duplicate is one only beside the result that came first, which is not among the letters. */
    return letter->raw.data && !letter->raw_partial &&
           letter->judgement.reason != REASON_DUPLICATE_ID;
}

Line letter_line(const Record *letter, const Contract *contract) {
    const Finding *error = letter->judgement.errors.first;
    return (Line){
        .raw = letter->raw,
        .number = letter->line,
        .offset = letter->offset,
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
