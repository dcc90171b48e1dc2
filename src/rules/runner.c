#include "rules/runner.h"

#include "base/memory.h"
#include "json/pointer.h"

/* A key may come from the row of another, so one dry run does not always find them all. */
enum { MOST_PREFETCH_ROUNDS = 4 };

Targets targets_at(const Json *root, Text each) {
    const Json *node = root;
    uint64_t index;
    for (Text token; node && node->type != JSON_NULL && pointer_next_token(&each, &token);) {
        if (node->type != JSON_OBJECT &&
            !(node->type == JSON_ARRAY && text_to_count(token, &index)))
            return (Targets){root, root, 0, node, JSON_OBJECT};
        node = pointer_step(node, token);
    }
    if (json_is(node, JSON_ARRAY))
        return (Targets){node + 1, json_next(node), node->length};
    return (Targets){root, root, 0, json_is(node, JSON_NULL) ? NULL : node, JSON_ARRAY};
}

static LookupAnswer look_up(void *context, size_t table, const Json *key, const Json **row) {
    RulesRunner *runner = context;
    Cache *cache = runner->caches[table];
    const Json *unused;
    if (cache)
        return (runner->collecting_keys ? cache_peek : cache_get)(cache, key, row ? row : &unused,
                                                                  &runner->failure);
    const Rows *rows = &runner->rules->tables[table].rows;
    const char *packed = rows_find(rows, table_key_text(key));
    if (packed && row)
        *row = row_reader_get(&runner->rows, rows, packed);
    return packed ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

RulesRunner *rules_runner_new(const Rules *rules) {
    RulesRunner *runner = NEW(RulesRunner);
    runner->rules = rules;
    runner->evaluator = expr_evaluator_new(look_up, runner);
    runner->caches = memory_new(rules->table_count + 1, sizeof *runner->caches);
    for (size_t i = 0; i < rules->table_count; i++)
        if (table_is_database(&rules->tables[i]))
            runner->caches[i] = cache_new(&rules->tables[i], rules->outages);
    return runner;
}

static void visit_caches(RulesRunner *runner, void (*visit)(Cache *)) {
    for (size_t i = 0; i < runner->rules->table_count; i++)
        if (runner->caches[i])
            visit(runner->caches[i]);
}

void rules_runner_free(RulesRunner *runner) {
    if (!runner)
        return;
    visit_caches(runner, cache_free);
    free(runner->caches);
    row_reader_free(&runner->rows);
    expr_evaluator_free(runner->evaluator);
    arena_free(&runner->scratch);
    free(runner);
}

void runner_trim_caches(RulesRunner *runner) {
    visit_caches(runner, cache_trim);
}

static void collect_keys(RulesRunner *runner, const Rule *rule, ExprInput input) {
    Targets targets = targets_of(rule, input.root);
    ExprOutcome outcome = EXPR_TRUE;
    for (input.self = targets.first; input.self < targets.end && outcome != EXPR_OVER_BUDGET;
         input.self = json_next(input.self)) {
        const Json *value;
        row_reader_trim(&runner->rows);
        outcome = rule->field.data ? expr_evaluate(runner->evaluator, rule->expr, &input, &value,
                                                   &runner->scratch)
                                   : expr_check(runner->evaluator, rule->expr, &input);
    }
    if (rule->field.data)
        arena_reset(&runner->scratch);
}

void runner_prefetch(RulesRunner *runner, RuleList list, const RulesSubject *subjects,
                     size_t count) {
    visit_caches(runner, cache_start_batch);
    runner->collecting_keys = true;
    bool learnt = true;
    for (int round = 0; learnt && round < MOST_PREFETCH_ROUNDS; round++) {
        for (size_t s = 0; s < count; s++) {
            /* A copy, or a verdict would depend on what was cached. */
            Budget budget = subjects[s].judgement->budget;
            ExprInput input = input_of(&subjects[s]);
            input.budget = &budget;
            for (size_t r = 0; r < list.count && !subjects[s].judgement->reason; r++)
                collect_keys(runner, &list.items[r], input);
        }
        learnt = false;
        for (size_t i = 0; i < runner->rules->table_count; i++)
            learnt |= runner->caches[i] && cache_fetch(runner->caches[i]);
    }
    runner->collecting_keys = false;
}
