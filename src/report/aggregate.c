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

static Bucket bucket_of(Aggregate *aggregate, Text time, bool is_wanted) {
    Bucket bucket = {.time = time_of(time)};
    aggregate->undated += bucket.time == NO_TIME;
    if (is_wanted)
        bucket.period = selection_period(aggregate->selection, bucket.time);
    bucket.is_older =
        is_wanted && bucket.time != NO_TIME && bucket.time < aggregate->selection->since;
    return bucket;
}

/* A record on its way through its causes. */
typedef struct {
    StudiedRecord studied;
    Bucket bucket;
    size_t *causes; /* the numbers of those that are selected */
    size_t cause_count;
} CountedRecord;

static void add_cause(Aggregate *aggregate, CountedRecord *counted, CauseName name,
                      const Finding *finding) {
    const RecordItem *item = counted->studied.item;
    CountTable *table = &aggregate->records;
    Bucket bucket = counted->bucket;
    name.schema = finding_schema(finding, &item->record.judgement);
    if (!selection_has_cause(aggregate->selection, cause_reason(&name), name.rule, finding->path,
                             name.schema, item->arena))
        return;
    Text folded = finding->path.data ? folded_path(finding->path, item->arena) : NO_TEXT;
    name.path = aggregate->redact ? redacted_path(finding, item->arena) : folded;
    if (bucket.is_older)
        count_table_add_sighting(table, &name, bucket.time);
    if (bucket.period == PERIOD_OUTSIDE)
        return;
    CauseEntry *cause = count_table_cause(table, name);
    cause->details.hides_path |= aggregate->redact && !text_equal(name.path, folded);
    if (cause->last_line == aggregate->serial)
        return;
    cause->last_line = aggregate->serial;
    *ARENA_PUSH(item->arena, counted->causes, counted->cause_count) = cause->number;
    count_table_add_cause(table, cause, bucket, 1);
    if (bucket.period != PERIOD_SELECTED)
        return;
    details_add(&cause->details, &counted->studied, finding, &table->arena);
    if (name.reason != REASON_NONE)
        damage_add_letter(&aggregate->damage, &item->record, bucket.time, cause);
}

static CountedRecord add_causes(Aggregate *aggregate, const RecordItem *item, Bucket bucket) {
    if (!aggregate->parser)
        aggregate->parser = json_parser_new(RECORD_DEEPEST);
    CountedRecord counted = {{item, aggregate->parser, &aggregate->line_arena, aggregate->redact},
                             bucket};
    const Judgement *judgement = &item->record.judgement;
    Reason reason = judgement->reason;
    if (reason != REASON_NONE && bucket.period == PERIOD_SELECTED &&
        selection_lacks_as_mended(aggregate->selection, &item->record))
        return counted;
    if (reason == REASON_NONE)
        EACH_REPAIR (repair, &judgement->repairs)
            add_cause(aggregate, &counted,
                      (CauseName){.is_repair = true, .rule = text_of(repair_names[repair->kind])},
                      &(Finding){.path = repair->path});
    EACH_FINDING (finding, reason == REASON_NONE ? &judgement->warnings : &judgement->errors)
        add_cause(aggregate, &counted, (CauseName){reason, .rule = finding->rule}, finding);
    if (reason != REASON_NONE && !judgement->errors.first)
        add_cause(aggregate, &counted, (CauseName){reason}, &(Finding){0});
    return counted;
}

static bool was_checked_again(const Record *record) {
    return record->replayed.data || record->retries.count;
}

/* No queue or audit file holds such a record, and no second run made it. */
static bool was_good_at_once(const Record *record) {
    const Judgement *judgement = &record->judgement;
    return judgement->reason == REASON_NONE && !judgement->repairs.first &&
           !judgement->warnings.first && !was_checked_again(record);
}

/* A repeat counts here: the accepted record and the letter of one line have one key. */
static void add_standing(Aggregate *aggregate, const RecordItem *item, Bucket bucket) {
    const Selection *selection = aggregate->selection;
    const Record *record = &item->record;
    bool accepted = record_verdict(record) == VERDICT_ACCEPTED;
    bool was_bad = accepted ? was_checked_again(record) && record->key.data &&
                                  !selection_names_causes(selection)
                            : selection_has_fault(selection, &record->judgement, item->arena);
    if (was_bad && bucket.period == PERIOD_SELECTED)
        standing_add_bad(aggregate->standing, record->key);
    if (accepted)
        standing_add_accepted(aggregate->standing, record->key);
    if (accepted ? selection->accepted != NULL : bucket.period == PERIOD_SELECTED)
        commands_add_file(&aggregate->commands, item->path);
}

