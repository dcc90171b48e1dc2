#include "record/reader.h"

#include <inttypes.h>

#include "base/memory.h"
#include "framing/lines.h"
#include "record/key_set.h"

enum { TORN_LINES_NAMED = 10 };

struct RecordReader {
    const FileList *files, *paths;
    size_t next_file;
    LineReader *lines; /* NULL between files */
    Repeats repeats;
    KeySet keys;
    JsonParser *parser;
    Arena arena;
    RecordItem item;
    ReadCounts result;
};

RecordReader *record_reader_open(const FileList *files, Repeats repeats) {
    RecordReader *reader = NEW(RecordReader);
    reader->files = reader->paths = files;
    reader->repeats = repeats;
    reader->parser = json_parser_new(RECORD_DEEPEST);
    reader->item.arena = &reader->arena;
    return reader;
}

void record_reader_redirect(RecordReader *reader, const FileList *paths) {
    reader->paths = paths;
}

static void close_file(RecordReader *reader) {
    Error error;
    if (reader->lines && !lines_close(reader->lines, &error)) {
        diag_say("%s", error.message);
        reader->result.status = STATUS_DEGRADED;
    }
    reader->lines = NULL;
}

static bool next_line(RecordReader *reader) {
    while (!reader->lines || !lines_next(reader->lines, &reader->item.line)) {
        close_file(reader);
        if (reader->next_file == reader->files->count)
            return false;
        reader->item.path = reader->files->paths[reader->next_file];
        reader->lines = lines_open(reader->paths->paths[reader->next_file++], record_longest());
    }
    return true;
}

static bool decode(RecordReader *reader, Error *error) {
    RecordItem *item = &reader->item;
    if (item->line.too_long) {
        reader->result.status = STATUS_DEGRADED;
        return fail(error, "it is too long to hold in memory");
    }
    const Json *parsed;
    item->kind = stored_read(reader->parser, text_of(item->path), &item->line, &parsed,
                             &item->record, item->arena, error);
    if (item->kind == STORED_RECORD ||
        (item->kind == STORED_SUMMARY && summary_read(&item->summary, parsed, error)))
        return true;
    if (!parsed)
        return fail(error, "it is torn: %.*s",
                    TEXT_ARG(item->record.judgement.errors.first->message));
    if (json_is(json_get(parsed, "jlsift"), JSON_NUMBER) && !record_check_version(parsed, error))
        reader->result.status = STATUS_DEGRADED;
    return false;
}

static void forget_item(RecordReader *reader) {
    if (reader->item.kind != STORED_RECORD)
        summary_free(&reader->item.summary);
    arena_reset(&reader->arena);
}

const RecordItem *record_reader_next(RecordReader *reader) {
    RecordItem *item = &reader->item;
    for (forget_item(reader); next_line(reader); forget_item(reader)) {
        Error error;
        if (!decode(reader, &error)) {
            item->kind = STORED_TORN;
            if (reader->result.torn++ < TORN_LINES_NAMED)
                diag_warn("%s:%" PRIu64 ": not read as a record: %s", item->path, item->line.number,
                          error.message);
        } else if (item->kind == STORED_SUMMARY) {
            reader->result.summaries++;
        } else if (reader->repeats == SKIP_REPEATS &&
                   !key_set_add(&reader->keys, item->record.key)) {
            reader->result.repeats++;
            continue;
        } else {
            reader->result.records++;
        }
        return item;
    }
    return NULL;
}

ReadCounts record_reader_close(RecordReader *reader) {
    close_file(reader);
    ReadCounts result = reader->result;
    if (result.torn > TORN_LINES_NAMED)
        diag_warn("%" PRIu64 " lines in all were not read as records", result.torn);
    summary_free(&reader->item.summary);
    arena_free(&reader->arena);
    json_parser_free(reader->parser);
    key_set_free(&reader->keys);
    free(reader);
    return result;
}
