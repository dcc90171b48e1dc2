/* The keywords of objects, in one walk over the members. */
#include "schema/explain.h"

enum { MOST_MEMBERS_SCANNED = 64 };

/* An object, while its members are being checked. */
typedef struct {
    const Node *node;
    const Json *object;
    Marks *marks;
} Visit;

static Outcome check_name(SchemaChecker *checker, const Node *node, const Json *key) {
    Outcome outcome = check_quietly(checker, node->object->property_names, key, NULL);
    return outcome == INVALID ? refuse_name(checker, node, key) : outcome;
}

static Outcome check_additional(SchemaChecker *checker, const Node *node, const Json *object,
                                const Json *key) {
    const Node *additional = node->object->additional;
    if (!additional->types)
        return refuse_member(checker, node, KEYWORD_ADDITIONAL_PROPERTIES, object, key);
    return check_value(checker, additional, json_value_of(key));
}

/* All that applies to a member besides its schema in `properties`. */
static Outcome check_member_further(SchemaChecker *checker, const Visit *visit, const Json *key,
                                    size_t index, bool evaluated) {
    const Node *node = visit->node;
    const ObjectRules *rules = node->object;
    Outcome outcome = rules->property_names ? check_name(checker, node, key) : VALID;
    bool unsure = false;
    for (size_t i = 0; i < rules->pattern_count; i++) {
        const PatternMember *member = &rules->patterns[i];
        Outcome match =
            check_match(checker, node, KEYWORD_PATTERN_PROPERTIES, member->pattern, key);
        if (match == VALID)
            outcome |= check_value(checker, member->schema, json_value_of(key));
        else if (match == UNDECIDED &&
                 check_quietly(checker, member->schema, json_value_of(key), NULL) != VALID)
            outcome |= UNDECIDED;
        evaluated |= match == VALID;
        unsure |= match == UNDECIDED;
    }

    const Node *additional = rules->additional;
    checker->run.may_break_strict |= !evaluated && !additional && rules->lists_properties;
    if (evaluated || additional)
        marks_add(visit->marks, index);
    else if (unsure)
        marks_make_unsure(visit->marks);
    if (evaluated || !additional)
        return outcome;
    if (unsure)
        return check_quietly(checker, additional, json_value_of(key), NULL) == VALID
                   ? outcome
                   : outcome | UNDECIDED;
    return outcome | check_additional(checker, node, visit->object, key);
}

bool check_has_member(SchemaChecker *checker, const Json *value, Text name) {
    if (value->type != JSON_OBJECT || value->length <= MOST_MEMBERS_SCANNED)
        return json_member(value, name);
    Arena *arena = checker->run.arena;
    MemoEntry *known = memo_put(&checker->run.large_objects, value, 0, arena);
    if (!known->keys) {
        known->keys = ARENA_NEW(arena, Names);
        *known->keys = names_new(value->length, arena);
        JSON_EACH_MEMBER (key, value)
            names_add(known->keys, json_text(key));
    }
    return names_have(known->keys, name);
}

/* `names` is an array, and `cause` the member that calls for them, or absent. */
static Outcome check_present(SchemaChecker *checker, const Node *node, Keyword keyword,
                             const Json *object, const Json *names, Text cause) {
    Outcome outcome = VALID;
    JSON_EACH_ELEMENT (name, names) {
        if (!check_has_member(checker, object, json_text(name)))
            outcome = refuse_missing(checker, node, keyword, object, json_text(name), cause);
        if (check_is_over(checker, outcome))
            break;
    }
    return outcome;
}

static Outcome check_dependencies(SchemaChecker *checker, const Visit *visit) {
    const ObjectRules *rules = visit->node->object;
    checker->run.work += rules->dependency_count;
    Outcome outcome = VALID;
    for (size_t i = 0; i < rules->dependency_count && !check_is_over(checker, outcome); i++) {
        const Dependency *dependency = &rules->dependencies[i];
        if (!check_has_member(checker, visit->object, dependency->trigger))
            continue;
        if (dependency->schema)
            outcome |= check_in_place(checker, dependency->schema, visit->object, visit->marks);
        else
            outcome |= check_present(checker, visit->node, dependency->keyword, visit->object,
                                     dependency->required, dependency->trigger);
    }
    return outcome;
}

