/* Guesses which branch of a union the writer of a value meant, by how much of the value fits. The
 * guess picks the errors to show; it never changes a verdict. */
#include "schema/branch_filter.h"
#include "schema/explain.h"

/* The points for one member or item. */
enum {
    POINTS_CONSTANT = 8, /* it has, or lacks, the one value that a branch gives it */
    POINTS_VALID = 4,
    POINTS_RIGHT_TYPE = 2,
    POINTS_DECLARED = 1,
    POINTS_UNDECLARED = -2,
    POINTS_MISSING = -2,
};

enum { MOST_SCHEMAS_TRIED = 32 };

typedef struct {
    SchemaChecker *checker;
    bool only_explains;
    bool gave_up;
    size_t schemas_tried;
} Scorer;

/* Pays for looking at so many values. */
static bool may_go_on(Scorer *scorer, size_t values) {
    if (scorer->only_explains && !scorer->gave_up)
        scorer->gave_up = !explain_afford(scorer->checker, STEPS_PER_VALUE * values);
    return !scorer->gave_up;
}

static bool may_pass(Scorer *scorer, const Node *schema, const Json *value) {
    uint64_t work_before = scorer->checker->run.work;
    Outcome outcome = check_quietly(scorer->checker, schema, value, NULL);
    if (scorer->only_explains)
        explain_charge(scorer->checker, work_before);
    return outcome != INVALID;
}

static int64_t score(Scorer *scorer, const Node *node, const Json *value);

static int64_t score_child(Scorer *scorer, const Node *schema, const Json *value) {
    bool is_constant = schema->choices && schema->choices->count == 1;
    if (value->type >= JSON_ARRAY && !may_go_on(scorer, 1))
        return 0;
    if (may_pass(scorer, schema, value))
        return (is_constant ? POINTS_CONSTANT : POINTS_VALID) + (value->span - 1);
    if (is_constant)
        return -POINTS_CONSTANT;
    if (!node_may_allow(schema, value))
        return POINTS_DECLARED;
    /* What is partly right stays below what is all right. */
    int64_t inner = score(scorer, schema, value) / POINTS_VALID;
    return POINTS_RIGHT_TYPE + (inner < value->span ? inner : value->span - 1);
}

static int64_t score_members(Scorer *scorer, const ObjectRules *rules, const Json *object) {
    int64_t points = POINTS_MISSING * (int64_t)rules->required_count;
    const Node *additional = rules->pattern_count ? NULL : rules->additional;
    JSON_EACH_MEMBER (key, object) {
        Member member = *member_find(rules, json_text(key));
        if (member.required)
            points -= POINTS_MISSING;
        if (member.schema)
            points += score_child(scorer, member.schema, json_value_of(key));
        else if (member.required)
            points += POINTS_DECLARED;
        else if (additional && !additional->types)
            points += POINTS_UNDECLARED;
        else if (additional)
            points += score_child(scorer, additional, json_value_of(key)) / 2;
    }
    return points;
}

static int64_t score_items(Scorer *scorer, const ArrayRules *rules, const Json *array) {
    int64_t points = 0;
    size_t index = 0;
    JSON_EACH_ELEMENT (item, array) {
        const Node *schema = item_schema(rules, index++);
        if (schema)
            points += score_child(scorer, schema, item);
    }
    return points;
}

static int64_t score_union(Scorer *scorer, const Union *choice, const Json *value) {
    BranchFilter list = branch_filter_plausible(choice, value, scorer->checker->run.arena);
    int64_t best = -POINTS_CONSTANT;
    const Branch *branch;
    while (scorer->schemas_tried < MOST_SCHEMAS_TRIED && (branch = branch_filter_next(&list))) {
        int64_t points = score(scorer, branch->schema, value);
        if (points > best)
            best = points;
    }
    return best;
}

static int64_t score(Scorer *scorer, const Node *node, const Json *value) {
    if (value->type < JSON_ARRAY || scorer->schemas_tried++ >= MOST_SCHEMAS_TRIED ||
        !may_go_on(scorer, value->length))
        return 0;
    int64_t points = 0;
    if (value->type == JSON_OBJECT && node->object)
        points = score_members(scorer, node->object, value);
    if (value->type == JSON_ARRAY && node->array)
        points = score_items(scorer, node->array, value);
    const Logic *logic = node->logic;
    for (size_t i = 0; logic && i < logic->part_count; i++)
        points += score(scorer, logic->parts[i], value);
    for (size_t i = 0; logic && i < logic->union_count; i++)
        points += score_union(scorer, &logic->unions[i], value);
    return points;
}

BestBranches best_branches(SchemaChecker *checker, const Union *choice, const Json *value,
                           bool only_explains) {
    BranchFilter list = branch_filter_plausible(choice, value, checker->run.arena);
    BestBranches best = {0};
    int64_t most = INT64_MIN;
    for (const Branch *branch; (branch = branch_filter_next(&list));) {
        Scorer scorer = {checker, only_explains};
        int64_t points = score(&scorer, branch->schema, value);
        if (!may_go_on(&scorer, 1))
            return (BestBranches){.gave_up = true};
        if (list.tag && branch->tags)
            points += INT32_MAX;
        if (points > most) {
            most = points;
            best.count = 0;
        }
        if (points == most && best.count++ < MOST_BEST_BRANCHES)
            best.branches[best.count - 1] = branch->schema;
    }
    return best;
}
