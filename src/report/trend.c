#include "report/trend.h"

#include "base/calendar.h"

const char *const trend_names[TREND_COUNT] = {
    [TREND_NEW] = "new", [TREND_GROWING] = "growing", [TREND_GONE] = "gone"};

Periods periods_of(const Aggregate *aggregate, const PeriodPair *comparison,
                   const Timeline *timeline) {
    if (aggregate->selection->since != NO_TIME)
        return (Periods){timeline->before, timeline->selected};
    return (Periods){timeline_sum(timeline, comparison->last_day - DAYS_PER_WEEK, DAYS_PER_WEEK),
                     timeline_sum(timeline, comparison->last_day, DAYS_PER_WEEK)};
}

static bool in_both(Periods counts) {
    return counts.earlier && counts.later;
}

static Periods days_with_records(const Aggregate *aggregate, const PeriodPair *comparison) {
    Timeline days = {0};
    for (size_t i = 0; i < aggregate->records.days.count; i++) {
        const Day *day = aggregate->records.days.entries[i].value;
        for (Period period = PERIOD_BEFORE; period <= PERIOD_SELECTED; period++)
            timeline_add(&days, period, day->day * SECONDS_PER_DAY, day->in_period[period]);
    }
    return periods_of(aggregate, comparison, &days);
}

PeriodPair comparison_of(const Aggregate *aggregate) {
    const Selection *selection = aggregate->selection;
    const Timeline *records = &aggregate->records.lines, *summaries = &aggregate->summaries.lines;
    PeriodPair comparison = {.last_day = records->last_day > summaries->last_day
                                             ? records->last_day
                                             : summaries->last_day};
    if (selection->since != NO_TIME) {
        comparison.earlier = selection_earliest(selection);
        comparison.later = selection->since;
        comparison.end = selection_end(selection);
    } else {
        comparison.end = (comparison.last_day + 1) * SECONDS_PER_DAY;
        comparison.later = comparison.end - DAYS_PER_WEEK * SECONDS_PER_DAY;
        comparison.earlier = comparison.later - DAYS_PER_WEEK * SECONDS_PER_DAY;
    }
    Periods recorded = periods_of(aggregate, &comparison, records);
    Periods summarised = periods_of(aggregate, &comparison, summaries);
    comparison.possible =
        (recorded.earlier || summarised.earlier) && (recorded.later || summarised.later);
    comparison.days = days_with_records(aggregate, &comparison);
    return comparison;
}

static double predicted(Periods counts, Periods volume) {
    return (double)counts.earlier * (double)volume.later / (double)volume.earlier;
}

/* By a quarter, and by twice the spread that chance gives a count of that size. */
static bool has_grown(Periods counts, Periods volume) {
    double expected = predicted(counts, volume), excess = (double)counts.later - expected;
    return excess >= 2 && excess >= expected / 4 && excess * excess >= 4 * expected;
}

/* Four is where none at all is twice that spread below. */
static bool has_gone(Periods counts, Periods volume) {
    return counts.later == 0 && predicted(counts, volume) >= 4;
}

static bool is_older(const CauseEntry *cause, const PeriodPair *comparison) {
    return cause && (cause->timeline.before ||
                     (cause->timeline.dated && cause->timeline.first < comparison->later));
}

/* Summaries outlive letters, so they are the better source where both periods have some. But
 * they count a repair on letters too, and so not what the audit records count. */
TrendResult change_of(const Aggregate *aggregate, const PeriodPair *comparison,
                      const CauseEntry *recorded, const CauseEntry *summarised) {
    Periods volume = periods_of(aggregate, comparison, &aggregate->summaries.lines);
    const CauseEntry *cause = summarised;
    if (recorded && (!summarised || !in_both(volume) || recorded->name.is_repair)) {
        cause = recorded;
        if (recorded->name.reason != REASON_NONE || !in_both(volume))
            volume = aggregate->has_good_lines
                         ? periods_of(aggregate, comparison, &aggregate->records.lines)
                         : comparison->days;
    }
    Periods counts = periods_of(aggregate, comparison, &cause->timeline);
    TrendResult change = {TREND_NONE, counts};
    if (!comparison->possible)
        return change;
    bool is_known = is_older(recorded, comparison) || is_older(summarised, comparison);
    bool is_recorded_now = recorded && periods_of(aggregate, comparison, &recorded->timeline).later;
    if (counts.later && !is_known)
        change.trend = TREND_NEW;
    else if (in_both(volume) && is_older(cause, comparison) && has_grown(counts, volume))
        change.trend = TREND_GROWING;
    else if (in_both(volume) && !is_recorded_now && has_gone(counts, volume))
        change.trend = TREND_GONE;
    return change;
}
