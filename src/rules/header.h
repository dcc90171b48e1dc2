/* Finds the header of a CSV file, and tells which column is which. */
#ifndef JLSIFT_RULES_HEADER_H
#define JLSIFT_RULES_HEADER_H

#include "rules/table_file.h"

typedef struct {
    Text name; /* as the rules spell it; empty if the header gives it none */
    bool is_number;
} Column;

typedef struct {
    char separator;
    size_t row_number;
    Column *columns;
    size_t width;      /* of `columns`: up to the last that has a name */
    size_t cell_count; /* with the unnamed ones after it */
    size_t key_column;
} Header;

/* The header is the one of the first rows that names the key and most of the numbers, under
 * whichever separator, and of those the widest; rows above it are a title. It borrows from `arena`
 * and the options. */
bool header_find(Header *header, Text text, const RowsOptions *options, Arena *arena, Error *error);

#endif
