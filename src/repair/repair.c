/* A text is read as though every kind were allowed. What that comes to stands only if the kinds
 * that it took are; so allowing one more kind, `latex` aside, never changes an accepted value. */
#include "repair/repair.h"

#include "repair/candidate.h"
#include "repair/pieces.h"
#include "json/diagnose.h"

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

/* `latex` does all that `escapes` does. */
static bool allows(const Attempt *attempt, RepairKinds kinds) {
    RepairKinds allowed = attempt->options->allowed;
    if (allowed & REPAIR_BIT(REPAIR_LATEX))
        allowed |= REPAIR_BIT(REPAIR_ESCAPES);
    return !(kinds & ~allowed);
}

/* Whether the parser blames something that the user has allowed, which would mislead. */
static bool blames_allowed_kind(const Attempt *attempt) {
    for (int kind = 0; kind < REPAIR_KIND_COUNT; kind++)
        if (repair_causes[kind] == attempt->strict->cause)
            return allows(attempt, REPAIR_BIT(kind));
    return false;
}

static RepairKinds fewest(RepairKinds kinds) {
    return kinds & REPAIR_BIT(REPAIR_LATEX) ? kinds & ~REPAIR_BIT(REPAIR_ESCAPES) : kinds;
}

static Finding *fail_escape(Attempt *attempt, size_t at) {
    JsonFault fault = diagnose_escape(attempt->text, at);
    if (allows(attempt, REPAIR_BIT(REPAIR_ESCAPES)) && !escape_is_foreign(attempt->text, at))
        fault.message = "a backslash starts no JSON escape, and the string has others whose "
                        "meaning is in doubt";
    return fail_with(attempt, &fault);
}

/* Where the mended text's fault is in the text as it came. */
static size_t place_of_fault(Attempt *attempt) {
    Span *span = attempt->candidate.span;
    return span_source_of(span, attempt->text, span->parsed.fault.at);
}

static Finding *fail_mended(Attempt *attempt) {
    JsonFault fault = attempt->candidate.span->parsed.fault;
    fault.at = place_of_fault(attempt);
    /* Within a span, the fence is not what is wrong, and a model that is told so cannot mend it. */
    if (fault.cause == CAUSE_FENCE)
        fault.message = "a closing bracket is missing before the code fence";
    return fault.cause == CAUSE_INVALID_ESCAPE ? fail_escape(attempt, fault.at)
                                               : fail_with(attempt, &fault);
}

static Finding *fail_as_it_came(Attempt *attempt) {
    return attempt->strict->cause == CAUSE_INVALID_ESCAPE
               ? fail_escape(attempt, attempt->strict->at)
               : fail_with(attempt, attempt->strict);
}

/* `broken` says that the mended text is known not to parse. */
static Finding *fail_unallowed(Attempt *attempt, bool broken) {
    if (!attempt->options->allowed || !blames_allowed_kind(attempt))
        return fail_with(attempt, attempt->strict);
    const RepairMark *mark = attempt->marks.items;
    while (allows(attempt, REPAIR_BIT(mark->kind)))
        mark++;
    if (repair_causes[mark->kind] == CAUSE_INVALID_ESCAPE)
        return broken && place_of_fault(attempt) < mark->at ? fail_mended(attempt)
                                                            : fail_escape(attempt, mark->at);
    Text message =
        arena_printf(attempt->arena, "the repair \"%s\" is not allowed", repair_names[mark->kind]);
    return fail_at(attempt, REASON_SYNTAX, repair_causes[mark->kind], message, mark->at);
}

static void suggest_repairs(Attempt *attempt, Finding *error) {
    RepairKinds kinds = attempt->judgement->repairable = fewest(attempt->marks.kinds);
    Buffer advice = buffer_in(attempt->arena);
    for (int kind = 0; kind < REPAIR_KIND_COUNT; kind++) {
        if (kinds & REPAIR_BIT(kind)) {
            buffer_add(&advice, advice.length ? TEXT(",") : TEXT("--repair="));
            buffer_add_string(&advice, repair_names[kind]);
        }
    }
    buffer_add(&advice, TEXT(" would recover it"));
    finding_advise(error, buffer_text(&advice), attempt->arena);
}

static Text say_what_is_absent(const Attempt *attempt) {
    bool object = attempt->options->root_types & JSON_TYPE_BIT(JSON_OBJECT);
    bool array = attempt->options->root_types & JSON_TYPE_BIT(JSON_ARRAY);
    if (object == array)
        return object ? TEXT("the text holds no JSON object or array")
                      : TEXT("repair finds only objects and arrays, and the schema allows neither");
    if (attempt->candidate.has_other_type)
        return object ? TEXT("the text holds an array, but the schema asks for an object")
                      : TEXT("the text holds an object, but the schema asks for an array");
    return object ? TEXT("the text holds no JSON object") : TEXT("the text holds no JSON array");
}

