#include "judge/stamp.h"

#include "record/key.h"
#include "json/pointer.h"
#include "json/screen.h"

/* Absent for an answer that is no node of the line, such as one that a retry brought. */
static Text payload_pointer(const Judgement *judgement, Arena *arena) {
    const Json *line = judgement->line;
    return line && json_holds(line, judgement->payload_at)
               ? pointer_of(line, judgement->payload_at, arena)
               : NO_TEXT;
}

void stamp_record(Record *record, const Contract *contract, Arena *arena) {
    if (!record->key.data)
        record->key = key_of_line(key_place_of(record), record->raw, arena);
    record->contract = contract->fingerprint;
    record->checks = contract->checks;
    if (record->judgement.reason)
        record->payload_at = payload_pointer(&record->judgement, arena);
}

/* Not ending inside a character, so that the letter can hold it as text. */
static Text start_of(const Line *line) {
    if (line->length <= KEPT_OF_LONG_LINE)
        return line->raw;
    Text start = text_slice(line->raw, 0, KEPT_OF_LONG_LINE);
    size_t valid = screen_find_invalid_utf8(start);
    return valid < start.length && screen_is_cut_character(text_from(start, valid))
               ? text_slice(start, 0, valid)
               : start;
}

void stamp_long_line(Record *letter, const Line *line) {
    letter->length = line->length;
    letter->raw = start_of(line);
    letter->raw_partial = letter->raw.length < line->length;
}
