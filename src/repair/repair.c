/* A text is read once, as though every kind were allowed. What that comes to stands only if the
 * kinds that it took are; so allowing one more kind never changes a value that was accepted. */
#include "repair/repair.h"

#include "repair/candidate.h"

typedef struct {
    const DecodeOptions *options;
    Text text;
    const JsonFault *strict;
    Layer layer;
    Judgement *judgement;
    Arena *arena;
    Candidate candidate;
    RepairMarks marks;
} Attempt;

static Finding *fail_with(Attempt *attempt, const JsonFault *fault) {
    return judgement_fail_parse(attempt->judgement, fault, attempt->layer, attempt->arena);
}

static Finding *fail_at(Attempt *attempt, Reason reason, Cause cause, Text message, size_t at) {
    Finding *error =
        judgement_fail(attempt->judgement, reason, STAGE_REPAIR, cause, message, attempt->arena);
    error->layer = attempt->layer;
    error->at = at;
    return error;
}

static bool allows(const Attempt *attempt, RepairKinds kinds) {
    return !(kinds & ~attempt->options->allowed);
}

/* Whether the parser blames something that the user has allowed, which would mislead. */
static bool blames_allowed_kind(const Attempt *attempt) {
    for (int kind = 0; kind < REPAIR_KIND_COUNT; kind++)
        if (repair_causes[kind] == attempt->strict->cause)
            return allows(attempt, REPAIR_BIT(kind));
    return false;
}

static Finding *fail_unallowed(Attempt *attempt) {
    if (!attempt->options->allowed || !blames_allowed_kind(attempt))
        return fail_with(attempt, attempt->strict);
    const RepairMark *mark = attempt->marks.items;
    while (allows(attempt, REPAIR_BIT(mark->kind)))
        mark++;

    Text message =
        arena_printf(attempt->arena, "the repair \"%s\" is not allowed", repair_names[mark->kind]);
    return fail_at(attempt, REASON_SYNTAX, repair_causes[mark->kind], message, mark->at);
}

static void suggest_repairs(Attempt *attempt, Finding *error) {
    attempt->judgement->repairable = attempt->marks.kinds;
    Buffer message = buffer_in(attempt->arena);
    buffer_add(&message, error->message);
    Text separator = TEXT("; --repair=");
    for (int kind = 0; kind < REPAIR_KIND_COUNT; kind++) {
        if (attempt->marks.kinds & REPAIR_BIT(kind)) {
            buffer_add(&message, separator);
            buffer_add_string(&message, repair_names[kind]);
            separator = TEXT(",");
        }
    }
    buffer_add(&message, TEXT(" would recover it"));
    error->message = buffer_text(&message);
}

static void fail_mended(Attempt *attempt, JsonFault fault) {
    fault.at = span_source_of(attempt->candidate.span, attempt->text, fault.at);
    fail_with(attempt, &fault);
}

static void fail_without_candidate(Attempt *attempt) {
    if (!blames_allowed_kind(attempt)) {
        fail_with(attempt, attempt->strict);
        return;
    }
    bool object = attempt->options->root_types & JSON_TYPE_BIT(JSON_OBJECT);
    bool array = attempt->options->root_types & JSON_TYPE_BIT(JSON_ARRAY);
    Text message = object && array ? TEXT("the text holds no JSON object or array")
                   : object        ? TEXT("the text holds no JSON object")
                   : array         ? TEXT("the text holds no JSON array")
                           : TEXT("repair finds only objects and arrays, and the schema allows "
                                  "neither");
    fail_at(attempt, REASON_SYNTAX, CAUSE_NO_JSON, message, attempt->candidate.start);
}

/* For a text that no repair would recover, once the kinds that it took are known to be allowed. */
static void fail_unrecoverable(Attempt *attempt) {
    const Candidate *candidate = &attempt->candidate;
    switch (candidate->kind) {
    case CANDIDATE_CUT:
        fail_mended(attempt, candidate->cut.fault);
        break;
    case CANDIDATE_THINKING:
        fail_at(attempt, REASON_TRUNCATED, CAUSE_CUT_OFF,
                TEXT("the text ends inside a block of reasoning"), attempt->text.length);
        break;
    case CANDIDATE_AMBIGUOUS:
        fail_at(attempt, REASON_AMBIGUOUS, CAUSE_SEVERAL_VALUES,
                TEXT("the text holds more than one value, and they differ"), candidate->rival);
        break;
    case CANDIDATE_FRAGMENT:
        fail_at(attempt, REASON_SYNTAX, CAUSE_FRAGMENT,
                TEXT("the value here is only a part of a larger one, which is broken"),
                candidate->span->from);
        break;
    default:
        fail_without_candidate(attempt);
    }
}

/* The kinds without which the user would not have come to the candidate's verdict. */
static RepairKinds kinds_behind_verdict(const Attempt *attempt) {
    switch (attempt->candidate.kind) {
    case CANDIDATE_NONE:
        return 0;
    case CANDIDATE_THINKING:
        return REPAIR_BIT(REPAIR_REASONING);
    case CANDIDATE_AMBIGUOUS:
        if (attempt->candidate.fenced && allows(attempt, REPAIR_BIT(REPAIR_FENCE)))
            return 0;
        return attempt->marks.kinds & REPAIRS_EXTRACTING;
    default:
        return attempt->marks.kinds;
    }
}

static JsonResult settle(Attempt *attempt, JsonParser *parser) {
    RepairKinds needed = kinds_behind_verdict(attempt);
    RepairKinds considered = attempt->options->allowed | attempt->options->suggested;
    bool one = attempt->candidate.kind == CANDIDATE_ONE;
    JsonResult result = {0};
    if (one && needed && !(needed & ~considered))
        result = json_parse(parser, buffer_text(&attempt->candidate.span->mended), attempt->arena);
    if (!allows(attempt, needed)) {
        Finding *error = fail_unallowed(attempt);
        if (result.value)
            suggest_repairs(attempt, error);
        return (JsonResult){0};
    }
    if (!attempt->options->allowed || (one && !needed))
        fail_with(attempt, attempt->strict);
    else if (!one)
        fail_unrecoverable(attempt);
    else if (!result.value)
        fail_mended(attempt, result.fault);
    return result;
}

JsonResult repair_text(const DecodeOptions *options, JsonParser *parser, Text text,
                       const JsonFault *strict, Layer layer, Judgement *judgement, Arena *arena) {
    Attempt attempt; /* set member by member, since most of it is room for marks */
    attempt.options = options;
    attempt.text = text;
    attempt.strict = strict;
    attempt.layer = layer;
    attempt.judgement = judgement;
    attempt.arena = arena;
    candidate_find(&attempt.candidate, text, options->root_types, parser, arena);
    candidate_list_repairs(&attempt.candidate, text, &attempt.marks);
    JsonResult result = settle(&attempt, parser);
    for (size_t i = 0; result.value && i < attempt.marks.count; i++) {
        RepairMark mark = attempt.marks.items[i];
        repairs_add(&judgement->repairs, mark.kind, arena)->at = mark.at;
    }
    return result;
}
