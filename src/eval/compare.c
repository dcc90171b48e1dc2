#include "eval/compare.h"

#include <stdlib.h>

#include "base/normalize.h"
#include "json/arithmetic.h"
#include "json/compare.h"
#include "json/number.h"
#include "json/pointer.h"
#include "json/write.h"

typedef struct {
    const CompareOptions *comparison;
    MemberScores *members;
    bool answered;
    Buffer path, folded_path;
    Difference difference;
    size_t equal_parts;
    Arena *scratch;
} CompareWalk;

static Text normalized(Text text, Arena *arena) {
    Normalizer normalizer = {NORMALIZE_WORDS, text, buffer_in(arena)};
    while (normalize_step(&normalizer))
        continue;
    return buffer_text(&normalizer.out);
}

Text comparable_text(const Json *value, bool normalize, Arena *arena) {
    if (normalize && value->type == JSON_STRING)
        return json_quote(normalized(json_text(value), arena), arena);
    if (value->type != JSON_NUMBER)
        return json_to_text(value, arena);
    Buffer out = buffer_in(arena);
    Number number = number_parse(json_text(value));
    number_write(&out, &number);
    return buffer_text(&out);
}

MemberScore *member_score(MemberScores *members, Text pointer) {
    MapEntry *entry = map_put(&members->scores, pointer);
    if (!entry->value)
        entry->value = ARENA_NEW(&members->arena, MemberScore);
    return entry->value;
}

void member_scores_free(MemberScores *members) {
    map_free(&members->scores);
    map_free(&members->ignored);
    map_free(&members->unordered);
    arena_free(&members->arena);
}

/* Whether any of the pointers names the path. Those that do are put in `used`, unless it is NULL.
 */
static bool is_named(Text path, const TextList *pointers, bool or_within, Map *used) {
    bool named = false;
    for (size_t i = 0; i < pointers->count; i++) {
        if (!pointer_matches(path, pointers->items[i], or_within))
            continue;
        named = true;
        if (used)
            map_put(used, pointers->items[i]);
    }
    return named;
}

static bool is_ignored(const CompareWalk *walk) {
    return is_named(buffer_text(&walk->path), &walk->comparison->ignored, true,
                    walk->members ? &walk->members->ignored : NULL);
}

static bool is_unordered(const CompareWalk *walk) {
    return is_named(buffer_text(&walk->path), &walk->comparison->unordered, false,
                    walk->members ? &walk->members->unordered : NULL);
}

/* Under a tolerance, the number that a value is, or that a string spells. Otherwise absent. */
static Text tolerant_number(const CompareWalk *walk, const Json *value) {
    bool is_number = walk->comparison->tolerance.data &&
                     (json_is(value, JSON_NUMBER) ||
                      (json_is(value, JSON_STRING) && number_is_valid(json_text(value))));
    return is_number ? json_text(value) : NO_TEXT;
}

static bool are_near(const CompareWalk *walk, Text expected, Text got) {
    Number a = number_parse(expected), b = number_parse(got), gap;
    Number tolerance = number_parse(walk->comparison->tolerance);
    int order = number_compare(&a, &b);
    return order == 0 ||
           (number_subtract(order > 0 ? &a : &b, order > 0 ? &b : &a, &gap, walk->scratch) &&
            number_compare(&gap, &tolerance) <= 0);
}

static CompareWalk walk_from(const CompareOptions *comparison, Text path, Arena *scratch) {
    CompareWalk walk = {comparison, .path = buffer_in(scratch), .folded_path = buffer_in(scratch),
                        .scratch = scratch};
    buffer_add(&walk.path, path);
    buffer_add(&walk.folded_path, path);
    return walk;
}

/* Leaves out whatever the comparison lets differ. */
static uint64_t hash_compared(CompareWalk *walk, const Json *value, Text *first_number) {
    Text number = tolerant_number(walk, value);
    if (number.data && !first_number->data)
        *first_number = number;
    if (number.data)
        return json_hash_start(JSON_NUMBER, 0);
    if (value->type == JSON_STRING && walk->comparison->normalize)
        return json_hash_string(normalized(json_text(value), walk->scratch));
    if (value->type != JSON_ARRAY && value->type != JSON_OBJECT)
        return json_hash(value);

    /* The parts' hashes are added up, so that their order does not count. */
    uint64_t hash = json_hash_start(value->type, 0);
    size_t length = walk->path.length;
    const Json **keys = value->type == JSON_OBJECT ? json_sorted_keys(value, walk->scratch) : NULL;
    bool in_order = !keys && !is_unordered(walk);
    const Json *element = value + 1;
    for (size_t i = 0; i < value->length; i++, walk->path.length = length) {
        const Json *part = keys ? json_value_of(keys[i]) : element;
        if (keys) {
            pointer_add_key(&walk->path, json_text(keys[i]));
        } else {
            pointer_add_index(&walk->path, i);
            element = json_next(element);
        }
        uint64_t place = keys ? json_hash_string(json_text(keys[i])) : in_order ? i : 0;
        if (!is_ignored(walk))
            hash += json_hash_element(place, hash_compared(walk, part, first_number));
    }
    return hash;
}

static bool compare(CompareWalk *walk, const Json *expected, const Json *got);

/* Compares the members at `key`, or without one the elements at `index`. */
static bool compare_within(CompareWalk *walk, const Json *key, size_t index, const Json *expected,
                           const Json *got) {
    size_t length = walk->path.length, folded_length = walk->folded_path.length;
    if (key)
        pointer_add_key(&walk->path, json_text(key));
    else
        pointer_add_index(&walk->path, index);
    buffer_add(&walk->folded_path, key ? text_from(buffer_text(&walk->path), length) : TEXT("/*"));
    bool equal = is_ignored(walk) || compare(walk, expected, got);
    walk->path.length = length;
    walk->folded_path.length = folded_length;
    return equal;
}

