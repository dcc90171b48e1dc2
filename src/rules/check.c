/* Runs the stages of rules. A record that passes allocates nothing here. */
#include "rules/feedback.h"

/* These two return whether to go on to the next element. */
static inline bool evaluate(StageResult *result, const Rule *rule) {
    runner_trim(result->runner, rule);
    ExprOutcome outcome = expr_check(result->runner->evaluator, rule->expr, &result->input);
    return outcome == EXPR_TRUE || feedback_outcome(result, rule, outcome);
}

static bool ask_command(StageResult *result, const Rule *rule) {
    CommandQuestion question = {result->input.self, result->input.line, result->input.request};
    CommandAnswer answer = command_ask(rule->command, &question, result->arena);
    return answer.ok || feedback_answer(result, rule, &answer);
}

static inline void apply(StageResult *result, const Rule *rule) {
    ExprInput *input = &result->input;
    Targets targets = targets_of(rule, input->root);
    input->cost = (ExprCost){0};
    if (targets.wrong_type)
        feedback_wrong_type(result, rule, targets.wrong_type, targets.wanted);
    for (input->self = targets.first; input->self < targets.end;
         input->self = json_next(input->self))
        if (!(rule->expr ? evaluate(result, rule) : ask_command(result, rule)))
            break;
}

void runner_check(RulesRunner *runner, RuleList stage, const RulesSubject *subject, Arena *arena) {
    StageResult result = {runner, subject->judgement, arena, input_of(subject)};
    for (size_t i = 0; i < stage.count; i++)
        apply(&result, &stage.items[i]);
    if (result.last_undecided)
        feedback_add_undecided(&result);
}

void rules_check(RulesRunner *runner, const RulesSubject *subjects, size_t count, Arena *arena) {
    const Rules *rules = runner->rules;
    Cost last = rules->prefers_batches ? COST_COMMAND : COST_MEMORY;
    for (Cost cost = COST_MEMORY; cost <= last; cost++) {
        RuleList stage = rules->stages[cost];
        if (cost == COST_LOOKUP)
            runner_prefetch(runner, stage, subjects, count);
        for (size_t i = 0; i < count; i++)
            if (!subjects[i].judgement->reason)
                runner_check(runner, stage, &subjects[i], arena);
    }
}
