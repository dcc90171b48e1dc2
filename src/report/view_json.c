#include "report/views.h"

#include "base/calendar.h"
#include "json/write.h"

static void open_element(Buffer *out) {
    json_write_comma(out);
    buffer_add_byte(out, '{');
}

static void put_time(Buffer *out, const char *name, int64_t time, Arena *arena) {
    if (time != NO_TIME)
        json_put_string(out, name, format_time(time, arena));
}

static void put_seen(Buffer *out, const Timeline *timeline, Arena *arena) {
    if (timeline->dated) {
        put_time(out, "first", timeline->first, arena);
        put_time(out, "last", timeline->last, arena);
    }
}

/* Nothing, if `whole` is 0. */
static void put_fraction(Buffer *out, const char *name, uint64_t part, uint64_t whole) {
    if (whole) {
        json_write_name(out, name);
        buffer_printf(out, "%.9g", (double)part / (double)whole);
    }
}

static void put_measure(Buffer *out, const char *name, Measure measure) {
    json_put_count(out, name, measure.count);
    put_fraction(out, "rate", measure.rate.count, measure.rate.lines);
}

static void put_verdicts(Buffer *out, const uint64_t *letters) {
    json_put_count(out, "rejected", letters[VERDICT_REJECTED]);
    json_put_count(out, "dead_letter", letters[VERDICT_DEAD_LETTER]);
}

static void put_totals(Buffer *out, const Figures *figures) {
    bool summarised = figures->totals == &figures->aggregate->summaries;
    json_put_open(out, "totals", '{');
    json_put_string(out, "from", summarised ? TEXT("summaries") : TEXT("records"));
    json_put_count(out, "runs", figures->aggregate->runs);
    for (size_t i = 0; i < FUNNEL_STEPS; i++)
        json_put_count(out, figures->funnel[i].name, figures->funnel[i].lines);
    json_put_count(out, "repaired", figures->totals->totals[GROUP_ALL].repaired);
    buffer_add_byte(out, '}');
}

static void put_reruns(Buffer *out, const char *name, const RerunCounts *reruns) {
    if (!reruns->runs)
        return;
    json_put_open(out, name, '{');
    json_put_count(out, "runs", reruns->runs);
    json_put_count(out, "tried", reruns->tried);
    json_put_count(out, "accepted", reruns->accepted);
    buffer_add_byte(out, '}');
}

static void put_comparison(Buffer *out, const Figures *figures, Arena *arena) {
    const PeriodPair *comparison = &figures->comparison;
    json_put_open(out, "periods", '{');
    put_time(out, "earlier", comparison->earlier, arena);
    put_time(out, "later", comparison->later, arena);
    put_time(out, "end", comparison->end, arena);
    put_fraction(out, "earlier_rate", figures->earlier_rate.count, figures->earlier_rate.lines);
    put_fraction(out, "later_rate", figures->later_rate.count, figures->later_rate.lines);
    buffer_add_byte(out, '}');
}

