/* The keywords of arrays. */
#include "schema/explain.h"

static Outcome check_items(SchemaChecker *checker, const ArrayRules *rules, const Json *array,
                           Marks *marks) {
    Outcome outcome = VALID;
    size_t index = 0;
    JSON_EACH_ELEMENT (item, array) {
        const Node *schema = item_schema(rules, index);
        if (!schema || check_is_over(checker, outcome))
            break;
        outcome |= check_value(checker, schema, item);
        marks_add(marks, index++);
    }
    return outcome;
}

static OUT_OF_LINE Outcome check_contains(SchemaChecker *checker, const Node *node,
                                          const Json *array, Marks *marks) {
    const ArrayRules *rules = node->array;
    Range wanted = rules->matches;
    bool counts_all = marks || wanted.max < array->length;
    size_t index = 0, matches = 0, unsure = 0;
    JSON_EACH_ELEMENT (item, array) {
        if (matches >= wanted.min && !counts_all)
            break;
        Outcome outcome = check_quietly(checker, rules->contains, item, NULL);
        matches += outcome == VALID;
        unsure += outcome == UNDECIDED;
        if (outcome == VALID)
            marks_add(marks, index);
        index++;
    }
    if (unsure)
        marks_make_unsure(marks);
    if (matches + unsure < wanted.min || matches > wanted.max || wanted.min > wanted.max)
        return refuse_matches(checker, node, array, matches);
    return matches >= wanted.min && matches + unsure <= wanted.max ? VALID : UNDECIDED;
}

static size_t at_most(size_t count, size_t most) {
    return count < most ? count : most;
}

/* The set grows with the items that differ, which each take several bytes of the line. */
static OUT_OF_LINE Outcome check_unique(SchemaChecker *checker, const Node *node,
                                        const Json *array) {
    enum { FIRST_CAPACITY = 3072, GROWTH = 4 };
    Arena *scratch = &checker->scratch;
    size_t capacity = at_most(FIRST_CAPACITY, array->length);
    Values seen = values_new(capacity, scratch);
    Outcome outcome = VALID;
    size_t index = 0;
    checker->run.work += array->span;
    JSON_EACH_ELEMENT (item, array) {
        if (seen.count == capacity) {
            capacity = at_most(GROWTH * capacity, array->length);
            values_grow(&seen, capacity, scratch);
        }
        size_t first = values_add(&seen, item, index, scratch);
        if (first != index++)
            outcome = refuse_repeat(checker, node, item, first);
        if (check_is_over(checker, outcome))
            break;
    }
    arena_reset(scratch);
    return outcome;
}

static Outcome check_array(SchemaChecker *checker, const Node *node, const Json *value,
                           Marks *marks) {
    if (check_is_too_deep(checker))
        return check_cannot_descend(checker, node, value, marks);
    const ArrayRules *rules = node->array;
    checker->run.work += value->length;
    Outcome outcome =
        check_count(checker, node, KEYWORD_MIN_ITEMS, rules->size, value, value->length);
    if (!check_is_over(checker, outcome))
        outcome |= check_items(checker, rules, value, marks);
    if (rules->contains && !check_is_over(checker, outcome))
        outcome |=
            check_contains(checker, node, value, rules->matches_are_evaluated ? marks : NULL);
    if (rules->unique && value->length > 1 && !check_is_over(checker, outcome))
        outcome |= check_unique(checker, node, value);
    return outcome;
}

/* For a node that has only `items` and sizes. */
static Outcome check_list(SchemaChecker *checker, const Node *node, const Json *value,
                          Marks *marks) {
    if (marks || !range_has(node->array->size, value->length) || check_is_too_deep(checker))
        return check_array(checker, node, value, marks);
    const Node *schema = node->array->rest;
    checker->run.work += value->length;
    Outcome outcome = VALID;
    JSON_EACH_ELEMENT (item, value) {
        outcome |= check_value(checker, schema, item);
        if (check_is_over(checker, outcome))
            break;
    }
    return outcome;
}

Step *check_array_step(const Node *node) {
    const ArrayRules *rules = node->array;
    bool is_list = rules->rest && !rules->prefix_count && !rules->contains && !rules->unique;
    return is_list ? check_list : check_array;
}
