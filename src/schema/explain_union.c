/* The errors of `anyOf` and `oneOf`: those of the branch that was meant, where there is one. */
#include "schema/explain.h"

/* A union that has refused a value. */
typedef struct {
    SchemaChecker *checker;
    const Node *node;
    const Union *choice;
    const Json *value;
} UnionFailure;

Outcome refuse_overlap(SchemaChecker *checker, const Node *node, const Json *value, size_t first,
                       size_t second) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, KEYWORD_ONE_OF, value);
    buffer_add(&error.message, explain_value(value, checker->run.arena));
    buffer_printf(&error.message, " fits alternatives %zu and %zu, and may fit only one", first + 1,
                  second + 1);
    return error_draft_finish(checker, &error);
}

static ErrorDraft start_summary(const UnionFailure *failure) {
    ErrorDraft error = error_draft_start(failure->checker, failure->node, failure->choice->keyword,
                                         failure->value);
    buffer_printf(&error.message, "the value fits none of the %zu alternatives",
                  failure->choice->count);
    return error;
}

/* For when there are no steps, or no stack, to say more. */
static void explain_briefly(const UnionFailure *failure) {
    ErrorDraft error = start_summary(failure);
    error_draft_finish(failure->checker, &error);
}

/* For a value, or its tag, that is in none of these sets. */
static void explain_wrong_choice(const UnionFailure *failure, const Json *value,
                                 const Choices *const *sets, size_t count) {
    size_t merged = 0;
    for (size_t i = 0; count > 1 && i < count; i++)
        merged += sets[i]->count;
    if (!explain_afford(failure->checker, STEPS_PER_CHOICE * merged)) {
        explain_briefly(failure);
        return;
    }
    ErrorDraft error =
        error_draft_start(failure->checker, failure->node, failure->choice->keyword, value);
    describe_wrong_choice(failure->checker, &error, sets, count);
    error_draft_finish(failure->checker, &error);
}

static bool only_allows_null(const Node *node) {
    return !(node->possible & ~JSON_TYPE_BIT(JSON_NULL));
}

/* The X of `anyOf: [X, null]`, or NULL. */
static const Node *sole_branch_but_null(const Union *choice) {
    const Node *sole = NULL;
    for (size_t i = 0; i < choice->count; i++) {
        if (only_allows_null(choice->branches[i].schema))
            continue;
        if (sole)
            return NULL;
        sole = choice->branches[i].schema;
    }
    return sole;
}

/* An enum that is written as a union, so that each value can have a description. */
static bool explain_as_enum(const UnionFailure *failure) {
    const Union *choice = failure->choice;
    Arena *arena = failure->checker->run.arena;
    const Choices **sets = NULL;
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++) {
        if (!explain_afford(failure->checker, STEPS_PER_CHOICE))
            return false;
        const Node *branch = choice->branches[i].schema;
        if (branch->choices && !choices_have(branch->choices, failure->value, arena))
            *ARENA_PUSH(arena, sets, count) = branch->choices;
        else if (!only_allows_null(branch))
            return false;
    }
    if (count)
        explain_wrong_choice(failure, failure->value, sets, count);
    return count;
}

/* For a value whose type or tag rules out every branch. */
static void explain_no_branch(const UnionFailure *failure) {
    const Union *choice = failure->choice;
    if (!explain_afford(failure->checker, STEPS_PER_VALUE * choice->count)) {
        explain_briefly(failure);
        return;
    }
    Types types = 0;
    const Choices **sets = NULL;
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++) {
        types |= choice->branches[i].schema->possible;
        if (choice->branches[i].tags)
            *ARENA_PUSH(failure->checker->run.arena, sets, count) = choice->branches[i].tags;
    }
    if (types & JSON_TYPE_BIT(failure->value->type)) {
        explain_wrong_choice(failure, union_tag(choice, failure->value), sets, count);
        return;
    }
    ErrorDraft error =
        error_draft_start(failure->checker, failure->node, choice->keyword, failure->value);
    describe_wrong_type(failure->checker, &error, types);
    error_draft_finish(failure->checker, &error);
}

