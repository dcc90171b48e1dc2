#include "judge/request_tracker.h"

#include <inttypes.h>

#include "base/memory.h"
#include "record/key.h"
#include "json/write.h"

typedef struct {
    bool has_result;
    Text accepted_source; /* absent until a result is accepted */
    uint64_t accepted_line;
} RequestState;

struct RequestTracker {
    const Contract *contract;
    RequestState *states; /* one for each request */
    size_t next_missing;
    JsonParser *parser;
    Text source; /* of the last accepted result */
    Arena sources;
};

RequestTracker *request_tracker_new(const Contract *contract) {
    RequestTracker *tracker = NEW(RequestTracker);
    tracker->contract = contract;
    tracker->states = memory_new(requests_count(contract->requests), sizeof *tracker->states);
    tracker->parser = contract_parser_new(contract, JSON_DEEPEST);
    return tracker;
}

void request_tracker_free(RequestTracker *tracker) {
    if (!tracker)
        return;
    arena_free(&tracker->sources);
    json_parser_free(tracker->parser);
    free(tracker->states);
    free(tracker);
}

static void warn_of_unknown_id(Judgement *judgement, Arena *arena) {
    Text message = judgement->id ? TEXT("no request has this id")
                                 : TEXT("the result has no id, so it answers no request");
    Finding *warning = findings_add(&judgement->warnings, STAGE_PAYLOAD,
                                    cause_name(CAUSE_UNKNOWN_ID), message, arena);
    warning->severity = SEVERITY_WARNING;
    if (judgement->id)
        finding_set_got(warning, judgement->id, arena);
}

static void reject_duplicate(const RequestState *state, Judgement *judgement, Arena *arena) {
    Text message =
        arena_printf(arena, "a result with this id was already accepted, at %.*s:%" PRIu64,
                     TEXT_ARG(state->accepted_source), state->accepted_line);
    Finding *error = judgement_fail(judgement, REASON_DUPLICATE_ID, STAGE_PAYLOAD,
                                    CAUSE_DUPLICATE_ID, message, arena);
    finding_set_got(error, judgement->id, arena);
}

static void note_accepted(RequestTracker *tracker, RequestState *state, const Record *result) {
    if (!tracker->source.data || !text_equal(tracker->source, result->source))
        tracker->source = arena_copy(&tracker->sources, result->source);
    state->accepted_source = tracker->source;
    state->accepted_line = result->line;
}

void request_tracker_add(RequestTracker *tracker, Record *result, Arena *arena) {
    Judgement *judgement = &result->judgement;
    const Request *request = requests_find(tracker->contract->requests, judgement->id, arena);
    if (!request) {
        if (judgement->line)
            warn_of_unknown_id(judgement, arena);
        return;
    }
    RequestState *state = &tracker->states[request->index];
    state->has_result = true;
    if (judgement->reason)
        return;
    if (state->accepted_source.data)
        reject_duplicate(state, judgement, arena);
    else
        note_accepted(tracker, state, result);
}

bool request_tracker_next_missing(RequestTracker *tracker, Record *letter, Arena *arena) {
    const Contract *contract = tracker->contract;
    size_t count = requests_count(contract->requests);
    while (tracker->next_missing < count && tracker->states[tracker->next_missing].has_result)
        tracker->next_missing++;
    if (tracker->next_missing == count)
        return false;

    const Request *request = requests_at(contract->requests, tracker->next_missing++);
    Text source = text_of(contract->requests_path);
    *letter = (Record){
        .source = source,
        .line = request->line,
        .offset = request->offset,
        .key =
            key_of_line((KeyPlace){.source = source, .line = request->line}, request->text, arena),
        .request = json_to_text(json_parse(tracker->parser, request->text, arena).value, arena),
        .judgement = {.id = request->id},
    };
    judgement_fail(&letter->judgement, REASON_MISSING, STAGE_PAYLOAD, CAUSE_MISSING,
                   TEXT("the request has no result"), arena);
    return true;
}
