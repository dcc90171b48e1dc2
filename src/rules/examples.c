/* Runs each rule on its own examples. */
#include "rules/runner.h"
#include "json/pointer.h"

typedef struct {
    RulesRunner *runner;
    Instant now;
    ExampleCounts counts;
    Arena arena;
} ExampleRun;

/* What happened instead of what the example expects, or absent. */
static Text mismatch_in(const Judgement *judgement, const Rule *rule, bool should_pass,
                        Arena *arena) {
    const Finding *finding =
        judgement->errors.first ? judgement->errors.first : judgement->warnings.first;
    if (judgement->reason == REASON_UNDECIDED && finding)
        return arena_printf(arena, "is undecided: %.*s", TEXT_ARG(finding->message));
    if (should_pass && finding)
        return arena_printf(arena, "fails: %.*s%s%.*s", TEXT_ARG(finding->path),
                            finding->path.length ? ": " : "", TEXT_ARG(finding->message));
    if (should_pass || finding)
        return NO_TEXT;
    if (rule->each.data && !pointer_get(judgement->value, rule->each))
        return arena_printf(arena, "passes, since it has no %.*s; an example is a whole value",
                            TEXT_ARG(rule->each));
    return TEXT("passes");
}

static void run_list(ExampleRun *run, Rule *rule, bool should_pass) {
    const JsonDocument *document = &run->runner->rules->document;
    const char *kind = should_pass ? "pass" : "fail";
    const Json *examples = json_get(rule->source, "examples");
    const Json *list = json_get(examples, kind);
    const Json *line = json_get(examples, "line");
    if (!list)
        return;
    Instant now = run->now;
    if (json_get(examples, "now"))
        calendar_parse_date_time(json_text(json_get(examples, "now")), &now);
    size_t number = 0;
    JSON_EACH_ELEMENT (value, list) {
        Judgement judgement = {.errors.limit = 1,
                               .warnings.limit = 1,
                               .value = value,
                               .line = line ? line : value,
                               .request = json_get(examples, "request")};
        arena_reset(&run->arena);
        runner_check(run->runner, (RuleList){rule, 1}, &(RulesSubject){&judgement, now},
                     &run->arena);
        Text mismatch = mismatch_in(&judgement, rule, should_pass, &run->arena);
        number++;
        if (mismatch.data)
            log_say(&run->runner->rules->log, "%s:%zu: rule %.*s: example %zu of \"%s\" %.*s",
                    document->name, json_document_line(document, value), TEXT_ARG(rule->name),
                    number, kind, TEXT_ARG(mismatch));
        run->counts.failed += mismatch.data != NULL;
        run->counts.passed += mismatch.data == NULL;
        run->counts.outage |= judgement.outage != NULL;
    }
}

/* A rule with a misspelt member fails on anything, and one with a misspelt "each" passes anything.
 * Only an example that is looked at and passes rules out both. */
static void warn_if_unproven(const Rules *rules, const Rule *rule) {
    const JsonDocument *document = &rules->document;
    const Json *examples = json_get(rule->source, "examples");
    const Json *list = json_get(examples, "pass");
    if (!examples)
        return;
    if (list)
        JSON_EACH_ELEMENT (value, list) {
            Targets targets = targets_of(rule, value);
            if (targets.first < targets.end)
                return;
        }
    log_warn(&rules->log,
             "%s:%zu: rule %.*s: a misspelt name would go unnoticed; add a \"pass\" example%s%.*s",
             document->name, json_document_line(document, json_get(rule->source, "name")),
             TEXT_ARG(rule->name), rule->each.length ? " with an element in " : "",
             TEXT_ARG(rule->each));
}

ExampleCounts rules_run_examples(const Rules *rules, Instant now) {
    ExampleRun run = {.runner = rules_runner_new(rules), .now = now};
    for (size_t i = 0; i < rules->table_count; i++)
        if (rules->tables[i].outage) {
            log_say(&rules->log, "%s", rules->tables[i].outage);
            run.counts.outage = true;
        }
    for (size_t i = 0; i < rules->checks.count; i++) {
        run_list(&run, &rules->checks.items[i], true);
        run_list(&run, &rules->checks.items[i], false);
        warn_if_unproven(rules, &rules->checks.items[i]);
    }
    rules_runner_free(run.runner);
    arena_free(&run.arena);
    return run.counts;
}