/* For pairing, `context` is the walk that has reached the arrays. An element is tried in a walk of
 * its own, which counts nothing. */
static CompareWalk walk_of_element(const CompareWalk *arrays) {
    CompareWalk walk = walk_from(arrays->comparison, buffer_text(&arrays->path), arrays->scratch);
    buffer_add(&walk.path, TEXT("/*"));
    return walk;
}

static ElementSignature sign_element(void *context, const Json *element) {
    Arena *scratch = ((CompareWalk *)context)->scratch, mark = *scratch;
    CompareWalk walk = walk_of_element(context);
    ElementSignature signature = {0};
    signature.hash = hash_compared(&walk, element, &signature.number);
    arena_rewind(scratch, mark);
    return signature;
}

static Likeness try_elements(void *context, const Json *expected, const Json *got) {
    Arena *scratch = ((CompareWalk *)context)->scratch, mark = *scratch;
    CompareWalk walk = walk_of_element(context);
    bool equal = compare(&walk, expected, got);
    arena_rewind(scratch, mark);
    return (Likeness){equal, walk.equal_parts};
}

static ElementPairs pairs_of(CompareWalk *walk, const Json *expected, const Json *got) {
    if (!is_unordered(walk))
        return pair_in_order(expected, got, walk->scratch);
    return pair_in_any_order(expected, got, &(ElementJudge){sign_element, try_elements, walk},
                             walk->scratch);
}

ElementPairs compare_pairs(const CompareOptions *comparison, Text path, const Json *expected,
                           const Json *got, Arena *scratch) {
    CompareWalk walk = walk_from(comparison, path, scratch);
    return pairs_of(&walk, expected, got);
}

static bool compare_elements(CompareWalk *walk, const Json *expected, const Json *got) {
    ElementPairs pairs = pairs_of(walk, expected, got);
    bool equal = true;
    for (size_t i = 0; i < pairs.count; i++)
        equal &= compare_within(walk, NULL, i, pairs.items[i].expected, pairs.items[i].got);
    return equal;
}

static int compare_key(const void *key, const void *item) {
    return text_compare(json_text(key), json_text(*(const Json *const *)item));
}

static const Json *find_value(const Json *key, const Json **sorted_keys, size_t count) {
    const Json **found = bsearch(key, sorted_keys, count, sizeof *sorted_keys, compare_key);
    return found ? json_value_of(*found) : NULL;
}

static bool compare_members(CompareWalk *walk, const Json *expected, const Json *got) {
    const Json empty = json_scalar(JSON_OBJECT, NO_TEXT);
    const Json *given = got && got->type == JSON_OBJECT ? got : &empty;
    const Json **expected_keys = json_sorted_keys(expected, walk->scratch);
    const Json **given_keys = json_sorted_keys(given, walk->scratch);
    bool equal = true;
    JSON_EACH_MEMBER (key, expected)
        equal &= compare_within(walk, key, 0, json_value_of(key),
                                find_value(key, given_keys, given->length));
    JSON_EACH_MEMBER (key, given)
        if (!find_value(key, expected_keys, expected->length))
            equal &= compare_within(walk, key, 0, NULL, json_value_of(key));
    return equal;
}

static bool scalars_equal(const CompareWalk *walk, const Json *expected, const Json *got) {
    return json_equal(expected, got, walk->scratch) ||
           (walk->comparison->normalize && expected->type == JSON_STRING &&
            text_equal(normalized(json_text(expected), walk->scratch),
                       normalized(json_text(got), walk->scratch)));
}

static void count(MemberScore *score, const CompareWalk *walk, const Json *expected,
                  const Json *got, bool equal) {
    score->total++;
    if (!walk->answered)
        return;
    if (equal)
        score->correct++;
    else if (!expected)
        score->extra++;
    else if (!got || got->type == JSON_NULL)
        score->omitted++;
    else if (expected->type == JSON_NULL)
        score->invented++;
}

/* It goes no deeper than the gold does. */
static bool compare(CompareWalk *walk, const Json *expected, const Json *got) {
    bool whole_object = walk->path.length == 0 && json_is(expected, JSON_OBJECT);
    MemberScore *score = walk->members && !whole_object
                             ? member_score(walk->members, buffer_text(&walk->folded_path))
                             : NULL;
    bool equal = expected && got ? expected->type == got->type : expected == got;
    bool container = json_is(expected, JSON_OBJECT) || json_is(expected, JSON_ARRAY);
    Text wanted = tolerant_number(walk, expected), given = tolerant_number(walk, got);
    if (wanted.data && given.data)
        equal = are_near(walk, wanted, given);
    else if (equal && expected && got && !container)
        equal = scalars_equal(walk, expected, got);
    if (!equal && !walk->difference.path.data)
        walk->difference =
            (Difference){arena_copy(walk->scratch, buffer_text(&walk->path)), expected, got};
    if (container)
        equal &= expected->type == JSON_OBJECT ? compare_members(walk, expected, got)
                                               : compare_elements(walk, expected, got);
    walk->equal_parts += equal;
    if (score)
        count(score, walk, expected, got, equal);
    return equal;
}

bool compare_answer(const CompareOptions *comparison, const Json *expected, const Json *got,
                    MemberScores *members, Difference *difference, Arena *scratch) {
    CompareWalk walk = walk_from(comparison, comparison->field, scratch);
    walk.members = members;
    walk.answered = difference != NULL;
    bool equal = compare(&walk, expected, got);
    if (difference)
        *difference = walk.difference;
    return equal;
}
