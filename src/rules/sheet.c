#include "rules/sheet.h"

#include <csv.h>

#include "base/memory.h"
#include "base/recovery.h"
#include "rules/cell.h"

enum { CELL_GROWTH = 64 << 10, PIECE_SIZE = 16 << 10 };

typedef struct {
    SheetVisitor *visit;
    void *context;
    bool stopped;
    Arena arena; /* of the row */
    SheetRow row;
    bool after_carriage_return;
} SheetReader;

static void on_cell(void *bytes, size_t length, void *context) {
    SheetReader *reader = context;
    Text cell =
        arena_copy(&reader->arena, cell_unwrap(cell_trim((Text){bytes ? bytes : "", length})));
    *ARENA_PUSH(&reader->arena, reader->row.cells, reader->row.count) = cell;
    if (cell.length)
        reader->row.width = reader->row.count;
}

/* libcsv reports the two halves of a CRLF as the ends of two rows. */
static void on_row_end(int end, void *context) {
    SheetReader *reader = context;
    bool second_half = end == '\n' && reader->after_carriage_return && !reader->row.count;
    reader->after_carriage_return = end == '\r';
    if (reader->row.width && !reader->stopped)
        reader->stopped = !reader->visit(reader->context, &reader->row);
    reader->row = (SheetRow){.number = reader->row.number + !second_half};
    arena_reset(&reader->arena);
}

static void release(void *parser) {
    csv_free(parser);
}

/* A quote within a cell that does not start with one, as in 32" or ="007", is plain text. */
static bool pass_plain_quote(struct csv_parser *parser, const char *quote, SheetReader *reader) {
    if (csv_error(parser) != CSV_EPARSE || parser->quoted)
        return false;
    int options = csv_get_opts(parser);
    csv_set_opts(parser, (unsigned char)(options & ~CSV_STRICT));
    size_t taken = csv_parse(parser, quote, 1, on_cell, on_row_end, reader);
    csv_set_opts(parser, (unsigned char)options);
    return taken;
}

/* In pieces, since a callback cannot stop libcsv. */
static bool parse(struct csv_parser *parser, Text text, SheetReader *reader) {
    for (size_t size; text.length && !reader->stopped; text = text_from(text, size)) {
        size = text.length < PIECE_SIZE ? text.length : PIECE_SIZE;
        size_t taken = csv_parse(parser, text.data, size, on_cell, on_row_end, reader);
        if (taken < size && !pass_plain_quote(parser, text.data + taken, reader))
            return reader->stopped;
        size = taken + (taken < size);
    }
    return reader->stopped || csv_fini(parser, on_cell, on_row_end, reader) == 0;
}

bool sheet_read(Text text, char separator, SheetVisitor *visit, void *context, Error *error) {
    SheetReader reader = {visit, context, .row.number = 1};
    struct csv_parser parser;
    /* Strictly, since a stray quote would otherwise swallow the rows after it. */
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    recovery_note(&parser, release);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, CELL_GROWTH);
    bool whole = parse(&parser, text, &reader);
    if (!whole && csv_error(&parser) != CSV_EPARSE)
        memory_exhausted();
    recovery_forget(&parser);
    csv_free(&parser);
    arena_free(&reader.arena);
    return whole || fail(error,
                         "row %zu: a quote is out of place or not closed; put the whole cell in "
                         "quotes, and double each quote within it",
                         reader.row.number);
}
