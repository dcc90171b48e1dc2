#include "report/words.h"

#include <inttypes.h>

#include "display/numbers.h"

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
        buffer_printf(&out, "First seen %s, last %s", format_minute(timeline->first, arena).data,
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
    if (!figures->earlier_rate.lines)
        return TEXT("");
    if (figures->aggregate->selection->since != NO_TIME &&
        figures->later_rate.count == figures->letters.rate.count &&
        figures->later_rate.lines == figures->letters.rate.lines)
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
    return arena_printf(arena, "and %s more; %s", format_count(more, arena).data,
                        faults->unlisted ? "the summaries list them all" : "--top shows more");
}

Text format_origin(const Example *example, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_add(&out, example->source);
    buffer_printf(&out, ":%" PRIu64, example->line);
    if (example->id.data)
        buffer_printf(&out, " (id %.*s)", TEXT_ARG(example->id));
    return buffer_text(&out);
}
