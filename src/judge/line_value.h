/* From a line to its value: the part of a contract that needs no schema and no rules, and all that
 * jlsift-infer links of it. */
#ifndef JLSIFT_JUDGE_LINE_VALUE_H
#define JLSIFT_JUDGE_LINE_VALUE_H

#include "framing/framer.h"
#include "judge/contract.h"

/* These fill their parts of a contract, and allocate nothing. `root_types` are those that a value
 * may have, which guide a repair. */
bool contract_set_limits(Contract *contract, const ContractOptions *options, Error *error);
bool contract_plan_decoding(Contract *contract, const ContractOptions *options,
                            JsonTypes root_types, Error *error);

/* Leaves a started judgement with a value or a reason; or returns true, as the line has parsed and
 * `payload_extract` must go on from there. */
bool line_decode(const Contract *contract, JsonParser *parser, const Line *line,
                 Judgement *judgement, Arena *arena);

#endif
