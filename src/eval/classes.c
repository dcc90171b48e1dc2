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

static Confusion *confusion_of(Classes *classes, Class *wanted, const Class *given) {
    const Class *pair[] = {wanted, given};
    MapEntry *entry = map_put(&classes->confusions, (Text){(const char *)pair, sizeof pair});
    if (!entry->value) {
        Confusion *added = entry->value = ARENA_NEW(&classes->arena, Confusion);
        added->given = given;
        *(wanted->taken_for ? &wanted->last_taken_for->next : &wanted->taken_for) = added;
        wanted->last_taken_for = added;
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
        confusion_of(classes, wanted, given)->count++;
    else
        wanted->unanswered++;
}

/* `rest` is what is left of the classes' pointer. */
static void add_below(Classes *classes, const CompareOptions *comparison, Text rest,
                      ElementPair pair, Arena *scratch) {
    for (Text token; pointer_next_token(&rest, &token);) {
        if (pointer_is_wildcard(token)) {
            Text path = text_slice(classes->pointer, 0,
                                   classes->pointer.length - rest.length - strlen("/*"));
            ElementPairs pairs = compare_pairs(comparison, path, pair.expected, pair.got, scratch);
            for (size_t i = 0; i < pairs.count; i++)
                add_below(classes, comparison, rest, pairs.items[i], scratch);
            return;
        }
        pair = (ElementPair){pointer_step(pair.expected, token), pointer_step(pair.got, token)};
    }
    add_pair(classes, comparison->normalize, pair.expected, pair.got, scratch);
}

void classes_add(Classes *classes, const CompareOptions *comparison, const Json *expected,
                 const Json *got, Arena *scratch) {
    add_below(classes, comparison, text_from(classes->pointer, comparison->field.length),
              (ElementPair){expected, got}, scratch);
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
    map_free(&classes->confusions);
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
    const Confusion *confusion = expected->taken_for;
    while (confusion && confusion->given != given)
        confusion = confusion->next;
    return confusion ? confusion->count : 0;
}
