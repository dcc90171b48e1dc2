#include "pipeline/record_reader.h"

#include <inttypes.h>

#include "base/memory.h"
#include "pipeline/workers.h"
#include "record/key_set.h"

enum { TORN_LINES_NAMED = 10, LONGEST_COMPACTED = 48 << 10, CACHE_LINE = 64, RECORD_HEAD = 384 };

/* A third of the work is the visitor's, which more threads would only wait for. */
enum { MOST_THREADS = 4 };

/* It belongs to the thread that is delivering. */
typedef struct {
    const RecordFiles *files;
    RecordVisitor *visit;
    void *context;
    ReadCounts *counts;
    KeySet keys;
    JsonParser *parser;
    RecordItem item;
} RecordReader;

typedef struct {
    Line line;
    /* NULL for any other line, which is rare, and is read again in its turn. */
    const Record *record;
} ParsedLine;

typedef struct {
    size_t input;
    Buffer bytes; /* taken over from the batch, since the lines borrow from them */
    Arena arena;
    ParsedLine *lines;
    size_t count;
    Text problem; /* of an input that has ended, or absent */
} ParsedBatch;

typedef struct {
    JsonParser *parser;
    Arena scratch; /* for one line */
} LineParser;

static void *new_line_parser(void *context) {
    (void)context;
    LineParser *parser = NEW(LineParser);
    parser->parser = json_parser_new(RECORD_DEEPEST);
    return parser;
}

static void free_line_parser(void *worker) {
    LineParser *parser = worker;
    json_parser_free(parser->parser);
    arena_free(&parser->scratch);
    free(parser);
}

/* A short text's tape is given room for the worst case, over 8 times the text, and cannot give it
 * back once a string has been decoded behind it. A batch of those would not fit in the cache. */
static const Json *parse_compactly(LineParser *parser, Text text, Arena *arena) {
    if (text.length > LONGEST_COMPACTED)
        return json_parse(parser->parser, text, arena).value;
    arena_reset(&parser->scratch);
    const Json *loose = json_parse(parser->parser, text, &parser->scratch).value;
    if (!loose)
        return NULL;
    size_t size = loose->span * sizeof *loose;
    Json *tape = memcpy(arena_alloc(arena, size), loose, size);
    for (Json *node = tape; node < json_next(tape); node++)
        if ((node->type == JSON_STRING || node->type == JSON_NUMBER) &&
            (uintptr_t)node->text - (uintptr_t)text.data >= text.length)
            node->text = arena_copy(arena, json_text(node)).data;
    return tape;
}

static const Record *parse_record(LineParser *parser, const Line *line, Arena *arena) {
    if (line->too_long)
        return NULL;
    Arena mark = *arena;
    Error unused;
    const Json *parsed = parse_compactly(parser, line_text(line), arena);
    Record *record = arena_alloc(arena, sizeof *record);
    if (parsed && !is_summary(parsed) && record_read(record, parsed, arena, &unused))
        return record;
    arena_rewind(arena, mark);
    return NULL;
}

static void parse_batch(void *parser, InputBatch *batch, uint64_t ticket, void *result) {
    (void)ticket;
    ParsedBatch *parsed = result;
    Arena *arena = &parsed->arena;
    parsed->input = batch->input;
    parsed->problem = arena_copy_if_present(arena, batch->ended.message);
    parsed->lines = ARENA_ARRAY(arena, ParsedLine, batch->block.line_count);
    parsed->count = 0;
    for (Line line; block_next_line(&batch->block, &line);)
        if (!line_is_blank(&line))
            parsed->lines[parsed->count++] = (ParsedLine){line, parse_record(parser, &line, arena)};
    Buffer spare = parsed->bytes;
    parsed->bytes = batch->block.bytes;
    batch->block.bytes = spare;
}

static void free_batch(void *result) {
    ParsedBatch *parsed = result;
    buffer_free(&parsed->bytes);
    arena_free(&parsed->arena);
}

