#include "report/figures.h"

#include <stdlib.h>

#include "report/notes.h"
#include "report/redact.h"

static uint64_t letters_of(const CountTable *table, size_t group) {
    return table->letters[group][VERDICT_REJECTED] + table->letters[group][VERDICT_DEAD_LETTER];
}

/* The count table that knows of a group's good lines too, or NULL. */
static const CountTable *totals_for(const Aggregate *aggregate, size_t group) {
    if (totals_lines(&aggregate->summaries.totals[group]))
        return &aggregate->summaries;
    return aggregate->has_good_lines ? &aggregate->records : NULL;
}

/* Whether the records given are as many as the summaries say there were, of a cause's kind. */
static bool counts_agree(const Aggregate *aggregate, size_t group, CauseName name) {
    const Totals *recorded = &aggregate->records.totals[group];
    const Totals *summarised = &aggregate->summaries.totals[group];
    if (name.reason != REASON_NONE)
        return recorded->reasons[name.reason] == summarised->reasons[name.reason];
    return name.is_repair ? recorded->repaired == summarised->repaired
                          : recorded->warned == summarised->warned;
}

static Measure measure_letters(const Figures *figures, size_t group) {
    const Aggregate *aggregate = figures->aggregate;
    const CountTable *totals = totals_for(aggregate, group);
    Measure measure = {letters_of(figures->listed, group)};
    if (!totals || (figures->lacks_skipped_lines && totals == &aggregate->summaries))
        return measure;
    bool agree = true;
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        agree &= counts_agree(aggregate, group, (CauseName){reason});
    uint64_t lines = totals_lines(&totals->totals[group]);
    if (totals == &aggregate->records || agree)
        measure.rate = (Rate){measure.count, lines};
    else if (!selection_names_rules(aggregate->selection) && !aggregate->selection->accepted)
        measure.rate = (Rate){letters_of(totals, group), lines};
    return measure;
}

static Measure measure_cause(const Aggregate *aggregate, const CauseEntry *cause,
                             const CauseEntry *summarised, size_t group) {
    const CountTable *totals = totals_for(aggregate, group);
    Measure measure = {cause->counts[group]};
    if (!totals)
        return measure;
    uint64_t lines = totals_lines(&totals->totals[group]);
    if (totals == &aggregate->records ||
        (cause != summarised && counts_agree(aggregate, group, cause->name)))
        measure.rate = (Rate){measure.count, lines};
    else if (cause == summarised || (summarised && summarised->counts[GROUP_ALL] &&
                                     !cause->name.is_repair && !aggregate->selection->accepted))
        measure.rate = (Rate){summarised->counts[group], lines};
    return measure;
}

static Text title_of(const CauseName *name, Arena *arena) {
    Buffer title = buffer_in(arena);
    buffer_add(&title, cause_reason(name));
    if (name->rule.length && !text_equal(name->rule, cause_reason(name))) {
        buffer_add(&title, TEXT(": "));
        buffer_add(&title, name->rule);
    }
    if (name->pooled) {
        buffer_add_string(&title, name->rule.data ? " at other paths" : ": other rules");
    } else if (name->path.length) {
        buffer_add(&title, TEXT(" at "));
        buffer_add(&title, name->path);
    }
    if (name->schema.data) {
        buffer_add(&title, TEXT(" in "));
        buffer_add(&title, name->schema);
    }
    return buffer_text(&title);
}

static CauseFigures describe_cause(const Figures *figures, const CountTable *table,
                                   CauseEntry *entry, Arena *arena) {
    const Aggregate *aggregate = figures->aggregate;
    const CauseEntry *recorded = table == &aggregate->records ? entry : NULL;
    const CauseEntry *summarised =
        recorded ? count_table_find_cause(&aggregate->summaries, &entry->name, arena) : entry;
    TopValues *values = &entry->details.values;
    top_values_sort(values);
    CauseFigures cause = {
        .entry = entry,
        .name = entry->name,
        .all = measure_cause(aggregate, entry, summarised, GROUP_ALL),
        .groups = ARENA_ARRAY(arena, Measure, figures->group_count),
        .change = change_of(aggregate, &figures->comparison, recorded, summarised),
        .advice = advice_for(entry, arena),
        .values = values->values,
        .value_count = values->count < VALUES_SHOWN ? values->count : VALUES_SHOWN,
    };
    for (size_t i = 0; i < figures->group_count; i++)
        cause.groups[i] = measure_cause(aggregate, entry, summarised, figures->groups[i].number);
    int64_t in_records = count_table_first_seen(&aggregate->records, &entry->name, arena);
    int64_t in_summaries = count_table_first_seen(&aggregate->summaries, &entry->name, arena);
    cause.first_seen = in_records < in_summaries ? in_records : in_summaries;
    const SchemaLines *schema =
        cause.all.rate.lines ? count_table_find_schema(figures->totals, entry->name.schema) : NULL;
    if (schema)
        cause.schema_rate = (Rate){cause.all.rate.count, schema->lines};
    cause.commands = commands_for(&aggregate->commands, table, entry, cause.advice.repair, arena);
    if (aggregate->redact && !recorded)
        cause.name.path = redacted_path(&(Finding){.path = cause.name.path}, arena);
    cause.title = title_of(&cause.name, arena);
    return cause;
}

