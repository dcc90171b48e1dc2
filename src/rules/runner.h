/* What checks and fills share: one thread's evaluator and caches, and what a rule applies to. */
#ifndef JLSIFT_RULES_RUNNER_H
#define JLSIFT_RULES_RUNNER_H

#include "rules/cache.h"
#include "rules/program.h"

struct RulesRunner {
    const Rules *rules;
    ExprEvaluator *evaluator;
    Cache **caches;       /* one for each table; NULL for a file */
    RowReader rows;       /* of the files */
    bool collecting_keys; /* lookups only note their keys */
    CheckFailure failure; /* of the last lookup that was down */
    Arena scratch;
};

/* The nodes that are `self` in turn: from `first` on, by `json_next`, up to `end`. */
typedef struct {
    const Json *first, *end;
    size_t count;
    const Json
        *wrong_type; /* what stands at "each" or on the way there, if it is of the wrong type */
    JsonType wanted; /* in its place */
} Targets;

/* The elements of the array at `each`; none if it, or what would hold it, is absent or null. */
Targets targets_at(const Json *root, Text each);

static inline Targets targets_of(const Rule *rule, const Json *root) {
    return rule->each.data ? targets_at(root, rule->each) : (Targets){root, json_next(root), 1};
}

static inline ExprInput input_of(const RulesSubject *subject) {
    Judgement *judgement = subject->judgement;
    return (ExprInput){.root = judgement->value,
                       .line = judgement->line,
                       .request = judgement->request,
                       .now = subject->now,
                       .budget = &judgement->budget};
}

/* Starts a batch. Dry-runs rules on the records that have no reason yet, to learn their keys, and
 * fetches those together. It only saves round trips: a key that it misses is asked for when it is
 * needed. */
void runner_prefetch(RulesRunner *runner, RuleList list, const RulesSubject *subjects,
                     size_t count);

void runner_trim_caches(RulesRunner *runner);

/* Before each run of a rule's expression, so that the rows which are kept stay bounded. */
static inline void runner_trim(RulesRunner *runner, const Rule *rule) {
    row_reader_trim(&runner->rows);
    if (rule->cost == COST_LOOKUP)
        runner_trim_caches(runner);
}

/* One stage on one record. It gives the judgement a reason if a rule fails or cannot tell. */
void runner_check(RulesRunner *runner, RuleList stage, const RulesSubject *subject, Arena *arena);

#endif
