/* A text, as a model's answer and as a provider's line: repair leaves JSON alone, gives only JSON,
 * and never completes a cut value. */
#include "fuzz.h"

#include "judge/judge.h"

static void check_as_answer(Text text, Arena *arena) {
    DecodeOptions options = {.allowed = REPAIRS_OF_TEXT, .root_types = JSON_ANY_TYPE};
    Judgement judgement = {.errors.limit = 10, .warnings.limit = 10};
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    JsonResult strict = json_parse(parser, text, arena);
    const Json *value = decode_text(&options, parser, text, LAYER_PAYLOAD, &judgement, arena);
    json_parser_free(parser);

    assert(!value == (judgement.reason != REASON_NONE));
    if (!value)
        return;
    assert(strict.value || strict.fault.kind != JSON_TRUNCATED);
    assert(strict.value ? json_equal(value, strict.value, arena) && !judgement.repairs.count
                        : judgement.repairs.count > 0);
    assert_survives_writing(value, arena);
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
    check_as_answer(input, arena);
    check_as_line(input, arena);
}