static void add_lines(Aggregate *aggregate, const Judgement *judgement, Bucket bucket,
                      bool is_selected) {
    CountTable *table = &aggregate->records;
    bool accepted = judgement->reason == REASON_NONE;
    Totals line = {.repaired = accepted && judgement->repairs.first,
                   .warned = accepted && judgement->warnings.first};
    line.reasons[judgement->reason] = 1;
    count_table_add_lines(table, bucket, &line);
    if (is_selected)
        count_table_add_letters(table, bucket, reason_verdict(judgement->reason), 1);
    const SchemaNames *names = &judgement->schemas;
    for (size_t i = 0;
         bucket.period == PERIOD_SELECTED && names->first.data && i <= names->others.count; i++)
        count_table_add_schema(table, i ? names->others.items[i - 1] : names->first,
                               (SchemaLines){1, !accepted, !accepted && is_selected});
}

/* A key counts once in each period and group. `standing` has most of the keys already. */
static bool is_first_of_key(Aggregate *aggregate, Bucket bucket, Text key) {
    if (bucket.period == PERIOD_SELECTED && bucket.group == GROUP_ALL)
        return standing_add_counted(aggregate->standing, key);
    return key_set_add(&aggregate->keys[bucket.period][bucket.group], key);
}

static void add_record(Aggregate *aggregate, const RecordItem *item) {
    const Record *record = &item->record;
    const Judgement *judgement = &record->judgement;
    if (selection_lacks_as_outdated(aggregate->selection, record))
        return;
    bool lacks_id = judgement->reason != REASON_NONE && !judgement->id;
    aggregate->without_id += lacks_id && aggregate->selection->ids.count;
    Bucket bucket = bucket_of(aggregate, record->time,
                              selection_has_line(aggregate->selection, record, item->arena));
    add_standing(aggregate, item, bucket);
    if (bucket.period == PERIOD_OUTSIDE) {
        if (bucket.is_older)
            add_causes(aggregate, item, bucket);
        return;
    }
    if (aggregate->by.data && bucket.period == PERIOD_SELECTED) {
        Text value = label_text(&record->labels, judgement, aggregate->by, item->arena);
        bucket.group = group_of(aggregate, value.data ? value : NO_GROUP_VALUE, item->arena);
    }
    if (!is_first_of_key(aggregate, bucket, record->key)) {
        aggregate->repeats += bucket.period == PERIOD_SELECTED;
        return;
    }
    aggregate->serial++;
    aggregate->has_good_lines |= bucket.period == PERIOD_SELECTED && was_good_at_once(record);
    CountedRecord counted = add_causes(aggregate, item, bucket);
    add_lines(aggregate, judgement, bucket, counted.cause_count > 0);
    aggregate->without_id += lacks_id && counted.cause_count && bucket.period == PERIOD_SELECTED;
    if (aggregate->is_indexed && counted.cause_count && bucket.period == PERIOD_SELECTED &&
        judgement->reason != REASON_NONE)
        letter_index_add(&aggregate->index, record, bucket.time, counted.causes,
                         counted.cause_count, item->arena);
}

/* What all the lines of a summary share. */
typedef struct {
    Bucket bucket;
    bool used_tokens;
    bool read_damage;
    bool has_repairable;
} RunTraits;

static void add_summarised_cause(Aggregate *aggregate, RunTraits run, CauseName name,
                                 uint64_t count, Arena *scratch) {
    if (!count || !selection_has_cause(aggregate->selection, cause_reason(&name), name.rule,
                                       name.path, name.schema, scratch))
        return;
    if (run.bucket.is_older)
        count_table_add_sighting(&aggregate->summaries, &name, run.bucket.time);
    if (run.bucket.period == PERIOD_OUTSIDE)
        return;
    CauseEntry *cause = count_table_cause(&aggregate->summaries, name);
    count_table_add_cause(&aggregate->summaries, cause, run.bucket, count);
    if (run.bucket.period != PERIOD_SELECTED)
        return;
    cause->details.in_repairable_runs += run.has_repairable ? count : 0;
    cause->details.answers += run.used_tokens ? count : 0;
    cause->details.unverified += run.read_damage && name.reason != REASON_NONE ? count : 0;
}

