/* A line for each answer: {"call":NAME,"key":KEY,"latency_ms":N,"response":TEXT}. Memory holds only
 * where each line is. One that a crash has torn is passed over, and its call is made again. */
#include "retry/journal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/map.h"
#include "base/memory.h"
#include "framing/lines.h"
#include "io/output.h"
#include "retry/classify.h"
#include "json/write.h"

#define LINE_START TEXT("{\"call\":\"")

typedef struct {
    uint64_t offset;
    size_t length;
} Extent;

/* For one thread. */
typedef struct {
    JsonParser *parser;
    Arena scratch;
} JournalSide;

struct Journal {
    Output *output;
    int descriptor; /* for reading */
    Map extents;    /* by a call's name */
    Arena arena;
    JournalSide reading, writing;
};

/* NULL if the line is torn. */
static const Json *parse_entry(Journal *journal, Text line) {
    const Json *entry = json_parse(journal->reading.parser, line, &journal->reading.scratch).value;
    return json_string(json_get(entry, "call")).data &&
                   json_string(json_get(entry, "response")).data
               ? entry
               : NULL;
}

/* A power cut can leave zeros where a line was to be. */
static bool may_be_entry(Text line) {
    return text_starts_with(line, LINE_START) || text_starts_with(LINE_START, line) ||
           !line.data[0];
}

static bool load(Journal *journal, const char *path, Error *error) {
    LineReader *reader = lines_open(path, JSON_LONGEST_TEXT);
    bool ok = true;
    for (Line line; ok && lines_next(reader, &line); arena_reset(&journal->reading.scratch)) {
        const Json *entry = parse_entry(journal, line_text(&line));
        if (entry) {
            Extent *extent = ARENA_NEW(&journal->arena, Extent);
            *extent = (Extent){line.offset, line.raw.length};
            map_put(&journal->extents, json_string(json_get(entry, "call")))->value = extent;
        } else if (!journal->extents.count && !may_be_entry(line.raw)) {
            ok = fail(error, "%s is not a journal of jlsift-retry", path);
        }
    }
    Error later;
    return lines_close(reader, ok ? error : &later) && ok;
}

static bool open_file(Journal *journal, const char *path, Error *error) {
    if (!output_is_plain_file(path))
        return fail(error, "%s is not a regular file", path);
    if (!(journal->output = output_open(path, OUTPUT_QUEUE, error)) || !file_sync_name(path, error))
        return false;
    char first = '{';
    journal->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (journal->descriptor < 0 || read(journal->descriptor, &first, 1) < 0)
        return fail_errno(error, "cannot read %s", path);
    /* An archive could be loaded, but neither added to nor read at an offset. */
    return first == '{' || !first || fail(error, "%s is not a journal of jlsift-retry", path);
}

Journal *journal_open(const char *path, Error *error) {
    Journal *journal = NEW(Journal);
    *journal = (Journal){.descriptor = -1,
                         .reading.parser = json_parser_new(JSON_DEEPEST),
                         .writing.parser = json_parser_new(JSON_DEEPEST)};
    if (open_file(journal, path, error) && load(journal, path, error))
        return journal;
    fail_within(error, "--journal");
    journal_close(journal);
    return NULL;
}

static void free_side(JournalSide *side) {
    json_parser_free(side->parser);
    arena_free(&side->scratch);
}

void journal_close(Journal *journal) {
    if (!journal)
        return;
    Error unused; /* every line has been synced */
    output_close(journal->output, &unused);
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    free_side(&journal->reading);
    free_side(&journal->writing);
    map_free(&journal->extents);
    arena_free(&journal->arena);
    free(journal);
}

static uint64_t chain(uint64_t seed, Text text) {
    return XXH3_64bits_withSeed(text.data, text.length, seed);
}

Text journal_name_call(const RequestOptions *options, const Call *call, size_t answers,
                       char name[CALL_NAME_SIZE]) {
    uint64_t seed = chain(chain(answers, call->id), text_of(options->api->name));
    if (options->api->model_path) /* it is not in the body */
        seed = chain(seed, text_of(options->model));
    XXH128_hash_t hash = XXH3_128bits_withSeed(call->body.data, call->body.length, seed);
    snprintf(name, CALL_NAME_SIZE, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
             (uint64_t)hash.low64);
    return text_of(name);
}

bool journal_find(Journal *journal, Text name, Response *response) {
    const MapEntry *found = map_find(&journal->extents, name);
    if (!found)
        return false;
    const Extent *extent = found->value;
    arena_reset(&journal->reading.scratch);
    char *line = arena_alloc(&journal->reading.scratch, extent->length);
    ssize_t count = pread(journal->descriptor, line, extent->length, (off_t)extent->offset);
    const Json *entry = count > 0 ? parse_entry(journal, (Text){line, (size_t)count}) : NULL;
    if (!text_equal(json_string(json_get(entry, "call")), name))
        return false;
    uint64_t latency;
    *response = (Response){
        .text = json_string(json_get(entry, "response")),
        .latency_ms = json_count(json_get(entry, "latency_ms"), &latency) ? (int64_t)latency : -1};
    return !classify_response(response, journal->reading.parser, &journal->reading.scratch).kind;
}

bool journal_add(Journal *journal, const Response *response, Error *error) {
    JournalSide *side = &journal->writing;
    arena_reset(&side->scratch);
    if (classify_response(response, side->parser, &side->scratch).kind != FAILURE_NONE)
        return true;
    Buffer line = buffer_in(&side->scratch);
    buffer_add_byte(&line, '{');
    json_put_string(&line, "call", response->call->name);
    json_put_string(&line, "key", response->call->id);
    json_put_count(&line, "latency_ms", (uint64_t)response->latency_ms);
    json_put_string(&line, "response", text_skip_bom(response->text));
    buffer_add_string(&line, "}\n");
    return output_write(journal->output, buffer_text(&line), error) &&
           output_sync(journal->output, error);
}
