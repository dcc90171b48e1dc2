/* Reads a table's rows from a CSV or JSON Lines file. */
#ifndef JLSIFT_RULES_TABLE_FILE_H
#define JLSIFT_RULES_TABLE_FILE_H

#include "rules/rows.h"

typedef struct {
    Text key;      /* the name of the column or member */
    Text *numbers; /* the names of those that hold numbers */
    size_t number_count;
    char decimal_mark;    /* in a CSV file; 0 if the file itself must show it */
    const Map *spellings; /* its keys are how the rules spell columns */
} RowsOptions;

/* The columns borrow from `arena`. Free the rows even after a failure. */
bool table_file_load(Rows *rows, const char *path, const RowsOptions *options, Arena *arena,
                     Error *error);

/* The part of it that is in csv.c. */
bool table_file_read_csv(Rows *rows, Text text, const RowsOptions *options, Arena *arena,
                         Error *error);

#endif
