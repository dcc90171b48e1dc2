#include "record/record.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/memory.h"
#include "json/members.h"
#include "json/write.h"

bool record_check_version(const Json *line, Error *error) {
    uint64_t version;
    const Json *member = json_get(line, "jlsift");
    if (!member)
        return fail(error, "it is not a record of jlsift's: it has no \"jlsift\" member");
    if (!json_count(member, &version) || version == 0)
        return fail(error, "it is not a record of jlsift's: \"jlsift\" is not a version, like 1");
    if (version > RECORD_VERSION)
        return fail(error, "its format is version %" PRIu64 ", which needs a later jlsift",
                    version);
    return true;
}

static unsigned read_names(const Json *array, const char *const *names, size_t count) {
    unsigned set = 0;
    if (json_is(array, JSON_ARRAY)) {
        JSON_EACH_ELEMENT (element, array) {
            int index = text_index(json_string(element), names, count);
            if (index >= 0)
                set |= 1u << index;
        }
    }
    return set;
}

static Repairs read_repairs(const Json *array, Arena *arena) {
    Repairs repairs = {0};
    if (!json_is(array, JSON_ARRAY))
        return repairs;
    JSON_EACH_ELEMENT (element, array) {
        int kind =
            text_index(json_string(json_get(element, "kind")), repair_names, REPAIR_KIND_COUNT);
        if (kind < 0)
            continue;
        Repair *repair = repairs_add(&repairs, (RepairKind)kind, arena);
        uint64_t at = 0;
        json_count(json_get(element, "at"), &at);
        repair->at = (size_t)at;
        repair->path = json_string(json_get(element, "path"));
    }
    return repairs;
}

static SchemaNames read_schemas(const Json *first, const Json *others, Arena *arena) {
    SchemaNames names = {.first = json_string(first)};
    if (names.first.data && json_is(others, JSON_ARRAY))
        JSON_EACH_ELEMENT (name, others)
            if (name->type == JSON_STRING)
                text_list_add(&names.others, json_text(name), arena);
    return names;
}

typedef struct {
    const Json *jlsift, *verdict, *reason, *source, *line, *offset, *key, *id, *time, *replayed,
        *contract, *checks, *extra_checks, *labels, *model, *usage, *errors, *more_errors,
        *warnings, *repairs, *repairable, *retries, *value, *payload, *payload_at, *prefill,
        *request, *raw, *raw_base64, *raw_partial, *raw_file, *frame, *fragment, *length, *schema,
        *other_schemas;
} RecordMembers;

#define MEMBER(name) JSON_SLOT(RecordMembers, name)

static RecordMembers find_members(const Json *line) {
    static const JsonSlot in_written_order[] = {
        MEMBER(jlsift),      MEMBER(verdict),       MEMBER(reason),     MEMBER(source),
        MEMBER(line),        MEMBER(offset),        MEMBER(frame),      MEMBER(key),
        MEMBER(id),          MEMBER(time),          MEMBER(replayed),   MEMBER(contract),
        MEMBER(schema),      MEMBER(other_schemas), MEMBER(checks),     MEMBER(extra_checks),
        MEMBER(labels),      MEMBER(model),         MEMBER(usage),      MEMBER(errors),
        MEMBER(more_errors), MEMBER(warnings),      MEMBER(repairs),    MEMBER(repairable),
        MEMBER(retries),     MEMBER(value),         MEMBER(payload_at), MEMBER(prefill),
        MEMBER(payload),     MEMBER(request),       MEMBER(raw),        MEMBER(raw_base64),
        MEMBER(raw_partial), MEMBER(fragment),      MEMBER(raw_file),   MEMBER(length),
    };
    RecordMembers members = {0};
    json_find_members(line, in_written_order, COUNT_OF(in_written_order), &members);
    return members;
}

static bool read_reason(const RecordMembers *members, Reason *reason, Error *error) {
    int verdict = text_index(json_string(members->verdict), verdict_names, VERDICT_COUNT);
    if (verdict < 0)
        return fail(error, "it has no known \"verdict\"");
    int index = text_index(json_string(members->reason), reason_names, REASON_COUNT);
    if (verdict != VERDICT_ACCEPTED && index < 0)
        return fail(error, "it has no known \"reason\"");
    *reason = verdict == VERDICT_ACCEPTED ? REASON_NONE : (Reason)index;
    return true;
}

