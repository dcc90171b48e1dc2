#include "display/table.h"

#include <unistr.h>
#include <uniwidth.h>

#include "base/terminal.h"
#include "display/numbers.h"

enum { COLUMN_GAP = 2 };

typedef struct TableCell {
    Text text;
    size_t width;
    size_t column;
} TableCell;

/* The longest start of `text` that takes at most `limit` columns. */
static Text fit(Text text, size_t limit, size_t *width) {
    size_t at = 0;
    for (*width = 0; at < text.length;) {
        ucs4_t c;
        int size = u8_mbtouc(&c, (const uint8_t *)text.data + at, text.length - at);
        int columns = uc_width(c, "UTF-8");
        if (columns > 0 && (size_t)columns > limit - *width)
            break;
        *width += columns > 0 ? (size_t)columns : 0;
        at += (size_t)size;
    }
    return text_slice(text, 0, at);
}

size_t display_width(Text text) {
    size_t width;
    fit(text, SIZE_MAX, &width);
    return width;
}

void table_add(TextTable *table, Text text) {
    Buffer shown = buffer_in(table->arena);
    terminal_add(&shown, text);
    size_t width = display_width(buffer_text(&shown));
    if (table->widest && width > table->widest) {
        shown.length = fit(buffer_text(&shown), table->widest - 1, &width).length;
        buffer_add(&shown, TEXT("…"));
        width++;
    }
    size_t column = table->column++;
    *ARENA_PUSH(table->arena, table->cells, table->cell_count) =
        (TableCell){buffer_text(&shown), width, column};
    if (column == table->column_count)
        *ARENA_PUSH(table->arena, table->widths, table->column_count) = width;
    else if (width > table->widths[column])
        table->widths[column] = width;
}

void table_add_count(TextTable *table, uint64_t count) {
    table_add(table, format_count(count, table->arena));
}

void table_printf(TextTable *table, const char *format, ...) {
    Buffer text = buffer_in(table->arena);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    table_add(table, buffer_text(&text));
}

void table_add_headings(TextTable *table, const char *headings) {
    while (*headings) {
        size_t length = strcspn(headings, "\t");
        table_add(table, (Text){headings, length});
        headings += length + (headings[length] == '\t');
    }
    table_end_row(table);
}

void table_end_row(TextTable *table) {
    table->column = 0;
}

void table_write(Buffer *out, const TextTable *table, size_t indent) {
    size_t last_aligned = strlen(table->alignment) - 1;
    size_t spaces = indent; /* owed, and written only if text follows */
    for (size_t i = 0; i < table->cell_count; i++) {
        const TableCell *cell = &table->cells[i];
        size_t slack = table->widths[cell->column] - cell->width;
        bool right =
            table->alignment[cell->column < last_aligned ? cell->column : last_aligned] == 'r';
        spaces += right ? slack : 0;
        if (cell->text.length) {
            buffer_printf(out, "%*s%.*s", (int)spaces, "", TEXT_ARG(cell->text));
            spaces = 0;
        }
        spaces += (right ? 0 : slack) + COLUMN_GAP;
        if (i + 1 == table->cell_count || cell[1].column == 0) {
            buffer_add_byte(out, '\n');
            spaces = indent;
        }
    }
}
