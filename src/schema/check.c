#include "schema/check.h"

#include "schema/explain.h"

enum {
    WORTH_REMEMBERING = 64, /* an outcome that took less work is found again */
    WORTH_EXPLAINING = 16,  /* but the explainer comes back to a failure with this many nodes */
    SMALL_SPAN = 64,
};

Outcome check_gives_up(SchemaChecker *checker, const Node *node, Keyword keyword,
                       const Json *value) {
    checker->run.undecided_cause = (UndecidedCause){node, keyword, value};
    return UNDECIDED;
}

Outcome check_cannot_descend(SchemaChecker *checker, const Node *node, const Json *value,
                             Marks *marks) {
    marks_make_unsure(marks);
    return check_gives_up(checker, node, KEYWORD_NONE, value);
}

Outcome check_quietly(SchemaChecker *checker, const Node *node, const Json *value, Marks *marks) {
    Findings *errors = checker->run.errors;
    Marks own = marks ? marks_none(value, checker->run.arena) : (Marks){0};
    checker->run.errors = NULL;
    Outcome outcome = check_in_place(checker, node, value, marks ? &own : NULL);
    checker->run.errors = errors;
    if (outcome == VALID)
        marks_merge(marks, &own, value);
    else if (outcome == UNDECIDED)
        marks_make_unsure(marks);
    return outcome;
}

static OUT_OF_LINE Outcome check_unmarked(SchemaChecker *checker, const Node *node,
                                          const Json *container, const Marks *marks) {
    const Node *schema = unevaluated_schema(node, container->type);
    bool has_keys = container->type == JSON_OBJECT;
    Outcome outcome = VALID;
    const Json *value = container + 1;
    for (size_t i = 0; i < container->length; i++, value = json_next(value)) {
        value += has_keys;
        if (marks_have(marks, i))
            continue;
        if (marks->unsure)
            outcome |= check_quietly(checker, schema, value, NULL) == VALID ? VALID : UNDECIDED;
        else if (has_keys && !schema->types)
            outcome |=
                refuse_member(checker, node, KEYWORD_UNEVALUATED_PROPERTIES, container, value - 1);
        else
            outcome |= check_value(checker, schema, value);
        if (check_is_over(checker, outcome))
            break;
    }
    return outcome;
}

/* The step that can do all but `unevaluated*`. */
static Outcome check_all(SchemaChecker *checker, const Node *node, const Json *value,
                         Marks *marks) {
    Outcome outcome = VALID;
    if (!(node->types & JSON_TYPE_BIT(value->type)))
        outcome = refuse_type(checker, node, value);
    if (node->choices && !check_is_over(checker, outcome))
        outcome |= check_choices(checker, node, value, NULL);
    Step *typed = node->routes[value->type].typed;
    if (typed && !check_is_over(checker, outcome))
        outcome |= typed(checker, node, value, marks);
    if (node->logic && !check_is_over(checker, outcome))
        outcome |= check_logic(checker, node, value, marks);
    return outcome;
}

static Outcome check_with_unevaluated(SchemaChecker *checker, const Node *node, const Json *value,
                                      Marks *outer) {
    Marks marks = marks_none(value, checker->run.arena);
    Outcome outcome = node->routes[value->type].keywords(checker, node, value, &marks);
    checker->run.may_break_strict |= unevaluated_schema(node, value->type)->types != 0;
    if (!marks_are_full(&marks) && !check_is_over(checker, outcome))
        outcome |= check_unmarked(checker, node, value, &marks);
    marks_add_all(outer, value);
    return outcome;
}

static bool serves(const MemoEntry *known, const CheckRun *run, const Marks *marks) {
    if (known->outcome == INVALID && !run->errors)
        return true;
    bool owes_errors = known->outcome == INVALID && (run->sampling || !known->explained);
    return !owes_errors && (known->marks || !marks);
}

static Memo *outcomes_of(CheckRun *run, const Json *value) {
    return value->span < SMALL_SPAN ? &run->small_outcomes : &run->outcomes;
}

/* A line may have millions of small values, each of which is soon done with. Forgetting them at
 * most once within any one at most doubles the work. */
static void forget_small_values(CheckRun *run, const Json *value) {
    bool is_near = run->cleared_at && value - run->cleared_at < SMALL_SPAN &&
                   run->cleared_at - value < SMALL_SPAN;
    if (!is_near && memo_clear_if_crowded(&run->small_outcomes))
        run->cleared_at = value;
}

static OUT_OF_LINE void remember(CheckRun *run, const Node *node, const Json *value,
                                 Outcome outcome, bool explained, const Marks *marks) {
    forget_small_values(run, value);
    MemoEntry *known = memo_put(outcomes_of(run, value), value, node->number_in_graph, run->arena);
    known->outcome = outcome;
    known->explained |= explained;
    /* A check that stopped at its first failure has not marked all that it would. */
    if (marks && (explained || outcome != INVALID)) {
        known->marks = ARENA_NEW(run->arena, Marks);
        *known->marks = *marks;
    }
}

