#include "report/extract.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/terminal.h"
#include "io/output.h"
#include "record/key.h"
#include "record/key_set.h"

enum { WRITE_SIZE = 64 << 10 };

typedef struct {
    const Selection *selection;
    ExtractOptions options;
    Output *output;
    bool to_terminal;
    Buffer pending;
    KeySet keys;
    uint64_t lineless;   /* letters of requests that had no result */
    uint64_t without_id; /* letters that --id cannot find */
    bool has_selected;
    bool degraded;
} Extraction;

static bool flush(Extraction *extraction, Error *error) {
    bool written = output_write(extraction->output, buffer_text(&extraction->pending), error);
    buffer_clear(&extraction->pending);
    return written;
}

static bool print_line(Extraction *extraction, Text line, Error *error) {
    if (extraction->to_terminal)
        terminal_add(&extraction->pending, line);
    else if (line.length < WRITE_SIZE)
        buffer_add(&extraction->pending, line);
    else if (!flush(extraction, error) || !output_write(extraction->output, line, error))
        return false;
    buffer_add_byte(&extraction->pending, '\n');
    return extraction->pending.length < WRITE_SIZE || flush(extraction, error);
}

/* The spilled line, to be unmapped; or absent. Its key vouches for it, so a file that has changed,
 * or one that a forged letter names, is never printed. */
static Text map_spilled_line(const Record *record, Arena *scratch, Error *error) {
    const char *path = arena_copy(scratch, record->raw_file).data;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        fail_errno(error, "%s", path);
        return NO_TEXT;
    }
    struct stat file;
    void *bytes = MAP_FAILED;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
        (uint64_t)file.st_size >= record->length)
        bytes = mmap(NULL, record->length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes != MAP_FAILED) {
        Text line = {bytes, record->length};
        if (text_equal(key_of_line(key_place_of(record), line, scratch), record->key))
            return line;
        munmap(bytes, record->length);
    }
    fail(error, "%s does not hold it", path);
    return NO_TEXT;
}

static bool print_raw(Extraction *extraction, const RecordItem *item, Error *error) {
    const Record *record = &item->record;
    if (record->raw.data && !record->raw_partial && !record->raw_file.data)
        return print_line(extraction, record->raw, error);
    if (record->judgement.reason == REASON_MISSING) {
        extraction->lineless++;
        return true;
    }
    Error cause = {.message = "its letter does not hold all of it"};
    Text line = record->raw_file.data ? map_spilled_line(record, item->arena, &cause) : NO_TEXT;
    if (!line.data) {
        diag_say("%.*s:%" PRIu64 " is left out: %s", TEXT_ARG(record->source), record->line,
                 cause.message);
        extraction->degraded = true;
        return true;
    }
    bool printed = print_line(extraction, line, error);
    munmap((void *)line.data, line.length);
    return printed;
}

static bool is_letter_item(const RecordItem *item) {
    return item->kind == STORED_RECORD && record_verdict(&item->record) != VERDICT_ACCEPTED;
}

static bool is_selected(const RecordItem *item, const Selection *selection) {
    const Record *record = &item->record;
    return is_letter_item(item) &&
           selection_period(selection, time_of(record->time)) == PERIOD_SELECTED &&
           selection_has_line(selection, record, item->arena) &&
           !selection_lacks_as_mended(selection, record) &&
           !selection_lacks_as_outdated(selection, record) &&
           selection_has_fault(selection, &record->judgement, item->arena);
}

static bool is_repeat(Extraction *extraction, const RecordItem *item) {
    return is_letter_item(item) && item->record.key.data &&
           !key_set_add(&extraction->keys, item->record.key);
}

static bool print_item(void *context, const RecordItem *item, Error *error) {
    Extraction *extraction = context;
    ExtractOptions options = extraction->options;
    bool selected = is_selected(item, extraction->selection);
    extraction->has_selected |= selected;
    extraction->without_id += is_letter_item(item) && !item->record.judgement.id;
    if (selected == options.invert || is_repeat(extraction, item))
        return true;
    if (options.raw)
        return !is_letter_item(item) || print_raw(extraction, item, error);
    return print_line(extraction, item->line.raw, error);
}

Status extract_letters(const RecordFiles *files, const Selection *selection, ExtractOptions options,
                       Error *error) {
    Extraction extraction = {selection, options, output_open("-", OUTPUT_REPLACE, error),
                             isatty(STDOUT_FILENO)};
    if (!extraction.output)
        return STATUS_FAILED;
    ReadCounts reading;
    bool printed =
        records_read(files, print_item, &extraction, &reading, error) && flush(&extraction, error);
    bool closed = output_close(extraction.output, printed ? error : &(Error){0});
    buffer_free(&extraction.pending);
    key_set_free(&extraction.keys);
    if (extraction.lineless)
        diag_warn("letters with the reason \"missing\" have no line to print: %" PRIu64,
                  extraction.lineless);
    if (selection->ids.count && !extraction.has_selected && extraction.without_id)
        diag_warn("no selected letter has that id, and %" PRIu64
                  " in the files have none; to search their text, use --raw without --id, and grep",
                  extraction.without_id);
    if (!printed || !closed)
        return STATUS_FAILED;
    return extraction.degraded ? STATUS_DEGRADED : reading.status;
}
