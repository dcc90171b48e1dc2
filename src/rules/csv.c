/* A table's rows from a CSV file, as spreadsheets save it. */
#include "rules/cell.h"
#include "rules/header.h"
#include "rules/sheet.h"

enum { SHOWN_BYTES = 60 };

typedef struct {
    Header header;
    char decimal_mark;  /* 0 if nothing shows which it is */
    size_t decimal_row; /* the row that showed it, or 0 */
    Buffer scratch;
    Arena arena; /* of the row in hand */
    Rows *rows;
    Error *error;
    bool failed;
} Csv;

/* The cell as a JSON number, until the next call; or absent. */
static Text read_number(Csv *csv, Text cell, char decimal_mark) {
    buffer_clear(&csv->scratch);
    return cell_read_number(cell, decimal_mark, &csv->scratch) ? buffer_text(&csv->scratch)
                                                               : NO_TEXT;
}

/* The first number that can be read in only one way settles it for the file. */
static bool seek_decimal_mark(void *context, const SheetRow *row) {
    Csv *csv = context;
    if (row->number <= csv->header.row_number)
        return true;
    for (size_t c = 0; c < csv->header.width && c < row->width; c++) {
        if (!csv->header.columns[c].is_number)
            continue;
        bool with_point = read_number(csv, row->cells[c], '.').data;
        if (with_point != (read_number(csv, row->cells[c], ',').data != NULL)) {
            csv->decimal_mark = with_point ? '.' : ',';
            csv->decimal_row = row->number;
            return false;
        }
    }
    return true;
}

/* Where commas part the cells, 1.234 is the plain number that it looks like. */
static bool is_ambiguous(const Csv *csv, Text cell) {
    return !csv->decimal_mark && (text_find(cell, TEXT(",")) ||
                                  (csv->header.separator != ',' && text_find(cell, TEXT("."))));
}

static bool fail_number(Csv *csv, Text cell, Error *error) {
    Text shown = text_clip(cell, SHOWN_BYTES);
    char other_mark = csv->decimal_mark == ',' ? '.' : ',';
    if (!read_number(csv, cell, other_mark).data)
        return fail(
            error,
            "\"%.*s\" is not a number; the column can have no units, currency signs or notes",
            TEXT_ARG(shown));
    if (!csv->decimal_mark)
        return fail(error,
                    "\"%.*s\" could have a decimal mark or a thousands separator; give the table "
                    "\"decimal\": \".\" or \"decimal\": \",\"",
                    TEXT_ARG(shown));
    if (!csv->decimal_row)
        return fail(error, "\"%.*s\" is not a number with \"%c\" as the decimal mark",
                    TEXT_ARG(shown), csv->decimal_mark);
    return fail(error, "\"%.*s\" has \"%c\" as its decimal mark, but row %zu has \"%c\"",
                TEXT_ARG(shown), other_mark, csv->decimal_row, csv->decimal_mark);
}

static bool read_cell(Csv *csv, const Column *column, Text cell, Json *value, Error *error) {
    *value = json_scalar(JSON_NULL, NO_TEXT);
    if (!column->is_number) {
        *value = json_scalar(JSON_STRING, cell);
    } else if (cell.length) {
        Text number = read_number(csv, cell, csv->decimal_mark == ',' ? ',' : '.');
        if (!number.data || is_ambiguous(csv, cell)) {
            fail_number(csv, cell, error);
            return fail_within(error, "column \"%.*s\"", TEXT_ARG(column->name));
        }
        *value = json_scalar(JSON_NUMBER, arena_copy(&csv->arena, number));
    }
    return true;
}

static bool check_key(const Column *column, Text cell, Error *error) {
    if (!cell.length)
        return fail(error, "its key, \"%.*s\", is empty", TEXT_ARG(column->name));
    return !cell_is_abridged(cell) ||
           fail(error,
                "its key, %.*s, is a long number whose digits a spreadsheet has dropped; format "
                "the column as text, and save it again",
                TEXT_ARG(text_clip(cell, SHOWN_BYTES)));
}

static bool add_row(Csv *csv, const SheetRow *row, Error *error) {
    const Header *header = &csv->header;
    if (row->width > header->width && row->count > header->cell_count)
        return fail(error,
                    "it has %zu cells, and the header %zu; a cell that holds the separator "
                    "needs quotes",
                    row->count, header->cell_count);
    if (!check_key(&header->columns[header->key_column], sheet_cell(row, header->key_column),
                   error))
        return false;

    arena_reset(&csv->arena);
    Json *values = ARENA_ARRAY(&csv->arena, Json, row->width);
    const Json *key = values;
    size_t count = 0;
    for (size_t c = 0; c < header->width && c < row->width; c++) {
        if (!header->columns[c].name.length)
            continue;
        if (c == header->key_column)
            key = &values[count];
        if (!read_cell(csv, &header->columns[c], row->cells[c], &values[count++], error))
            return false;
    }
    return rows_add(csv->rows, key, values, count, row->number, error);
}

static bool visit_row(void *context, const SheetRow *row) {
    Csv *csv = context;
    csv->failed = row->number > csv->header.row_number && !add_row(csv, row, csv->error);
    return !csv->failed || fail_within(csv->error, "row %zu", row->number);
}

static void add_columns(Rows *rows, const Header *header, Arena *arena) {
    rows->blanks = ARENA_ARRAY(arena, Json, header->width);
    for (const Column *column = header->columns; column < header->columns + header->width;
         column++) {
        if (!column->name.length)
            continue;
        rows->blanks[rows->column_count] =
            json_scalar(column->is_number ? JSON_NULL : JSON_STRING, TEXT(""));
        *ARENA_PUSH(arena, rows->columns, rows->column_count) = arena_copy(arena, column->name);
    }
}

bool table_file_read_csv(Rows *rows, Text text, const RowsOptions *options, Arena *arena,
                         Error *error) {
    Arena header_arena = {0};
    Csv csv = {.decimal_mark = options->decimal_mark, .rows = rows, .error = error};
    bool ok = header_find(&csv.header, text, options, &header_arena, error);
    if (ok && options->number_count && !csv.decimal_mark)
        ok = sheet_read(text, csv.header.separator, seek_decimal_mark, &csv, error);
    if (ok) {
        add_columns(rows, &csv.header, arena);
        ok = sheet_read(text, csv.header.separator, visit_row, &csv, error) && !csv.failed;
    }
    buffer_free(&csv.scratch);
    arena_free(&csv.arena);
    arena_free(&header_arena);
    return ok;
}
