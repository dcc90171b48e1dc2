#include "record/summary.h"

#include <inttypes.h>

#include "json/number.h"
#include "json/write.h"

/* Where each tally stands: at the top, or in the object `group`. */
static const struct {
    const char *group;
    const char *name;
} places[TALLY_COUNT] = {
    [TALLY_LINES] = {NULL, "lines"},
    [TALLY_BLANK] = {NULL, "blank"},
    [TALLY_ACCEPTED] = {NULL, "accepted"},
    [TALLY_REJECTED] = {NULL, "rejected"},
    [TALLY_DEAD_LETTER] = {NULL, "dead_letter"},
    [TALLY_REPAIRED] = {NULL, "repaired"},
    [TALLY_DUPLICATES] = {NULL, "duplicates"},
    [TALLY_WARNED] = {NULL, "warned"},
    [TALLY_REPAIRABLE] = {NULL, "repairable"},
    [TALLY_SKIPPED] = {NULL, "skipped"},
    [TALLY_BYTES] = {NULL, "bytes"},
    [TALLY_AS_IT_CAME] = {"funnel", "as_it_came"},
    [TALLY_EXTRACTED] = {"funnel", "extracted"},
    [TALLY_MENDED] = {"funnel", "mended"},
    [TALLY_INPUT_TOKENS] = {"usage", "input_tokens"},
    [TALLY_OUTPUT_TOKENS] = {"usage", "output_tokens"},
    [TALLY_RETRIED] = {"retry", "retried"},
    [TALLY_RECOVERED] = {"retry", "recovered"},
    [TALLY_CALLS] = {"retry", "calls"},
    [TALLY_SPENT_INPUT_TOKENS] = {"retry", "input_tokens"},
    [TALLY_SPENT_OUTPUT_TOKENS] = {"retry", "output_tokens"},
};

static void put_tallies(Buffer *out, const Summary *summary, Tally first, Tally last) {
    for (Tally tally = first; tally <= last; tally++)
        json_put_count(out, places[tally].name, summary->tallies[tally]);
}

static void put_group(Buffer *out, const Summary *summary, Tally first, Tally last) {
    json_put_open(out, places[first].group, '{');
    put_tallies(out, summary, first, last);
    buffer_add_byte(out, '}');
}

static void put_retry(Buffer *out, const Summary *summary) {
    uint64_t retried = summary->tallies[TALLY_RETRIED];
    json_put_open(out, "retry", '{');
    put_tallies(out, summary, TALLY_RETRIED, TALLY_SPENT_OUTPUT_TOKENS);
    json_write_name(out, "recovered_share");
    buffer_printf(out, "%.4g}",
                  retried ? (double)summary->tallies[TALLY_RECOVERED] / (double)retried : 0);
}

static void put_named_counts(Buffer *out, const char *name, const uint64_t *counts,
                             const char *const *names, size_t count) {
    json_put_open(out, name, '{');
    for (size_t i = 0; i < count; i++)
        if (counts[i])
            json_put_count(out, names[i], counts[i]);
    buffer_add_byte(out, '}');
}

static void put_rules(Buffer *out, const Map *rules) {
    json_put_open(out, "rules", '{');
    for (size_t i = 0; i < rules->count; i++) {
        json_write_key(out, rules->entries[i].key);
        buffer_add_count(out, rules->entries[i].count);
    }
    buffer_add_byte(out, '}');
}

static void put_schemas(Buffer *out, const Summary *summary) {
    Arena arena = {0};
    const SchemaCount *schemas = summary_schemas(summary, &arena);
    json_put_open(out, "schemas", '{');
    for (size_t i = 0; i < summary->schemas.count; i++) {
        json_write_key(out, schemas[i].name);
        buffer_add_byte(out, '{');
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            json_put_count(out, places[TALLY_ACCEPTED + verdict].name,
                           schemas[i].verdicts[verdict]);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, '}');
    arena_free(&arena);
}

