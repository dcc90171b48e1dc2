#include "retry/changes.h"

#include "json/compare.h"
#include "json/pointer.h"

typedef struct {
    const ChangeSearch *comparison;
    Buffer path;
} ChangeWalk;

/* What is asked of the values in hand. */
typedef struct {
    Text pointer; /* the way on to the members that count */
    size_t open;
} ChangeScope;

static void compare(ChangeWalk *walk, const Json *before, const Json *after, ChangeScope scope);

Finding *changes_add(Findings *findings, Text rule, const Json *before, const Json *after,
                     Arena *arena) {
    Finding *change = findings_add(findings, STAGE_RETRY, rule, NO_TEXT, arena);
    Finding old = {0};
    if (before)
        change->limit = finding_set_got(&old, before, arena);
    if (after)
        finding_set_got(change, after, arena);
    if (before && after)
        change->message = arena_printf(arena, "the answer changed %.*s to %.*s",
                                       TEXT_ARG(change->limit), TEXT_ARG(change->got));
    else
        change->message = arena_printf(arena, "the answer %s %.*s", after ? "added" : "dropped",
                                       TEXT_ARG(after ? change->got : change->limit));
    return change;
}

static bool may_differ(const ChangeWalk *walk) {
    const AllowedChanges *allowed = walk->comparison->allowed;
    Text path = buffer_text(&walk->path);
    for (size_t i = 0; i < allowed->filled.count; i++)
        if (pointer_matches(path, allowed->filled.items[i], false))
            return true;
    return path.length && map_find(&allowed->named, path);
}

/* `last` says that the item is the last of the earlier container, and so may be open too. */
static ChangeScope scope_within(ChangeScope scope, bool last) {
    return (ChangeScope){scope.pointer, last && scope.open ? scope.open - 1 : 0};
}

static void compare_members(ChangeWalk *walk, const Json *before, const Json *after,
                            ChangeScope scope) {
    const Json **old = json_sorted_keys(before, walk->comparison->arena);
    const Json **new = json_sorted_keys(after, walk->comparison->arena);
    size_t length = walk->path.length;
    for (size_t i = 0, j = 0; i < before->length || j < after->length;) {
        int order = i == before->length  ? 1
                    : j == after->length ? -1
                                         : text_compare(json_text(old[i]), json_text(new[j]));
        pointer_add_key(&walk->path, json_text(order <= 0 ? old[i] : new[j]));
        const Json *was = order <= 0 ? json_value_of(old[i++]) : NULL;
        const Json *is = order >= 0 ? json_value_of(new[j++]) : NULL;
        if (was || !scope.open)
            compare(walk, was, is, scope_within(scope, was && json_next(was) == json_next(before)));
        walk->path.length = length;
    }
}

/* What is not an array has no elements. */
static void compare_elements(ChangeWalk *walk, const Json *before, const Json *after,
                             ChangeScope scope) {
    size_t old_count = json_is(before, JSON_ARRAY) ? before->length : 0;
    size_t new_count = json_is(after, JSON_ARRAY) ? after->length : 0;
    size_t count = scope.open || old_count > new_count ? old_count : new_count;
    size_t length = walk->path.length;
    const Map *repeats = &walk->comparison->allowed->repeats;
    const Json *was = NULL, *is = NULL;
    for (size_t i = 0, gone = 0; i < count; i++) {
        was = i >= old_count ? NULL : was ? json_next(was) : before + 1;
        pointer_add_index(&walk->path, i);
        if (new_count + gone < old_count && map_find(repeats, buffer_text(&walk->path))) {
            gone++;
        } else {
            is = i - gone >= new_count ? NULL : is ? json_next(is) : after + 1;
            compare(walk, was, is, scope_within(scope, i + 1 == old_count));
        }
        walk->path.length = length;
    }
}

static void follow_pointer(ChangeWalk *walk, const Json *before, const Json *after,
                           ChangeScope scope) {
    Text token;
    pointer_next_token(&scope.pointer, &token);
    if (pointer_is_wildcard(token) && (json_is(before, JSON_ARRAY) || json_is(after, JSON_ARRAY))) {
        compare_elements(walk, before, after, scope);
        return;
    }
    size_t length = walk->path.length;
    buffer_add_byte(&walk->path, '/');
    buffer_add(&walk->path, token);
    compare(walk, before ? pointer_step(before, token) : NULL,
            after ? pointer_step(after, token) : NULL, scope);
    walk->path.length = length;
}

static void compare(ChangeWalk *walk, const Json *before, const Json *after, ChangeScope scope) {
    const ChangeSearch *comparison = walk->comparison;
    if ((!before && !after) || comparison->findings->overflowed || may_differ(walk))
        return;
    if (scope.pointer.length)
        follow_pointer(walk, before, after, scope);
    else if (json_is(before, JSON_OBJECT) && json_is(after, JSON_OBJECT))
        compare_members(walk, before, after, scope);
    else if (json_is(before, JSON_ARRAY) && json_is(after, JSON_ARRAY))
        compare_elements(walk, before, after, scope);
    else if (!before || !after || !json_equal(before, after, comparison->arena))
        changes_add(comparison->findings, comparison->rule, before, after, comparison->arena)
            ->path = arena_copy(comparison->arena, buffer_text(&walk->path));
}

void changes_list(const ChangeSearch *comparison, const Json *before, const Json *after,
                  Text pointer) {
    ChangeWalk walk = {comparison, buffer_in(comparison->arena)};
    compare(&walk, before, after, (ChangeScope){.pointer = pointer});
}

void changes_list_since_cut(const ChangeSearch *comparison, const Json *before, const Json *after,
                            size_t open) {
    ChangeWalk walk = {comparison, buffer_in(comparison->arena)};
    compare(&walk, before, after, (ChangeScope){.open = open});
}
