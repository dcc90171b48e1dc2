/* The cells of a CSV file, through libcsv. */
#ifndef JLSIFT_RULES_SHEET_H
#define JLSIFT_RULES_SHEET_H

#include "base/arena.h"

typedef struct {
    Text *cells;   /* trimmed */
    size_t width;  /* up to the last cell that is not empty; at least 1 */
    size_t count;  /* with the empty ones after it */
    size_t number; /* as a spreadsheet counts, from 1 */
} SheetRow;

/* The row lasts only for the call. Returns whether to go on. */
typedef bool SheetVisitor(void *context, const SheetRow *row);

/* Visits the rows that are not empty. It fails, and names the row, if it meets a stray quote. */
bool sheet_read(Text text, char separator, SheetVisitor *visit, void *context, Error *error);

/* Empty past the row's end. */
static inline Text sheet_cell(const SheetRow *row, size_t column) {
    return column < row->width ? row->cells[column] : TEXT("");
}

#endif