static void put_causes(Buffer *out, const Summary *summary) {
    Arena arena = {0};
    const CauseCount *causes = summary_causes(summary, &arena);
    json_put_open(out, "causes", '[');
    for (size_t i = 0; i < summary->causes.count; i++) {
        json_write_comma(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "schema", causes[i].schema);
        json_put_string(out, "reason", causes[i].reason);
        json_put_string(out, "rule", causes[i].rule);
        json_put_string(out, "path", causes[i].path);
        json_put_count(out, "count", causes[i].count);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
    arena_free(&arena);
}

static void put_members(Buffer *out, const Summary *summary) {
    json_put_open(out, "members", '[');
    for (size_t i = 0; i < summary->members.count; i++) {
        const MemberCount *member = summary->members.entries[i].value;
        json_write_comma(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "schema", member->schema);
        json_put_string(out, "path", member->path);
        json_put_count(out, "count", member->count);
        json_put_boolean(out, "declared", member->declared);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
    if (summary->members_cut)
        json_put_boolean(out, "members_cut", true);
}

static void put_inputs(Buffer *out, const Summary *summary) {
    json_put_open(out, "inputs", '[');
    for (size_t i = 0; i < summary->input_count; i++) {
        const InputSummary *input = &summary->inputs[i];
        json_write_comma(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "source", input->source);
        json_put_count(out, "lines", input->lines);
        json_put_string(out, "status", input->status);
        json_put_string(out, "message", input->message);
        if (input->unverified_from)
            json_put_count(out, "unverified_from", input->unverified_from);
        if (input->records)
            json_put_count(out, "records", input->records);
        json_put_string(out, "output", input->output);
        if (input->withheld)
            json_put_boolean(out, "withheld", true);
        json_put_string(out, "stale", input->stale);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_options(Buffer *out, const TextList *options) {
    if (!options->count)
        return;
    json_put_open(out, "options", '[');
    for (size_t i = 0; i < options->count; i++) {
        json_write_comma(out);
        json_write_string(out, options->items[i]);
    }
    buffer_add_byte(out, ']');
}

static void put_ending(Buffer *out, const Summary *summary) {
    if (summary->has_status)
        json_put_count(out, "status", summary->status);
    if (summary->is_timed) {
        json_write_name(out, "seconds");
        buffer_printf(out, "%" PRIu64 ".%03" PRIu64, summary->milliseconds / 1000,
                      summary->milliseconds % 1000);
    }
}

void summary_write(Buffer *out, const Summary *summary) {
    buffer_add_byte(out, '{');
    json_put_count(out, "jlsift", RECORD_VERSION);
    json_put_word(out, "kind", TEXT("summary"));
    json_put_string(out, "program", summary->program);
    if (summary->replay)
        json_put_boolean(out, "replay", true);
    json_put_string(out, "time", summary->time);
    json_put_string(out, "contract", summary->contract);
    put_options(out, &summary->options);
    labels_put(out, &summary->labels);
    json_put_boolean(out, "complete", summary->complete);
    put_ending(out, summary);
    put_tallies(out, summary, TALLY_LINES, summary->has_status ? TALLY_BYTES : TALLY_SKIPPED);
    put_group(out, summary, TALLY_AS_IT_CAME, TALLY_MENDED);
    if (summary->tallies[TALLY_INPUT_TOKENS] || summary->tallies[TALLY_OUTPUT_TOKENS])
        put_group(out, summary, TALLY_INPUT_TOKENS, TALLY_OUTPUT_TOKENS);
    if (summary->tallies[TALLY_CALLS] || text_is(summary->program, "jlsift-retry"))
        put_retry(out, summary);
    put_named_counts(out, "reasons", summary->reasons, reason_names, REASON_COUNT);
    put_named_counts(out, "repairs", summary->repairs, repair_names, REPAIR_KIND_COUNT);
    put_rules(out, &summary->rules);
    if (summary->schemas.count)
        put_schemas(out, summary);
    put_causes(out, summary);
    if (summary->has_members)
        put_members(out, summary);
    put_inputs(out, summary);
    buffer_add(out, TEXT("}\n"));
}

bool is_summary(const Json *line) {
    return json_get(line, "jlsift") && text_is(json_string(json_get(line, "kind")), "summary");
}

static uint64_t count_at(const Json *object, const char *name) {
    uint64_t count = 0;
    json_count(json_get(object, name), &count);
    return count;
}

static Text string_at(const Json *object, const char *name) {
    return json_string(json_get(object, name));
}

static void read_named_counts(uint64_t *counts, const Json *object, const char *const *names,
                              size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i])
            counts[i] = count_at(object, names[i]);
}

static void read_schemas(Summary *summary, const Json *schemas) {
    if (!json_is(schemas, JSON_OBJECT))
        return;
    JSON_EACH_MEMBER (key, schemas) {
        SchemaCount schema = {.name = json_text(key)};
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            schema.verdicts[verdict] =
                count_at(json_value_of(key), places[TALLY_ACCEPTED + verdict].name);
        summary_add_schema(summary, &schema);
    }
}

static void read_members(Summary *summary, const Json *line) {
    const Json *members = json_get(line, "members");
    summary->has_members = json_is(members, JSON_ARRAY);
    summary->members_cut = json_is_true(json_get(line, "members_cut"));
    if (summary->has_members)
        JSON_EACH_ELEMENT (member, members)
            summary_add_member(summary,
                               &(MemberCount){string_at(member, "schema"),
                                              string_at(member, "path"), count_at(member, "count"),
                                              json_is_true(json_get(member, "declared"))});
}

static void read_lists(Summary *summary, const Json *line) {
    const Json *rules = json_get(line, "rules");
    if (json_is(rules, JSON_OBJECT))
        JSON_EACH_MEMBER (key, rules)
            json_count(json_value_of(key), &map_put(&summary->rules, json_text(key))->count);
    const Json *causes = json_get(line, "causes");
    if (json_is(causes, JSON_ARRAY))
        JSON_EACH_ELEMENT (cause, causes)
            summary_add_cause(summary,
                              &(CauseCount){string_at(cause, "reason"), string_at(cause, "rule"),
                                            string_at(cause, "path"), count_at(cause, "count"),
                                            string_at(cause, "schema")});
    const Json *inputs = json_get(line, "inputs");
    if (json_is(inputs, JSON_ARRAY))
        JSON_EACH_ELEMENT (input, inputs)
            summary_add_input(
                summary, &(InputSummary){string_at(input, "source"), count_at(input, "lines"),
                                         string_at(input, "status"), string_at(input, "message"),
                                         count_at(input, "unverified_from"), 0,
                                         count_at(input, "records"), string_at(input, "output"),
                                         json_is_true(json_get(input, "withheld")),
                                         string_at(input, "stale")});
}

static void read_options(Summary *summary, const Json *options) {
    if (json_is(options, JSON_ARRAY))
        JSON_EACH_ELEMENT (option, options)
            if (text_starts_with(json_string(option), TEXT("--")))
                text_list_add(&summary->options, json_text(option), &summary->arena);
}

static void read_ending(Summary *summary, const Json *line) {
    uint64_t status = 0;
    summary->has_status =
        json_count(json_get(line, "status"), &status) && status <= STATUS_DEGRADED;
    summary->status = summary->has_status ? (Status)status : STATUS_OK;
    const Json *seconds = json_get(line, "seconds");
    if (json_is(seconds, JSON_NUMBER)) {
        Number number = number_parse(json_text(seconds));
        number.exponent += 3;
        int64_t milliseconds;
        summary->is_timed = number_to_int64(&number, &milliseconds) && milliseconds >= 0;
        summary->milliseconds = summary->is_timed ? (uint64_t)milliseconds : 0;
    }
}

bool summary_read(Summary *summary, const Json *line, Error *error) {
    if (!record_check_version(line, error))
        return false;
    summary->program = string_at(line, "program");
    summary->replay = json_is_true(json_get(line, "replay"));
    summary->time = string_at(line, "time");
    summary->contract = string_at(line, "contract");
    summary->labels = labels_read(json_get(line, "labels"), &summary->arena);
    summary->complete = json_is_true(json_get(line, "complete"));
    read_options(summary, json_get(line, "options"));
    read_ending(summary, line);
    for (size_t i = 0; i < TALLY_COUNT; i++)
        summary->tallies[i] =
            count_at(places[i].group ? json_get(line, places[i].group) : line, places[i].name);
    read_named_counts(summary->reasons, json_get(line, "reasons"), reason_names, REASON_COUNT);
    read_named_counts(summary->repairs, json_get(line, "repairs"), repair_names, REPAIR_KIND_COUNT);
    read_schemas(summary, json_get(line, "schemas"));
    read_members(summary, line);
    read_lists(summary, line);
    return true;
}
