#include "report/report.h"

#include "io/output.h"
#include "report/sum.h"
#include "report/views.h"

enum { TOP_IN_TERMINAL = 20, TOP_IN_PAGE = 500 };

typedef struct {
    const ReportOptions *options;
    Aggregate aggregate;
    Sum sum;
    ReadCounts reading;
} Report;

static bool belongs_in_sum(const Selection *selection, const RecordItem *item) {
    const Summary *summary = &item->summary;
    return item->kind == STORED_SUMMARY &&
           selection_period(selection, time_of(summary->time)) == PERIOD_SELECTED &&
           selection_has_labels(selection, &summary->labels, NULL, item->arena);
}

static bool add_item(void *context, const RecordItem *item, Error *error) {
    (void)error;
    Report *report = context;
    aggregate_add(&report->aggregate, item);
    if (report->options->json && belongs_in_sum(report->aggregate.selection, item))
        sum_add(&report->sum, &item->summary, report->options->redact, item->arena);
    return true;
}

/* A sum has no place for groups, or for a choice among causes or lines. */
static bool wants_sum(const Report *report) {
    const Selection *selection = report->aggregate.selection;
    return report->options->json && report->reading.records == 0 && report->reading.summaries &&
           !report->options->by && !selection_names_causes(selection) &&
           !selection_names_lines(selection) && !selection->accepted;
}

static void write_sum(Buffer *out, Report *report) {
    const Aggregate *aggregate = &report->aggregate;
    if (aggregate->runs && aggregate->replays.runs + aggregate->retries.runs)
        diag_warn("the sum counts some lines twice: it has summaries of replay or retry in it");
    if (report->reading.status != STATUS_OK || report->reading.torn)
        sum_note_lost_part(&report->sum);
    summary_write(out, &report->sum.summary);
}

static bool write_views(Report *report, Arena *arena, Error *error) {
    const ReportOptions *options = report->options;
    Figures figures = figures_of(&report->aggregate, report->reading, arena);
    size_t top = (size_t)options->top;
    Buffer out = {0};
    bool written = true;
    if (options->html) {
        view_page(&out, &figures, top ? top : TOP_IN_PAGE, arena);
        written = output_save(options->html, OUTPUT_REPLACE_PRIVATE, buffer_text(&out), error);
        buffer_clear(&out);
    }
    if (wants_sum(report))
        write_sum(&out, report);
    else if (options->json)
        view_json(&out, &figures, top ? top : SIZE_MAX, arena);
    else if (!options->html)
        view_terminal(&out, &figures, top ? top : TOP_IN_TERMINAL, arena);
    if (written && out.length)
        written = output_save("-", OUTPUT_REPLACE, buffer_text(&out), error);
    buffer_free(&out);
    return written;
}

Status report_run(const RecordFiles *files, const Selection *selection, Standing *standing,
                  const ReportOptions *options, Arena *arena, Error *error) {
    Report *report = ARENA_NEW(arena, Report);
    *report = (Report){
        options,
        {selection, text_of(options->by), options->redact, options->html != NULL, standing}};
    report->aggregate.index = (LetterIndex){options->redact, text_of(options->by)};
    bool was_read = records_read(files, add_item, report, &report->reading, error);
    aggregate_finish(&report->aggregate);
    bool written = was_read && write_views(report, arena, error);
    aggregate_free(&report->aggregate);
    summary_free(&report->sum.summary);
    return written ? report->reading.status : STATUS_FAILED;
}
