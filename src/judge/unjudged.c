#include "judge/unjudged.h"

#include <inttypes.h>

#include "judge/input_shape.h"

static const struct {
    Reason reason;
    const char *message;
} fragments[CAUSE_COUNT] = {
    [CAUSE_CUT_OFF] = {REASON_TRUNCATED, "the input broke off here, so more may have been lost"},
    [CAUSE_FRAGMENT] = {REASON_SYNTAX, "what stands around it shows it to be a part of a broken "
                                       "record or array"},
    [CAUSE_NO_ARRAY] = {REASON_NO_PAYLOAD, "the value has no array where --each points"},
    [CAUSE_DUPLICATE_KEY] = {REASON_DUPLICATE_KEY, "a key on the path of --each is repeated, and "
                                                   "only the first array there was read"},
    [CAUSE_TRAILING_COMMA] = {REASON_SYNTAX,
                              "a trailing comma stands before a closing bracket; the array's "
                              "elements were judged, and are left out here"},
    [CAUSE_NOT_CRI] = {REASON_SYNTAX, "the line does not start as a container log's do: with a "
                                      "time, stdout or stderr, and P or F"},
    [CAUSE_MISSING_PIECE] = {REASON_TRUNCATED,
                             "the message was logged in pieces, and one may be missing"},
};

static const char *likely_cause_of_length(const Contract *contract, const Line *line,
                                          Arena *arena) {
    if (line->fragment == CAUSE_NO_ARRAY)
        return "; it has no array where --each points";
    /* Whether more than this is at hand depends on where a read ended. */
    Text start = text_skip_bom(text_clip(line->raw, KEPT_OF_LONG_LINE));
    if (line->frame != FRAME_VALUES && seems_to_end_lines_in_cr(start))
        return "; its records seem to end in CR alone, which tr '\\r' '\\n' converts";
    if (line->fragment)
        return "; it is not one whole record";
    if (contract->framing.each.data || line->frame == FRAME_CRI)
        return "";
    InputShape shape = input_shape_of(start, arena);
    if (shape.is_glued && !(shape.each.data && shape.is_only_array))
        return "; its records seem to be glued together, which --frame values reads";
    if (!shape.each.data && text_starts_with(text_trim(start), TEXT("[")))
        shape.each = TEXT("''");
    if (!shape.each.data)
        return "";
    return arena_printf(arena, "; if it is one large array, --each %.*s reads each element",
                        TEXT_ARG(shape.each))
        .data;
}

void refuse_long_line(const Contract *contract, const Line *line, Judgement *judgement,
                      Arena *arena) {
    Text message = arena_printf(arena, "the %s has %" PRIu64 " bytes, and --max-line allows %zu%s",
                                line->frame == FRAME_LINES ? "line" : "text", line->length,
                                contract->max_line, likely_cause_of_length(contract, line, arena));
    Finding *error =
        judgement_fail(judgement, REASON_LIMIT, STAGE_FRAME, CAUSE_MAX_LINE, message, arena);
    error->got = arena_printf(arena, "%" PRIu64, line->length);
    error->limit = arena_printf(arena, "%zu", contract->max_line);
}

void refuse_unfit_line(Judgement *judgement, Arena *arena) {
    judgement_fail(judgement, REASON_LIMIT, STAGE_FRAME, CAUSE_MEMORY,
                   TEXT("there was not enough memory to check it"), arena);
}

/* The parser's words for these are meant for files of lines. */
static const char *reworded(const JsonFault *fault) {
    static const char *const messages[CAUSE_COUNT] = {
        [CAUSE_FRAGMENT] = "this is a part of a value whose start is missing",
        [CAUSE_TRAILING_DATA] = "more follows the value, so it may be a part of a larger one",
        [CAUSE_CUT_AT_OPENER] = "the text is cut off after its opening bracket",
    };
    return messages[fault->cause] ? messages[fault->cause] : fault->message;
}

void refuse_fragment(JsonParser *parser, const Line *line, Judgement *judgement, Arena *arena) {
    /* Without its elements, [1,] is [,], which the parser would blame for a missing value. */
    if (line->frame == FRAME_VALUES && line->fragment != CAUSE_TRAILING_COMMA) {
        JsonResult result = json_parse(parser, line->raw, arena);
        if (!result.value) {
            result.fault.message = reworded(&result.fault);
            if (strstr(result.fault.advice ? result.fault.advice : "", "--frame"))
                result.fault.advice = NULL; /* that option is in use */
            judgement_fail_parse(judgement, &result.fault, LAYER_LINE, arena);
            return;
        }
    }
    Text message = text_of(fragments[line->fragment].message);
    Text each = line->fragment == CAUSE_NO_ARRAY ? input_shape_of(line->raw, arena).each : NO_TEXT;
    if (each.data)
        message =
            arena_printf(arena, "%s; --each %.*s would find one", message.data, TEXT_ARG(each));
    judgement_fail(judgement, fragments[line->fragment].reason, STAGE_FRAME, line->fragment,
                   message, arena);
}
