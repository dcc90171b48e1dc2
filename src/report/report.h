/* jlsift-report: the weekly review of letters.
 *
 *   selection  which records and summaries were asked about
 *   standing   which letters have been mended since
 *   aggregate  keeps what the rest need, as it goes by:
 *                count_table, details  counts and examples by cause
 *                run_faults, damage    inputs that failed, and their letters
 *                member_history        which members records had
 *                letter_index          what a page can search
 *   figures    rates, trends, drift, advice, commands and notes, from the aggregate
 *   views      the figures for a terminal, as JSON, or as a page
 *   sum        summaries alone, added up
 *   extract    the letters themselves, in place of a report */
#ifndef JLSIFT_REPORT_REPORT_H
#define JLSIFT_REPORT_REPORT_H

#include "pipeline/record_reader.h"
#include "report/selection.h"
#include "report/standing.h"

typedef struct {
    const char *by;   /* or NULL */
    const char *html; /* the page's file, or NULL */
    bool json;
    bool redact;
    uint64_t top; /* 0 for each view's own default */
} ReportOptions;

/* With STATUS_FAILED it has filled `error`. */
Status report_run(const RecordFiles *files, const Selection *selection, Standing *standing,
                  const ReportOptions *options, Arena *arena, Error *error);

#endif
