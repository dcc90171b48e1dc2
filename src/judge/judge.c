#include "judge/judge.h"

#include "base/memory.h"
#include "judge/line_value.h"
#include "judge/tool_calls.h"
#include "json/pointer.h"

struct Judge {
    const Contract *contract;
    JsonParser *parser;
    JsonParser *request_parser; /* NULL unless the rules or the tools need requests */
    SchemaChecker *checker;     /* of the one schema; or NULL */
    Selector *selector;         /* among several; or NULL */
    RulesRunner *runner;
};

Judge *judge_new(const Contract *contract) {
    Judge *judge = NEW(Judge);
    judge->contract = contract;
    judge->parser = contract_parser_new(contract, contract->max_depth);
    if (contract->schema)
        judge->checker = schema_checker_new(contract->schema);
    if (contract->selection)
        judge->selector = selector_new(contract);
    if (contract->rules)
        judge->runner = rules_runner_new(contract->rules);
    if ((contract->rules && rules_use_request(contract->rules)) ||
        (contract->requests && contract->selection == SELECT_BY_LINES_TOOLS))
        judge->request_parser = contract_parser_new(contract, JSON_DEEPEST);
    return judge;
}

void judge_free(Judge *judge) {
    if (!judge)
        return;
    schema_checker_free(judge->checker);
    selector_free(judge->selector);
    rules_runner_free(judge->runner);
    json_parser_free(judge->request_parser);
    json_parser_free(judge->parser);
    free(judge);
}

static const NamedSchema *tagged_schema(const Judge *judge, const Judgement *judgement) {
    bool has_tags = judge->contract->selection == SELECT_BY_TAG;
    return has_tags ? selector_find_by_tag(judge->selector, judgement->line) : NULL;
}

JsonTypes judge_root_types(const Judge *judge, const Judgement *judgement) {
    const NamedSchema *named = tagged_schema(judge, judgement);
    return named ? schema_root_types(named->schema) : judge->contract->payload.decode.root_types;
}

static void extract_payload(Judge *judge, Judgement *judgement, Arena *arena) {
    PayloadOptions options = judge->contract->payload;
    options.decode.root_types = judge_root_types(judge, judgement);
    payload_extract(&options, judge->parser, judgement, arena);
}

void judge_text(Judge *judge, const Line *line, Judgement *judgement, Arena *arena) {
    if (line_decode(judge->contract, judge->parser, line, judgement, arena))
        extract_payload(judge, judgement, arena);
}

/* Names the schema that the line's tag chooses, even if the line has failed already. Returns its
 * checker, or NULL if nothing is left to check. */
static SchemaChecker *choose_by_tag(Judge *judge, Judgement *judgement, Arena *arena) {
    const NamedSchema *named = selector_find_by_tag(judge->selector, judgement->line);
    judgement->schemas.first = named ? named->name : NO_TEXT;
    if (judgement->reason)
        return NULL;
    if (named)
        return selector_checker(judge->selector, named);
    Text pointer = judge->contract->tag_pointer;
    Finding *error = selector_reject(judge->selector, CAUSE_UNKNOWN_TAG,
                                     pointer_get(judgement->line, pointer), judgement, arena);
    if (judgement->value == judgement->line)
        error->path = pointer;
    return NULL;
}

static inline void check_schema(Judge *judge, bool unquotes, Judgement *judgement, Arena *arena) {
    SchemaChecker *checker = judge->checker;
    if (judge->contract->selection == SELECT_BY_TAG)
        checker = choose_by_tag(judge, judgement, arena);
    else if (judge->selector)
        tool_calls_check(judge->selector, unquotes, judgement, arena);
    if (!checker || judgement->reason)
        return;
    if (unquotes)
        schema_unquote_numbers(checker, judgement, arena);
    schema_check(checker, judgement, arena);
}

static void attach_request(Judge *judge, Judgement *judgement, Arena *arena) {
    const Request *request = requests_find(judge->contract->requests, judgement->id, arena);
    if (request)
        judgement->request = json_parse(judge->request_parser, request->text, arena).value;
}

static void fill(Judge *judge, const RulesSubject *subjects, size_t count, Arena *arena) {
    rules_fill(judge->runner, subjects, count, arena);
    for (size_t i = 0; i < count; i++) {
        Judgement *judgement = subjects[i].judgement;
        if (!judgement->reason && judgement->repairs.kinds & REPAIR_BIT(REPAIR_FILL))
            check_schema(judge, false, judgement, arena);
    }
}

void judge_values(Judge *judge, const RulesSubject *subjects, size_t count, Arena *arena) {
    const Contract *contract = judge->contract;
    for (size_t i = 0; i < count; i++) {
        Judgement *judgement = subjects[i].judgement;
        if (judge->request_parser)
            attach_request(judge, judgement, arena);
        check_schema(judge, contract->repairs & REPAIR_BIT(REPAIR_NUMBERS), judgement, arena);
    }
    if (judge->runner) {
        if (rules_have_fill(contract->rules))
            fill(judge, subjects, count, arena);
        rules_check(judge->runner, subjects, count, arena);
    }
    for (size_t i = 0; contract->payload.wants_calls && i < count; i++)
        tool_calls_name_schemas(subjects[i].judgement, arena);
}

Text judge_schema_text(Judge *judge, const Judgement *judgement, Arena *arena) {
    if (judge->contract->payload.wants_calls)
        return tool_calls_schema_text(judge->selector, judgement, arena);
    const NamedSchema *named = tagged_schema(judge, judgement);
    const Schema *schema = named ? named->schema : judge->contract->schema;
    return schema ? schema_text(schema, arena) : NO_TEXT;
}

bool judge_prefers_batches(const Contract *contract) {
    return contract->rules && rules_prefer_batches(contract->rules);
}
