#include "record/finding.h"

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

static Text member_as_text(const Json *object, const char *name, Arena *arena) {
    const Json *value = json_get(object, name);
    return value ? json_to_text(value, arena) : NO_TEXT;
}

static void read_finding(Findings *findings, const Json *object, Arena *arena) {
    Finding *finding = findings_add(findings, json_string(json_get(object, "stage")),
                                    json_string(json_get(object, "rule")),
                                    json_string(json_get(object, "message")), arena);
    finding->path = json_string(json_get(object, "path"));
    finding->got = member_as_text(object, "got", arena);
    finding->shortened = json_is_true(json_get(object, "shortened"));
    finding->limit = member_as_text(object, "limit", arena);
    finding->schema = json_string(json_get(object, "schema"));
    finding->schema_path = json_string(json_get(object, "schema_path"));

    int severity =
        text_index(json_string(json_get(object, "severity")), severity_names, SEVERITY_COUNT);
    finding->severity = severity < 0 ? SEVERITY_ERROR : (Severity)severity;
    int layer = text_index(json_string(json_get(object, "layer")), layer_names, LAYER_COUNT);
    uint64_t at;
    if (layer > 0 && json_count(json_get(object, "at"), &at)) {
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
