#include "record/record.h"

#include "base/base64.h"
#include "json/screen.h"
#include "json/write.h"

const char *const check_names[CHECK_COUNT] = {"payload", "schema", "rules", "strict",
                                              "unique",  "tag",    "tools"};

/* A set, as an array of its members' names. */
static void put_names(Buffer *out, const char *name, unsigned set, const char *const *names) {
    json_put_open(out, name, '[');
    for (; set; set >>= 1, names++) {
        if (set & 1) {
            json_write_comma(out);
            json_write_word(out, text_of(*names));
        }
    }
    buffer_add_byte(out, ']');
}

static void put_repairs(Buffer *out, const Repairs *repairs) {
    if (!repairs->first)
        return;
    json_put_open(out, "repairs", '[');
    EACH_REPAIR (repair, repairs) {
        json_write_comma(out);
        buffer_add_byte(out, '{');
        json_put_word(out, "kind", text_of(repair_names[repair->kind]));
        if (repair->path.data)
            json_put_string(out, "path", repair->path);
        else
            json_put_count(out, "at", repair->at);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_schemas(Buffer *out, const SchemaNames *names) {
    json_put_string(out, "schema", names->first);
    if (!names->others.count)
        return;
    json_put_open(out, "other_schemas", '[');
    for (size_t i = 0; i < names->others.count; i++) {
        json_write_comma(out);
        json_write_string(out, names->others.items[i]);
    }
    buffer_add_byte(out, ']');
}

static void put_findings(Buffer *out, const Judgement *judgement) {
    findings_put(out, "errors", &judgement->errors);
    if (judgement->errors.overflowed)
        json_put_boolean(out, "more_errors", true);
    findings_put(out, "warnings", &judgement->warnings);
    put_repairs(out, &judgement->repairs);
    if (judgement->repairable)
        put_names(out, "repairable", judgement->repairable, repair_names);
}

static void put_raw(Buffer *out, const Record *record) {
    if (record->raw.data && !text_is_utf8(record->raw)) {
        json_put_open(out, "raw_base64", '"');
        base64_encode(out, record->raw);
        buffer_add_byte(out, '"');
    } else {
        json_put_string(out, "raw", record->raw);
    }
    if (record->raw_partial)
        json_put_boolean(out, "raw_partial", true);
    if (record->is_fragment)
        json_put_boolean(out, "fragment", true);
    json_put_string(out, "raw_file", record->raw_file);
    if (record->length)
        json_put_count(out, "length", record->length);
}

/* For a byte offset to count in, or for a path where the line has no one place for the text. */
static bool needs_payload(const Record *record) {
    EACH_FINDING (finding, &record->judgement.errors)
        if (finding->layer == LAYER_PAYLOAD || (finding->path.data && !record->payload_at.data))
            return true;
    return false;
}

void record_write_value(Buffer *out, const Judgement *judgement) {
    if (!judgement->repairs.kinds && judgement->payload_text.data &&
        json_is_written_as(judgement->value, judgement->payload_text))
        buffer_add(out, judgement->payload_text);
    else
        json_write(out, judgement->value);
}

void record_write(Buffer *out, const Record *record, bool with_rejected_value) {
    const Judgement *judgement = &record->judgement;
    Verdict verdict = record_verdict(record);
    size_t start = out->length;
    buffer_add_byte(out, '{');
    json_put_count(out, "jlsift", RECORD_VERSION);
    json_put_word(out, "verdict", text_of(verdict_names[verdict]));
    json_put_word(out, "reason", text_of(reason_names[judgement->reason]));
    json_put_string(out, "source", record->source);
    json_put_count(out, "line", record->line);
    json_put_count(out, "offset", record->offset);
    if (record->frame != FRAME_LINES)
        json_put_word(out, "frame", text_of(frame_names[record->frame]));
    json_put_word(out, "key", record->key);
    json_put_value(out, "id", judgement->id);
    json_put_word(out, "time", record->time);
    json_put_word(out, "replayed", record->replayed);
    json_put_word(out, "contract", record->contract);
    put_schemas(out, &judgement->schemas);
    if (verdict != VERDICT_ACCEPTED)
        put_names(out, "checks", record->checks & CHECKS_MAIN, check_names);
    if (verdict != VERDICT_ACCEPTED && record->checks & ~CHECKS_MAIN)
        put_names(out, "extra_checks", record->checks & ~CHECKS_MAIN, check_names);
    if (record->labels.count)
        labels_put(out, &record->labels);
    json_put_string(out, "model", judgement->model);
    usage_put(out, &judgement->usage);
    put_findings(out, judgement);
    retries_put(out, &record->retries);
    if (judgement->value &&
        (verdict == VERDICT_ACCEPTED || (verdict == VERDICT_REJECTED && with_rejected_value))) {
        json_write_name(out, "value");
        record_write_value(out, judgement);
    }
    if (verdict != VERDICT_ACCEPTED) {
        json_put_string(out, "payload_at", record->payload_at);
        json_put_string(out, "prefill", judgement->prefill);
        if (needs_payload(record))
            json_put_string(out, "payload", judgement->payload_text);
        json_put_text(out, "request", record->request);
        put_raw(out, record);
        json_escape_line_breaks(out, start);
    }
    buffer_add(out, TEXT("}\n"));
}
