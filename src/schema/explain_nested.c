/* The sentences for items and members. Each error's path is as deep as the fault allows. */
#include "schema/explain.h"

/* Hints compare every key with every name, so they are for objects of an ordinary size. */
enum { MOST_HINTED_MEMBERS = 256, MOST_HINTED_PARTS = 32 };

Outcome refuse_repeat(SchemaChecker *checker, const Node *node, const Json *item, size_t first) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, KEYWORD_UNIQUE_ITEMS, item);
    buffer_add(&error.message, explain_value(item, checker->run.arena));
    buffer_printf(&error.message, " repeats the item at index %zu", first);
    return error_draft_finish(checker, &error);
}

Outcome refuse_matches(SchemaChecker *checker, const Node *node, const Json *array,
                       size_t matches) {
    if (!checker->run.errors)
        return INVALID;
    Range wanted = node->array->matches;
    bool too_many = matches > wanted.max;
    Keyword keyword = too_many ? KEYWORD_MAX_CONTAINS : KEYWORD_MIN_CONTAINS;
    if (!too_many && (wanted.min == 1 && !keyword_value(node->place.json, keyword)))
        keyword = KEYWORD_CONTAINS;
    ErrorDraft error = error_draft_start(checker, node, keyword, array);
    Text schema = explain_value(node->array->contains->place.json, checker->run.arena);
    buffer_printf(&error.message, "%zu item%s %.*s, and at %s %zu must", matches,
                  matches == 1 ? " fits" : "s fit", TEXT_ARG(schema), too_many ? "most" : "least",
                  too_many ? wanted.max : wanted.min);
    return error_draft_finish(checker, &error);
}

/* A key that the node does not know, and that may be `name` misspelt. */
static Text misspelling_of(SchemaChecker *checker, const Node *node, const Json *object,
                           Text name) {
    Suggestion suggestion = {.wrong = name};
    if (node->object && object->length <= MOST_HINTED_MEMBERS &&
        explain_afford(checker, (size_t)STEPS_PER_CHOICE * object->length)) {
        JSON_EACH_MEMBER (key, object)
            if (!names_have(&node->object->names, json_text(key)))
                suggest_offer(&suggestion, json_text(key));
    }
    return suggestion.nearest;
}

Outcome refuse_missing(SchemaChecker *checker, const Node *node, Keyword keyword,
                       const Json *object, Text name, Text cause) {
    if (!checker->run.errors)
        return INVALID;
    Arena *arena = checker->run.arena;
    ErrorDraft error = error_draft_start_missing(checker, node, keyword, object, name);
    Buffer *out = &error.message;
    Text misspelt = misspelling_of(checker, node, object, name);
    name = explain_name(name, arena);
    if (cause.data) {
        cause = explain_name(cause, arena);
        buffer_printf(out, "the member %.*s is missing, and %.*s requires it", TEXT_ARG(name),
                      TEXT_ARG(cause));
    } else {
        buffer_printf(out, "the required member %.*s is missing", TEXT_ARG(name));
    }
    if (misspelt.data) {
        misspelt = explain_name(misspelt, arena);
        buffer_printf(out, "; is %.*s meant for it?", TEXT_ARG(misspelt));
    }
    return error_draft_finish(checker, &error);
}

static bool offer_from_parts(SchemaChecker *checker, Suggestion *suggestion, const Node *node,
                             const Json *object, size_t *parts_seen) {
    const ObjectRules *rules = node->object;
    if (rules && !explain_afford(checker, STEPS_PER_CHOICE * rules->names.count))
        return false;
    for (size_t i = 0; rules && i < rules->names.count; i++) {
        Suggestion with = *suggestion;
        suggest_offer(&with, rules->names.items[i].text);
        if (with.nearest.data != suggestion->nearest.data && !json_member(object, with.nearest))
            *suggestion = with;
    }
    const Logic *logic = node->logic;
    for (size_t i = 0; logic && i < logic->part_count && (*parts_seen)++ < MOST_HINTED_PARTS; i++)
        if (!offer_from_parts(checker, suggestion, logic->parts[i], object, parts_seen))
            return false;
    return true;
}

bool offer_absent_members(SchemaChecker *checker, Suggestion *suggestion, const Node *node,
                          const Json *object) {
    return object->length > MOST_HINTED_MEMBERS ||
           offer_from_parts(checker, suggestion, node, object, &(size_t){0});
}

Outcome refuse_member(SchemaChecker *checker, const Node *node, Keyword keyword, const Json *object,
                      const Json *key) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, keyword, json_value_of(key));
    Text name = explain_name(json_text(key), checker->run.arena);
    buffer_printf(&error.message, "the member %.*s is not allowed", TEXT_ARG(name));
    Suggestion suggestion = {.wrong = json_text(key)};
    if (offer_absent_members(checker, &suggestion, node, object))
        error_draft_suggest(&error, suggestion.nearest);
    return error_draft_finish(checker, &error);
}

Outcome refuse_name(SchemaChecker *checker, const Node *node, const Json *key) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, KEYWORD_PROPERTY_NAMES, key);
    buffer_add_string(&error.message, "the member's name is not allowed");
    const Node *names = node->object->property_names;
    const Finding *cause = names->types ? explain_sample(checker, names, key) : NULL;
    if (cause) {
        buffer_printf(&error.message, ": %.*s", TEXT_ARG(cause->message));
        error.finding.limit = cause->limit;
    }
    return error_draft_finish(checker, &error);
}

/* The members that `{"not": {"required": [...]}}` is about, or NULL for any other negation. */
static const Json *forbidden_names(const Node *negated, const Json *value) {
    const ObjectRules *rules = negated->object;
    bool only_requires = rules && rules->required_count && !rules->lists_properties &&
                         !negated->logic && value->type == JSON_OBJECT;
    return only_requires ? keyword_value(negated->place.json, KEYWORD_REQUIRED) : NULL;
}

static void refuse_together(SchemaChecker *checker, const Node *node, const Json *object,
                            const Json *names) {
    Arena *arena = checker->run.arena;
    JSON_EACH_ELEMENT (name, names) {
        if (!checker->run.errors)
            return;
        ErrorDraft error =
            error_draft_start(checker, node, KEYWORD_NOT, json_member(object, json_text(name)));
        Text subject = explain_value(names->length == 1 ? name : names, arena);
        buffer_printf(&error.message,
                      names->length == 1 ? "the member %.*s is not allowed"
                                         : "the members %.*s are not allowed together",
                      TEXT_ARG(subject));
        error_draft_finish(checker, &error);
    }
}

Outcome refuse_negated(SchemaChecker *checker, const Node *node, const Json *value) {
    if (!checker->run.errors)
        return INVALID;
    const Node *negated = node->logic->negated;
    const Json *names = forbidden_names(negated, value);
    if (names) {
        refuse_together(checker, node, value, names);
        return INVALID;
    }
    ErrorDraft error = error_draft_start(checker, node, KEYWORD_NOT, value);
    if (!node->possible) {
        describe_wrong_type(checker, &error, node->possible);
        return error_draft_finish(checker, &error);
    }
    Text schema = explain_value(negated->place.json, checker->run.arena);
    buffer_add(&error.message, explain_value(value, checker->run.arena));
    buffer_printf(&error.message, " is not allowed, as it fits %.*s", TEXT_ARG(schema));
    return error_draft_finish(checker, &error);
}
