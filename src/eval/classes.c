#include "eval/classes.h"

#include <stdlib.h>

#include "json/pointer.h"
#include "json/write.h"

static Class *class_of(Classes *classes, const Json *value, bool normalize, Arena *scratch) {
    MapEntry *entry = map_put(&classes->by_key, comparable_text(value, normalize, scratch));
    if (!entry->value) {
        Class *class = ARENA_NEW(&classes->arena, Class);
        *class = (Class){.value = value, .key = entry->key};
        entry->value = class;
    }
    return entry->value;
}

static void add_pair(Classes *classes, bool normalize, const Json *expected, const Json *got,
                     Arena *scratch) {
    Class *wanted = expected ? class_of(classes, expected, normalize, scratch) : NULL;
    Class *given = got ? class_of(classes, got, normalize, scratch) : NULL;
    if (given)
        given->predicted++;
    if (!wanted)
        return;
    if (wanted->support++ == 0)
        wanted->value = expected;
    wanted->correct += wanted == given;
    if (given)
        map_put(&wanted->taken_for, given->key)->count++;
    else
        wanted->unanswered++;
}

void classes_add(Classes *classes, Text pointer, bool normalize, const Json *expected,
                 const Json *got, Arena *scratch) {
    Text token;
    while (pointer_next_token(&pointer, &token)) {
        if (pointer_is_wildcard(token)) {
            for (ElementPair pair = elements_first(expected, got); pair.expected || pair.got;
                 elements_next(&pair))
                classes_add(classes, pointer, normalize, pair.expected, pair.got, scratch);
            return;
        }
        expected = pointer_step(expected, token);
        got = pointer_step(got, token);
    }
    add_pair(classes, normalize, expected, got, scratch);
}

static int compare_classes(const void *left, const void *right) {
    const Class *a = *(Class *const *)left;
    const Class *b = *(Class *const *)right;
    if (a->support != b->support)
        return a->support > b->support ? -1 : 1;
    if (a->support == 0 && a->predicted != b->predicted)
        return a->predicted > b->predicted ? -1 : 1;
    return text_compare(a->key, b->key);
}

void classes_finish(Classes *classes) {
    size_t count = classes->by_key.count;
    classes->sorted = ARENA_ARRAY(&classes->arena, Class *, count);
    for (size_t i = 0; i < count; i++) {
        Class *class = classes->by_key.entries[i].value;
        Text text = json_string(class->value);
        /* The string "3" keeps its quotes where the number 3 is a class too. */
        bool bare = text.data && !map_find(&classes->by_key, text);
        class->name = bare ? text : text.data ? json_quote(text, &classes->arena) : class->key;
        classes->sorted[i] = class;
    }
    qsort(classes->sorted, count, sizeof *classes->sorted, compare_classes);
}

void classes_free(Classes *classes) {
    for (size_t i = 0; i < classes->by_key.count; i++)
        map_free(&((Class *)classes->by_key.entries[i].value)->taken_for);
    map_free(&classes->by_key);
    arena_free(&classes->arena);
}

static double ratio(double part, uint64_t whole) {
    return whole ? part / (double)whole : 0;
}

double class_precision(const Class *class) {
    return ratio((double)class->correct, class->predicted);
}

double class_recall(const Class *class) {
    return ratio((double)class->correct, class->support);
}

double class_f1(const Class *class) {
    return ratio(2 * (double)class->correct, class->predicted + class->support);
}

double classes_macro_f1(const Classes *classes) {
    double sum = 0;
    size_t count = 0;
    while (count < classes->by_key.count && classes->sorted[count]->support)
        sum += class_f1(classes->sorted[count++]);
    return ratio(sum, count);
}

uint64_t class_taken_for(const Class *expected, const Class *given) {
    const MapEntry *entry = map_find(&expected->taken_for, given->key);
    return entry ? entry->count : 0;
}
