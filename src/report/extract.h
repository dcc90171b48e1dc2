/* Prints letters, or the lines that they hold, in place of a report on them. */
#ifndef JLSIFT_REPORT_EXTRACT_H
#define JLSIFT_REPORT_EXTRACT_H

#include "pipeline/record_reader.h"
#include "report/selection.h"

typedef struct {
    bool raw;    /* the original lines, not the letters */
    bool invert; /* all that is not a selected letter, even what is no letter at all */
} ExtractOptions;

/* Writes to standard output, each key once. With STATUS_FAILED it has filled
 * `error`. */
Status extract_letters(const RecordFiles *files, const Selection *selection, ExtractOptions options,
                       Error *error);

#endif
