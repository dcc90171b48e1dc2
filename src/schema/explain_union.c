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
static bool explain_as_enum(const UnionFailure *refusal) {
    const Union *choice = refusal->choice;
    Arena *arena = refusal->checker->run.arena;
    const Choices **sets = NULL;
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++) {
        const Node *branch = choice->branches[i].schema;
        if (branch->choices && !choices_have(branch->choices, refusal->value, arena))
            *ARENA_PUSH(arena, sets, count) = branch->choices;
        else if (!only_allows_null(branch))
            return false;
    }
    if (!count)
        return false;
    ErrorDraft error =
        error_draft_start(refusal->checker, refusal->node, choice->keyword, refusal->value);
    describe_wrong_choice(&error, sets, count);
    error_draft_finish(refusal->checker, &error);
    return true;
}

static void explain_tag(const UnionFailure *refusal, const Json *tag) {
    const Union *choice = refusal->choice;
    const Choices **sets = NULL;
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++)
        if (choice->branches[i].tags)
            *ARENA_PUSH(refusal->checker->run.arena, sets, count) = choice->branches[i].tags;
    ErrorDraft error = error_draft_start(refusal->checker, refusal->node, choice->keyword, tag);
    describe_wrong_choice(&error, sets, count);
    error_draft_finish(refusal->checker, &error);
}

/* For a value whose type or tag rules out every branch. */
static void explain_stranger(const UnionFailure *refusal) {
    const Union *choice = refusal->choice;
    Types types = 0;
    for (size_t i = 0; i < choice->count; i++)
        types |= choice->branches[i].schema->possible;
    if (types & JSON_TYPE_BIT(refusal->value->type)) {
        explain_tag(refusal, union_tag(choice, refusal->value));
        return;
    }
    ErrorDraft error =
        error_draft_start(refusal->checker, refusal->node, choice->keyword, refusal->value);
    describe_wrong_type(refusal->checker, &error, types);
    error_draft_finish(refusal->checker, &error);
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
static bool explain_missing_tag(const UnionFailure *refusal, const BestBranches *best) {
    const Union *choice = refusal->choice;
    if (!choice->tag.data || refusal->value->type != JSON_OBJECT ||
        union_tag(choice, refusal->value))
        return false;
    for (size_t i = 0; i < best->count && i < MOST_BEST_BRANCHES; i++)
        if (!requires(best->branches[i], choice->tag, 2))
            return false;
    refuse_missing(refusal->checker, best->branches[0], KEYWORD_REQUIRED, refusal->value,
                   choice->tag, NO_TEXT);
    return true;
}

static bool same_error(const Finding *a, const Finding *b) {
    return text_equal(a->path, b->path) && text_equal(a->message, b->message);
}

/* The first error of each branch, without repeats. */
static size_t sample_branches(const UnionFailure *refusal, const BestBranches *best,
                              const Finding **samples) {
    size_t count = 0;
    for (size_t i = 0; i < best->count && i < MOST_BEST_BRANCHES; i++) {
        const Finding *sample = explain_sample(refusal->checker, best->branches[i], refusal->value);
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
static bool explain_tie(const UnionFailure *refusal, const BestBranches *best) {
    const Finding *samples[MOST_BEST_BRANCHES];
    size_t count = sample_branches(refusal, best, samples);
    if (count == 1)
        return false;
    ErrorDraft error = error_draft_start(refusal->checker, refusal->node, refusal->choice->keyword,
                                         refusal->value);
    Buffer *out = &error.message;
    buffer_printf(out, "the value fits none of the %zu alternatives", refusal->choice->count);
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
    error_draft_finish(refusal->checker, &error);
    return true;
}

/* Either gives the union's own error and returns NULL, or returns the branch to explain. */
static const Node *explain_or_pick(const UnionFailure *refusal) {
    const Node *sole = sole_branch_but_null(refusal->choice);
    if (sole || explain_as_enum(refusal))
        return sole;
    BestBranches best = best_branches(refusal->checker, refusal->choice, refusal->value);
    if (best.count == 0) {
        explain_stranger(refusal);
        return NULL;
    }
    /* Samples within samples would multiply at each level. */
    bool is_tie = best.count > 1 && !refusal->checker->run.sampling;
    if (is_tie && (explain_missing_tag(refusal, &best) || explain_tie(refusal, &best)))
        return NULL;
    return best.branches[0];
}

Outcome refuse_union(SchemaChecker *checker, const Node *node, const Union *choice,
                     const Json *value, Marks *marks) {
    if (!checker->run.errors)
        return INVALID;
    UnionFailure refusal = {checker, node, choice, value};
    const Node *branch = explain_or_pick(&refusal);
    if (branch && check_in_place(checker, branch, value, marks) == INVALID)
        return INVALID;
    if (branch && checker->run.errors) /* explaining took more stack than deciding had */
        explain_tie(&refusal, &(BestBranches){0});
    /* With no branch to go by, to call members unevaluated would only mislead. */
    marks_add_all(marks, value);
    return INVALID;
}
