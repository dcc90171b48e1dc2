#include "eval/pairing.h"

#include <stdlib.h>

#include "json/number.h"

/* Among more elements than this, not every pair is tried. */
enum { MOST_TRIED = 100 };

typedef struct Element {
    const Json *value;
    ElementSignature signature;
    struct Element *partner;
} Element;

/* Some elements of one array. */
typedef struct {
    Element **items;
    size_t count;
} Elements;

static Elements elements_of(const Json *array, Arena *arena) {
    Elements elements = {0};
    if (!json_is(array, JSON_ARRAY))
        return elements;
    elements.items = ARENA_ARRAY(arena, Element *, array->length);
    JSON_EACH_ELEMENT (value, array) {
        Element *element = elements.items[elements.count++] = ARENA_NEW(arena, Element);
        element->value = value;
    }
    return elements;
}

static void join(Element *expected, Element *got) {
    expected->partner = got;
    got->partner = expected;
}

static void join_in_order(Elements expected, Elements got) {
    for (size_t i = 0; i < expected.count && i < got.count; i++)
        join(expected.items[i], got.items[i]);
}

static Elements unpaired(Elements all, Arena *arena) {
    Elements rest = {ARENA_ARRAY(arena, Element *, all.count)};
    for (size_t i = 0; i < all.count; i++)
        if (!all.items[i]->partner)
            rest.items[rest.count++] = all.items[i];
    return rest;
}

static ElementPairs list_pairs(Elements expected, Elements got, Arena *arena) {
    ElementPairs pairs = {ARENA_ARRAY(arena, ElementPair, expected.count + got.count)};
    for (size_t i = 0; i < expected.count; i++) {
        const Element *element = expected.items[i];
        pairs.items[pairs.count++] =
            (ElementPair){element->value, element->partner ? element->partner->value : NULL};
    }
    for (size_t i = 0; i < got.count; i++)
        if (!got.items[i]->partner)
            pairs.items[pairs.count++].got = got.items[i]->value;
    return pairs;
}

ElementPairs pair_in_order(const Json *expected, const Json *got, Arena *arena) {
    Elements wanted = elements_of(expected, arena), given = elements_of(got, arena);
    join_in_order(wanted, given);
    return list_pairs(wanted, given, arena);
}

static int compare_signatures(ElementSignature a, ElementSignature b) {
    if (a.hash != b.hash || !a.number.data || !b.number.data)
        return (a.hash > b.hash) - (a.hash < b.hash);
    Number first = number_parse(a.number), second = number_parse(b.number);
    return number_compare(&first, &second);
}

static int by_signature(const void *left, const void *right) {
    const Element *a = *(Element *const *)left, *b = *(Element *const *)right;
    int order = compare_signatures(a->signature, b->signature);
    return order ? order : (a->value > b->value) - (a->value < b->value);
}

static Elements sorted(Elements all, const ElementJudge *judge, Arena *arena) {
    Elements copy = unpaired(all, arena);
    for (size_t i = 0; i < copy.count; i++)
        copy.items[i]->signature = judge->sign(judge->context, copy.items[i]->value);
    qsort(copy.items, copy.count, sizeof *copy.items, by_signature);
    return copy;
}

static Likeness likeness(const ElementJudge *judge, const Element *expected, const Element *got) {
    return judge->compare(judge->context, expected->value, got->value);
}

/* Finds all the pairs there are, unless elements have several numbers that a tolerance applies to.
 * Returns how many. */
static size_t join_sorted(Elements expected, Elements got, const ElementJudge *judge) {
    size_t joined = 0;
    for (size_t i = 0, j = 0; i < expected.count && j < got.count;) {
        if (likeness(judge, expected.items[i], got.items[j]).equal) {
            join(expected.items[i++], got.items[j++]);
            joined++;
        } else if (compare_signatures(expected.items[i]->signature, got.items[j]->signature) < 0) {
            i++;
        } else {
            j++;
        }
    }
    return joined;
}

/* Finds a partner for `expected`, if need be by finding another for that partner's own. */
static bool augment(Element *expected, Elements got, bool *tried, const ElementJudge *judge) {
    for (size_t i = 0; i < got.count; i++) {
        if (tried[i] || !likeness(judge, expected, got.items[i]).equal)
            continue;
        tried[i] = true;
        if (!got.items[i]->partner || augment(got.items[i]->partner, got, tried, judge)) {
            join(expected, got.items[i]);
            return true;
        }
    }
    return false;
}

/* All the elements have one hash. */
static void join_equal(Elements expected, Elements got, const ElementJudge *judge) {
    size_t joined = join_sorted(expected, got, judge);
    if (joined == got.count || expected.count > MOST_TRIED || got.count > MOST_TRIED)
        return;
    for (size_t i = 0; i < expected.count; i++)
        if (!expected.items[i]->partner)
            augment(expected.items[i], got, (bool[MOST_TRIED]){0}, judge);
}

/* Takes the first elements, as far as they have that hash. */
static Elements take_hash(Elements *rest, uint64_t hash) {
    Elements taken = {rest->items};
    while (taken.count < rest->count && rest->items[taken.count]->signature.hash == hash)
        taken.count++;
    *rest = (Elements){rest->items + taken.count, rest->count - taken.count};
    return taken;
}

/* The most alike are joined first. Those with nothing in common are left. */
static void join_alike(Elements expected, Elements got, const ElementJudge *judge, Arena *arena) {
    size_t count = expected.count * got.count, *parts = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        parts[i] =
            likeness(judge, expected.items[i / got.count], got.items[i % got.count]).equal_parts;
    for (;;) {
        size_t best = 0, most = 0;
        for (size_t i = 0; i < count; i++) {
            if (parts[i] > most && !expected.items[i / got.count]->partner &&
                !got.items[i % got.count]->partner) {
                best = i;
                most = parts[i];
            }
        }
        if (most == 0)
            return;
        join(expected.items[best / got.count], got.items[best % got.count]);
    }
}

ElementPairs pair_in_any_order(const Json *expected, const Json *got, const ElementJudge *judge,
                               Arena *arena) {
    Elements wanted = elements_of(expected, arena), given = elements_of(got, arena);
    Elements left = sorted(wanted, judge, arena), right = sorted(given, judge, arena);
    while (left.count && right.count) {
        uint64_t a = left.items[0]->signature.hash, b = right.items[0]->signature.hash;
        join_equal(take_hash(&left, a < b ? a : b), take_hash(&right, a < b ? a : b), judge);
    }
    left = unpaired(wanted, arena);
    right = unpaired(given, arena);
    if (left.count <= MOST_TRIED && right.count <= MOST_TRIED)
        join_alike(left, right, judge, arena);
    join_in_order(unpaired(wanted, arena), unpaired(given, arena));
    return list_pairs(wanted, given, arena);
}
