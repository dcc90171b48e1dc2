#include "infer/claims.h"

#include <stdlib.h>

#include "json/pointer.h"
#include "json/write.h"

enum {
    /* So few records are examples, which are taken at their word. */
    MOST_EXAMPLES = 20,
    /* Otherwise, so many values show that a member is always there, or always has a format. */
    ENOUGH_VALUES = 10,
    /* A producer that has nulls at so many paths writes them for whatever it lacks. It then takes
     * so many records to show that a member is never null. */
    MANY_NULL_PATHS = 5,
    NEVER_NULL_RECORDS = 30,
    /* An enum needs many values, few distinct, and none so scarce that others may be unseen. */
    ENUM_VALUES = 200,
    MOST_CHOICES = 12,
    VALUES_OF_A_CHOICE = 3,
    LONGEST_CHOICE = 32,
};

SampledPath path_of_root(const PathNode *root) {
    return (SampledPath){root, TEXT(""), root->records, true};
}

SampledPath path_of_child(const SampledPath *parent, const PathNode *child, Arena *arena) {
    bool is_others = child == parent->node->others;
    Buffer pointer = buffer_in(arena);
    buffer_add(&pointer, parent->pointer);
    pointer_add_key(&pointer, is_others || child == parent->node->items ? TEXT("*") : child->key);
    SampledPath path = {child, buffer_text(&pointer), child->records,
                        parent->is_exact && !is_others};
    if (!path.is_exact)
        path.records = child->values < parent->records ? child->values : parent->records;
    return path;
}

static bool is_rare(const Evidence *evidence, uint64_t count, uint64_t records) {
    return is_rare_share(evidence->rare, count, records);
}

static bool is_enough(const Evidence *evidence, uint64_t values) {
    return values >= ENOUGH_VALUES || evidence->sample->records <= MOST_EXAMPLES;
}

static void add_dirt(Evidence *evidence, const SampledPath *path, Text what, uint64_t count,
                     RecordOrigin example) {
    *ARENA_PUSH(evidence->arena, evidence->dirt, evidence->dirt_count) =
        (Dirt){path->pointer, what, count, example};
}

/* Numbers come under SHAPE_INTEGER, and strings under SHAPE_STRING. */
static Sightings sightings_of_type(const ValueStats *stats, ValueShape type) {
    if (type == SHAPE_INTEGER)
        return value_stats_between(stats, SHAPE_INTEGER, SHAPE_FRACTION);
    if (type == SHAPE_FRACTION)
        return (Sightings){0};
    return value_stats_between(stats, type, type == SHAPE_STRING ? SHAPE_COUNT : type);
}

static bool may_yet_be_null(const Sample *sample, const SampledPath *path) {
    return path->pointer.length && path->records < NEVER_NULL_RECORDS &&
           sample->null_paths >= MANY_NULL_PATHS && sample->records > MOST_EXAMPLES;
}

static unsigned claim_types(Evidence *evidence, const SampledPath *path) {
    static const char *const phrases[] = {
        [SHAPE_OBJECT] = "is an object", [SHAPE_ARRAY] = "is an array",
        [SHAPE_INTEGER] = "is a number", [SHAPE_BOOLEAN] = "is a boolean",
        [SHAPE_NULL] = "is null",        [SHAPE_STRING] = "is a string",
    };
    const ValueStats *stats = &path->node->details->stats;
    Sightings seen[SHAPE_STRING + 1];
    unsigned types = 0;
    for (ValueShape type = 0; type <= SHAPE_STRING; type++) {
        seen[type] = sightings_of_type(stats, type);
        if (seen[type].values && !is_rare(evidence, path_count(path, &seen[type]), path->records))
            types |= 1u << type;
    }
    /* A member that has only been null is waiting for its value. */
    if (!(types & ~(1u << SHAPE_NULL)))
        return 0;
    if (may_yet_be_null(evidence->sample, path))
        types |= 1u << SHAPE_NULL;
    for (ValueShape type = 0; type <= SHAPE_STRING; type++)
        if (seen[type].values && !(types >> type & 1))
            add_dirt(evidence, path, text_of(phrases[type]), path_count(path, &seen[type]),
                     seen[type].first);

    Sightings fractions = value_stats_of(stats, SHAPE_FRACTION);
    if (!(types >> SHAPE_INTEGER & 1) || !fractions.values)
        return types;
    if (!is_rare(evidence, path_count(path, &fractions), path_count(path, &seen[SHAPE_INTEGER])))
        return types ^ (1u << SHAPE_INTEGER | 1u << SHAPE_FRACTION);
    add_dirt(evidence, path, TEXT("is not written as an integer"), path_count(path, &fractions),
             fractions.first);
    return types;
}