static int larger_first(const void *left, const void *right) {
    const CauseFigures *a = left, *b = right;
    if (a->all.count != b->all.count)
        return a->all.count > b->all.count ? -1 : 1;
    return text_compare(a->title, b->title);
}

static CauseList list_causes(const Figures *figures, bool accepted, Arena *arena) {
    const CountTable *table = figures->listed;
    CauseList list = {ARENA_ARRAY(arena, CauseFigures, table->causes.count)};
    for (size_t i = 0; i < table->causes.count; i++) {
        CauseEntry *entry = table->causes.entries[i].value;
        if (entry->counts[GROUP_ALL] && (entry->name.reason == REASON_NONE) == accepted)
            list.items[list.count++] = describe_cause(figures, table, entry, arena);
    }
    qsort(list.items, list.count, sizeof *list.items, larger_first);
    list.records = accepted ? table->letters[GROUP_ALL][VERDICT_ACCEPTED] : figures->letters.count;
    return list;
}

static int once_larger_first(const void *left, const void *right) {
    const CauseFigures *a = left, *b = right;
    if (a->change.counts.earlier != b->change.counts.earlier)
        return a->change.counts.earlier > b->change.counts.earlier ? -1 : 1;
    return text_compare(a->title, b->title);
}

static void add_gone(Figures *figures, const CountTable *table, Arena *arena) {
    const CountTable *records = &figures->aggregate->records;
    for (size_t i = 0; i < table->causes.count; i++) {
        CauseEntry *entry = table->causes.entries[i].value;
        if (entry->name.reason == REASON_NONE ||
            (table != records && count_table_find_cause(records, &entry->name, arena)))
            continue;
        CauseFigures cause = describe_cause(figures, table, entry, arena);
        if (cause.change.trend == TREND_GONE)
            *ARENA_PUSH(arena, figures->gone.items, figures->gone.count) = cause;
    }
}

/* A cause that was mended has often lost its letters to a replay, so summaries are asked too. */
static void list_gone(Figures *figures, Arena *arena) {
    add_gone(figures, &figures->aggregate->records, arena);
    add_gone(figures, &figures->aggregate->summaries, arena);
    if (figures->gone.count)
        qsort(figures->gone.items, figures->gone.count, sizeof *figures->gone.items,
              once_larger_first);
}

static void compare_rates(Figures *figures) {
    const Aggregate *aggregate = figures->aggregate;
    const CountTable *totals = figures->totals;
    if (!totals || (totals == &aggregate->summaries ? selection_names_rules(aggregate->selection)
                                                    : aggregate->selection->accepted != NULL))
        return;
    Periods letters = periods_of(aggregate, &figures->comparison, &totals->bad_lines);
    Periods lines = periods_of(aggregate, &figures->comparison, &totals->lines);
    if (lines.earlier && lines.later) {
        figures->earlier_rate = (Rate){letters.earlier, lines.earlier};
        figures->later_rate = (Rate){letters.later, lines.later};
    }
}

/* By value, with the groups that have none last. */
static int in_order_of_value(const void *left, const void *right) {
    const GroupFigures *a = left, *b = right;
    if (!a->value.data != !b->value.data)
        return a->value.data ? -1 : 1;
    return text_compare(a->title, b->title);
}

static void add_group(Figures *figures, size_t number, Text value, Text title) {
    figures->groups[figures->group_count++] =
        (GroupFigures){number, value, title, measure_letters(figures, number)};
}

