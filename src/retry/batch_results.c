/* The results of a batch that --write-batch asked for, which answer calls by their ids.
 * A line that is damaged costs its own letter an answer, and no other. */
#include "retry/transport.h"

#include <inttypes.h>

#include "base/map.h"
#include "base/memory.h"
#include "framing/lines.h"
#include "provider/shapes.h"
#include "retry/classify.h"

typedef struct {
    Text line;
    bool is_answer; /* and not a failure to give one */
} Result;

typedef struct {
    Transport transport;
    Map by_id; /* of Result */
    Call **calls;
    size_t count;
    Arena arena;
} Results;

typedef struct {
    Results *results;
    JsonParser *parser;
    Arena scratch;
    uint64_t bad_lines;
    Error first_fault;
} ResultsLoader;

static void results_send(Transport *transport, Call *call) {
    Results *results = (Results *)transport;
    results->calls = memory_resize(results->calls, results->count + 1, sizeof(Call *));
    results->calls[results->count++] = call;
}

static bool results_receive(Transport *transport, Response *response) {
    Results *results = (Results *)transport;
    if (!results->count)
        return false;
    *response = (Response){.call = results->calls[--results->count]};
    const MapEntry *entry = map_find(&results->by_id, response->call->id);
    if (entry) {
        response->text = ((const Result *)entry->value)->line;
        transport->batch.unused--;
    }
    return true;
}

static void results_free(Transport *transport) {
    Results *results = (Results *)transport;
    map_free(&results->by_id);
    arena_free(&results->arena);
    free(results->calls);
    free(results);
}

/* An id comes twice when a batch is run again for its failures. The first answer counts. */
static void add_result(Results *results, Text id, Result result) {
    MapEntry *entry = map_put(&results->by_id, id);
    if (!entry->value)
        entry->value = arena_new(&results->arena, 1, sizeof(Result));
    Result *kept = entry->value;
    if (!kept->is_answer)
        *kept = (Result){arena_copy(&results->arena, result.line), result.is_answer};
    else if (result.is_answer && !text_equal(result.line, kept->line))
        results->transport.batch.rivals++;
}

static bool take_line(ResultsLoader *loader, const Line *line, Error *error) {
    if (line->too_long)
        return fail(error, "the result is longer than --max-line");
    Text text = text_trim(line_text(line));
    JsonResult parsed = json_parse(loader->parser, text, &loader->scratch);
    if (!parsed.value)
        return fail(error, "the result is not JSON: %s", parsed.fault.message);
    if (parsed.value->type == JSON_ARRAY)
        return fail(error, "this is a list of results; `jq -c '.[]'` puts each on a line");
    Text id = json_string(request_id_of(parsed.value));
    if (!id.data)
        return fail(error, "the result has no letter's key as its custom_id");
    Classification class =
        classify_response(&(Response){.text = text}, loader->parser, &loader->scratch);
    add_result(loader->results, id, (Result){text, class.kind == FAILURE_NONE});
    return true;
}

/* False if some of the file was of no use; the rest has been taken. */
static bool load(Results *results, const char *path, size_t longest, Error *error) {
    ResultsLoader loader = {results, json_parser_new(JSON_DEEPEST)};
    LineReader *reader = lines_open(path, longest);
    Error later;
    for (Line line; lines_next(reader, &line); arena_reset(&loader.scratch)) {
        Error *fault = loader.bad_lines ? &later : &loader.first_fault;
        if (!take_line(&loader, &line, fault) && !loader.bad_lines++)
            fail_within(fault, "%s:%" PRIu64, path, line.number);
    }
    json_parser_free(loader.parser);
    arena_free(&loader.scratch);
    /* Damage to the file is the better account of a last line that is cut. */
    return lines_close(reader, error) &&
           (!loader.bad_lines || fail(error, "%s (unusable lines: %" PRIu64 ")",
                                      loader.first_fault.message, loader.bad_lines));
}

Transport *results_open(const char *path, size_t longest, Error *error) {
    Results *results = NEW(Results);
    Transport *transport = &results->transport;
    *transport = (Transport){.name = "the batch",
                             .send = results_send,
                             .receive = results_receive,
                             .free = results_free};
    if (!load(results, path, longest, error)) {
        fail_within(error, "--read-batch");
        /* With no result at all, it is more likely the wrong file than a damaged one. */
        if (!results->by_id.count) {
            results_free(transport);
            return NULL;
        }
        transport->batch.damage = arena_copy(&results->arena, text_of(error->message));
    }
    transport->batch.unused = results->by_id.count;
    return transport;
}
