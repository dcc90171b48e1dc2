/* What one stage of rules has to say about one record, and the verdict that follows from it. */
#ifndef JLSIFT_RULES_FEEDBACK_H
#define JLSIFT_RULES_FEEDBACK_H

#include "rules/runner.h"

/* Set the first four, and leave the rest zero. */
typedef struct {
    RulesRunner *runner;
    Judgement *judgement;
    Arena *arena;
    ExprInput input;
    Findings undecided;         /* of rules that could not tell; one each */
    const Rule *last_undecided; /* the last of those */
    const char *outage;
} StageResult;

/* Each of these notes that a rule did not pass on `input.self`, and returns whether it is worth
 * trying on the elements after that. */

/* `outcome` is what the rule's expression just gave. */
bool feedback_outcome(StageResult *result, const Rule *rule, ExprOutcome outcome);
bool feedback_answer(StageResult *result, const Rule *rule, const CommandAnswer *answer);

/* A node is not of the type that "each" or a fill needs. */
bool feedback_wrong_type(StageResult *result, const Rule *rule, const Json *node, JsonType wanted);

/* Call it if some rules could not tell. They make the record undecided, unless another rule has
 * rejected it whatever they would have said; then they give warnings. */
void feedback_add_undecided(StageResult *result);

#endif
