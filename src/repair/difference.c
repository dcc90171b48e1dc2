#include "repair/difference.h"

#include "json/compare.h"
#include "json/pointer.h"
#include "json/write.h"

enum { LONGEST_VALUE = 60, LONGEST_PATH = 200 };

/* What each value has at one place. One may be NULL; both are, if there is no difference. */
typedef struct {
    const Json *a, *b;
} DifferingMember;

static DifferingMember find(const Json *a, const Json *b, Arena *arena);

static DifferingMember find_in_objects(const Json *a, const Json *b, Arena *arena) {
    const Json **a_keys = json_sorted_keys(a, arena), **b_keys = json_sorted_keys(b, arena);
    DifferingMember found = {0};
    for (size_t i = 0; !found.a && !found.b && (i < a->length || i < b->length); i++) {
        int order = i == a->length   ? 1
                    : i == b->length ? -1
                                     : text_compare(json_text(a_keys[i]), json_text(b_keys[i]));
        found = find(order <= 0 ? json_value_of(a_keys[i]) : NULL,
                     order >= 0 ? json_value_of(b_keys[i]) : NULL, arena);
    }
    return found;
}

static DifferingMember find_in_arrays(const Json *a, const Json *b, Arena *arena) {
    const Json *a_item = a + 1, *b_item = b + 1;
    for (size_t i = 0; i < a->length || i < b->length; i++) {
        DifferingMember found =
            find(i < a->length ? a_item : NULL, i < b->length ? b_item : NULL, arena);
        if (found.a || found.b)
            return found;
        a_item = json_next(a_item);
        b_item = json_next(b_item);
    }
    return (DifferingMember){0};
}

static DifferingMember find(const Json *a, const Json *b, Arena *arena) {
    if (!a || !b || a->type != b->type)
        return (DifferingMember){a, b};
    if (a->type == JSON_OBJECT)
        return find_in_objects(a, b, arena);
    if (a->type == JSON_ARRAY)
        return find_in_arrays(a, b, arena);
    return json_equal(a, b, arena) ? (DifferingMember){0} : (DifferingMember){a, b};
}

static Text show(const Json *value, Arena *arena) {
    bool shortened;
    return value ? json_abridge(value, LONGEST_VALUE, &shortened, arena) : TEXT("nothing");
}

/* `path` leads to both values. */
static Text describe(Buffer *path, const Json *a, const Json *b, Arena *arena) {
    DifferingMember found = find(a, b, arena);
    if (!found.a && !found.b)
        return NO_TEXT;
    pointer_add_path(path, found.a ? a : b, found.a ? found.a : found.b);
    Text place = path->length ? text_clip(buffer_text(path), LONGEST_PATH) : TEXT("the root");
    Text first = show(found.a, arena), second = show(found.b, arena);
    return arena_printf(arena, "at %.*s: %.*s and %.*s", TEXT_ARG(place), TEXT_ARG(first),
                        TEXT_ARG(second));
}

Text difference_describe(const Json *a, const Json *b, Arena *arena) {
    Buffer path = buffer_in(arena);
    return describe(&path, a, b, arena);
}

Text difference_describe_member(Text key, const Json *a, const Json *b, Arena *arena) {
    Buffer path = buffer_in(arena);
    pointer_add_key(&path, key);
    return describe(&path, a, b, arena);
}