static COLD Outcome refuse_required(SchemaChecker *checker, const Node *node, const Json *object) {
    if (!checker->run.errors)
        return INVALID;
    const Json *names = keyword_value(node->place.json, KEYWORD_REQUIRED);
    return check_present(checker, node, KEYWORD_REQUIRED, object, names, NO_TEXT);
}

/* Most writers keep to the schema's order, so the member after the last one is tried first. */
static ALWAYS_INLINE const Member *next_member(const ObjectRules *rules, const Member *expected,
                                               const Json *key) {
    if (key->length > LONGEST_SHORT_NAME)
        return text_equal(json_text(key), expected->name.text) ? expected
                                                               : member_find(rules, json_text(key));
    Name name = name_from(json_text(key));
    if (name_ends_equal(&name, &expected->name))
        return expected;
    uint32_t number = *names_probe_short(&rules->names, &name);
    return &rules->members[number ? number - 1 : rules->names.count];
}

/* How much the walk over the members has to do. It is compiled once for each. */
typedef enum {
    MEMBERS_SIMPLE, /* there is nothing further for a declared member */
    MEMBERS_MARKED, /* the same, with marks that fit one word */
    MEMBERS_GENERAL,
} MembersWork;

/* The one walk over the members. No key is repeated, so counting the required ones is enough. */
static ALWAYS_INLINE Outcome check_members(SchemaChecker *checker, const Node *node,
                                           const Json *object, Marks *marks, MembersWork work) {
    const Member *expected = node->object->members;
    Outcome outcome = VALID;
    size_t index = 0, missing = node->object->required_count;
    uint64_t unevaluated = 0;
    checker->run.work += object->length;
    JSON_EACH_MEMBER (key, object) {
        const Member *member = next_member(node->object, expected, key);
        missing -= member->required;
        Outcome own = VALID;
        if (member->schema) {
            expected = member + 1;
            own = check_value(checker, member->schema, json_value_of(key));
        } else if (work != MEMBERS_GENERAL && node->object->additional) {
            own = check_additional(checker, node, object, key);
        } else if (work != MEMBERS_GENERAL) {
            checker->run.may_break_strict |= node->object->lists_properties;
            unevaluated |= UINT64_C(1) << index % MARKS_PER_WORD;
        }
        if (work == MEMBERS_GENERAL && !check_is_over(checker, own))
            own |= check_member_further(checker, &(Visit){node, object, marks}, key, index,
                                        member->schema);
        if (own != VALID) {
            outcome |= own;
            if (check_is_over(checker, outcome))
                return outcome;
        }
        index++;
    }
    if (work == MEMBERS_MARKED)
        marks->first |= ~unevaluated;
    return missing ? refuse_required(checker, node, object) : outcome;
}

static OUT_OF_LINE Outcome check_object(SchemaChecker *checker, const Node *node,
                                        const Json *object, Marks *marks) {
    if (check_is_too_deep(checker))
        return check_cannot_descend(checker, node, object, marks);
    const ObjectRules *rules = node->object;
    Outcome outcome =
        check_count(checker, node, KEYWORD_MIN_PROPERTIES, rules->size, object, object->length);
    if (!check_is_over(checker, outcome))
        outcome |= check_members(checker, node, object, marks, MEMBERS_GENERAL);
    if (!check_is_over(checker, outcome))
        outcome |= check_dependencies(checker, &(Visit){node, object, marks});
    return outcome;
}

static OUT_OF_LINE Outcome check_with_marks(SchemaChecker *checker, const Node *node,
                                            const Json *object, Marks *marks) {
    if (marks->rest || check_is_too_deep(checker))
        return check_object(checker, node, object, marks);
    return check_members(checker, node, object, marks, MEMBERS_MARKED);
}

static OUT_OF_LINE Outcome check_without_marks(SchemaChecker *checker, const Node *node,
                                               const Json *object) {
    if (check_is_too_deep(checker))
        return check_cannot_descend(checker, node, object, NULL);
    return check_members(checker, node, object, NULL, MEMBERS_SIMPLE);
}

static Outcome check_simple_object(SchemaChecker *checker, const Node *node, const Json *value,
                                   Marks *marks) {
    return marks ? check_with_marks(checker, node, value, marks)
                 : check_without_marks(checker, node, value);
}

Step *check_object_step(const Node *node) {
    return node->object->is_simple ? check_simple_object : check_object;
}
