#include "rules/header.h"

#include <unicase.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "rules/sheet.h"

enum { SEARCHED_BYTES = 256 << 10, SEARCHED_ROWS = 50, SHOWN_CELLS = 12, SHOWN_BYTES = 60 };

/* What is left of a name without its letter case, spaces, hyphens and underscores. */
static Text fold(Text name, Arena *arena) {
    size_t length;
    uint8_t *folded =
        u8_casefold((const uint8_t *)name.data, name.length, NULL, UNINORM_NFKC, NULL, &length);
    if (!folded)
        memory_exhausted();
    char *kept = arena_alloc(arena, length);
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        if (!is_space((char)folded[i]) && folded[i] != '-' && folded[i] != '_')
            kept[count++] = (char)folded[i];
    free(folded);
    return (Text){kept, count};
}

/* How many cells could be meant by `name`: its exact matches, or else its loose ones. Sets `column`
 * to the last. */
static size_t match(const SheetRow *row, Text name, size_t *column, Arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < row->width; i++)
        if (text_equal(row->cells[i], name) && ++count)
            *column = i;
    if (count)
        return count;
    Text folded = fold(name, arena);
    for (size_t i = 0; i < row->width; i++)
        if (row->cells[i].length && text_equal(fold(row->cells[i], arena), folded) && ++count)
            *column = i;
    return count;
}

static bool fail_no_column(const SheetRow *row, Text name, Arena *arena, Error *error) {
    Suggestion suggestion = {.wrong = name};
    Buffer cells = buffer_in(arena);
    for (size_t i = 0; i < row->width; i++) {
        suggest_offer(&suggestion, row->cells[i]);
        if (i < SHOWN_CELLS)
            buffer_printf(&cells, "%s\"%.*s\"", i ? ", " : "",
                          TEXT_ARG(text_clip(row->cells[i], SHOWN_BYTES)));
    }
    if (suggestion.nearest.data)
        return fail(error, "there is no column \"%.*s\"; did you mean \"%.*s\"?", TEXT_ARG(name),
                    TEXT_ARG(suggestion.nearest));
    return fail(error, "there is no column \"%.*s\"; row %zu has %s", TEXT_ARG(name), row->number,
                buffer_string(&cells));
}

/* Gives a column the name by which the table's definition calls it, unless only the name that it
 * has is one that the rules use. */
static bool claim(Header *header, const SheetRow *row, Text name, const Map *spellings,
                  size_t *column, Arena *arena, Error *error) {
    size_t count = match(row, name, column, arena);
    if (count == 0)
        return fail_no_column(row, name, arena, error);
    if (count > 1)
        return fail(error, "row %zu: more than one column could be \"%.*s\"; rename one",
                    row->number, TEXT_ARG(name));
    if (map_find(spellings, name) || !map_find(spellings, header->columns[*column].name))
        header->columns[*column].name = name;
    return true;
}

static bool check_distinct(const Header *header, Error *error) {
    Map seen = {0};
    bool distinct = true;
    for (size_t i = 0; distinct && i < header->width; i++) {
        Text name = header->columns[i].name;
        if (name.length && map_put(&seen, name)->count++)
            distinct = fail(error, "row %zu: two columns are named \"%.*s\"; rename one",
                            header->row_number, TEXT_ARG(name));
    }
    map_free(&seen);
    return distinct;
}

static bool name_columns(Header *header, const SheetRow *row, const RowsOptions *options,
                         Arena *arena, Error *error) {
    header->row_number = row->number;
    header->width = row->width;
    header->cell_count = row->count;
    header->columns = ARENA_ARRAY(arena, Column, row->width);
    size_t column = 0;
    for (size_t i = 0; i < row->width; i++)
        header->columns[i].name = row->cells[i];
    for (size_t i = 0; i < options->spellings->count; i++) {
        Text spelling = options->spellings->entries[i].key;
        if (match(row, spelling, &column, arena) == 1 &&
            !map_find(options->spellings, header->columns[column].name))
            header->columns[column].name = spelling;
    }
    for (size_t i = 0; i < options->number_count; i++) {
        if (!claim(header, row, options->numbers[i], options->spellings, &column, arena, error))
            return false;
        header->columns[column].is_number = true;
    }
    return claim(header, row, options->key, options->spellings, &header->key_column, arena,
                 error) &&
           check_distinct(header, error);
}

/* Excel's "sep=;" is no data, but as a row without the key it is passed over like a title. */
static Text separators_of(Text text) {
    size_t at = text_starts_with(text, TEXT("\""));
    if (text.length > at + 4 && text_equal_folded(text_slice(text, at, at + 4), TEXT("sep=")) &&
        !(text.data[at + 4] & 0x80))
        return text_slice(text, at + 4, at + 5);
    return TEXT(",;\t|");
}

/* How many of the columns in the table's definition a row names; 0 without the key. */
static size_t count_named(const SheetRow *row, const RowsOptions *options, Arena *arena) {
    size_t column;
    size_t named = match(row, options->key, &column, arena) > 0;
    for (size_t i = 0; named && i < options->number_count; i++)
        named += match(row, options->numbers[i], &column, arena) > 0;
    return named;
}

typedef struct {
    Arena *arena;
    SheetRow *rows;
    size_t count;
} FirstRows;

static bool keep_row(void *context, const SheetRow *row) {
    FirstRows *first = context;
    SheetRow *kept = ARENA_PUSH(first->arena, first->rows, first->count);
    *kept = *row;
    kept->cells = ARENA_ARRAY(first->arena, Text, row->width);
    for (size_t i = 0; i < row->width; i++)
        kept->cells[i] = arena_copy(first->arena, row->cells[i]);
    return first->count < SEARCHED_ROWS;
}

bool header_find(Header *header, Text text, const RowsOptions *options, Arena *arena,
                 Error *error) {
    const SheetRow *best = NULL;
    const SheetRow *widest = NULL;
    size_t most_named = 0;
    Text separators = separators_of(text);
    fail(error, "it is empty; a CSV table needs a header row");
    for (size_t s = 0; s < separators.length; s++) {
        FirstRows first = {.arena = arena};
        sheet_read(text_clip(text, SEARCHED_BYTES), separators.data[s], keep_row, &first, error);
        for (size_t r = 0; r < first.count; r++) {
            const SheetRow *row = &first.rows[r];
            if (!widest || row->width > widest->width)
                widest = row;
            size_t named = count_named(row, options, arena);
            if (named > most_named || (best && named == most_named && row->width > best->width)) {
                most_named = named;
                best = row;
                header->separator = separators.data[s];
            }
        }
    }
    if (best)
        return name_columns(header, best, options, arena, error);
    return widest && fail_no_column(widest, options->key, arena, error);
}
