#include "rules/feedback.h"

#include "json/pointer.h"
#include "json/write.h"

static bool lists_critical(const Findings *findings) {
    EACH_FINDING (finding, findings)
        if (finding->severity == SEVERITY_CRITICAL)
            return true;
    return false;
}

/* The finding for a rule's failure, or NULL if there is no room. A critical one takes the last
 * place rather than be left out, since it is what keeps the record from being retried. */
static Finding *add_failure(StageResult *result, const Rule *rule) {
    Judgement *judgement = result->judgement;
    bool is_warning = rule->severity == SEVERITY_WARNING;
    Findings *findings = is_warning ? &judgement->warnings : &judgement->errors;
    if (!is_warning)
        judgement->reason = REASON_RULE;
    Finding *finding = findings_add(findings, STAGE_RULES, rule->name, NO_TEXT, result->arena);
    if (findings->overflowed) {
        if (rule->severity != SEVERITY_CRITICAL || lists_critical(findings))
            return NULL;
        finding = findings->last;
        *finding = (Finding){.stage = STAGE_RULES, .rule = rule->name};
    }
    finding->severity = rule->severity;
    return finding;
}

/* NULL if the rule has one already. */
static Finding *add_undecided(StageResult *result, const Rule *rule, Text message,
                              const char *outage) {
    if (outage)
        result->outage = outage;
    if (result->last_undecided == rule)
        return NULL;
    result->last_undecided = rule;
    return findings_add(&result->undecided, STAGE_RULES, rule->name,
                        arena_copy(result->arena, message), result->arena);
}

/* `below` is a pointer from `self`, and may be absent. */
static Text path_from_self(const StageResult *result, Text below) {
    Buffer path = buffer_in(result->arena);
    pointer_add_path(&path, result->input.root, result->input.self);
    buffer_add(&path, below);
    return buffer_text(&path);
}

static bool note_outage(StageResult *result, const Rule *rule, CheckFailure failure) {
    Finding *undecided = add_undecided(result, rule, text_of(failure.message), failure.outage);
    if (undecided)
        undecided->path = path_from_self(result, rule->path);
    return true;
}

static void explain(StageResult *result, const Rule *rule, Finding *finding) {
    Arena *arena = result->arena;
    ExprExplanation why =
        expr_explain(result->runner->evaluator, rule->expr, &result->input, arena);
    finding->message = why.message;
    finding->path = rule->path.data ? path_from_self(result, rule->path) : why.path;
    if (why.got)
        finding_set_got(finding, why.got, arena);
    if (why.limit)
        finding->limit = json_to_text(why.limit, arena);
}

bool feedback_outcome(StageResult *result, const Rule *rule, ExprOutcome outcome) {
    if (outcome == EXPR_DOWN)
        return note_outage(result, rule, result->runner->failure);
    bool exhausted = outcome == EXPR_OVER_BUDGET;
    Finding *finding =
        exhausted ? add_undecided(result, rule, NO_TEXT, NULL) : add_failure(result, rule);
    if (!finding)
        return false;
    explain(result, rule, finding);
    /* A rule's own message would hide why it could not be evaluated. */
    if (rule->message.data && outcome == EXPR_FALSE)
        finding->message = rule->message;
    return !exhausted;
}

static bool add_answer(StageResult *result, const Rule *rule, const CommandAnswer *answer,
                       Text below) {
    Finding *finding = add_failure(result, rule);
    if (!finding)
        return false;
    finding->message = answer->message.data ? answer->message : rule->message;
    if (!finding->message.data)
        finding->message = TEXT("the rule's command did not pass it");
    finding->path = path_from_self(result, below);
    const Json *got = below.length ? pointer_get(result->input.self, below) : NULL;
    if (got)
        finding_set_got(finding, got, result->arena);
    return true;
}

bool feedback_answer(StageResult *result, const Rule *rule, const CommandAnswer *answer) {
    if (answer->outage)
        return note_outage(result, rule, (CheckFailure){answer->outage, answer->outage});
    for (size_t i = 0; i < answer->paths.count; i++)
        if (!add_answer(result, rule, answer, answer->paths.items[i]))
            return false;
    return answer->paths.count || add_answer(result, rule, answer, rule->path);
}

bool feedback_wrong_type(StageResult *result, const Rule *rule, const Json *node, JsonType wanted) {
    Finding *finding = add_failure(result, rule);
    if (!finding)
        return false;
    Text got = finding_set_got(finding, node, result->arena);
    finding->path = pointer_of(result->input.root, node, result->arena);
    finding->message =
        arena_printf(result->arena, "%.*s is not an %s", TEXT_ARG(got), json_type_name(wanted));
    return true;
}

void feedback_add_undecided(StageResult *result) {
    Judgement *judgement = result->judgement;
    bool rejected = judgement->reason;
    if (!rejected)
        judgement->reason = REASON_UNDECIDED;
    if (result->outage)
        judgement->outage = result->outage;
    EACH_FINDING (undecided, &result->undecided) {
        Finding *finding =
            findings_add(rejected ? &judgement->warnings : &judgement->errors, undecided->stage,
                         undecided->rule, undecided->message, result->arena);
        finding->path = undecided->path;
        finding->severity = rejected ? SEVERITY_WARNING : SEVERITY_ERROR;
    }
}
