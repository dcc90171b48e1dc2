/* The page's pictures, as inline SVG. They are placed in percentages, so that they fit any width
 * while their text keeps its size; page.css colours them. */
#ifndef JLSIFT_REPORT_CHART_H
#define JLSIFT_REPORT_CHART_H

#include "report/figures.h"

/* A bar that is as full as `part` is of `whole`. */
void chart_bar(Buffer *out, uint64_t part, uint64_t whole);

/* The last fortnight, small enough for a line of text. */
void chart_fortnight(Buffer *out, const Figures *figures, const Timeline *timeline);

/* Letters on each charted day, of which there is at least one, and a key to the colours. */
void chart_days(Buffer *out, const Figures *figures, Arena *scratch);

#endif
