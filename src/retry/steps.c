#include "retry/steps.h"

bool retry_takes_feedback(Reason reason) {
    return reason == REASON_SCHEMA || reason == REASON_RULE || reason == REASON_DUPLICATE_KEY ||
           reason == REASON_SYNTAX;
}

bool retry_is_settled(const Judgement *judgement) {
    return judgement->reason == REASON_NONE || judgement->reason == REASON_MEANING_CHANGED ||
           judgement_is_critical(judgement);
}

bool retry_lacks_schema(const Judgement *judgement) {
    const Finding *error = judgement->errors.first;
    return error && (finding_is(error, CAUSE_UNKNOWN_TAG) || finding_is(error, CAUSE_BAD_TOOLS));
}

/* An answer that changed its tag would be judged by another schema. */
TextList retry_list_kept(const TextList *given, const Contract *contract, Arena *arena) {
    TextList kept = {0};
    for (size_t i = 0; i < given->count; i++)
        text_list_add(&kept, given->items[i], arena);
    if (contract->tag_pointer.data && !contract_has_payload(contract))
        text_list_add(&kept, contract->tag_pointer, arena);
    return kept;
}

Guard retry_new_guard(const Contract *contract, const TextList *kept, TextList freed,
                      JsonParser *parser, Arena *arena) {
    TextList filled = {0};
    if (contract->rules)
        filled.items = rules_overwritten_members(contract->rules, &filled.count, arena);
    return (Guard){
        .kept = kept,
        .parser = parser,
        .arena = arena,
        .allowed = {.filled = filled, .freed = freed, .known = contract_names(contract)}};
}

void retry_apply_guard(Guard *guard, const Contract *contract, const Json *parsed,
                       Judgement *judgement) {
    Findings changes = {.limit = contract->max_errors};
    if (parsed)
        guard_check(guard, parsed, judgement, &changes);
    if (changes.first) {
        judgement->reason = REASON_MEANING_CHANGED;
        judgement->errors = changes;
    }
}

ToolCalls retry_find_calls(const Reply *reply, Arena *arena) {
    ToolCalls calls = {0};
    if (reply->shape) {
        const Json *choices = response_choices(reply->response);
        calls_find(&calls, choices ? choices : reply->response, arena);
    }
    return calls;
}

static bool calls_tool(const ToolCalls *calls, const Json *name) {
    for (size_t i = 0; i < calls->count; i++)
        if (text_equal(json_string(calls->items[i].name), json_string(name)))
            return true;
    return false;
}

void retry_guard_tools(Guard *guard, const Contract *contract, const Json *response,
                       Judgement *judgement) {
    /* Under --tools, the names are part of the value. */
    if (!response || !contract_has_payload(contract) || contract->payload.wants_calls)
        return;
    Reply reply;
    reply_read(&reply, response, guard->parser, guard->arena);
    ToolCalls calls = retry_find_calls(&reply, guard->arena);
    if (!guard->calls.count || !guard->calls.items->name) {
        guard->calls = calls;
        return;
    }
    for (size_t i = 0; i < calls.count; i++) {
        const Json *name = calls.items[i].name;
        if (!name || calls_tool(&guard->calls, name))
            continue;
        judgement->reason = REASON_MEANING_CHANGED;
        judgement->errors = (Findings){0};
        changes_add(&judgement->errors, TEXT("other-tool"), guard->calls.items->name, name,
                    guard->arena);
        return;
    }
}

Judgement retry_final_judgement(const Judgement *first, const Judgement *last) {
    Judgement judgement = *last;
    if (!retry_is_settled(last))
        judgement.reason = REASON_RETRY_EXHAUSTED;
    judgement.line = first->line;
    judgement.id = first->id;
    judgement.prefill = first->prefill;
    judgement.model = first->model;
    judgement.usage = first->usage;
    judgement.repairable = 0;
    return judgement;
}
