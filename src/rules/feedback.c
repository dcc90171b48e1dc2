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
static Finding *add_failure(StageResult *trial, const Rule *rule) {
    Judgement *judgement = trial->judgement;
    bool is_warning = rule->severity == SEVERITY_WARNING;
    Findings *findings = is_warning ? &judgement->warnings : &judgement->errors;
    if (!is_warning)
        judgement->reason = REASON_RULE;
    Finding *finding = findings_add(findings, STAGE_RULES, rule->name, NO_TEXT, trial->arena);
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
static Finding *add_doubt(StageResult *trial, const Rule *rule, Text message, const char *outage) {
    if (outage)
        trial->outage = outage;
    if (trial->doubted == rule)
        return NULL;
    trial->doubted = rule;
    return findings_add(&trial->doubts, STAGE_RULES, rule->name, arena_copy(trial->arena, message),
                        trial->arena);
}

/* `below` is a pointer from `self`, and may be absent. */
static Text path_from_self(const StageResult *trial, Text below) {
    Buffer path = buffer_in(trial->arena);
    pointer_add_path(&path, trial->input.root, trial->input.self);
    buffer_add(&path, below);
    return buffer_text(&path);
}

static bool note_outage(StageResult *trial, const Rule *rule, CheckFailure failure) {
    Finding *doubt = add_doubt(trial, rule, text_of(failure.message), failure.outage);
    if (doubt)
        doubt->path = path_from_self(trial, rule->path);
    return true;
}

static void explain(StageResult *trial, const Rule *rule, Finding *finding) {
    Arena *arena = trial->arena;
    ExprExplanation why = expr_explain(trial->runner->evaluator, rule->expr, &trial->input, arena);
    finding->message = why.message;
    finding->path = rule->path.data ? path_from_self(trial, rule->path) : why.path;
    if (why.got)
        finding_set_got(finding, why.got, arena);
    if (why.limit)
        finding->limit = json_to_text(why.limit, arena);
}

bool feedback_outcome(StageResult *trial, const Rule *rule, ExprOutcome outcome) {
    if (outcome == EXPR_DOWN)
        return note_outage(trial, rule, trial->runner->failure);
    bool exhausted = outcome == EXPR_OVER_BUDGET;
    Finding *finding = exhausted ? add_doubt(trial, rule, NO_TEXT, NULL) : add_failure(trial, rule);
    if (!finding)
        return false;
    explain(trial, rule, finding);
    /* A rule's own message would hide why it could not be evaluated. */
    if (rule->message.data && outcome == EXPR_FALSE)
        finding->message = rule->message;
    return !exhausted;
}

bool feedback_answer(StageResult *trial, const Rule *rule, const CommandAnswer *answer) {
    if (answer->outage)
        return note_outage(trial, rule, (CheckFailure){answer->outage, answer->outage});
    Finding *finding = add_failure(trial, rule);
    if (!finding)
        return false;
    finding->message = answer->message.data ? answer->message : rule->message;
    if (!finding->message.data)
        finding->message = TEXT("the rule's command did not pass it");
    Text below = answer->path.data ? answer->path : rule->path;
    finding->path = path_from_self(trial, below);
    const Json *got = below.length ? pointer_get(trial->input.self, below) : NULL;
    if (got)
        finding_set_got(finding, got, trial->arena);
    return true;
}

bool feedback_misfit(StageResult *trial, const Rule *rule, const Json *node, JsonType wanted) {
    Finding *finding = add_failure(trial, rule);
    if (!finding)
        return false;
    Text got = finding_set_got(finding, node, trial->arena);
    finding->path = pointer_of(trial->input.root, node, trial->arena);
    finding->message =
        arena_printf(trial->arena, "%.*s is not an %s", TEXT_ARG(got), json_type_name(wanted));
    return true;
}

void feedback_settle_doubts(StageResult *trial) {
    Judgement *judgement = trial->judgement;
    bool rejected = judgement->reason;
    if (!rejected)
        judgement->reason = REASON_UNDECIDED;
    if (trial->outage)
        judgement->outage = trial->outage;
    EACH_FINDING (doubt, &trial->doubts) {
        Finding *finding = findings_add(rejected ? &judgement->warnings : &judgement->errors,
                                        doubt->stage, doubt->rule, doubt->message, trial->arena);
        finding->path = doubt->path;
        finding->severity = rejected ? SEVERITY_WARNING : SEVERITY_ERROR;
    }
}