static void add_summarised_lines(Aggregate *aggregate, const Summary *summary, Bucket bucket,
                                 Arena *scratch) {
    Totals lines = {.repaired = summary->tallies[TALLY_REPAIRED],
                    .warned = summary->tallies[TALLY_WARNED]};
    memcpy(lines.reasons, summary->reasons, sizeof lines.reasons);
    lines.reasons[REASON_NONE] = summary->tallies[TALLY_ACCEPTED];
    count_table_add_lines(&aggregate->summaries, bucket, &lines);

    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (selection_has_reason(aggregate->selection, text_of(reason_names[reason])))
            count_table_add_letters(&aggregate->summaries, bucket, reason_verdict(reason),
                                    lines.reasons[reason]);
    const SchemaCount *schemas = summary_schemas(summary, scratch);
    for (size_t i = 0; bucket.period == PERIOD_SELECTED && i < summary->schemas.count; i++) {
        const uint64_t *verdicts = schemas[i].verdicts;
        uint64_t bad = verdicts[VERDICT_REJECTED] + verdicts[VERDICT_DEAD_LETTER];
        count_table_add_schema(&aggregate->summaries, schemas[i].name,
                               (SchemaLines){verdicts[VERDICT_ACCEPTED] + bad, bad, bad});
    }
}

static void add_summarised_causes(Aggregate *aggregate, const Summary *summary, RunTraits run,
                                  Arena *scratch) {
    const CauseCount *causes = summary_causes(summary, scratch);
    for (const CauseCount *cause = causes; cause < causes + summary->causes.count; cause++) {
        int reason = text_index(cause->reason, reason_names, REASON_COUNT);
        CauseName name = {(Reason)reason, .rule = cause->rule, .path = cause->path,
                          .schema = cause->schema};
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
    const Selection *selection = aggregate->selection;
    Bucket bucket = bucket_of(aggregate, summary->time,
                              selection_has_labels(selection, &summary->labels, NULL, scratch));
    /* A run that is not selected may have written letters that are: it started before them. */
    bool read_damage = !is_rerun(summary) && damage_add_summary(&aggregate->damage, summary);
    commands_add_summary(&aggregate->commands, summary);
    if (bucket.period == PERIOD_SELECTED)
        run_faults_add(&aggregate->faults, summary, selection, aggregate->redact);
    if (selection_names_lines(selection))
        return;
    if (is_rerun(summary)) {
        if (bucket.period == PERIOD_SELECTED)
            add_rerun(aggregate, summary);
        return;
    }
    if (bucket.period == PERIOD_SELECTED) {
        aggregate->runs++;
        /* A run without the label may hold lines of any group: a model's, or a carried value's. */
        Text value = aggregate->by.data ? label_text(&summary->labels, NULL, aggregate->by, scratch)
                                        : NO_TEXT;
        bucket.group = value.data ? group_of(aggregate, value, scratch) : GROUP_ALL;
    }
    if (bucket.period != PERIOD_OUTSIDE) {
        add_summarised_lines(aggregate, summary, bucket, scratch);
        member_history_add(&aggregate->members, summary, bucket, selection->since, scratch);
    }
    bool used_tokens =
        summary->tallies[TALLY_INPUT_TOKENS] || summary->tallies[TALLY_OUTPUT_TOKENS];
    add_summarised_causes(
        aggregate, summary,
        (RunTraits){bucket, used_tokens, read_damage, summary->tallies[TALLY_REPAIRABLE] > 0},
        scratch);
}

void aggregate_add(Aggregate *aggregate, const RecordItem *item) {
    if (item->kind == STORED_RECORD)
        add_record(aggregate, item);
    else if (item->kind == STORED_SUMMARY)
        add_summary(aggregate, &item->summary, item->arena);
}

void aggregate_finish(Aggregate *aggregate) {
    member_history_finish(&aggregate->members);
    damage_count(&aggregate->damage);
    commands_prepare(&aggregate->commands, aggregate->selection, aggregate->redact);
}

void aggregate_free(Aggregate *aggregate) {
    count_table_free(&aggregate->records);
    count_table_free(&aggregate->summaries);
    map_free(&aggregate->groups);
    commands_free(&aggregate->commands);
    letter_index_free(&aggregate->index);
    member_history_free(&aggregate->members);
    arena_free(&aggregate->line_arena);
    json_parser_free(aggregate->parser);
    run_faults_free(&aggregate->faults);
    damage_free(&aggregate->damage);
    for (size_t period = 0; period < COUNT_OF(aggregate->keys); period++)
        for (size_t group = 0; group < GROUP_COUNT; group++)
            key_set_free(&aggregate->keys[period][group]);
}
