#include "record/stored.h"

#include "record/summary.h"

StoredKind stored_read(JsonParser *parser, Text source, const Line *line, const Json **parsed,
                       Record *record, Arena *arena, Error *error) {
    JsonResult result = json_parse(parser, line_text(line), arena);
    *parsed = result.value;
    if (is_summary(*parsed))
        return STORED_SUMMARY;
    if (*parsed && record_read(record, *parsed, arena, error))
        return STORED_RECORD;
    uint64_t version;
    if (json_count(json_get(*parsed, "jlsift"), &version) &&
        (version > RECORD_VERSION || !record_check_raw(*parsed, error)))
        return STORED_REFUSED;

    *record =
        (Record){.source = source, .line = line->number, .offset = line->offset, .raw = line->raw};
    if (*parsed)
        judgement_fail(&record->judgement, REASON_SYNTAX, STAGE_PARSE, CAUSE_NOT_A_RECORD,
                       arena_copy(arena, text_of(error->message)), arena);
    else
        judgement_fail_parse(&record->judgement, &result.fault, LAYER_LINE, arena);
    return STORED_TORN;
}