static ValueShape claim_format(Evidence *evidence, const SampledPath *path) {
    const ValueStats *stats = &path->node->details->stats;
    for (ValueShape format = SHAPE_STRING + 1; format < SHAPE_COUNT; format++) {
        Sightings seen = value_stats_of(stats, format);
        if (!seen.values || !is_enough(evidence, seen.values))
            continue;
        Sightings rest = value_stats_between(stats, SHAPE_STRING, format - 1);
        Sightings later = value_stats_between(stats, format + 1, SHAPE_COUNT);
        sightings_merge(&rest, &later);
        uint64_t exceptions = path_count(path, &rest);
        if (exceptions && !is_rare(evidence, exceptions, path_count(path, &seen)))
            continue;
        if (exceptions)
            add_dirt(evidence, path,
                     arena_printf(evidence->arena, "is not of the format %s", shape_names[format]),
                     exceptions, rest.first);
        return format;
    }
    return SHAPE_STRING;
}

/* A value with digits or dots is a version, a host or an id, of which there will be more. */
static bool is_word(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (!is_letter(text.data[i]) && text.data[i] != '_' && text.data[i] != '-')
            return false;
    return text.length && text.length <= LONGEST_CHOICE;
}

static int compare_arrivals(const void *left, const void *right) {
    const ScalarCount *a = left, *b = right;
    if (a->seen.first.order != b->seen.first.order)
        return a->seen.first.order < b->seen.first.order ? -1 : 1;
    return text_compare(json_text(&a->value), json_text(&b->value));
}

/* Whether a value was new in the second half of the stretch in which the path had strings. */
static bool came_late(const Sample *sample, const Sightings *value, const Sightings *strings) {
    uint64_t start = sample_position(sample, strings->first.order);
    return 2 * (sample_position(sample, value->first.order) - start) >
           sample_position(sample, strings->last_order) - start;
}

static void claim_choices(Evidence *evidence, const SampledPath *path, ValueClaims *claims) {
    const ValueStats *stats = &path->node->details->stats;
    Sightings strings = sightings_of_type(stats, SHAPE_STRING);
    size_t count = stats->scalar_count, kept = 0;
    if (!count || strings.values < ENUM_VALUES || path->records < ENUM_VALUES / 2)
        return;
    ScalarCount *scalars = ARENA_ARRAY(evidence->arena, ScalarCount, count);
    qsort(memcpy(scalars, stats->scalars, count * sizeof *scalars), count, sizeof *scalars,
          compare_arrivals);
    const Json **choices = ARENA_ARRAY(evidence->arena, const Json *, count);
    size_t earlier_dirt = evidence->dirt_count;
    bool is_sure = true;
    for (const ScalarCount *scalar = scalars; scalar < scalars + count; scalar++) {
        uint64_t seen = path_count(path, &scalar->seen);
        if (is_rare(evidence, seen, path->records)) {
            Text quoted = json_quote(json_text(&scalar->value), evidence->arena);
            add_dirt(evidence, path, arena_printf(evidence->arena, "is %.*s", TEXT_ARG(quoted)),
                     seen, scalar->seen.first);
            continue;
        }
        is_sure &= seen >= VALUES_OF_A_CHOICE && is_word(json_text(&scalar->value)) &&
                   !came_late(evidence->sample, &scalar->seen, &strings);
        choices[kept++] = &scalar->value;
    }
    /* One value alone may tell only of where the sample was taken. */
    if (is_sure && kept > 1 && kept <= MOST_CHOICES) {
        claims->choices = choices;
        claims->choice_count = kept;
    } else {
        evidence->dirt_count = earlier_dirt;
    }
}

ValueClaims claim_values(Evidence *evidence, const SampledPath *path) {
    ValueClaims claims = {claim_types(evidence, path), SHAPE_STRING};
    if (claims_type(&claims, SHAPE_STRING))
        claims.format = claim_format(evidence, path);
    if ((claims.types & ~(1u << SHAPE_NULL)) == 1u << SHAPE_STRING && claims.format == SHAPE_STRING)
        claim_choices(evidence, path, &claims);
    return claims;
}

MemberClaim claim_member(Evidence *evidence, const SampledPath *object, const SampledPath *member) {
    const PathDetails *details = member->node->details;
    uint64_t objects = value_stats_of(&object->node->details->stats, SHAPE_OBJECT).values;
    uint64_t missing = objects - member->node->values;
    if (!missing && is_enough(evidence, objects))
        return MEMBER_REQUIRED;
    if (is_rare(evidence, missing, member->records)) {
        add_dirt(evidence, member, TEXT("is missing"), missing, details->first_lacking);
        return MEMBER_REQUIRED;
    }
    /* Beside `additionalProperties`, a member that is left out would be judged by that. */
    if (!is_rare(evidence, member->records, evidence->records) || object->node->others)
        return MEMBER_OPTIONAL;
    add_dirt(evidence, member, TEXT("is present"), member->records,
             value_stats_between(&details->stats, 0, SHAPE_COUNT).first);
    return MEMBER_LEFT_OUT;
}