static bool requires(const Node *node, Text name, size_t depth) {
    if (node->object && member_find(node->object, name)->required)
        return true;
    const Logic *logic = node->logic;
    for (size_t i = 0; logic && depth && i < logic->part_count; i++)
        if (requires(logic->parts[i], name, depth - 1))
            return true;
    return false;
}

/* Without its tag, nothing more can usefully be said of a value. */
static bool explain_missing_tag(const UnionFailure *failure, const BestBranches *best) {
    const Union *choice = failure->choice;
    if (!choice->tag.data || failure->value->type != JSON_OBJECT ||
        union_tag(choice, failure->value))
        return false;
    for (size_t i = 0; i < best->count && i < MOST_BEST_BRANCHES; i++)
        if (!requires(best->branches[i], choice->tag, 2))
            return false;
    refuse_missing(failure->checker, best->branches[0], KEYWORD_REQUIRED, failure->value,
                   choice->tag, NO_TEXT);
    return true;
}

static bool same_error(const Finding *a, const Finding *b) {
    return text_equal(a->path, b->path) && text_equal(a->message, b->message);
}

/* The first error of each branch, without repeats. */
static size_t sample_branches(const UnionFailure *failure, const BestBranches *best,
                              const Finding **samples) {
    size_t count = 0;
    for (size_t i = 0; i < best->count && i < MOST_BEST_BRANCHES; i++) {
        const Finding *sample = explain_sample(failure->checker, best->branches[i], failure->value);
        size_t seen = 0;
        while (sample && seen < count && !same_error(samples[seen], sample))
            seen++;
        if (sample && seen == count)
            samples[count++] = sample;
    }
    return count;
}

/* For a value that is as near to one branch as to another. Returns false, having said nothing, if
 * they all start with the same error. */
static bool explain_tie(const UnionFailure *failure, const BestBranches *best) {
    const Finding *samples[MOST_BEST_BRANCHES];
    size_t count = sample_branches(failure, best, samples);
    if (count == 1)
        return false;
    ErrorDraft error = start_summary(failure);
    Buffer *out = &error.message;
    bool share_path = count > 0 && best->count <= MOST_BEST_BRANCHES;
    for (size_t i = 0; i < count; i++)
        share_path = share_path && text_equal(samples[i]->path, samples[0]->path);
    if (share_path) {
        error.finding.path = samples[0]->path;
        error.finding.got = samples[0]->got;
        error.finding.shortened = samples[0]->shortened;
    }
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(out, i ? "; or " : ": ");
        if (samples[i]->got.data && !text_equal(samples[i]->path, error.finding.path))
            buffer_printf(out, "at %.*s, ", TEXT_ARG(samples[i]->path));
        buffer_add(out, samples[i]->message);
    }
    error_draft_finish(failure->checker, &error);
    return true;
}

/* Either gives the union's own error and returns NULL, or returns the branch to explain. */
static const Node *explain_or_pick(const UnionFailure *failure) {
    const Node *sole = sole_branch_but_null(failure->choice);
    if (sole || explain_as_enum(failure))
        return sole;
    BestBranches best = best_branches(failure->checker, failure->choice, failure->value, true);
    if (best.count == 0) {
        (best.gave_up ? explain_briefly : explain_no_branch)(failure);
        return NULL;
    }
    /* Samples within samples would multiply at each level. */
    bool is_tie = best.count > 1 && !failure->checker->run.sampling;
    if (is_tie && (explain_missing_tag(failure, &best) || explain_tie(failure, &best)))
        return NULL;
    return best.branches[0];
}

Outcome refuse_union(SchemaChecker *checker, const Node *node, const Union *choice,
                     const Json *value, Marks *marks) {
    if (!checker->run.errors)
        return INVALID;
    UnionFailure failure = {checker, node, choice, value};
    const Node *branch = explain_or_pick(&failure);
    if (branch && check_in_place(checker, branch, value, marks) == INVALID)
        return INVALID;
    if (branch && checker->run.errors) /* explaining ran out of stack or steps */
        explain_briefly(&failure);
    /* With no branch to go by, to call members unevaluated would only mislead. */
    marks_add_all(marks, value);
    return INVALID;
}