static void list_groups(Figures *figures, Arena *arena) {
    const Aggregate *aggregate = figures->aggregate;
    figures->groups = ARENA_ARRAY(arena, GroupFigures, GROUP_COUNT);
    for (size_t i = 0; i < aggregate->groups.count; i++) {
        Text value = aggregate->groups.entries[i].key;
        if (text_equal(value, NO_GROUP_VALUE))
            add_group(figures, GROUP_FIRST + i, NO_TEXT, TEXT("(none)"));
        else
            add_group(figures, GROUP_FIRST + i, value, value);
    }
    if (totals_lines(&figures->listed->totals[GROUP_OTHERS]))
        add_group(figures, GROUP_OTHERS, NO_TEXT, TEXT("(others)"));
    qsort(figures->groups, figures->group_count, sizeof *figures->groups, in_order_of_value);
}

static int earlier_first(const void *left, const void *right) {
    const Day *a = *(const Day *const *)left, *b = *(const Day *const *)right;
    return (a->day > b->day) - (a->day < b->day);
}

static void list_days(Figures *figures, Arena *arena) {
    const Map *days = &figures->listed->days;
    figures->days = ARENA_ARRAY(arena, const Day *, days->count);
    for (size_t i = 0; i < days->count; i++) {
        const Day *day = days->entries[i].value;
        if (day->in_period[PERIOD_SELECTED])
            figures->days[figures->day_count++] = day;
    }
    qsort(figures->days, figures->day_count, sizeof *figures->days, earlier_first);
}

static void list_changes(Figures *figures, Arena *arena) {
    const CauseList *causes = &figures->causes;
    for (Trend trend = TREND_NEW; trend <= TREND_GROWING; trend++)
        for (size_t i = 0; i < causes->count; i++)
            if (causes->items[i].change.trend == trend)
                *ARENA_PUSH(arena, figures->changes, figures->change_count) = &causes->items[i];
}

static int more_letters_first(const void *left, const void *right) {
    const SchemaFigures *a = left, *b = right;
    if (a->letters.count != b->letters.count)
        return a->letters.count > b->letters.count ? -1 : 1;
    return text_compare(a->name, b->name);
}

static void add_schema(Figures *figures, Text name, Arena *arena) {
    const Selection *selection = figures->aggregate->selection;
    if (!selection_has_schema(selection, name))
        return;
    const SchemaLines *found = count_table_find_schema(figures->listed, name);
    SchemaLines listed = found ? *found : (SchemaLines){0};
    const SchemaLines *total =
        figures->totals ? count_table_find_schema(figures->totals, name) : NULL;
    Measure letters = {listed.letters};
    if (total && total->bad == listed.bad)
        letters.rate = (Rate){listed.letters, total->lines};
    else if (total && !selection_names_causes(selection) && !selection->accepted)
        letters.rate = (Rate){total->bad, total->lines};
    *ARENA_PUSH(arena, figures->schemas, figures->schema_count) = (SchemaFigures){name, letters};
}

/* A schema that had no letter is known only to the totals. */
static void list_schemas(Figures *figures, Arena *arena) {
    const Map *listed = &figures->listed->schemas;
    for (size_t i = 0; i < listed->count; i++)
        add_schema(figures, listed->entries[i].key, arena);
    for (size_t i = 0; figures->totals && i < figures->totals->schemas.count; i++)
        if (!map_find(listed, figures->totals->schemas.entries[i].key))
            add_schema(figures, figures->totals->schemas.entries[i].key, arena);
    if (figures->schema_count)
        qsort(figures->schemas, figures->schema_count, sizeof *figures->schemas,
              more_letters_first);
}

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static Progress measure_progress(const Figures *figures) {
    const Aggregate *aggregate = figures->aggregate;
    const Selection *selection = aggregate->selection;
    const Standing *standing = aggregate->standing;
    const CountTable *summaries = &aggregate->summaries;
    uint64_t summarised = selection_names_rules(selection) ? 0 : letters_of(summaries, GROUP_ALL);
    uint64_t recovered = selection_names_causes(selection)
                             ? 0
                             : aggregate->replays.accepted + aggregate->retries.accepted;
    Progress progress = {{summarised > standing->bad ? summarised : standing->bad},
                         standing->mended,
                         standing->bad - standing->mended};
    uint64_t bad = progress.bad.count;
    if (figures->listed == summaries)
        progress.open = bad;
    /* Of two runs that are compared, one may accept a line without its having been mended. */
    if (aggregate->by.data && !selection->accepted && !recovered) {
        progress.open += progress.mended;
        progress.mended = 0;
    }

    /* Mended letters have often been taken out of the queue. A letter that is still there is taken
     * off the open ones only if no key tells more, and the queue is just as the runs left it. */
    if (recovered > progress.mended) {
        bool is_untouched = !standing->mended && progress.open == summarised;
        progress.mended = lesser(recovered, is_untouched ? bad : bad - progress.open);
        progress.open = lesser(progress.open, bad - progress.mended);
        progress.is_bound = progress.mended > standing->mended &&
                            aggregate->replays.runs + aggregate->retries.runs > 1;
        progress.is_estimate = !standing->mended && figures->listed != summaries;
    }
    if (figures->totals == summaries && bad == summarised && !selection_names_rules(selection))
        progress.bad.rate = (Rate){bad, totals_lines(&summaries->totals[GROUP_ALL])};
    else if (figures->totals == &aggregate->records)
        progress.bad.rate = (Rate){bad, totals_lines(&aggregate->records.totals[GROUP_ALL])};
    else if (bad == figures->letters.count)
        progress.bad.rate = figures->letters.rate;
    progress.is_news = progress.mended || bad > figures->letters.count;
    return progress;
}

