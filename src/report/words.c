#include "report/words.h"

#include <inttypes.h>

#include "display/numbers.h"

Text progress_in_words(const Progress *progress, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_printf(&out, "%s bad", counted(progress->bad.count, "line was", "lines were", arena));
    if (progress->bad.rate.lines)
        buffer_printf(&out, ", %s of all lines", format_rate(progress->bad.rate, arena).data);
    buffer_printf(&out, ": %s%s mended, %s%s open", progress->is_bound ? "at most " : "",
                  format_count(progress->mended, arena).data, progress->is_bound ? "at least " : "",
                  format_count(progress->open, arena).data);
    if (progress_elsewhere(progress))
        buffer_printf(&out, ", %s not in these files",
                      format_count(progress_elsewhere(progress), arena).data);
    buffer_add_byte(&out, '.');
    return buffer_text(&out);
}

Text change_in_words(const CauseFigures *cause, Arena *arena) {
    Periods counts = cause->change.counts;
    const char *later = counted(counts.later, "line", "lines", arena);
    if (!counts.earlier)
        return text_of(later);
    return arena_printf(arena, "%s, against %s before", later,
                        format_count(counts.earlier, arena).data);
}

Text drift_title(const Drift *drift, Arena *arena) {
    Buffer title = buffer_in(arena);
    buffer_add(&title, abbreviate(drift->path, LONGEST_NAME, arena));
    if (drift->record->member.schema.data)
        buffer_printf(&title, " in %.*s", TEXT_ARG(drift->record->member.schema));
    return buffer_text(&title);
}

static const char *named_day(int64_t time, Arena *arena) {
    static const char *const names[] = {"Thursday", "Friday",  "Saturday", "Sunday",
                                        "Monday",   "Tuesday", "Wednesday"};
    int64_t weekday = (day_of(time) % DAYS_PER_WEEK + DAYS_PER_WEEK) % DAYS_PER_WEEK;
    return arena_printf(arena, "%s %.*s", names[weekday], TEXT_ARG(format_day(time, arena))).data;
}

Text drift_in_words(const Drift *drift, Arena *arena) {
    const char *before = format_rate(drift->before, arena).data,
               *now = format_rate(drift->now, arena).data;
    const Drift *new = drift->became;
    Buffer out = buffer_in(arena);
    if (drift->kind == DRIFT_UNDECLARED)
        return arena_printf(arena, "is in %s of records, and not in the schema", now);
    if (drift->kind == DRIFT_NEW)
        return arena_printf(arena, "began on %s, and is in %s of records%s",
                            named_day(drift->time, arena), now,
                            drift->record->member.declared ? "" : "; the schema does not name it");
    if (drift->time == NO_TIME)
        buffer_printf(&out, "is in %s of records, and was in %s", now, before);
    else
        buffer_printf(&out, "stopped on %s", named_day(drift->time, arena));
    if (new) {
        buffer_add_string(&out, new->time == drift->time ? ", when " : "; ");
        buffer_add(&out, abbreviate(new->path, LONGEST_NAME, arena));
        buffer_printf(&out, " began%s%s", new->time == drift->time ? "" : " on ",
                      new->time == drift->time ? "" : named_day(new->time, arena));
    }
    if (drift->time != NO_TIME)
        buffer_printf(&out, "; it was in %s of records", before);
    return buffer_text(&out);
}

Text without_id_in_words(uint64_t count, Arena *arena) {
    return arena_printf(arena,
                        "%s no id; a line that does not parse has none. To search the lines' text, "
                        "use jlsift-report --raw FILE... | grep TEXT.",
                        counted(count, "letter has", "letters have", arena));
}

Text more_in_words(uint64_t count, Arena *arena) {
    return arena_printf(arena, "and %s more; --top shows more", format_count(count, arena).data);
}

