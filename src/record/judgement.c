#include "record/judgement.h"

#include "json/write.h"

const char *const verdict_names[VERDICT_COUNT] = {"accepted", "rejected", "dead-letter"};

const char *const reason_names[REASON_COUNT] = {
    [REASON_SCHEMA] = "schema",
    [REASON_RULE] = "rule",
    [REASON_DUPLICATE_KEY] = "duplicate-key",
    [REASON_DUPLICATE_ID] = "duplicate-id",
    [REASON_TRUNCATED] = "truncated",
    [REASON_SYNTAX] = "syntax",
    [REASON_ENCODING] = "encoding",
    [REASON_LIMIT] = "limit",
    [REASON_NO_PAYLOAD] = "no-payload",
    [REASON_REFUSAL] = "refusal",
    [REASON_PROVIDER_ERROR] = "provider-error",
    [REASON_MISSING] = "missing",
    [REASON_AMBIGUOUS] = "ambiguous",
    [REASON_UNDECIDED] = "undecided",
    [REASON_RETRY_EXHAUSTED] = "retry-exhausted",
    [REASON_MEANING_CHANGED] = "meaning-changed",
};

const char *const repair_names[REPAIR_KIND_COUNT] = {
    [REPAIR_REASONING] = "reasoning",
    [REPAIR_FENCE] = "fence",
    [REPAIR_PROSE] = "prose",
    [REPAIR_CONTROL_CHARS] = "control-chars",
    [REPAIR_TRAILING_COMMA] = "trailing-comma",
    [REPAIR_COMMENTS] = "comments",
    [REPAIR_SINGLE_QUOTES] = "single-quotes",
    [REPAIR_PYTHON_LITERALS] = "python-literals",
    [REPAIR_BARE_KEYS] = "bare-keys",
    [REPAIR_NUMBERS] = "numbers",
    [REPAIR_ESCAPES] = "escapes",
    [REPAIR_LATEX] = "latex",
    [REPAIR_FILL] = "fill",
    [REPAIR_PREFILL] = "prefill",
};

Finding *judgement_fail(Judgement *judgement, Reason reason, Text stage, Cause cause, Text message,
                        Arena *arena) {
    judgement->reason = reason;
    return findings_add(&judgement->errors, stage, cause_name(cause), message, arena);
}

/* The parser's own advice is meant for files of lines. */
static const char *message_for_payload(const JsonFault *fault) {
    static const char *const messages[CAUSE_COUNT] = {
        [CAUSE_FRAGMENT] =
            "the start of the value is missing, as when a request begins the model's answer",
        [CAUSE_TRAILING_DATA] = "more text follows the JSON value",
        [CAUSE_PROSE] = "it starts with text that is not JSON",
        [CAUSE_CUT_AT_OPENER] = "the text is cut off after its opening bracket",
    };
    return messages[fault->cause] ? messages[fault->cause] : fault->message;
}

Finding *judgement_fail_parse(Judgement *judgement, const JsonFault *fault, Layer layer,
                              Arena *arena) {
    static const Reason reasons[] = {
        [JSON_TRUNCATED] = REASON_TRUNCATED,
        [JSON_SYNTAX] = REASON_SYNTAX,
        [JSON_ENCODING] = REASON_ENCODING,
        [JSON_LIMIT] = REASON_LIMIT,
    };
    const char *message = layer == LAYER_PAYLOAD ? message_for_payload(fault) : fault->message;
    Finding *finding = judgement_fail(judgement, reasons[fault->kind], STAGE_PARSE, fault->cause,
                                      text_of(message), arena);
    if (fault->advice && message == fault->message)
        finding_advise(finding, text_of(fault->advice), arena);
    finding->layer = layer;
    finding->at = fault->at;
    return finding;
}

const Cause repair_causes[REPAIR_KIND_COUNT] = {
    [REPAIR_REASONING] = CAUSE_REASONING,
    [REPAIR_FENCE] = CAUSE_FENCE,
    [REPAIR_PROSE] = CAUSE_PROSE,
    [REPAIR_CONTROL_CHARS] = CAUSE_CONTROL_CHARS,
    [REPAIR_TRAILING_COMMA] = CAUSE_TRAILING_COMMA,
    [REPAIR_COMMENTS] = CAUSE_COMMENTS,
    [REPAIR_SINGLE_QUOTES] = CAUSE_SINGLE_QUOTES,
    [REPAIR_PYTHON_LITERALS] = CAUSE_PYTHON_LITERALS,
    [REPAIR_BARE_KEYS] = CAUSE_BARE_KEYS,
    [REPAIR_ESCAPES] = CAUSE_INVALID_ESCAPE,
    [REPAIR_LATEX] = CAUSE_INVALID_ESCAPE,
};

Repair *repairs_add(Repairs *repairs, RepairKind kind, Arena *arena) {
    Repair *repair = ARENA_NEW(arena, Repair);
    repair->kind = kind;
    *(repairs->last ? &repairs->last->next : &repairs->first) = repair;
    repairs->last = repair;
    repairs->count++;
    repairs->kinds |= REPAIR_BIT(kind);
    return repair;
}

void usage_put(Buffer *out, const Usage *usage) {
    if (!usage->has_input && !usage->has_output)
        return;
    json_put_open(out, "usage", '{');
    if (usage->has_input)
        json_put_count(out, "input_tokens", usage->input_tokens);
    if (usage->has_output)
        json_put_count(out, "output_tokens", usage->output_tokens);
    buffer_add_byte(out, '}');
}

Usage usage_read(const Json *object) {
    Usage usage = {0};
    usage.has_input = json_count(json_get(object, "input_tokens"), &usage.input_tokens);
    usage.has_output = json_count(json_get(object, "output_tokens"), &usage.output_tokens);
    return usage;
}
