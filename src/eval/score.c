#include "eval/score.h"

#include "json/pointer.h"

static const Json *compared_part(const RunRecord *answer, const CompareOptions *comparison) {
    return answer ? pointer_get(answer->value, comparison->field) : NULL;
}

static CaseResult judge(Score *score, const CompareOptions *comparison, const Json *expected,
                        const RunRecord *answer, Arena *scratch) {
    CaseResult outcome = {.level = answer ? answer->level : LEVEL_NONE};
    const Json *got = compared_part(answer, comparison);
    if (outcome.level != LEVEL_ACCEPTED) {
        compare_answer(comparison, expected, NULL, &score->members, NULL, scratch);
        score->rejected_but_equal +=
            got && compare_answer(comparison, expected, got, NULL, &(Difference){0}, scratch);
    } else if (compare_answer(comparison, expected, got, &score->members, &outcome.difference,
                              scratch)) {
        outcome.level = LEVEL_SEMANTIC;
    } else {
        outcome.difference.path = arena_copy(&score->arena, outcome.difference.path);
    }
    return outcome;
}

static void score_case(Score *score, const CompareOptions *comparison, size_t index,
                       Arena *scratch) {
    const Json *expected = score->gold->cases[index].expected;
    const RunRecord *answer = score->join.answers[index];
    score->outcomes[index] = judge(score, comparison, expected, answer, scratch);
    Level level = score->outcomes[index].level;
    funnel_add(&score->funnel, level);
    const Json *got = level >= LEVEL_ACCEPTED ? compared_part(answer, comparison) : NULL;
    for (size_t i = 0; i < score->class_count; i++)
        classes_add(&score->classes[i], comparison, expected, got, scratch);
    if (!answer)
        return;
    score->repaired += answer->repaired && level >= LEVEL_PARSED;
    for (size_t i = 0; i < answer->fault_count; i++)
        map_put(&score->faults[answer->faults[i].kind], answer->faults[i].name)->count++;
    label_scores_add(&score->labels, &answer->labels, level, scratch);
}

/* A pointer with an index, or one that is ignored, is a member only through its classes. */
static bool finish_classes(Score *score, Classes *classes, Error *error) {
    classes_finish(classes);
    MemberScore sum = {0};
    for (size_t i = 0; i < classes->by_key.count; i++) {
        sum.correct += classes->sorted[i]->correct;
        sum.total += classes->sorted[i]->support;
    }
    if (sum.total == 0)
        return fail(error, "--classes: no answer in %s has %.*s", score->gold->path,
                    TEXT_ARG(classes->pointer));
    if (!map_find(&score->members.scores, classes->pointer))
        *member_score(&score->members, classes->pointer) = sum;
    return true;
}

/* A score of nothing is more often a wrong option than a wrong model. */
static void warn_if_unlike(const Score *score, const CompareOptions *comparison, const char *run) {
    const Json *expected = NULL, *got = NULL;
    for (size_t i = 0; i < score->gold->count; i++) {
        if (score->outcomes[i].level < LEVEL_ACCEPTED || !score->gold->cases[i].expected)
            continue;
        expected = score->gold->cases[i].expected;
        got = compared_part(score->join.answers[i], comparison);
        if (json_is(got, expected->type) || score_is_right(score, i))
            return;
    }
    if (expected && got)
        diag_warn("%s: no answer has the type of its gold (%s against %s); see --field and "
                  "--gold-value",
                  run, json_type_name(got->type), json_type_name(expected->type));
    else if (expected)
        diag_warn("%s: the answers have nothing at %.*s", run, TEXT_ARG(comparison->field));
}

/* One member that the gold leaves out, such as free text, makes every answer wrong. */
static void warn_if_gold_lacks_member(const Score *score, const char *run) {
    const Map *members = &score->members.scores;
    if (score->funnel.reached[LEVEL_SEMANTIC])
        return;
    for (size_t i = 0; i < members->count; i++) {
        const MapEntry *entry = &members->entries[i];
        const MemberScore *member = entry->value;
        if (member->extra && member->extra == member->total) {
            diag_warn("%s: no answer is right, and the gold never has %.*s; see --ignore", run,
                      TEXT_ARG(entry->key));
            return;
        }
    }
}

static void warn_of_idle_pointers(const Score *score, const CompareOptions *comparison,
                                  const char *run) {
    const TextList *ignored = &comparison->ignored, *unordered = &comparison->unordered;
    for (size_t i = 0; i < ignored->count; i++)
        if (!map_find(&score->members.ignored, ignored->items[i]))
            diag_warn("%s: --ignore %.*s left nothing out", run, TEXT_ARG(ignored->items[i]));
    for (size_t i = 0; i < unordered->count; i++)
        if (!map_find(&score->members.unordered, unordered->items[i]))
            diag_warn("%s: --unordered \"%.*s\" names no array of the gold", run,
                      TEXT_ARG(unordered->items[i]));
}

bool score_run(Score *score, const Gold *gold, const FileList *files, const Scoring *scoring,
               const char *run, Error *error) {
    *score = (Score){.gold = gold};
    Arena *arena = &score->arena;
    if (!answers_read(&score->answers, files, arena, error))
        return fail_within(error, "%s", run);
    if (!join_answers(&score->join, gold, &score->answers, scoring->by_line, run, arena, error))
        return false;
    score->outcomes = ARENA_ARRAY(arena, CaseResult, gold->count);
    for (size_t i = 0; i < scoring->classes.count; i++)
        ARENA_PUSH(arena, score->classes, score->class_count)->pointer = scoring->classes.items[i];
    Arena scratch = {0};
    for (size_t i = 0; i < gold->count; i++, arena_reset(&scratch))
        score_case(score, &scoring->comparison, i, &scratch);
    arena_free(&scratch);
    for (size_t i = 0; i < score->members.scores.count; i++)
        score->invented += ((const MemberScore *)score->members.scores.entries[i].value)->invented;
    label_scores_finish(&score->labels);
    warn_if_unlike(score, &scoring->comparison, run);
    warn_if_gold_lacks_member(score, run);
    warn_of_idle_pointers(score, &scoring->comparison, run);
    for (size_t i = 0; i < score->class_count; i++)
        if (!finish_classes(score, &score->classes[i], error))
            return false;
    return true;
}

void score_free(Score *score) {
    for (size_t i = 0; i < FAULT_KIND_COUNT; i++)
        map_free(&score->faults[i]);
    for (size_t i = 0; i < score->class_count; i++)
        classes_free(&score->classes[i]);
    member_scores_free(&score->members);
    label_scores_free(&score->labels);
    arena_free(&score->arena);
}

const char *score_outcome_name(const Score *score, size_t index) {
    Level level = score->outcomes[index].level;
    if (level >= LEVEL_ACCEPTED)
        return level == LEVEL_SEMANTIC ? "right" : "wrong";
    return level == LEVEL_NONE ? "no-record" : reason_names[score->join.answers[index]->reason];
}
