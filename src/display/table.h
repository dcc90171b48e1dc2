/* Tables for a terminal, aligned by display width. No control code in a cell gets through. */
#ifndef JLSIFT_DISPLAY_TABLE_H
#define JLSIFT_DISPLAY_TABLE_H

#include "base/buffer.h"

/* Set the first three members, and leave the rest zero. A heading is a row like any other. */
typedef struct {
    Arena *arena;          /* holds the cells */
    const char *alignment; /* 'l' or 'r' for each column; the last also serves all further ones */
    size_t widest;         /* a wider cell is cut, and ends in an ellipsis; 0 for no limit */
    struct TableCell *cells;
    size_t cell_count;
    size_t column; /* of the next cell */
    size_t *widths;
    size_t column_count;
} TextTable;

/* These add a cell to the row, and copy its text. */
void table_add(TextTable *table, Text text);
void table_add_count(TextTable *table, uint64_t count);
void table_printf(TextTable *table, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a cell for each of the tab-separated headings, and ends the row. */
void table_add_headings(TextTable *table, const char *headings);

/* A row may have fewer cells than others. */
void table_end_row(TextTable *table);

/* Appends the rows, with two spaces between columns and none at the end of a line. */
void table_write(Buffer *out, const TextTable *table, size_t indent);

/* The columns that valid UTF-8 takes on a terminal. */
size_t display_width(Text text);

#endif
