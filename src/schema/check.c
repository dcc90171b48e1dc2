#include "schema/check.h"

#include "schema/explain.h"

/* An outcome that took less work than this is found again rather than remembered. */
enum { WORTH_REMEMBERING = 64, BYTES_PER_WORK = 16 };

Outcome check_gives_up(SchemaChecker *checker, const Node *node, Keyword keyword,
                       const Json *value) {
    checker->run.doubt = (UndecidedCause){node, keyword, value};
    return UNDECIDED;
}

Outcome check_cannot_descend(SchemaChecker *checker, const Node *node, const Json *value,
                             Marks *marks) {
    marks_make_unsure(marks);
    return check_gives_up(checker, node, KEYWORD_NONE, value);
}

Outcome check_quietly(SchemaChecker *checker, const Node *node, const Json *value, Marks *marks) {
    Findings *errors = checker->run.errors;
    Marks *own = marks ? marks_new(value, checker->run.arena) : NULL;
    checker->run.errors = NULL;
    Outcome outcome = check_in_place(checker, node, value, own);
    checker->run.errors = errors;
    if (outcome == VALID)
        marks_merge(marks, own, value);
    else if (outcome == UNDECIDED)
        marks_make_unsure(marks);
    return outcome;
}

static Outcome check_unevaluated(SchemaChecker *checker, const Node *node, const Json *container,
                                 const Marks *marks) {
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

/* The step for the keywords that only one type has, or NULL if the node has none of them. */
static Step *typed_step(const Node *node, JsonType type) {
    switch (type) {
    case JSON_NUMBER:
        return node->number ? check_number : NULL;
    case JSON_STRING:
        return node->string ? check_string : NULL;
    case JSON_ARRAY:
        return node->array ? check_array : NULL;
    case JSON_OBJECT:
        return node->object ? check_object : NULL;
    default:
        return NULL;
    }
}

/* The step that can do everything. */
static Outcome check_all(SchemaChecker *checker, const Node *node, const Json *value,
                         Marks *outer) {
    Outcome outcome = VALID;
    if (!(node->types & JSON_TYPE_BIT(value->type)))
        outcome = refuse_type(checker, node, value);
    if (node->choices && !check_is_over(checker, outcome))
        outcome |= check_choices(checker, node, value, NULL);

    bool has_unevaluated = unevaluated_schema(node, value->type);
    Marks *marks = has_unevaluated ? marks_new(value, checker->run.arena) : outer;
    Step *typed = typed_step(node, value->type);
    if (typed && !check_is_over(checker, outcome))
        outcome |= typed(checker, node, value, marks);
    if (node->logic && !check_is_over(checker, outcome))
        outcome |= check_logic(checker, node, value, marks);
    if (has_unevaluated && !check_is_over(checker, outcome)) {
        outcome |= check_unevaluated(checker, node, value, marks);
        marks_add_all(outer, value);
    }
    return outcome;
}

static bool serves(const MemoEntry *known, const CheckRun *run, const Marks *marks) {
    if (known->outcome == INVALID && !run->errors)
        return true;
    bool owes_errors = known->outcome == INVALID && (run->sampling || !known->explained);
    return !owes_errors && (known->marks || !marks);
}

/* Remembering outcomes keeps recursive unions, and definitions that each use the last one twice,
 * from taking exponential time. */
static Outcome check_memoised(SchemaChecker *checker, const Node *node, const Json *value,
                              Marks *outer) {
    CheckRun *run = &checker->run;
    uint64_t work_before = run->work;
    run->work += value->span + value->length / BYTES_PER_WORK;
    MemoEntry *known = memo_find(&run->outcomes, value, node->number_in_graph);
    if (known && serves(known, run, outer)) {
        if (known->marks)
            marks_merge(outer, known->marks, value);
        return known->outcome;
    }

    bool explained = run->errors && !run->sampling;
    Marks *marks = outer ? marks_new(value, checker->run.arena) : NULL;
    Outcome outcome = check_all(checker, node, value, marks);
    marks_merge(outer, marks, value);
    if (run->work - work_before >= WORTH_REMEMBERING) {
        known = memo_put(&run->outcomes, value, node->number_in_graph, run->arena);
        known->outcome = outcome;
        known->explained |= explained;
        /* A check that stopped at its first failure has not marked all that it would. */
        if (marks && (explained || outcome != INVALID))
            known->marks = marks;
    }
    return outcome;
}

static Outcome check_nothing(SchemaChecker *checker, const Node *node, const Json *value,
                             Marks *marks) {
    (void)checker, (void)node, (void)value, (void)marks;
    return VALID;
}

Step *check_step_for(const Node *node, JsonType type) {
    Step *typed = typed_step(node, type);
    if (node->memoised && (node->logic || (typed && type >= JSON_ARRAY)))
        return check_memoised;
    int parts = (typed != NULL) + (node->logic != NULL) + (node->choices != NULL);
    if (parts > 1 || !(node->types & JSON_TYPE_BIT(type)) || unevaluated_schema(node, type))
        return check_all;
    if (node->logic)
        return check_logic;
    if (node->choices)
        return check_choices;
    return typed ? typed : check_nothing;
}