/* The writer does not escape these members, so one that would need it must not get that far. */
static bool read_word(const Json *value, const char *name, Text *word, Error *error) {
    *word = json_string(value);
    for (const char *at = word->data, *end = at ? at + word->length : at; at != end; at++)
        if (*at <= '"' ? *at < ' ' || *at == '"' : *at == '\\')
            return fail(error, "its \"%s\" is damaged", name);
    return true;
}

static bool check_raw(const Json *raw, const Json *raw_base64, Error *error) {
    if (raw && raw->type != JSON_STRING)
        return fail(
            error,
            "its \"raw\" is not a string; it must hold the line's text, as jq's tojson makes it");
    return !raw || !raw_base64 ||
           fail(error,
                "it has both \"raw\" and \"raw_base64\"; delete the one that is not the line");
}

bool record_check_raw(const Json *line, Error *error) {
    return check_raw(json_get(line, "raw"), json_get(line, "raw_base64"), error);
}

static bool read_raw(Record *record, const RecordMembers *members, Arena *arena, Error *error) {
    if (!check_raw(members->raw, members->raw_base64, error))
        return false;
    record->raw = json_string(members->raw);
    record->raw_partial = json_is_true(members->raw_partial);
    record->is_fragment = json_is_true(members->fragment);
    record->raw_file = json_string(members->raw_file);
    json_count(members->length, &record->length);
    if (json_is(members->raw_base64, JSON_STRING)) {
        Buffer bytes = buffer_in(arena);
        if (!base64_decode(&bytes, json_text(members->raw_base64)))
            return fail(error, "its \"raw_base64\" is damaged");
        record->raw = buffer_text(&bytes);
    }
    return true;
}

static Judgement read_judgement(const RecordMembers *members, Arena *arena) {
    Judgement judgement = {
        .errors = findings_read(members->errors, arena),
        .warnings = findings_read(members->warnings, arena),
        .repairs = read_repairs(members->repairs, arena),
        .repairable = read_names(members->repairable, repair_names, REPAIR_KIND_COUNT),
        .payload_text = members->value ? NO_TEXT : json_string(members->payload),
        .prefill = json_string(members->prefill),
        .value = members->value,
        .schemas = read_schemas(members->schema, members->other_schemas, arena),
        .id = members->id,
        .model = json_string(members->model),
        .usage = usage_read(members->usage),
    };
    judgement.errors.overflowed = json_is_true(members->more_errors);
    return judgement;
}

bool record_read(Record *record, const Json *line, Arena *arena, Error *error) {
    if (!record_check_version(line, error))
        return false;
    RecordMembers members = find_members(line);
    *record = (Record){
        .source = json_string(members.source),
        .checks = read_names(members.checks, check_names, CHECK_COUNT) |
                  read_names(members.extra_checks, check_names, CHECK_COUNT),
        .labels = labels_read(members.labels, arena),
        .request = members.request ? json_to_text(members.request, arena) : NO_TEXT,
        .retries = retries_read(members.retries, arena),
        .payload_at = json_string(members.payload_at),
        .judgement = read_judgement(&members, arena),
    };
    int frame = text_index(json_string(members.frame), frame_names, FRAME_COUNT);
    record->frame = frame < 0 ? FRAME_LINES : (Frame)frame;
    json_count(members.line, &record->line);
    json_count(members.offset, &record->offset);
    return read_reason(&members, &record->judgement.reason, error) &&
           read_word(members.key, "key", &record->key, error) &&
           read_word(members.time, "time", &record->time, error) &&
           read_word(members.replayed, "replayed", &record->replayed, error) &&
           read_word(members.contract, "contract", &record->contract, error) &&
           read_raw(record, &members, arena, error);
}

size_t record_longest(void) {
    size_t room = memory_cap() / 3;
    return room < JSON_LONGEST_TEXT ? room : JSON_LONGEST_TEXT;
}
