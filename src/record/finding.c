#include "record/finding.h"

#include "json/members.h"
#include "json/write.h"

enum { LONGEST_GOT = 120 };

const char *const severity_names[SEVERITY_COUNT] = {"error", "warning", "critical"};
static const char *const layer_names[LAYER_COUNT] = {NULL, "line", "payload"};

Finding *findings_add(Findings *findings, Text stage, Text rule, Text message, Arena *arena) {
    Finding *finding = arena_alloc(arena, sizeof *finding);
    *finding = (Finding){.stage = stage, .rule = rule, .message = message};
    size_t path_bytes = findings->path_bytes + (findings->last ? findings->last->path.length : 0);
    if (findings->limit &&
        (findings->count == findings->limit || path_bytes / PATH_ALLOWANCE >= findings->limit)) {
        findings->overflowed = true;
        return finding;
    }
    findings->path_bytes = path_bytes;
    *(findings->last ? &findings->last->next : &findings->first) = finding;
    findings->last = finding;
    findings->count++;
    return finding;
}

void finding_advise(Finding *finding, Text advice, Arena *arena) {
    Buffer message = buffer_in(arena);
    buffer_add(&message, finding->message);
    buffer_add(&message, TEXT("; "));
    buffer_add(&message, advice);
    finding->advice_length += message.length - finding->message.length;
    finding->message = buffer_text(&message);
}

Text finding_set_got(Finding *finding, const Json *value, Arena *arena) {
    finding->got = json_abridge(value, LONGEST_GOT, &finding->shortened, arena);
    return finding->got;
}

static void write_finding(Buffer *out, const Finding *finding) {
    buffer_add_byte(out, '{');
    json_put_string(out, "stage", finding->stage);
    json_put_string(out, "path", finding->path);
    json_put_string(out, "rule", finding->rule);
    json_put_text(out, "got", finding->got);
    if (finding->shortened)
        json_put_boolean(out, "shortened", true);
    json_put_text(out, "limit", finding->limit);
    json_put_string(out, "schema", finding->schema);
    json_put_string(out, "schema_path", finding->schema_path);
    if (finding->layer) {
        json_put_count(out, "at", finding->at);
        json_put_word(out, "layer", text_of(layer_names[finding->layer]));
    }
    json_put_word(out, "severity", text_of(severity_names[finding->severity]));
    json_put_string(out, "message", finding->message);
    buffer_add_byte(out, '}');
}

void findings_put(Buffer *out, const char *name, const Findings *findings) {
    if (!findings->first)
        return;
    json_put_open(out, name, '[');
    EACH_FINDING (finding, findings) {
        json_write_comma(out);
        write_finding(out, finding);
    }
    buffer_add_byte(out, ']');
}

typedef struct {
    const Json *stage, *path, *rule, *got, *shortened, *limit, *schema, *schema_path, *at, *layer,
        *severity, *message;
} FindingMembers;

#define MEMBER(name) JSON_SLOT(FindingMembers, name)

static FindingMembers find_members(const Json *object) {
    static const JsonSlot in_written_order[] = {
        MEMBER(stage),     MEMBER(path),  MEMBER(rule),     MEMBER(got),
        MEMBER(shortened), MEMBER(limit), MEMBER(schema),   MEMBER(schema_path),
        MEMBER(at),        MEMBER(layer), MEMBER(severity), MEMBER(message),
    };
    FindingMembers members = {0};
    json_find_members(object, in_written_order, COUNT_OF(in_written_order), &members);
    return members;
}

static void read_finding(Findings *findings, const Json *object, Arena *arena) {
    FindingMembers members = find_members(object);
    Finding *finding = findings_add(findings, json_string(members.stage), json_string(members.rule),
                                    json_string(members.message), arena);
    finding->path = json_string(members.path);
    finding->got = members.got ? json_to_text(members.got, arena) : NO_TEXT;
    finding->shortened = json_is_true(members.shortened);
    finding->limit = members.limit ? json_to_text(members.limit, arena) : NO_TEXT;
    finding->schema = json_string(members.schema);
    finding->schema_path = json_string(members.schema_path);

    int severity = text_index(json_string(members.severity), severity_names, SEVERITY_COUNT);
    finding->severity = severity < 0 ? SEVERITY_ERROR : (Severity)severity;
    int layer = text_index(json_string(members.layer), layer_names, LAYER_COUNT);
    uint64_t at;
    if (layer > 0 && json_count(members.at, &at)) {
        finding->layer = (Layer)layer;
        finding->at = (size_t)at;
    }
}

Findings findings_read(const Json *array, Arena *arena) {
    Findings findings = {0};
    if (json_is(array, JSON_ARRAY))
        JSON_EACH_ELEMENT (element, array)
            read_finding(&findings, element, arena);
    return findings;
}
