#include "provider/requests.h"

#include <inttypes.h>

#include "base/map.h"
#include "base/memory.h"
#include "framing/lines.h"
#include "provider/prefill.h"
#include "provider/shapes.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/pointer.h"
#include "json/write.h"

enum { LONGEST_QUOTED_ID = 100 };

struct Requests {
    Request *items;
    size_t count;
    Map indexes; /* by `key_of` */
    bool have_prefill;
    Arena arena;
};

typedef struct {
    Requests *requests;
    Text id_pointer;
    JsonParser *parser;
    Arena scratch;
    bool redact;
} RequestLoader;

/* Equal for equal ids: 7 is 7.0, but is not "7". */
static Text key_of(const Json *id, Arena *scratch) {
    Buffer key = buffer_in(scratch);
    if (id->type == JSON_NUMBER) {
        Number number = number_parse(json_text(id));
        number_write(&key, &number);
    } else {
        json_write(&key, id);
    }
    return buffer_text(&key);
}

static const Json *id_of(const Json *line, Text pointer) {
    const Json *id = pointer.data ? pointer_get(line, pointer) : NULL;
    return id && id->type != JSON_NULL ? id : request_id_of(line);
}

static bool fail_without_id(const Json *line, Text pointer, Error *error) {
    if (line->type == JSON_ARRAY || json_is(json_get(line, "requests"), JSON_ARRAY))
        return fail(error, "this is a list of requests; `jq -c '%s[]'` puts each on a line",
                    line->type == JSON_ARRAY ? "." : ".requests");
    return fail(
        error,
        "the request has no id at %.*s%scustom_id, key, recordId or id; --id can say where it is",
        TEXT_ARG(pointer), pointer.length ? ", nor in " : "");
}

static bool add_request(RequestLoader *loader, const Line *line, Error *error) {
    if (line->too_long)
        return fail(error, "the request is longer than %d MiB", JSON_LONGEST_TEXT >> 20);
    JsonResult parsed = json_parse(loader->parser, line_text(line), &loader->scratch);
    if (!parsed.value)
        return fail(error, "the request is not JSON: %s", parsed.fault.message);
    if (parsed.has_duplicate_keys)
        return fail(error, "the request has a key more than once");
    const Json *id = id_of(parsed.value, loader->id_pointer);
    if (!id)
        return fail_without_id(parsed.value, loader->id_pointer, error);

    Requests *requests = loader->requests;
    Text key = key_of(id, &loader->scratch);
    MapEntry *entry = map_put(&requests->indexes, key);
    Text shown = loader->redact ? TEXT("of this request") : text_clip(key, LONGEST_QUOTED_ID);
    if (requests->indexes.count == requests->count)
        return fail(error, "the id %.*s is also that of line %" PRIu64, TEXT_ARG(shown),
                    requests->items[entry->count].line);
    entry->count = requests->count;
    Text prefill = prefill_of(parsed.value, &loader->scratch);
    requests->have_prefill |= prefill.data != NULL;
    *ARENA_PUSH(&requests->arena, requests->items, requests->count) = (Request){
        .text = arena_copy(&requests->arena, text_trim(line_text(line))),
        .id = json_copy(id, &requests->arena),
        .prefill = prefill.data ? arena_copy(&requests->arena, prefill) : NO_TEXT,
        .line = line->number,
        .offset = line->offset,
        .index = (size_t)entry->count,
    };
    return true;
}

Requests *requests_load(const char *path, Text id_pointer, bool redact, Error *error) {
    RequestLoader loader = {NEW(Requests), id_pointer, json_parser_new(JSON_DEFAULT_DEPTH),
                            .redact = redact};
    LineReader *reader = lines_open(path, JSON_LONGEST_TEXT);
    bool ok = true;
    for (Line line; ok && lines_next(reader, &line); arena_reset(&loader.scratch))
        ok = add_request(&loader, &line, error) ||
             fail_within(error, "%s:%" PRIu64, path, line.number);
    /* Damage to the file is the better account of a last line that is cut. */
    ok = lines_close(reader, error) && ok;
    json_parser_free(loader.parser);
    arena_free(&loader.scratch);
    if (ok)
        return loader.requests;
    requests_free(loader.requests);
    return NULL;
}

void requests_free(Requests *requests) {
    if (!requests)
        return;
    map_free(&requests->indexes);
    arena_free(&requests->arena);
    free(requests);
}

bool requests_have_prefill(const Requests *requests) {
    return requests->have_prefill;
}

size_t requests_count(const Requests *requests) {
    return requests->count;
}

const Request *requests_at(const Requests *requests, size_t index) {
    return &requests->items[index];
}

const Request *requests_find(const Requests *requests, const Json *id, Arena *scratch) {
    const MapEntry *entry = id ? map_find(&requests->indexes, key_of(id, scratch)) : NULL;
    return entry ? &requests->items[entry->count] : NULL;
}