/* For a text that no repair would recover, once the kinds that it took are known to be allowed. */
static void fail_unrecoverable(Attempt *attempt) {
    const Candidate *candidate = &attempt->candidate;
    const Doubt *doubt = &candidate->doubt;
    if (candidate->kind == CANDIDATE_THINKING)
        fail_at(attempt, REASON_TRUNCATED, CAUSE_CUT_OFF,
                TEXT("the text ends inside a block of reasoning"), attempt->text.length);
    else if (candidate->kind == CANDIDATE_AMBIGUOUS || candidate->kind == CANDIDATE_FRAGMENT)
        fail_at(attempt, doubt->reason, doubt->cause, doubt->message, doubt->at);
    else if (candidate->span)
        fail_mended(attempt);
    else if (blames_allowed_kind(attempt))
        fail_at(attempt, REASON_SYNTAX, CAUSE_NO_JSON, say_what_is_absent(attempt),
                candidate->start);
    else
        fail_with(attempt, attempt->strict);
}

/* The kinds without which the user would not have come to the candidate's verdict. */
static RepairKinds kinds_behind_verdict(const Attempt *attempt) {
    const Candidate *candidate = &attempt->candidate;
    switch (candidate->kind) {
    case CANDIDATE_NONE:
        return 0;
    case CANDIDATE_THINKING:
        return REPAIR_BIT(REPAIR_REASONING);
    case CANDIDATE_AMBIGUOUS:
        if (candidate->doubt.cause == CAUSE_ELIDED)
            return attempt->marks.kinds & (REPAIRS_EXTRACTING | REPAIR_BIT(REPAIR_COMMENTS));
        if (candidate->fenced && allows(attempt, REPAIR_BIT(REPAIR_FENCE)))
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
    bool parses = one && needed && !(needed & ~considered);
    JsonResult result = {0};
    if (parses)
        result = *span_parse(attempt->candidate.span, parser, attempt->arena);
    if (!allows(attempt, needed)) {
        Finding *error = fail_unallowed(attempt, parses && !result.value);
        if (result.value)
            suggest_repairs(attempt, error);
        return (JsonResult){0};
    }
    if (!attempt->options->allowed || (one && !needed))
        fail_as_it_came(attempt);
    else if (!result.value)
        fail_unrecoverable(attempt);
    return result;
}

/* Where nothing is allowed, the text is read only so that its letter can name the kinds that would
 * recover it. That is not worth a reading if the parser's cause is one that no kind removes. */
static bool may_be_repairable(RepairKinds suggested, Text text, const JsonFault *strict) {
    if (strict->cause == CAUSE_INVALID_ESCAPE && escape_is_foreign(text, strict->at))
        return false;
    for (int kind = 0; kind < REPAIR_KIND_COUNT; kind++)
        if (suggested & REPAIR_BIT(kind) && repair_causes[kind] == strict->cause)
            return true;
    bool is_outside = strict->cause == CAUSE_TRAILING_DATA || strict->cause == CAUSE_CR_LINE_ENDS;
    if (suggested & REPAIR_BIT(REPAIR_PROSE))
        return is_outside || !span_opens(text, text_skip_space(text, 0));
    /* The parser knows only the commonest fence and the commonest tags of reasoning. */
    return strict->at < text.length &&
           (text.data[strict->at] == '~' || marker_starts(text, strict->at));
}

static void record_repairs(const RepairMarks *marks, Judgement *judgement, Arena *arena) {
    for (size_t i = 0; i < marks->count; i++)
        repairs_add(&judgement->repairs, marks->items[i].kind, arena)->at = marks->items[i].at;
}

JsonResult repair_text(const DecodeOptions *options, JsonParser *parser, Text text,
                       const JsonFault *strict, Layer layer, Judgement *judgement, Arena *arena) {
    if (!options->allowed && !may_be_repairable(options->suggested, text, strict)) {
        judgement_fail_parse(judgement, strict, layer, arena);
        return (JsonResult){0};
    }
    Attempt attempt; /* set member by member, since most of it is room for marks */
    attempt.options = options;
    attempt.text = text;
    attempt.strict = strict;
    attempt.layer = layer;
    attempt.judgement = judgement;
    attempt.arena = arena;
    bool latex = options->allowed & REPAIR_BIT(REPAIR_LATEX);
    CandidateSearch search = {.text = text,
                              .root_types = options->root_types,
                              .escapes = latex ? ESCAPES_LATEX : ESCAPES_SAFE,
                              .in_payload = layer == LAYER_PAYLOAD,
                              .parser = parser,
                              .arena = arena};
    candidate_choose(&attempt.candidate, &search);
    candidate_examine(&attempt.candidate, &search, &attempt.marks);
    JsonResult result = settle(&attempt, parser);
    if (result.value)
        record_repairs(&attempt.marks, judgement, arena);
    return result;
}

JsonResult repair_latex(JsonParser *parser, Text text, JsonResult strict, Judgement *judgement,
                        Arena *arena) {
    if (!memchr(text.data, '\\', text.length))
        return strict;
    Span span;
    span_init(&span, ESCAPES_LATEX, arena);
    span_mend(&span, text, text_skip_space(text, 0));
    if (!span.marks.count)
        return strict;
    record_repairs(&span.marks, judgement, arena);
    return *span_parse(&span, parser, arena);
}
