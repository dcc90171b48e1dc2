/* Runs the stages of rules. A record that passes allocates nothing here. */
#include "rules/feedback.h"

/* These two return whether to go on to the next element. */
static inline bool evaluate(StageResult *trial, const Rule *rule) {
    if (rule->cost == COST_LOOKUP)
        runner_trim(trial->runner);
    ExprOutcome outcome = expr_check(trial->runner->evaluator, rule->expr, &trial->input);
    return outcome == EXPR_TRUE || feedback_outcome(trial, rule, outcome);
}

static bool ask_command(StageResult *trial, const Rule *rule) {
    CommandQuestion question = {trial->input.self, trial->input.line, trial->input.request};
    CommandAnswer answer = command_ask(rule->command, &question, trial->arena);
    return answer.ok || feedback_answer(trial, rule, &answer);
}

static inline void apply(StageResult *trial, const Rule *rule) {
    ExprInput *input = &trial->input;
    Targets targets = targets_of(rule, input->root);
    input->budget = (ExprBudget){0};
    if (targets.misfit)
        feedback_misfit(trial, rule, targets.misfit, targets.wanted);
    for (input->self = targets.first; input->self < targets.end;
         input->self = json_next(input->self))
        if (!(rule->expr ? evaluate(trial, rule) : ask_command(trial, rule)))
            break;
}

void runner_check(RulesRunner *runner, RuleList stage, const RulesSubject *subject, Arena *arena) {
    StageResult trial = {runner, subject->judgement, arena, input_of(subject)};
    for (size_t i = 0; i < stage.count; i++)
        apply(&trial, &stage.items[i]);
    if (trial.doubted)
        feedback_settle_doubts(&trial);
}

void rules_check(RulesRunner *runner, const RulesSubject *subjects, size_t count, Arena *arena) {
    const Rules *rules = runner->rules;
    Cost last = rules->prefers_batches ? COST_COMMAND : COST_MEMORY;
    for (Cost cost = COST_MEMORY; cost <= last; cost++) {
        RuleList stage = rules->stages[cost];
        if (cost == COST_LOOKUP) {
            runner_start_batch(runner);
            runner_prefetch(runner, stage, subjects, count);
        }
        for (size_t i = 0; i < count; i++)
            if (!subjects[i].judgement->reason)
                runner_check(runner, stage, &subjects[i], arena);
    }
}
