/* jlsift-report: the weekly review of letters.
 *
 *   selection  which records and summaries were asked about
 *   aggregate  counts them by cause, with each cause's examples and timeline; run_faults and damage
 *              keep what summaries say of inputs that failed
 *   figures    rates, trends, advice and notes, from the aggregate
 *   views      the figures for a terminal, as JSON, or as a page
 *   sum        summaries alone, added up
 *   extract    the letters themselves, in place of a report */
#ifndef JLSIFT_REPORT_REPORT_H
#define JLSIFT_REPORT_REPORT_H

#include "io/path.h"
#include "report/selection.h"

typedef struct {
    const char *by;   /* or NULL */
    const char *html; /* the page's file, or NULL */
    bool json;
    bool redact;
    uint64_t top; /* 0 for each view's own default */
} ReportOptions;

/* With STATUS_FAILED it has filled `error`. */
Status report_run(const FileList *files, const Selection *selection, const ReportOptions *options,
                  Arena *arena, Error *error);

#endif
