/* The three ways to show a report. Each gives at most `top` items of each list. */
#ifndef JLSIFT_REPORT_VIEWS_H
#define JLSIFT_REPORT_VIEWS_H

#include "report/figures.h"

typedef void View(Buffer *out, const Figures *figures, size_t top, Arena *scratch);

View view_terminal; /* has no control codes but newlines */
View view_json;     /* one line */
View view_page;     /* self-contained HTML */

static inline size_t at_most(size_t count, size_t top) {
    return count < top ? count : top;
}

/* Values that each came once tell no more than the examples do. */
static inline bool has_common_value(const CauseFigures *cause) {
    return cause->value_count && cause->values[0].count > 1;
}

#endif
