/* A text, as a model's answer and as a provider's line: repair leaves JSON alone, LaTeX aside,
 * gives only JSON, never completes a cut value, and names only kinds that do recover a text. */
#include "fuzz.h"

#include "judge/judge.h"
#include "repair/latex.h"

static Judgement decode(Text text, RepairKinds allowed, Arena *arena) {
    DecodeOptions options = {
        .allowed = allowed, .suggested = REPAIRS_OF_TEXT, .root_types = JSON_ANY_TYPE};
    Judgement judgement = {.errors.limit = 10, .warnings.limit = 10};
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    judgement.value = decode_text(&options, parser, text, LAYER_PAYLOAD, &judgement, arena);
    json_parser_free(parser);
    assert(!judgement.value == (judgement.reason != REASON_NONE));
    assert(!(judgement.repairs.kinds & ~allowed));
    return judgement;
}

/* Returns the value, or NULL. */
static const Json *check_as_answer(Text text, RepairKinds allowed, Arena *arena) {
    JsonResult strict = parse(text, arena);
    Judgement judgement = decode(text, allowed, arena);
    if (judgement.repairable) {
        Reason reason = decode(text, judgement.repairable, arena).reason;
        assert(reason == REASON_NONE || reason == REASON_DUPLICATE_KEY ||
               (judgement.repairable & REPAIR_BIT(REPAIR_LATEX)));
    }
    if (!judgement.value)
        return NULL;
    assert(strict.value || strict.fault.kind != JSON_TRUNCATED);
    if (!strict.value)
        assert(judgement.repairs.count > 0);
    else if (json_equal(judgement.value, strict.value, arena))
        assert(!judgement.repairs.count);
    else
        assert(judgement.repairs.kinds == REPAIR_BIT(REPAIR_LATEX));
    assert_survives_writing(judgement.value, arena);
    latex_warn(&judgement, arena);
    return judgement.value;
}

static void check_as_line(Text text, Arena *arena) {
    Error error;
    Contract *contract =
        contract_load(&(ContractOptions){.provider = "auto", .repair.usual = true}, &error);
    Judge *judge = judge_new(contract);
    Record record = {.source = TEXT("-"), .raw = text};
    judgement_start(&record.judgement, contract);
    judge_text(judge, &(Line){.raw = text, .length = text.length}, &record.judgement, arena);
    assert(record.judgement.value || record.judgement.reason);

    Buffer written = buffer_in(arena);
    record_write(&written, &record, true);
    assert(parse(buffer_text(&written), arena).value);
    judge_free(judge);
    contract_free(contract);
}

static void fuzz(Text input, Arena *arena) {
    check_as_answer(input, 0, arena);
    const Json *usual = check_as_answer(input, REPAIRS_USUAL, arena);
    const Json *escaped = check_as_answer(input, REPAIRS_USUAL | REPAIR_BIT(REPAIR_ESCAPES), arena);
    assert(!usual || (escaped && json_equal(usual, escaped, arena)));
    check_as_answer(input, REPAIRS_OF_TEXT, arena);
    check_as_line(input, arena);
}
