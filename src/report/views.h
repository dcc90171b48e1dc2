/* The three ways to show a report. Each gives at most `top` causes of letters, and as many of
 * accepted lines and of failed inputs. */
#ifndef JLSIFT_REPORT_VIEWS_H
#define JLSIFT_REPORT_VIEWS_H

#include "report/figures.h"

typedef void View(Buffer *out, const Figures *figures, size_t top, Arena *scratch);

View view_terminal; /* has no control codes but newlines */
View view_json;     /* one line */
View view_page;     /* self-contained HTML */

static inline size_t causes_shown(const CauseList *list, size_t top) {
    return list->count < top ? list->count : top;
}

static inline size_t failures_shown(const RunFaults *faults, size_t top) {
    return faults->listed.count < top ? faults->listed.count : top;
}

/* Values that each came once tell no more than the examples do. */
static inline bool has_common_value(const CauseFigures *cause) {
    return cause->value_count && cause->values[0].count > 1;
}

#endif