/* The period that was asked for, but no more than a fortnight of it after the last line. */
static void choose_charted_days(Figures *figures) {
    const Selection *selection = figures->aggregate->selection;
    Timeline seen = figures_times_seen(figures);
    int64_t last = day_of(seen.last);
    if (selection->since != NO_TIME || selection->until != NO_TIME) {
        int64_t end = day_of(selection_end(selection) - 1);
        last = end > last + TIMELINE_DAYS ? last + TIMELINE_DAYS : end > last ? end : last;
    }
    int64_t first = day_of(selection->since != NO_TIME ? selection->since : seen.first);
    figures->last_charted = last;
    figures->first_charted = !seen.dated                        ? last + 1
                             : last - first < MOST_DAYS_CHARTED ? first
                                                                : last - MOST_DAYS_CHARTED + 1;
}

static void fill_funnel(FunnelStep *funnel, const Totals *totals) {
    const uint64_t *reasons = totals->reasons;
    uint64_t accepted = reasons[REASON_NONE];
    funnel[0] = (FunnelStep){"lines", "Lines", totals_lines(totals)};
    funnel[1] = (FunnelStep){"judged", "Could be checked",
                             accepted + totals_of_verdict(totals, VERDICT_REJECTED)};
    funnel[2] = (FunnelStep){"structural", "Fit the schema",
                             accepted + reasons[REASON_RULE] + reasons[REASON_DUPLICATE_ID]};
    funnel[3] = (FunnelStep){"accepted", "Accepted", accepted};
}

Figures figures_of(Aggregate *aggregate, ReadCounts reading, Arena *arena) {
    Figures figures = {
        .aggregate = aggregate,
        .reading = reading,
        .listed =
            reading.records || !reading.summaries ? &aggregate->records : &aggregate->summaries,
        .totals = totals_for(aggregate, GROUP_ALL),
        .lacks_skipped_lines = aggregate->faults.skipped && !aggregate->has_good_lines &&
                               count_table_bad_lines(&aggregate->records) >
                                   count_table_bad_lines(&aggregate->summaries),
        .comparison = comparison_of(aggregate),
    };
    figures.letters = measure_letters(&figures, GROUP_ALL);
    if (figures.totals)
        fill_funnel(figures.funnel, &figures.totals->totals[GROUP_ALL]);
    list_groups(&figures, arena);
    list_days(&figures, arena);
    figures.causes = list_causes(&figures, false, arena);
    figures.audit = list_causes(&figures, true, arena);
    list_gone(&figures, arena);
    list_changes(&figures, arena);
    list_schemas(&figures, arena);
    figures.drift = drift_of(aggregate, &figures.comparison, arena);
    figures.progress = measure_progress(&figures);
    choose_charted_days(&figures);
    compare_rates(&figures);
    figures.scope = scope_in_words(&figures, arena);
    figures.failures = failures_in_words(&aggregate->faults, arena);
    figures.cautions = cautions_on(&figures, arena);
    figures.notes = notes_on(&figures, arena);
    return figures;
}

Timeline figures_times_seen(const Figures *figures) {
    Timeline seen = figures->aggregate->records.lines;
    const Timeline *runs = &figures->aggregate->summaries.lines;
    if (runs->dated) {
        timeline_add(&seen, PERIOD_SELECTED, runs->first, 0);
        timeline_add(&seen, PERIOD_SELECTED, runs->last, 0);
    }
    return seen;
}

uint64_t figures_lines_of_day(const Figures *figures, int64_t day) {
    const Day *known = figures->totals ? count_table_find_day(figures->totals, day) : NULL;
    return known ? known->lines : 0;
}
