#include "rules/sheet.h"

#include <csv.h>

#include "base/memory.h"
#include "rules/cell.h"

enum { CELL_GROWTH = 64 << 10 };

typedef struct {
    Sheet *sheet;
    Arena *arena;
    SheetRow row;
    bool after_carriage_return;
} SheetReader;

static void on_cell(void *bytes, size_t length, void *context) {
    SheetReader *reader = context;
    Text cell =
        arena_copy(reader->arena, cell_unwrap(cell_trim((Text){bytes ? bytes : "", length})));
    *ARENA_PUSH(reader->arena, reader->row.cells, reader->row.count) = cell;
    if (cell.length)
        reader->row.width = reader->row.count;
}

/* libcsv reports the two halves of a CRLF as the ends of two rows. */
static void on_row_end(int end, void *context) {
    SheetReader *reader = context;
    bool second_half = end == '\n' && reader->after_carriage_return && !reader->row.count;
    reader->after_carriage_return = end == '\r';
    if (reader->row.width)
        *ARENA_PUSH(reader->arena, reader->sheet->rows, reader->sheet->count) = reader->row;
    reader->row = (SheetRow){.number = reader->row.number + !second_half};
}

bool sheet_read(Sheet *sheet, Text text, char separator, Arena *arena, Error *error) {
    *sheet = (Sheet){0};
    SheetReader reader = {.sheet = sheet, .arena = arena, .row.number = 1};
    struct csv_parser parser;
    /* Strictly, since a stray quote would otherwise swallow the rows after it. */
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, CELL_GROWTH);
    bool whole =
        csv_parse(&parser, text.data, text.length, on_cell, on_row_end, &reader) == text.length &&
        csv_fini(&parser, on_cell, on_row_end, &reader) == 0;
    if (!whole && csv_error(&parser) != CSV_EPARSE)
        memory_exhausted();
    csv_free(&parser);
    return whole || fail(error,
                         "row %zu: a quote is out of place or not closed; put the whole cell in "
                         "quotes, and double each quote within it",
                         reader.row.number);
}