/* Each union of a nest samples the ones within it, which must not go to the bottom each time. */
static COLD Outcome sample_memoised(SchemaChecker *checker, const Node *node, const Json *value) {
    CheckRun *run = &checker->run;
    const MemoEntry *known = memo_find(&run->samples, value, node->number_in_graph);
    if (known)
        return explain_add(checker, known->sample);
    const Findings *errors = run->errors;
    Outcome outcome = node->routes[value->type].unmemoised(checker, node, value, NULL);
    if (errors->first)
        memo_put(&run->samples, value, node->number_in_graph, run->arena)->sample = errors->first;
    return outcome;
}

/* Remembering outcomes keeps recursive unions, and definitions that each use the last one twice,
 * from taking exponential time. */
static Outcome check_memoised(SchemaChecker *checker, const Node *node, const Json *value,
                              Marks *outer) {
    CheckRun *run = &checker->run;
    uint64_t work_before = run->work++;
    MemoEntry *known = memo_find(outcomes_of(run, value), value, node->number_in_graph);
    if (known && serves(known, run, outer)) {
        if (known->marks)
            marks_merge(outer, known->marks, value);
        return known->outcome;
    }
    if (known && known->outcome == INVALID && run->sampling)
        return sample_memoised(checker, node, value);

    bool explained = run->errors && !run->sampling;
    Marks own = outer ? marks_none(value, run->arena) : (Marks){0};
    Marks *marks = outer ? &own : NULL;
    Outcome outcome = node->routes[value->type].unmemoised(checker, node, value, marks);
    marks_merge(outer, &own, value);
    if (run->work - work_before >= WORTH_REMEMBERING ||
        (outcome != VALID && value->span >= WORTH_EXPLAINING))
        remember(run, node, value, outcome, explained, marks);
    return outcome;
}

static Outcome check_nothing(SchemaChecker *checker, const Node *node, const Json *value,
                             Marks *marks) {
    (void)checker, (void)node, (void)value, (void)marks;
    return VALID;
}

static Step *typed_step(const Node *node, JsonType type) {
    switch (type) {
    case JSON_NUMBER:
        return node->number ? check_number_step(node) : NULL;
    case JSON_STRING:
        return node->string ? check_string_step(node) : NULL;
    case JSON_ARRAY:
        return node->array ? check_array_step(node) : NULL;
    case JSON_OBJECT:
        return node->object ? check_object_step(node) : NULL;
    default:
        return NULL;
    }
}

static Step *keywords_step(const Node *node, JsonType type) {
    Step *typed = typed_step(node, type);
    int parts = (typed != NULL) + (node->logic != NULL) + (node->choices != NULL);
    if (parts > 1 || !(node->types & JSON_TYPE_BIT(type)))
        return check_all;
    if (node->logic)
        return check_logic;
    if (node->choices)
        return check_choices_step(node, type);
    return typed ? typed : check_nothing;
}

/* Whether a check may go on to other nodes. */
static bool leads_on(const Node *node, JsonType type) {
    return node->logic || (type >= JSON_ARRAY && typed_step(node, type));
}

/* The one schema that does all of the node's work on a type, as X does for `anyOf: [X, null]`.
 * NULL if there is none, or if going straight to it would lose the node's memo. */
static const Node *delegate_of(const Node *node, JsonType type) {
    const Logic *logic = node->logic;
    if (keywords_step(node, type) != check_logic || logic->negated || logic->condition ||
        logic->part_count + logic->union_count != 1)
        return NULL;
    const Node *next = logic->part_count ? logic->parts[0] : logic->unions[0].sole[type];
    return next && node->memoised && !next->memoised && leads_on(next, type) ? NULL : next;
}

static Range sure_lengths(const Route *route, JsonType type) {
    if (route->step == check_nothing)
        return (Range){0, UINT32_MAX};
    const StringRules *rules = route->node->string;
    if (type == JSON_STRING && route->step == route->typed && !rules->pattern && !rules->format)
        return rules->sure_bytes;
    return (Range){1, 0};
}

Route check_route_for(const Node *node, JsonType type) {
    for (const Node *next; (next = delegate_of(node, type));)
        node = next;
    Route route = {.node = node, .typed = typed_step(node, type)};
    route.keywords = keywords_step(node, type);
    route.unmemoised = unevaluated_schema(node, type) ? check_with_unevaluated : route.keywords;
    route.step = node->memoised && leads_on(node, type) ? check_memoised : route.unmemoised;
    Range sure = sure_lengths(&route, type);
    if (sure.min <= sure.max) {
        route.sure_from = (uint32_t)sure.min;
        route.sure_count = (uint32_t)(sure.max - sure.min) + (sure.max < UINT32_MAX);
    }
    return route;
}
