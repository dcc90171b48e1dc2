#include "judge/line_value.h"

#include "judge/unjudged.h"

/* A record holds its line, escaped, and its value, one level down; and must itself be readable. */
enum { LONGEST_LINE = 128 << 20, DEEPEST_LINE = RECORD_DEEPEST / 2 };

bool contract_set_limits(Contract *contract, const ContractOptions *options, Error *error) {
    if (options->max_line > LONGEST_LINE)
        return fail(error, "--max-line can be at most %dM", LONGEST_LINE >> 20);
    if (options->max_depth > DEEPEST_LINE)
        return fail(error, "--max-depth can be at most %d", DEEPEST_LINE);
    contract->max_line = options->max_line ? (size_t)options->max_line : DEFAULT_MAX_LINE;
    contract->max_depth = options->max_depth ? (size_t)options->max_depth : JSON_DEFAULT_DEPTH;
    contract->max_errors = options->max_errors ? (size_t)options->max_errors : DEFAULT_MAX_ERRORS;
    contract->parser = options->parser;
    contract->framing = options->framing;
    return framing_check(options->framing, error);
}

static bool has_payload(const ContractOptions *options) {
    return options->provider || options->payload_pointer.data || options->tools;
}

bool contract_plan_decoding(Contract *contract, const ContractOptions *options,
                            JsonTypes root_types, Error *error) {
    /* On whole lines, `prose` would take the tail of a split log line for a record. */
    RepairKinds usual = REPAIRS_USUAL & ~(has_payload(options) ? 0 : REPAIR_BIT(REPAIR_PROSE));
    contract->repairs = options->repair.named | (options->repair.usual ? usual : 0);
    DecodeOptions of_value = {
        .allowed = contract->repairs & REPAIRS_OF_TEXT,
        .suggested = (contract->repairs | usual | REPAIRS_OF_BACKSLASHES) & REPAIRS_OF_TEXT,
        .root_types = root_types,
        .allow_duplicate_keys = options->allow_duplicate_keys,
    };
    DecodeOptions of_envelope = {.root_types = JSON_ANY_TYPE,
                                 .allow_duplicate_keys = options->allow_duplicate_keys};
    contract->line = has_payload(options) ? of_envelope : of_value;
    /* Nothing stands around such a value, so what was extracted would be a part of it. */
    contract->framed = contract->line;
    contract->framed.allowed &= ~REPAIRS_EXTRACTING;
    contract->framed.suggested &= ~REPAIRS_EXTRACTING;
    contract->payload = (PayloadOptions){.payload_pointer = options->payload_pointer,
                                         .id_pointer = options->id_pointer,
                                         .stop_pointer = options->stop_pointer,
                                         .decode = of_value,
                                         .wants_calls = options->tools != NULL};
    if (contract->requests && requests_have_prefill(contract->requests))
        contract->payload.prefilled = contract->requests;
    contract->reads_envelope =
        has_payload(options) || options->id_pointer.data || options->stop_pointer.data;
    contract->checks |= has_payload(options) ? CHECK_BIT(CHECK_PAYLOAD) : 0;
    const char *provider = options->provider ? options->provider : options->tools ? "auto" : NULL;
    return !provider || (contract->payload.provider = provider_find(provider, error));
}

JsonParser *contract_parser_new(const Contract *contract, size_t max_depth) {
    JsonParser *parser = json_parser_new(max_depth);
    json_parser_use(parser, contract->parser);
    return parser;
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

bool line_decode(const Contract *contract, JsonParser *parser, const Line *line,
                 Judgement *judgement, Arena *arena) {
    if (line->too_long) {
        refuse_long_line(contract, line, judgement, arena);
        return false;
    }
    if (line->fragment) {
        refuse_fragment(parser, line, judgement, arena);
        return false;
    }
    Text text = line_text(line);
    const DecodeOptions *decode = line->frame == FRAME_VALUES ? &contract->framed : &contract->line;
    judgement->line = decode_text(decode, parser, text, LAYER_LINE, judgement, arena);
    if (text.length < line->raw.length)
        count_skipped_bytes(judgement, line->raw.length - text.length);
    if (!judgement->line)
        return false;
    if (may_have_lost_digits(line, judgement->line))
        judgement_fail(judgement, REASON_TRUNCATED, STAGE_FRAME, CAUSE_CUT_OFF,
                       TEXT("the input broke off here, so the number may have lost digits"), arena);
    else if (contract->reads_envelope)
        return true;
    else
        judgement->value = judgement->line;
    return false;
}