/* Fills the item from a line that is no record. False unless it is a summary. */
static bool read_other(RecordReader *reader, Error *error) {
    RecordItem *item = &reader->item;
    if (item->line.too_long) {
        reader->counts->status = STATUS_DEGRADED;
        return fail(error, "it is too long to hold in memory");
    }
    const Json *parsed;
    item->kind = stored_read(reader->parser, text_of(item->path), &item->line, &parsed,
                             &item->record, item->arena, error);
    if (item->kind == STORED_SUMMARY && summary_read(&item->summary, parsed, error))
        return true;
    if (!parsed)
        return fail(error, "it is torn: %.*s",
                    TEXT_ARG(item->record.judgement.errors.first->message));
    if (json_is(json_get(parsed, "jlsift"), JSON_NUMBER) && !record_check_version(parsed, error))
        reader->counts->status = STATUS_DEGRADED;
    return false;
}

static bool deliver_record(RecordReader *reader, const Record *record, Error *error) {
    if (reader->files->skips_repeats && !key_set_add(&reader->keys, record->key)) {
        reader->counts->repeats++;
        return true;
    }
    reader->counts->records++;
    reader->item.kind = STORED_RECORD;
    reader->item.record = *record;
    return reader->visit(reader->context, &reader->item, error);
}

static bool deliver_other(RecordReader *reader, Error *error) {
    RecordItem *item = &reader->item;
    Error problem;
    if (read_other(reader, &problem)) {
        reader->counts->summaries++;
    } else {
        item->kind = STORED_TORN;
        if (reader->counts->torn++ < TORN_LINES_NAMED)
            diag_warn("%s:%" PRIu64 ": not read as a record: %s", item->path, item->line.number,
                      problem.message);
    }
    bool ok = reader->visit(reader->context, item, error);
    summary_free(&item->summary);
    return ok;
}

/* GCC drops a call to a function that only prefetches. */
static inline __attribute__((always_inline)) void prefetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* Another processor may have parsed the batch, and visitors would wait for its cache. They read a
 * record, and the members at the start of its line, before the long `raw` or `value`. */
static inline __attribute__((always_inline)) void prefetch_line(const ParsedLine *parsed) {
    Text raw = parsed->line.raw;
    prefetch(raw.data, raw.length < RECORD_HEAD ? raw.length : RECORD_HEAD);
    if (parsed->record)
        prefetch(parsed->record, sizeof *parsed->record);
}

static bool deliver(void *context, void *result, Error *error) {
    RecordReader *reader = context;
    ParsedBatch *parsed = result;
    RecordItem *item = &reader->item;
    item->path = reader->files->names->paths[parsed->input];
    bool ok = true;
    for (size_t i = 0; ok && i < parsed->count; i++, arena_reset(item->arena)) {
        const Record *record = parsed->lines[i].record;
        item->line = parsed->lines[i].line;
        if (i + 1 < parsed->count)
            prefetch_line(&parsed->lines[i + 1]);
        ok = record ? deliver_record(reader, record, error) : deliver_other(reader, error);
    }
    if (parsed->problem.data) {
        diag_say("%s: %s", item->path, parsed->problem.data);
        reader->counts->status = STATUS_DEGRADED;
    }
    buffer_clear(&parsed->bytes);
    arena_reset(&parsed->arena);
    return ok;
}

bool records_read(const RecordFiles *files, RecordVisitor *visit, void *context, ReadCounts *counts,
                  Error *error) {
    *counts = (ReadCounts){0};
    Arena scratch = {0};
    RecordReader reader = {files,
                           visit,
                           context,
                           counts,
                           .parser = json_parser_new(RECORD_DEEPEST),
                           .item.arena = &scratch};
    Cancel cancel = CANCEL_INITIALIZER;
    BatchReader *batches = batch_reader_new(&(BatchReaderOptions){
        files->paths ? files->paths : files->names, &cancel, .max_line = record_longest()});
    ThreadBudget threads;
    threads_plan(&threads, 0);
    if (threads.most > MOST_THREADS)
        threads_plan(&threads, MOST_THREADS);
    WorkerCallbacks callbacks = {&reader,    new_line_parser, free_line_parser, sizeof(ParsedBatch),
                                 free_batch, parse_batch,     deliver};
    bool ok = workers_run(&callbacks, batches, &threads, error);
    if (counts->torn > TORN_LINES_NAMED)
        diag_warn("%" PRIu64 " lines in all were not read as records", counts->torn);
    batch_reader_free(batches);
    json_parser_free(reader.parser);
    key_set_free(&reader.keys);
    arena_free(&scratch);
    return ok;
}
