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
