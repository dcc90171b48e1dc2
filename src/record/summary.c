#include "record/summary.h"

#include <stdlib.h>

#include "json/pointer.h"

/* Input can have any number of paths, so these keep a summary's memory flat. */
enum { MOST_CAUSES = 1000, MOST_SCHEMAS = 10000, MOST_MEMBERS = 10000, LONGEST_PATH = 256 };

/* A cause's key in the map is its schema, its reason and its rule, with a NUL between them; then,
 * if it has one, a NUL and its path. No name of a schema is empty or holds a NUL, nor does a rule.
 */
static void start_key(Buffer *key, Text schema, Text reason, Text rule) {
    key->length = 0;
    buffer_add(key, schema);
    buffer_add_byte(key, '\0');
    buffer_add(key, reason);
    buffer_add_byte(key, '\0');
    buffer_add(key, rule);
}

static Text up_to_nul(Text text) {
    return text_slice(text, 0, strnlen(text.data, text.length));
}

static CauseCount cause_of(const MapEntry *entry) {
    Text schema = up_to_nul(entry->key);
    Text rest = text_from(entry->key, schema.length + 1);
    CauseCount cause = {.schema = schema.length ? schema : NO_TEXT,
                        .reason = up_to_nul(rest),
                        .count = entry->count};
    rest = text_from(rest, cause.reason.length + 1);
    cause.rule = up_to_nul(rest);
    if (cause.rule.length < rest.length)
        cause.path = text_from(rest, cause.rule.length + 1);
    return cause;
}

void summary_add_cause(Summary *summary, const CauseCount *cause) {
    Buffer *key = &summary->scratch;
    start_key(key, cause->schema, cause->reason, cause->rule);
    size_t without_path = key->length;
    if (cause->path.data) {
        buffer_add_byte(key, '\0');
        buffer_add(key, cause->path);
    }
    if (summary->causes.count >= MOST_CAUSES && !map_find(&summary->causes, buffer_text(key)))
        key->length = without_path;
    if (summary->causes.count >= (size_t)2 * MOST_CAUSES &&
        !map_find(&summary->causes, buffer_text(key)))
        start_key(key, NO_TEXT, cause->reason, cause->rule);
    map_put(&summary->causes, buffer_text(key))->count += cause->count;
}

/* NULL if it is new, and there is no room for it. */
static SchemaCount *schema_count_of(Summary *summary, Text name) {
    MapEntry *entry = map_find(&summary->schemas, name);
    if (entry)
        return entry->value;
    if (summary->schemas.count == MOST_SCHEMAS)
        return NULL;
    SchemaCount *count = ARENA_NEW(&summary->arena, SchemaCount);
    entry = map_put(&summary->schemas, name);
    count->name = entry->key;
    return entry->value = count;
}

static void count_schemas(Summary *summary, const SchemaNames *names, Verdict verdict) {
    for (size_t i = 0; i <= names->others.count; i++) {
        SchemaCount *count =
            schema_count_of(summary, i ? names->others.items[i - 1] : names->first);
        if (count)
            count->verdicts[verdict]++;
    }
}

/* Counts one record in the entry of `key`, however many of its findings lead there. */
static void count_once(Summary *summary, Map *map, Stamps *stamps, Text key) {
    MapEntry *entry = map_put(map, key);
    while (stamps->count < map->count)
        *ARENA_PUSH(&summary->arena, stamps->records, stamps->count) = 0;
    uint64_t *stamp = &stamps->records[entry - map->entries];
    entry->count += *stamp != summary->records_with_findings;
    *stamp = summary->records_with_findings;
}

static void count_cause(Summary *summary, const Judgement *judgement, const Finding *error) {
    Buffer *key = &summary->scratch;
    start_key(key, finding_schema(error, judgement), text_of(reason_names[judgement->reason]),
              error->rule);
    if (error->path.data) {
        buffer_add_byte(key, '\0');
        pointer_add_folded(key, text_clip(error->path, LONGEST_PATH));
    }
    count_once(summary, &summary->causes, &summary->cause_stamps, buffer_text(key));
}

static void count_findings(Summary *summary, const Judgement *judgement) {
    summary->records_with_findings++;
    EACH_FINDING (error, &judgement->errors) {
        count_cause(summary, judgement, error);
        if (text_equal(error->stage, STAGE_RULES))
            count_once(summary, &summary->rules, &summary->rule_stamps, error->rule);
    }
    EACH_FINDING (warning, &judgement->warnings)
        if (text_equal(warning->stage, STAGE_RULES))
            count_once(summary, &summary->rules, &summary->rule_stamps, warning->rule);
}

static void count_repairs(Summary *summary, RepairKinds kinds) {
    for (size_t kind = 0; kinds >> kind; kind++)
        summary->repairs[kind] += kinds >> kind & 1;
}

static Tally funnel_step(RepairKinds kinds) {
    if (kinds & REPAIRS_MENDING)
        return TALLY_MENDED;
    return kinds & REPAIRS_EXTRACTING ? TALLY_EXTRACTED : TALLY_AS_IT_CAME;
}