Text size_in_words(const CauseFigures *cause, const CauseList *list, Arena *arena) {
    Buffer out = buffer_in(arena);
    if (cause->name.reason == REASON_NONE)
        buffer_printf(&out, "%s", counted(cause->all.count, "line", "lines", arena));
    else
        buffer_printf(&out, "%s, a share of %s",
                      counted(cause->all.count, "letter", "letters", arena),
                      format_share(cause->all.count, list->records, arena).data);
    if (cause->all.rate.lines)
        buffer_printf(&out, "; %s of all lines", format_rate(cause->all.rate, arena).data);
    if (cause->schema_rate.lines)
        buffer_printf(&out, ", and %s of its schema's",
                      format_rate(cause->schema_rate, arena).data);
    buffer_add_byte(&out, '.');
    return buffer_text(&out);
}

static Text periods_in_words(const Figures *figures, Text later, Text earlier, Arena *arena) {
    bool chosen = figures->aggregate->selection->since != NO_TIME;
    return arena_printf(arena, "%.*s in %s, %.*s in the %s before", TEXT_ARG(later),
                        chosen ? "this period" : "the last 7 days", TEXT_ARG(earlier),
                        chosen ? "one" : "7");
}

Text history_in_words(const CauseFigures *cause, const Figures *figures, Arena *arena) {
    const Timeline *timeline = &cause->entry->timeline;
    Periods counts = cause->change.counts;
    Buffer out = buffer_in(arena);
    if (timeline->dated)
        buffer_printf(&out, "First seen %s, last %s", format_minute(cause->first_seen, arena).data,
                      format_minute(timeline->last, arena).data);
    if (figures->comparison.possible)
        buffer_printf(&out, "%s%s", out.length ? "; " : "",
                      periods_in_words(figures, format_count(counts.later, arena),
                                       format_count(counts.earlier, arena), arena)
                          .data);
    if (out.length)
        buffer_add_byte(&out, '.');
    return buffer_text(&out);
}

Text rates_in_words(const Figures *figures, Arena *arena) {
    Rate shown = figures->progress.is_news ? figures->progress.bad.rate : figures->letters.rate;
    if (!figures->earlier_rate.lines)
        return TEXT("");
    if (figures->aggregate->selection->since != NO_TIME &&
        figures->later_rate.count == shown.count && figures->later_rate.lines == shown.lines)
        return arena_printf(arena, "%s in the period before",
                            format_rate(figures->earlier_rate, arena).data);
    return periods_in_words(figures, format_rate(figures->later_rate, arena),
                            format_rate(figures->earlier_rate, arena), arena);
}

Text format_rate(Rate rate, Arena *arena) {
    return format_share(rate.count, rate.lines, arena);
}

Text format_value_count(const CommonValue *value, Arena *arena) {
    return arena_printf(arena, "%s%s", format_count(value->count, arena).data,
                        value->inherited ? "+" : "");
}

Text failure_in_words(const FailedInput *input, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_add(&out, text_is(input->status, "ok") ? TEXT("read whole") : input->status);
    if (input->message.length)
        buffer_printf(&out, ": %.*s", TEXT_ARG(input->message));
    if (input->withheld)
        buffer_add_string(&out, "; no output was written");
    if (input->stale.data)
        buffer_printf(&out, "; %.*s is stale", TEXT_ARG(input->stale));
    if (input->time != NO_TIME && input->runs > 1)
        buffer_printf(&out, " (%s, the last at %s)", counted(input->runs, "run", "runs", arena),
                      format_minute(input->time, arena).data);
    else if (input->time != NO_TIME)
        buffer_printf(&out, " (%s)", format_minute(input->time, arena).data);
    return buffer_text(&out);
}

Text more_failures_in_words(const RunFaults *faults, size_t shown, Arena *arena) {
    uint64_t more = faults->listed.count - shown + faults->unlisted;
    if (!more)
        return NO_TEXT;
    if (!faults->unlisted)
        return more_in_words(more, arena);
    return arena_printf(arena, "and %s more; the summaries list them all",
                        format_count(more, arena).data);
}

Text format_origin(const Example *example, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_add(&out, example->source);
    buffer_printf(&out, ":%" PRIu64, example->line);
    if (example->id.data)
        buffer_printf(&out, " (id %.*s)", TEXT_ARG(example->id));
    return buffer_text(&out);
}
