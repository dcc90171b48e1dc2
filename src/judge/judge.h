/* The stages, in their order. */
#ifndef JLSIFT_JUDGE_JUDGE_H
#define JLSIFT_JUDGE_JUDGE_H

#include "framing/framer.h"
#include "judge/contract.h"

/* What changes while judging. One for each thread, whose stack must have JUDGE_STACK_SIZE. */
typedef struct Judge Judge;

enum { JUDGE_STACK_SIZE = 4 << 20 };

/* Borrows the contract. */
Judge *judge_new(const Contract *contract);

/* Takes NULL. */
void judge_free(Judge *judge);

/* A judgement that has found nothing yet, with the contract's limit on errors. */
static inline void judgement_start(Judgement *judgement, const Contract *contract) {
    judgement->errors.limit = judgement->warnings.limit = contract->max_errors;
}

/* The stages from a line's bytes to its value: frame, parse, payload and repair. Leaves a started
 * judgement with a value or a reason. All that it gains borrows from the line and `arena`. */
void judge_text(Judge *judge, const Line *line, Judgement *judgement, Arena *arena);

/* The stages from values to verdicts: schema, fill and rules. Passes over a judgement that already
 * has a reason. Many at once go faster if `judge_prefers_batches`. */
void judge_values(Judge *judge, const RulesSubject *subjects, size_t count, Arena *arena);

/* Of the schema that applies to a judgement that has been through `judge_values`: its text on one
 * line, which is absent if there is none, and the types that its value may have. Under --tools it
 * is a schema of the list of calls. */
Text judge_schema_text(Judge *judge, const Judgement *judgement, Arena *arena);
JsonTypes judge_root_types(const Judge *judge, const Judgement *judgement);

bool judge_prefers_batches(const Contract *contract);

#endif