void summary_count(Summary *summary, const Judgement *judgement) {
    uint64_t *tallies = summary->tallies;
    RepairKinds repairs = judgement->repairs.kinds;
    tallies[TALLY_LINES] += judgement->reason != REASON_MISSING;
    tallies[TALLY_ACCEPTED + reason_verdict(judgement->reason)]++;
    tallies[TALLY_INPUT_TOKENS] += judgement->usage.input_tokens;
    tallies[TALLY_OUTPUT_TOKENS] += judgement->usage.output_tokens;
    if (judgement->reason == REASON_NONE) {
        tallies[TALLY_REPAIRED] += repairs != 0;
        tallies[TALLY_WARNED] += judgement->warnings.count != 0;
        tallies[funnel_step(repairs)]++;
    } else {
        summary->reasons[judgement->reason]++;
        tallies[TALLY_REPAIRABLE] += judgement->repairable != 0;
    }
    count_repairs(summary, repairs);
    if (judgement->schemas.first.length)
        count_schemas(summary, &judgement->schemas, reason_verdict(judgement->reason));
    if (judgement->reason != REASON_NONE || judgement->warnings.first)
        count_findings(summary, judgement);
}

void summary_add_input(Summary *summary, const InputSummary *input) {
    Arena *arena = &summary->arena;
    InputSummary *copy = ARENA_PUSH(arena, summary->inputs, summary->input_count);
    *copy = *input;
    copy->source = arena_copy(arena, input->source);
    copy->status = arena_copy(arena, input->status);
    copy->message = arena_copy_if_present(arena, input->message);
    copy->output = arena_copy_if_present(arena, input->output);
    copy->stale = arena_copy_if_present(arena, input->stale);
}

static void add_counts(uint64_t *sums, const uint64_t *counts, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += counts[i];
}

void summary_add_schema(Summary *summary, const SchemaCount *schema) {
    SchemaCount *count = schema_count_of(summary, schema->name);
    if (count)
        add_counts(count->verdicts, schema->verdicts, VERDICT_COUNT);
}

void summary_add_member(Summary *summary, const MemberCount *member) {
    Buffer *key = &summary->scratch;
    key->length = 0;
    buffer_add(key, member->schema);
    buffer_add_byte(key, '\0');
    buffer_add(key, member->path);
    if (summary->members.count == MOST_MEMBERS && !map_find(&summary->members, buffer_text(key))) {
        summary->members_cut = true;
        return;
    }
    MapEntry *entry = map_put(&summary->members, buffer_text(key));
    MemberCount *sum = entry->value;
    if (!sum) {
        entry->value = sum = ARENA_NEW(&summary->arena, MemberCount);
        if (member->schema.data)
            sum->schema = text_slice(entry->key, 0, member->schema.length);
        sum->path = text_from(entry->key, member->schema.length + 1);
    }
    sum->count += member->count;
    sum->declared |= member->declared;
}

void summary_merge(Summary *summary, const Summary *part) {
    add_counts(summary->tallies, part->tallies, TALLY_COUNT);
    add_counts(summary->reasons, part->reasons, REASON_COUNT);
    add_counts(summary->repairs, part->repairs, REPAIR_KIND_COUNT);
    for (size_t i = 0; i < part->causes.count; i++) {
        CauseCount cause = cause_of(&part->causes.entries[i]);
        summary_add_cause(summary, &cause);
    }
    for (size_t i = 0; i < part->rules.count; i++)
        map_put(&summary->rules, part->rules.entries[i].key)->count += part->rules.entries[i].count;
    for (size_t i = 0; i < part->schemas.count; i++)
        summary_add_schema(summary, part->schemas.entries[i].value);
    summary->has_members |= part->has_members;
    summary->members_cut |= part->members_cut;
    for (size_t i = 0; i < part->members.count; i++)
        summary_add_member(summary, part->members.entries[i].value);
    for (size_t i = 0; i < part->input_count; i++)
        summary_add_input(summary, &part->inputs[i]);
}

static int compare_causes(const void *left, const void *right) {
    const CauseCount *a = left;
    const CauseCount *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    int order = text_compare(a->reason, b->reason);
    if (order == 0)
        order = text_compare(a->rule, b->rule);
    if (order == 0)
        order = text_compare(a->path, b->path);
    return order ? order : text_compare(a->schema, b->schema);
}

CauseCount *summary_causes(const Summary *summary, Arena *arena) {
    CauseCount *causes = ARENA_ARRAY(arena, CauseCount, summary->causes.count);
    for (size_t i = 0; i < summary->causes.count; i++)
        causes[i] = cause_of(&summary->causes.entries[i]);
    qsort(causes, summary->causes.count, sizeof *causes, compare_causes);
    return causes;
}

static int compare_schemas(const void *left, const void *right) {
    return text_compare(((const SchemaCount *)left)->name, ((const SchemaCount *)right)->name);
}

SchemaCount *summary_schemas(const Summary *summary, Arena *arena) {
    SchemaCount *schemas = ARENA_ARRAY(arena, SchemaCount, summary->schemas.count);
    for (size_t i = 0; i < summary->schemas.count; i++)
        schemas[i] = *(const SchemaCount *)summary->schemas.entries[i].value;
    qsort(schemas, summary->schemas.count, sizeof *schemas, compare_schemas);
    return schemas;
}

void summary_free(Summary *summary) {
    map_free(&summary->schemas);
    map_free(&summary->members);
    map_free(&summary->causes);
    map_free(&summary->rules);
    buffer_free(&summary->scratch);
    arena_free(&summary->arena);
    *summary = (Summary){0};
}
