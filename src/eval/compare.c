#include "eval/compare.h"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "base/memory.h"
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
    Arena *scratch;
} CompareWalk;

/* Without case, in form NFKC, and with one space between words. */
static Text normalized(Text text, Arena *arena) {
    size_t length = 0;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text.data, text.length, NULL, UNINORM_NFKC, NULL, &length);
    if (!folded)
        memory_exhausted();
    Buffer out = buffer_in(arena);
    bool after_space = false;
    for (size_t at = 0, size; at < length; at += size) {
        ucs4_t character;
        size = (size_t)u8_mbtouc(&character, folded + at, length - at);
        bool space = uc_is_property_white_space(character);
        if (!space && after_space && out.length)
            buffer_add_byte(&out, ' ');
        if (!space)
            buffer_add(&out, (Text){(const char *)folded + at, size});
        after_space = space;
    }
    free(folded);
    return buffer_text(&out);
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

ElementPair elements_first(const Json *expected, const Json *got) {
    size_t expected_count = json_is(expected, JSON_ARRAY) ? expected->length : 0;
    size_t got_count = json_is(got, JSON_ARRAY) ? got->length : 0;
    return (ElementPair){expected_count ? expected + 1 : NULL, got_count ? got + 1 : NULL,
                         expected_count, got_count};
}

void elements_next(ElementPair *pair) {
    pair->expected = pair->expected && --pair->expected_left ? json_next(pair->expected) : NULL;
    pair->got = pair->got && --pair->got_left ? json_next(pair->got) : NULL;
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
    arena_free(&members->arena);
}

static bool is_ignored(const CompareWalk *walk) {
    bool ignored = false;
    for (size_t i = 0; i < walk->comparison->ignored.count; i++) {
        Text pointer = walk->comparison->ignored.items[i];
        if (!pointer_matches(buffer_text(&walk->path), pointer, true))
            continue;
        ignored = true;
        if (walk->members)
            map_put(&walk->members->ignored, pointer);
    }
    return ignored;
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

static bool compare_elements(CompareWalk *walk, const Json *expected, const Json *got) {
    bool equal = true;
    size_t index = 0;
    for (ElementPair pair = elements_first(expected, got); pair.expected || pair.got;
         elements_next(&pair))
        equal &= compare_within(walk, NULL, index++, pair.expected, pair.got);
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
    if (equal && expected && got && !container)
        equal = scalars_equal(walk, expected, got);
    if (!equal && !walk->difference.path.data)
        walk->difference =
            (Difference){arena_copy(walk->scratch, buffer_text(&walk->path)), expected, got};
    if (container)
        equal &= expected->type == JSON_OBJECT ? compare_members(walk, expected, got)
                                               : compare_elements(walk, expected, got);
    if (score)
        count(score, walk, expected, got, equal);
    return equal;
}

bool compare_answer(const CompareOptions *comparison, const Json *expected, const Json *got,
                    MemberScores *members, Difference *difference, Arena *scratch) {
    CompareWalk walk = {comparison,         members,
                        difference != NULL, buffer_in(scratch),
                        buffer_in(scratch), .scratch = scratch};
    buffer_add(&walk.path, comparison->field);
    buffer_add(&walk.folded_path, comparison->field);
    bool equal = compare(&walk, expected, got);
    if (difference)
        *difference = walk.difference;
    return equal;
}
