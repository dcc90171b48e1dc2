#include "judge/judge.h"

#include "base/memory.h"
#include "judge/unjudged.h"

struct Judge {
    const Contract *contract;
    JsonParser *parser;
    JsonParser *request_parser; /* NULL unless the rules read requests */
    SchemaChecker *checker;
    RulesRunner *runner;
};

Judge *judge_new(const Contract *contract) {
    Judge *judge = NEW(Judge);
    judge->contract = contract;
    judge->parser = contract_parser_new(contract, contract->max_depth);
    if (contract->schema)
        judge->checker = schema_checker_new(contract->schema);
    if (contract->rules)
        judge->runner = rules_runner_new(contract->rules);
    if (contract->rules && rules_use_request(contract->rules))
        judge->request_parser = contract_parser_new(contract, JSON_DEEPEST);
    return judge;
}

void judge_free(Judge *judge) {
    if (!judge)
        return;
    schema_checker_free(judge->checker);
    rules_runner_free(judge->runner);
    json_parser_free(judge->request_parser);
    json_parser_free(judge->parser);
    free(judge);
}

/* The parser does not see a byte-order mark, but places count in the line's own bytes. */
static void count_skipped_bytes(Judgement *judgement, size_t skipped) {
    EACH_FINDING (error, &judgement->errors)
        error->at += skipped;
    EACH_REPAIR (repair, &judgement->repairs)
        repair->at += skipped;
}

/* Only a number can lose its end and still be JSON. */
static bool may_have_lost_digits(const Line *line, const Json *value) {
    return line->cut_by_damage && value->type == JSON_NUMBER;
}

void judge_text(Judge *judge, const Line *line, Judgement *judgement, Arena *arena) {
    const Contract *contract = judge->contract;
    if (line->too_long) {
        refuse_long_line(contract, line, judgement, arena);
        return;
    }
    if (line->fragment) {
        refuse_fragment(judge->parser, line, judgement, arena);
        return;
    }
    Text text = line_text(line);
    const DecodeOptions *decode = line->frame == FRAME_VALUES ? &contract->framed : &contract->line;
    judgement->line = decode_text(decode, judge->parser, text, LAYER_LINE, judgement, arena);
    if (text.length < line->raw.length)
        count_skipped_bytes(judgement, line->raw.length - text.length);
    if (!judgement->line)
        return;
    if (may_have_lost_digits(line, judgement->line))
        judgement_fail(judgement, REASON_TRUNCATED, STAGE_FRAME, CAUSE_CUT_OFF,
                       TEXT("the input broke off here, so the number may have lost digits"), arena);
    else if (contract->reads_envelope)
        payload_extract(&contract->payload, judge->parser, judgement, arena);
    else
        judgement->value = judgement->line;
}

static void check_schema(Judge *judge, Judgement *judgement, Arena *arena) {
    if (judge->contract->repairs & REPAIR_BIT(REPAIR_NUMBERS))
        schema_unquote_numbers(judge->checker, judgement, arena);
    schema_check(judge->checker, judgement, arena);
}

static void attach_request(Judge *judge, Judgement *judgement, Arena *arena) {
    const Request *request = requests_find(judge->contract->requests, judgement->id, arena);
    if (request)
        judgement->request = json_parse(judge->request_parser, request->text, arena).value;
}

static void fill(Judge *judge, const RulesSubject *subjects, size_t count, Arena *arena) {
    rules_fill(judge->runner, subjects, count, arena);
    for (size_t i = 0; i < count && judge->checker; i++) {
        Judgement *judgement = subjects[i].judgement;
        if (!judgement->reason && judgement->repairs.kinds & REPAIR_BIT(REPAIR_FILL))
            schema_check(judge->checker, judgement, arena);
    }
}

void judge_values(Judge *judge, const RulesSubject *subjects, size_t count, Arena *arena) {
    for (size_t i = 0; i < count; i++) {
        Judgement *judgement = subjects[i].judgement;
        if (!judgement->reason && judge->checker)
            check_schema(judge, judgement, arena);
        if (!judgement->reason && judge->request_parser)
            attach_request(judge, judgement, arena);
    }
    if (!judge->runner)
        return;
    if (rules_have_fill(judge->contract->rules))
        fill(judge, subjects, count, arena);
    rules_check(judge->runner, subjects, count, arena);
}

bool judge_prefers_batches(const Contract *contract) {
    return contract->rules && rules_prefer_batches(contract->rules);
}
