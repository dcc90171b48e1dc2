/* A table's rows from a CSV file, as spreadsheets save it. */
#include "rules/cell.h"
#include "rules/header.h"
#include "rules/sheet.h"

enum { SHOWN_BYTES = 60 };

typedef struct {
    Header header;
    Sheet sheet;        /* the rows below the header */
    char decimal_mark;  /* 0 if nothing shows which it is */
    size_t decimal_row; /* the row that showed it, or 0 */
    Buffer scratch;
    Arena *arena; /* of the table */
} Csv;

/* The cell as a JSON number, until the next call; or absent. */
static Text read_number(Csv *csv, Text cell, char decimal_mark) {
    buffer_clear(&csv->scratch);
    return cell_read_number(cell, decimal_mark, &csv->scratch) ? buffer_text(&csv->scratch)
                                                               : NO_TEXT;
}

/* The first number that can be read in only one way settles it for the file. */
static void find_decimal_mark(Csv *csv) {
    for (size_t r = 0; r < csv->sheet.count; r++)
        for (size_t c = 0; c < csv->header.width; c++) {
            if (!csv->header.columns[c].is_number)
                continue;
            Text cell = sheet_cell(&csv->sheet.rows[r], c);
            bool with_point = read_number(csv, cell, '.').data;
            if (with_point != (read_number(csv, cell, ',').data != NULL)) {
                csv->decimal_mark = with_point ? '.' : ',';
                csv->decimal_row = csv->sheet.rows[r].number;
                return;
            }
        }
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
        *value = json_scalar(JSON_STRING, arena_copy(csv->arena, cell));
    } else if (cell.length) {
        Text number = read_number(csv, cell, csv->decimal_mark == ',' ? ',' : '.');
        if (!number.data || is_ambiguous(csv, cell)) {
            fail_number(csv, cell, error);
            return fail_within(error, "column \"%.*s\"", TEXT_ARG(column->name));
        }
        *value = json_scalar(JSON_NUMBER, arena_copy(csv->arena, number));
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

static bool add_row(Rows *rows, Csv *csv, const SheetRow *row, Error *error) {
    const Header *header = &csv->header;
    if (row->width > header->width && row->count > header->cell_count)
        return fail(error,
                    "it has %zu cells, and the header %zu; a cell that holds the separator "
                    "needs quotes",
                    row->count, header->cell_count);
    if (!check_key(&header->columns[header->key_column], sheet_cell(row, header->key_column),
                   error))
        return false;

    Json *object = ARENA_ARRAY(csv->arena, Json, 1 + 2 * rows->column_count);
    *object = (Json){.type = JSON_OBJECT, .span = 1};
    const Json *key = object;
    for (size_t c = 0; c < header->width; c++) {
        if (!header->columns[c].name.length)
            continue;
        Json *member = object + object->span;
        member[0] = json_scalar(JSON_STRING, rows->columns[object->length++]);
        if (!read_cell(csv, &header->columns[c], sheet_cell(row, c), &member[1], error))
            return false;
        if (c == header->key_column)
            key = &member[1];
        object->span += 2;
    }
    return rows_add(rows, key, (Row){object, row->number}, "row", csv->arena, error);
}

static bool add_rows(Rows *rows, Csv *csv, Error *error) {
    while (csv->sheet.count && csv->sheet.rows->number <= csv->header.row_number)
        csv->sheet = (Sheet){csv->sheet.rows + 1, csv->sheet.count - 1};
    for (size_t c = 0; c < csv->header.width; c++) {
        Text name = arena_copy(csv->arena, csv->header.columns[c].name);
        if (name.length)
            *ARENA_PUSH(csv->arena, rows->columns, rows->column_count) = name;
    }
    if (!csv->decimal_mark)
        find_decimal_mark(csv);
    for (size_t r = 0; r < csv->sheet.count; r++)
        if (!add_row(rows, csv, &csv->sheet.rows[r], error))
            return fail_within(error, "row %zu", csv->sheet.rows[r].number);
    return true;
}

bool rows_read_csv(Rows *rows, Text text, const RowsOptions *options, Arena *arena, Error *error) {
    Arena cells = {0};
    Csv csv = {.decimal_mark = options->decimal_mark, .arena = arena};
    bool ok = header_find(&csv.header, text, options, &cells, error) &&
              sheet_read(&csv.sheet, text, csv.header.separator, &cells, error) &&
              add_rows(rows, &csv, error);
    buffer_free(&csv.scratch);
    arena_free(&cells);
    return ok;
}
