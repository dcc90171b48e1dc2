#include "report/aggregate.h"

#include "report/redact.h"

enum { LONGEST_GROUP_VALUE = 100 };

static size_t group_of(Aggregate *aggregate, Text value, Arena *scratch) {
    value = abbreviate(value, LONGEST_GROUP_VALUE, scratch);
    if (aggregate->groups.count == GROUP_OTHERS - GROUP_FIRST &&
        !map_find(&aggregate->groups, value))
        return GROUP_OTHERS;
    const MapEntry *entry = map_put(&aggregate->groups, value);
    return GROUP_FIRST + (size_t)(entry - aggregate->groups.entries);
}

static Bucket bucket_of(Aggregate *aggregate, Text time, const Labels *labels, Text model,
                        Arena *scratch) {
    Bucket bucket = {.time = time_of(time)};
    aggregate->undated += bucket.time == NO_TIME;
    if (selection_has_labels(aggregate->selection, labels, model, scratch))
        bucket.period = selection_period(aggregate->selection, bucket.time);
    return bucket;
}

/* Returns whether the cause is a selected one. */
static bool add_cause(Aggregate *aggregate, const RecordItem *item, Bucket bucket, CauseName name,
                      const Finding *finding) {
    if (!selection_has_cause(aggregate->selection, cause_reason(&name), name.rule, finding->path,
                             item->arena))
        return false;
    if (finding->path.data)
        name.path = aggregate->redact ? redacted_path(finding, item->arena)
                                      : folded_path(finding->path, item->arena);
    CauseEntry *cause = count_table_cause(&aggregate->records, name);
    if (cause->last_line == aggregate->serial)
        return true;
    cause->last_line = aggregate->serial;
    cause_add(cause, bucket, 1);
    if (bucket.period != PERIOD_SELECTED)
        return true;
    details_add(&cause->details, item, finding, aggregate->redact, &aggregate->records.arena);
    if (name.reason != REASON_NONE)
        damage_add_letter(&aggregate->damage, &item->record, bucket.time, cause);
    return true;
}

static bool add_findings(Aggregate *aggregate, const RecordItem *item, Bucket bucket,
                         const Findings *findings) {
    bool selected = false;
    EACH_FINDING (finding, findings) {
        CauseName name = {.reason = item->record.judgement.reason, .rule = finding->rule};
        selected |= add_cause(aggregate, item, bucket, name, finding);
    }
    return selected;
}

static bool add_repairs(Aggregate *aggregate, const RecordItem *item, Bucket bucket) {
    bool selected = false;
    EACH_REPAIR (repair, &item->record.judgement.repairs) {
        CauseName name = {.is_repair = true, .rule = text_of(repair_names[repair->kind])};
        selected |= add_cause(aggregate, item, bucket, name, &(Finding){.path = repair->path});
    }
    return selected;
}

static bool add_causes(Aggregate *aggregate, const RecordItem *item, Bucket bucket) {
    const Judgement *judgement = &item->record.judgement;
    if (judgement->reason == REASON_NONE) {
        bool repaired = add_repairs(aggregate, item, bucket);
        return add_findings(aggregate, item, bucket, &judgement->warnings) || repaired;
    }
    if (judgement->errors.first)
        return add_findings(aggregate, item, bucket, &judgement->errors);
    return add_cause(aggregate, item, bucket, (CauseName){judgement->reason}, &(Finding){0});
}

/* No queue or audit file holds such a record, and no second run made it. */
static bool was_good_at_once(const Record *record) {
    const Judgement *judgement = &record->judgement;
    return judgement->reason == REASON_NONE && !judgement->repairs.first &&
           !judgement->warnings.first && !record->replayed.data && !record->retries.count;
}

static void add_record(Aggregate *aggregate, const RecordItem *item) {
    const Record *record = &item->record;
    const Judgement *judgement = &record->judgement;
    Bucket bucket =
        bucket_of(aggregate, record->time, &record->labels, judgement->model, item->arena);
    if (bucket.period == PERIOD_OUTSIDE)
        return;
    if (aggregate->by.data && bucket.period == PERIOD_SELECTED) {
        Text value = label_text(&record->labels, judgement->model, aggregate->by, item->arena);
        bucket.group = group_of(aggregate, value.data ? value : NO_GROUP_VALUE, item->arena);
    }
    if (record->key.data &&
        !key_set_add(&aggregate->keys[bucket.period][bucket.group], record->key)) {
        aggregate->repeats += bucket.period == PERIOD_SELECTED;
        return;
    }
    aggregate->serial++;
    aggregate->has_good_lines |= bucket.period == PERIOD_SELECTED && was_good_at_once(record);

    bool accepted = judgement->reason == REASON_NONE;
    Totals line = {.repaired = accepted && judgement->repairs.first,
                   .warned = accepted && judgement->warnings.first};
    line.reasons[judgement->reason] = 1;
    count_table_add_lines(&aggregate->records, bucket, &line);
    if (add_causes(aggregate, item, bucket))
        count_table_add_letters(&aggregate->records, bucket, record_verdict(record), 1);
}

