/* The keywords that combine schemas, in a logic of three values. */
#include "schema/branch_filter.h"
#include "schema/explain.h"

static Outcome check_union(SchemaChecker *checker, const Node *node, const Union *choice,
                           const Json *value, Marks *marks) {
    if (choice->sole[value->type])
        return check_in_place(checker, choice->sole[value->type], value, marks);

    bool only_one = choice->keyword == KEYWORD_ONE_OF;
    BranchFilter list = branch_filter_passable(choice, value, checker->run.arena);
    const Branch *passed = NULL;
    bool unsure = false;
    for (const Branch *branch; (branch = branch_filter_next(&list));) {
        checker->run.work++;
        Outcome outcome = check_quietly(checker, branch->schema, value, marks);
        unsure |= outcome == UNDECIDED;
        if (outcome != VALID)
            continue;
        if (!only_one && !marks)
            return VALID;
        if (only_one && passed)
            return refuse_overlap(checker, node, value, (size_t)(passed - choice->branches),
                                  (size_t)(branch - choice->branches));
        passed = branch;
    }
    if (passed && !(only_one && unsure))
        return VALID;
    return unsure ? UNDECIDED : refuse_union(checker, node, choice, value, marks);
}

static Outcome check_negation(SchemaChecker *checker, const Node *node, const Json *value) {
    Outcome outcome = check_quietly(checker, node->logic->negated, value, NULL);
    if (outcome == VALID)
        return refuse_negated(checker, node, value);
    return outcome == INVALID ? VALID : UNDECIDED;
}

static Outcome check_conditional(SchemaChecker *checker, const Logic *logic, const Json *value,
                                 Marks *marks) {
    Outcome condition = check_quietly(checker, logic->condition, value, marks);
    if (condition != UNDECIDED) {
        const Node *chosen = condition == VALID ? logic->then : logic->otherwise;
        return chosen ? check_in_place(checker, chosen, value, marks) : VALID;
    }
    Outcome either = logic->then ? check_quietly(checker, logic->then, value, NULL) : VALID;
    Outcome other =
        logic->otherwise ? check_quietly(checker, logic->otherwise, value, NULL) : VALID;
    if (either != other)
        return UNDECIDED;
    return either == INVALID ? check_in_place(checker, logic->then, value, marks) : either;
}

Outcome check_logic(SchemaChecker *checker, const Node *node, const Json *value, Marks *marks) {
    if (check_is_too_deep(checker))
        return check_cannot_descend(checker, node, value, marks);
    const Logic *logic = node->logic;
    Outcome outcome = VALID;
    for (size_t i = 0; i < logic->part_count && !check_is_over(checker, outcome); i++)
        outcome |= check_in_place(checker, logic->parts[i], value, marks);
    for (size_t i = 0; i < logic->union_count && !check_is_over(checker, outcome); i++)
        outcome |= check_union(checker, node, &logic->unions[i], value, marks);
    if (logic->negated && !check_is_over(checker, outcome))
        outcome |= check_negation(checker, node, value);
    if (logic->condition && !check_is_over(checker, outcome))
        outcome |= check_conditional(checker, logic, value, marks);
    return outcome;
}