/* The groups' letters, or those of one cause. */
static void put_groups(Buffer *out, const Figures *figures, const CauseFigures *cause) {
    json_put_open(out, "groups", '[');
    for (size_t i = 0; i < figures->group_count; i++) {
        const GroupFigures *group = &figures->groups[i];
        open_element(out);
        json_put_string(out, "value", group->value);
        if (group->number == GROUP_OTHERS)
            json_put_boolean(out, "others", true);
        put_measure(out, "count", cause ? cause->groups[i] : group->letters);
        if (!cause && group->letters.rate.lines)
            json_put_count(out, "lines", group->letters.rate.lines);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_schemas(Buffer *out, const Figures *figures, size_t top) {
    json_put_open(out, "schemas", '[');
    for (size_t i = 0; i < at_most(figures->schema_count, top); i++) {
        const SchemaFigures *schema = &figures->schemas[i];
        open_element(out);
        json_put_string(out, "schema", schema->name);
        put_measure(out, "count", schema->letters);
        if (schema->letters.rate.lines)
            json_put_count(out, "lines", schema->letters.rate.lines);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_drift(Buffer *out, const DriftList *drift, size_t top, Arena *arena) {
    json_put_open(out, "drift", '[');
    for (const Drift *item = drift->items; item < drift->items + at_most(drift->count, top);
         item++) {
        Rate now = item->became ? item->became->now : item->now;
        open_element(out);
        json_put_string(out, "change", text_of(drift_names[item->kind]));
        json_put_string(out, "path", item->path);
        json_put_string(out, "to", item->became ? item->became->path : NO_TEXT);
        json_put_string(out, "schema", item->record->member.schema);
        json_put_boolean(out, "declared", item->record->member.declared);
        if (item->time != NO_TIME)
            json_put_string(out, "day", format_day(item->time, arena));
        put_fraction(out, "earlier_rate", item->before.count, item->before.lines);
        put_fraction(out, "later_rate", now.count, now.lines);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_days(Buffer *out, const Figures *figures, Arena *arena) {
    json_put_open(out, "days", '[');
    for (size_t i = 0; i < figures->day_count; i++) {
        const Day *day = figures->days[i];
        uint64_t lines = figures_lines_of_day(figures, day->day);
        open_element(out);
        json_put_string(out, "day", format_day(day->day * SECONDS_PER_DAY, arena));
        put_verdicts(out, day->letters);
        if (lines)
            json_put_count(out, "lines", lines);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_values(Buffer *out, const CauseFigures *cause) {
    json_put_open(out, "values", '[');
    for (size_t i = 0; i < cause->value_count; i++) {
        open_element(out);
        json_put_text(out, "value", buffer_text(&cause->values[i].text));
        json_put_count(out, "count", cause->values[i].count);
        if (cause->values[i].inherited)
            json_put_boolean(out, "at_least", true);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_examples(Buffer *out, const CauseDetails *details) {
    json_put_open(out, "examples", '[');
    for (size_t i = 0; i < details->example_count; i++) {
        const Example *example = &details->examples[i];
        open_element(out);
        json_put_string(out, "source", example->source);
        json_put_count(out, "line", example->line);
        json_put_text(out, "id", example->id);
        json_put_string(out, "message", example->message);
        json_put_string(out, example->excerpt.fault.data ? "before" : "text",
                        example->excerpt.before);
        json_put_string(out, "fault", example->excerpt.fault);
        json_put_string(out, "after", example->excerpt.after);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_name(Buffer *out, const CauseName *name) {
    json_put_string(out, "reason", cause_reason(name));
    json_put_string(out, "rule", name->rule);
    json_put_string(out, "path", name->path);
    json_put_string(out, "schema", name->schema);
    if (name->pooled)
        json_put_boolean(out, "others", true);
}

static void put_cause(Buffer *out, const Figures *figures, const CauseFigures *cause,
                      uint64_t records, Arena *arena) {
    open_element(out);
    put_name(out, &cause->name);
    put_measure(out, "count", cause->all);
    put_fraction(out, "share", cause->all.count, records);
    put_fraction(out, "schema_rate", cause->schema_rate.count, cause->schema_rate.lines);
    put_seen(out, &cause->entry->timeline, arena);
    put_time(out, "first_ever", cause->first_seen == INT64_MAX ? NO_TIME : cause->first_seen,
             arena);
    json_put_string(out, "trend", text_of(trend_names[cause->change.trend]));
    if (figures->comparison.possible) {
        json_put_count(out, "earlier", cause->change.counts.earlier);
        json_put_count(out, "later", cause->change.counts.later);
    }
    if (figures->group_count)
        put_groups(out, figures, cause);
    if (cause->entry->details.unverified && figures->listed == &figures->aggregate->records)
        json_put_count(out, "unverified", cause->entry->details.unverified);
    put_values(out, cause);
    put_examples(out, &cause->entry->details);
    json_put_string(out, "action", text_of(cause->advice.action));
    json_put_string(out, "next", cause->advice.text);
    json_put_string(out, "select", cause->commands.select);
    json_put_string(out, "replay", cause->commands.replay);
    if (cause->commands.selects_more)
        json_put_boolean(out, "selects_more", true);
    buffer_add_byte(out, '}');
}

static void put_causes(Buffer *out, const char *name, const Figures *figures, const CauseList *list,
                       size_t top, Arena *arena) {
    json_put_open(out, name, '[');
    for (size_t i = 0; i < at_most(list->count, top); i++)
        put_cause(out, figures, &list->items[i], list->records, arena);
    buffer_add_byte(out, ']');
}

static void put_gone(Buffer *out, const CauseList *gone, size_t top) {
    json_put_open(out, "gone", '[');
    for (size_t i = 0; i < at_most(gone->count, top); i++) {
        open_element(out);
        put_name(out, &gone->items[i].name);
        json_put_count(out, "earlier", gone->items[i].change.counts.earlier);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void put_failed_input(Buffer *out, const FailedInput *input, Arena *arena) {
    open_element(out);
    json_put_string(out, "source", input->source);
    json_put_string(out, "status", input->status);
    json_put_string(out, "message", input->message);
    if (input->withheld)
        json_put_boolean(out, "withheld", true);
    json_put_string(out, "stale", input->stale);
    put_time(out, "time", input->time, arena);
    json_put_count(out, "runs", input->runs);
    buffer_add_byte(out, '}');
}

static void put_faults(Buffer *out, const RunFaults *faults, size_t top, Arena *arena) {
    json_put_count(out, "unfinished_runs", faults->unfinished_runs);
    json_put_open(out, "inputs", '{');
    json_put_count(out, "count", faults->inputs);
    json_put_count(out, "failed", faults->failed);
    for (InputFault fault = 0; fault < INPUT_FAULT_COUNT; fault++)
        json_put_count(out, input_fault_names[fault], faults->counts[fault]);
    json_put_open(out, "failures", '[');
    for (size_t i = 0; i < at_most(faults->listed.count, top); i++)
        put_failed_input(out, failed_input_at(faults, i), arena);
    buffer_add(out, TEXT("]}"));
}

static void put_remarks(Buffer *out, const char *name, const TextList *remarks) {
    json_put_open(out, name, '[');
    for (size_t i = 0; i < remarks->count; i++) {
        json_write_comma(out);
        json_write_string(out, remarks->items[i]);
    }
    buffer_add_byte(out, ']');
}

void view_json(Buffer *out, const Figures *figures, size_t top, Arena *scratch) {
    const Aggregate *aggregate = figures->aggregate;
    buffer_add_byte(out, '{');
    json_put_count(out, "jlsift", RECORD_VERSION);
    json_put_string(out, "kind", TEXT("report"));
    if (figures->reading.summaries)
        put_faults(out, &aggregate->faults, top, scratch);
    put_time(out, "since", aggregate->selection->since, scratch);
    put_time(out, "until", aggregate->selection->until, scratch);
    put_seen(out, &figures->listed->lines, scratch);
    put_measure(out, "letters", figures->letters);
    put_verdicts(out, figures->listed->letters[GROUP_ALL]);
    json_put_count(out, "bad", figures->progress.bad.count);
    json_put_count(out, "mended", figures->progress.mended);
    json_put_count(out, "open", figures->progress.open);
    json_put_count(out, "audited", figures->audit.records);
    json_put_count(out, "duplicates", aggregate->repeats);
    json_put_count(out, "torn", figures->reading.torn);
    if (figures->totals)
        put_totals(out, figures);
    put_reruns(out, "replay", &aggregate->replays);
    put_reruns(out, "retry", &aggregate->retries);
    if (figures->comparison.possible)
        put_comparison(out, figures, scratch);
    json_put_string(out, "by", aggregate->by);
    if (aggregate->by.data)
        put_groups(out, figures, NULL);
    if (figures->schema_count)
        put_schemas(out, figures, top);
    if (figures->drift.was_counted)
        put_drift(out, &figures->drift, top, scratch);
    put_days(out, figures, scratch);
    json_put_string(out, "set_files", aggregate->commands.preamble);
    put_causes(out, "causes", figures, &figures->causes, top, scratch);
    put_causes(out, "audit", figures, &figures->audit, top, scratch);
    put_gone(out, &figures->gone, top);
    put_remarks(out, "cautions", &figures->cautions);
    put_remarks(out, "notes", &figures->notes);
    buffer_add(out, TEXT("}\n"));
}