/* What all the lines of a summary share. */
typedef struct {
    Bucket bucket;
    bool used_tokens;
    bool read_damage;
} RunTraits;

static void add_summarised_cause(Aggregate *aggregate, RunTraits run, CauseName name,
                                 uint64_t count, Arena *scratch) {
    if (!count || !selection_has_cause(aggregate->selection, cause_reason(&name), name.rule,
                                       name.path, scratch))
        return;
    CauseEntry *cause = count_table_cause(&aggregate->summaries, name);
    cause_add(cause, run.bucket, count);
    if (run.bucket.period != PERIOD_SELECTED)
        return;
    cause->details.answers += run.used_tokens ? count : 0;
    cause->details.unverified += run.read_damage && name.reason != REASON_NONE ? count : 0;
}

static void add_first_run(Aggregate *aggregate, const Summary *summary, Bucket bucket,
                          bool read_damage, Arena *scratch) {
    RunTraits run = {bucket,
                     summary->tallies[TALLY_INPUT_TOKENS] || summary->tallies[TALLY_OUTPUT_TOKENS],
                     read_damage};
    Totals lines = {.repaired = summary->tallies[TALLY_REPAIRED],
                    .warned = summary->tallies[TALLY_WARNED]};
    memcpy(lines.reasons, summary->reasons, sizeof lines.reasons);
    lines.reasons[REASON_NONE] = summary->tallies[TALLY_ACCEPTED];
    count_table_add_lines(&aggregate->summaries, bucket, &lines);

    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (selection_has_reason(aggregate->selection, text_of(reason_names[reason])))
            count_table_add_letters(&aggregate->summaries, bucket, reason_verdict(reason),
                                    lines.reasons[reason]);
    const CauseCount *causes = summary_causes(summary, scratch);
    for (const CauseCount *cause = causes; cause < causes + summary->causes.count; cause++) {
        int reason = text_index(cause->reason, reason_names, REASON_COUNT);
        CauseName name = {(Reason)reason, .rule = cause->rule, .path = cause->path};
        add_summarised_cause(aggregate, run, name, reason < 0 ? 0 : cause->count, scratch);
    }
    for (RepairKind kind = 0; kind < REPAIR_KIND_COUNT; kind++) {
        CauseName name = {.is_repair = true, .rule = text_of(repair_names[kind])};
        add_summarised_cause(aggregate, run, name, summary->repairs[kind], scratch);
    }
}

static void add_rerun(Aggregate *aggregate, const Summary *summary) {
    const uint64_t *tallies = summary->tallies;
    RerunCounts *reruns = summary->replay ? &aggregate->replays : &aggregate->retries;
    reruns->runs++;
    reruns->accepted += tallies[summary->replay ? TALLY_ACCEPTED : TALLY_RECOVERED];
    reruns->tried += summary->replay ? summary_judged(summary) : tallies[TALLY_RETRIED];
}

/* Whether a summary counts lines that an earlier one has counted. */
static bool is_rerun(const Summary *summary) {
    return summary->replay || text_is(summary->program, "jlsift-retry");
}

static void add_summary(Aggregate *aggregate, const Summary *summary, Arena *scratch) {
    Bucket bucket = bucket_of(aggregate, summary->time, &summary->labels, NO_TEXT, scratch);
    /* A run that is not selected may have written letters that are: it started before them. */
    bool read_damage = !is_rerun(summary) && damage_add_summary(&aggregate->damage, summary);
    if (bucket.period == PERIOD_SELECTED)
        run_faults_add(&aggregate->faults, summary, aggregate->redact);
    if (bucket.period == PERIOD_SELECTED && is_rerun(summary))
        add_rerun(aggregate, summary);
    if (bucket.period == PERIOD_OUTSIDE || is_rerun(summary))
        return;
    if (bucket.period == PERIOD_SELECTED) {
        aggregate->runs++;
        /* A run without the label may hold lines of any group: a model's, or a carried value's. */
        Text value = aggregate->by.data
                         ? label_text(&summary->labels, NO_TEXT, aggregate->by, scratch)
                         : NO_TEXT;
        bucket.group = value.data ? group_of(aggregate, value, scratch) : GROUP_ALL;
    }
    add_first_run(aggregate, summary, bucket, read_damage, scratch);
}

void aggregate_add(Aggregate *aggregate, const RecordItem *item) {
    if (item->kind == STORED_RECORD)
        add_record(aggregate, item);
    else if (item->kind == STORED_SUMMARY)
        add_summary(aggregate, &item->summary, item->arena);
}

void aggregate_free(Aggregate *aggregate) {
    count_table_free(&aggregate->records);
    count_table_free(&aggregate->summaries);
    map_free(&aggregate->groups);
    run_faults_free(&aggregate->faults);
    damage_free(&aggregate->damage);
    for (size_t period = 0; period < COUNT_OF(aggregate->keys); period++)
        for (size_t group = 0; group < GROUP_COUNT; group++)
            key_set_free(&aggregate->keys[period][group]);
}
