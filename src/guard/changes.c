#include "guard/changes.h"

#include "guard/enum_match.h"
#include "guard/retype.h"
#include "json/compare.h"
#include "json/pointer.h"

/* Enough to unwrap an object of two thousand members. */
enum { MOST_STEPS = 20 * 1000 * 1000 };

typedef struct {
    const Comparison *comparison;
    Buffer path;
    Moves *moves; /* within the element in hand, or the root: nothing moves between elements */
    size_t *steps;
    const Json *before; /* the root */
} ChangeWalk;

/* What is asked of the values in hand. */
typedef struct {
    Text pointer; /* the way on to the members that count */
    size_t open;
    bool reshapes; /* values may change their types, wrappers and keys, if they say the same */
    bool is_moved; /* the earlier value stood elsewhere, so no fault at this path is its own */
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

static void report(ChangeWalk *walk, const Json *before, const Json *after) {
    const Comparison *comparison = walk->comparison;
    changes_add(comparison->findings, comparison->rule, before, after, comparison->arena)->path =
        arena_copy(comparison->arena, buffer_text(&walk->path));
}

bool is_within_any(Text pointer, const TextList *patterns) {
    for (size_t i = 0; i < patterns->count; i++)
        if (pointer_matches(pointer, patterns->items[i], true))
            return true;
    return false;
}

bool changes_is_unguarded(const AllowedChanges *allowed, Text path) {
    return is_within_any(path, &allowed->filled) || is_within_any(path, &allowed->freed);
}

static bool is_unguarded(const ChangeWalk *walk) {
    return changes_is_unguarded(walk->comparison->allowed, buffer_text(&walk->path));
}

/* To fault the whole value is to say nothing of what is wrong with it. */
static PlaceFault fault_here(const ChangeWalk *walk, ChangeScope scope) {
    PlaceFault fault = {0};
    if (!scope.is_moved)
        fault = faults_at(&walk->comparison->allowed->faults, buffer_text(&walk->path));
    if (!walk->path.length)
        fault.kinds &= ~(unsigned)(FAULT_VALUE | FAULT_RULE);
    return fault;
}

/* Whether the fault alone accounts for `after`, which may be NULL. A value whose type is wrong has
 * not been judged yet, whatever else is said of it. */
static bool is_freed(PlaceFault fault, const Json *before, const Json *after, Arena *arena) {
    if (!before || !fault.kinds || fault.kinds & (FAULT_RULE | FAULT_REPEAT))
        return before && fault.kinds;
    JsonTypes targets = retype_targets(before);
    if (fault.kinds & FAULT_TYPE)
        return !(targets & fault.due);
    if (before->type >= JSON_ARRAY)
        return fault.kinds & FAULT_VALUE && enum_match_keeps(before, after, fault.allowed, arena);
    bool is_retyped = after && after->type < JSON_STRING && targets & JSON_TYPE_BIT(after->type);
    return fault.kinds & (FAULT_VALUE | FAULT_FORM) && !is_retyped &&
           enum_match_keeps(before, after, fault.allowed, arena);
}

static void add_move(ChangeWalk *walk, MoveKind kind, Text key, const Json *value) {
    Arena *arena = walk->comparison->arena;
    *ARENA_PUSH(arena, walk->moves->items, walk->moves->count) =
        (Move){kind, arena_copy(arena, buffer_text(&walk->path)), key, value};
}

static void compare_moved(void *context, Text path, const Json *before, const Json *after);

static void match_moves(ChangeWalk *walk) {
    const Comparison *comparison = walk->comparison;
    const DroppedMembers *earlier = &comparison->allowed->dropped;
    Arena *arena = comparison->arena;
    Moves *moves = walk->moves;
    Text element = arena_copy(arena, buffer_text(&walk->path));
    for (size_t i = 0; i < earlier->count && *walk->steps; i++, --*walk->steps)
        if (text_equal(earlier->items[i].element, element))
            *ARENA_PUSH(arena, moves->items, moves->count) = earlier->items[i].member;
    moves_match(moves, &(MoveMatching){comparison->allowed->known, compare_moved, walk, walk->steps,
                                       arena});
    DroppedMembers *dropped = comparison->dropped;
    for (size_t i = 0; i < moves->count; i++)
        if (json_holds(walk->before, moves->items[i].value))
            *ARENA_PUSH(arena, dropped->items, dropped->count) =
                (DroppedMember){element, moves->items[i]};
}

/* Compares values that no member may enter or leave. */
static void compare_whole(ChangeWalk *walk, const Json *before, const Json *after,
                          ChangeScope scope) {
    Moves *outer = walk->moves, moves = {0};
    walk->moves = &moves;
    compare(walk, before, after, scope);
    if (moves.count)
        match_moves(walk);
    walk->moves = outer;
}

static void compare_moved(void *context, Text path, const Json *before, const Json *after) {
    ChangeWalk walk = *(const ChangeWalk *)context;
    walk.path = buffer_in(walk.comparison->arena);
    buffer_add(&walk.path, path);
    compare_whole(&walk, before, after, (ChangeScope){.reshapes = true, .is_moved = true});
}

/* `last` says that the item is the last of the earlier container, and so may be open too. */
static ChangeScope scope_within(ChangeScope scope, bool last) {
    scope.open = last && scope.open ? scope.open - 1 : 0;
    return scope;
}

/* Whether a member that only one value has may have moved. `outer` are its object's faults. */
static bool note_move(ChangeWalk *walk, Text key, const Json *was, const Json *is, unsigned outer,
                      ChangeScope scope) {
    const AllowedChanges *allowed = walk->comparison->allowed;
    PlaceFault fault = fault_here(walk, scope);
    bool may_move = scope.reshapes || allowed->faults.kinds & (FAULT_MISSING | FAULT_UNDECLARED);
    /* A null that the schema faults counts as a missing member. */
    if ((was && (is_unguarded(walk) || fault.kinds & FAULT_RULE)) ||
        (was && is && (was->type != JSON_NULL || is->type == JSON_NULL)))
        return false;
    if (is) {
        bool is_asked = is_unguarded(walk) || (fault.kinds & ~(unsigned)FAULT_UNDECLARED) ||
                        (!was && outer & (FAULT_TOO_FEW | FAULT_FORM));
        if (!is_asked && (was || !may_move))
            return false;
        add_move(walk, is_asked ? MOVE_SUPPLIED : MOVE_ADDED, key, is);
    } else if (fault.kinds & FAULT_UNDECLARED || outer & FAULT_TOO_MANY) {
        add_move(walk, MOVE_DROPPED, key, was);
    } else if (!fault.kinds && may_move && !is_known_name(allowed->known, key)) {
        add_move(walk, MOVE_LOST, key, was);
    } else {
        return false;
    }
    return true;
}

/* An answer may supply a member and leave the wrapper or the misspelt key that held it. */
static void note_kept_strays(ChangeWalk *walk, const Json **old, const Json **kept, size_t count,
                             ChangeScope scope) {
    size_t length = walk->path.length;
    for (size_t i = 0; i < count; i++) {
        Text key = json_text(old[i]);
        pointer_add_key(&walk->path, key);
        if (kept[i] && (fault_here(walk, scope).kinds & FAULT_UNDECLARED ||
                        !is_known_name(walk->comparison->allowed->known, key)))
            add_move(walk, MOVE_KEPT, key, json_value_of(old[i]));
        walk->path.length = length;
    }
}

static void compare_members(ChangeWalk *walk, const Json *before, const Json *after,
                            unsigned faults, ChangeScope scope) {
    Arena *arena = walk->comparison->arena;
    const Json **old = json_sorted_keys(before, arena), **new = json_sorted_keys(after, arena);
    const Json **kept = NULL; /* for each of `old`, the answer's value or NULL */
    size_t length = walk->path.length, kept_count = 0;
    bool has_gained = false;
    for (size_t i = 0, j = 0; i < before->length || j < after->length;) {
        int order = i == before->length  ? 1
                    : j == after->length ? -1
                                         : text_compare(json_text(old[i]), json_text(new[j]));
        Text key = json_text(order <= 0 ? old[i] : new[j]);
        pointer_add_key(&walk->path, key);
        const Json *was = order <= 0 ? json_value_of(old[i++]) : NULL;
        const Json *is = order >= 0 ? json_value_of(new[j++]) : NULL;
        bool moves = (was || !scope.open) && note_move(walk, key, was, is, faults, scope);
        if (!moves && (was || !scope.open))
            compare(walk, was, is, scope_within(scope, was && json_next(was) == json_next(before)));
        if (was)
            *ARENA_PUSH(arena, kept, kept_count) = moves ? NULL : is;
        has_gained |= moves && is;
        walk->path.length = length;
    }
    if (has_gained)
        note_kept_strays(walk, old, kept, kept_count, scope);
}

/* Whether `after` would pass for `before`. Reports nothing. */
static bool would_pass(const ChangeWalk *walk, const Json *before, const Json *after,
                       ChangeScope scope) {
    Comparison silent = *walk->comparison;
    silent.findings = &(Findings){.limit = 1};
    ChangeWalk trial = {&silent, buffer_in(silent.arena), .steps = walk->steps, walk->before};
    buffer_add(&trial.path, buffer_text(&walk->path));
    compare_whole(&trial, before, after, scope);
    return !silent.findings->first;
}

/* What is not an array has no elements. Only a repeat, or one of too many, may leave a gap to be
 * closed: the places of those after it may have meaning. */
static void compare_elements(ChangeWalk *walk, const Json *before, const Json *after,
                             unsigned faults, ChangeScope scope) {
    size_t old_count = json_is(before, JSON_ARRAY) ? before->length : 0;
    size_t new_count = json_is(after, JSON_ARRAY) ? after->length : 0;
    bool may_grow = scope.open || faults & (FAULT_TOO_FEW | FAULT_FORM);
    size_t count = may_grow || old_count > new_count ? old_count : new_count;
    size_t length = walk->path.length;
    const Json *was = NULL, *is = NULL;
    for (size_t i = 0, gone = 0; i < count; i++) {
        was = i >= old_count ? NULL : was ? json_next(was) : before + 1;
        const Json *next = i - gone >= new_count ? NULL : is ? json_next(is) : after + 1;
        pointer_add_index(&walk->path, i);
        bool has_surplus = new_count + gone < old_count;
        bool goes = has_surplus && fault_here(walk, scope).kinds & FAULT_REPEAT;
        if (!goes && has_surplus && faults & FAULT_TOO_MANY)
            goes = !next || !would_pass(walk, was, next, scope);
        else if (!goes)
            compare_whole(walk, was, next, scope_within(scope, i + 1 == old_count));
        gone += goes;
        is = goes ? is : next;
        walk->path.length = length;
    }
}

/* The one item of a container that has no other, or NULL. */
static const Json *only_item(const Json *value, JsonType type) {
    return value->type == type && value->length == 1 ? value + 1 + (type == JSON_OBJECT) : NULL;
}

/* The container that a string holds as JSON text, or NULL. */
static const Json *embedded_in(const ChangeWalk *walk, const Json *value, JsonType type) {
    if (value->type != JSON_STRING || type < JSON_ARRAY)
        return NULL;
    const Comparison *comparison = walk->comparison;
    JsonResult result = json_parse(comparison->parser, json_text(value), comparison->arena);
    return json_is(result.value, type) && !result.has_duplicate_keys ? result.value : NULL;
}

/* Of values of different types: takes a wrapper off one of them, if either has one. */
static bool unwrap(const ChangeWalk *walk, const Json **before, const Json **after) {
    const Json *member = only_item(*before, JSON_OBJECT);
    const Json *old = only_item(*before, JSON_ARRAY);
    if (!old)
        old = embedded_in(walk, *before, (*after)->type);
    if (!old && json_is(member, JSON_ARRAY) && !json_is(only_item(*after, JSON_ARRAY), JSON_OBJECT))
        old = member;
    const Json *new = only_item(*after, JSON_ARRAY);
    if (!new)
        new = embedded_in(walk, *after, (*before)->type);
    if (old || (member && !new))
        *before = old ? old : member;
    else if (new || (new = only_item(*after, JSON_OBJECT)))
        *after = new;
    else
        return false;
    return true;
}

static void compare_retyped(ChangeWalk *walk, const Json *before, const Json *after) {
    if (retype_keeps(before, after) || retype_lists(before, after) || retype_lists(after, before))
        return;
    if (unwrap(walk, &before, &after))
        compare_whole(walk, before, after, (ChangeScope){.reshapes = true, .is_moved = true});
    else
        report(walk, before, after);
}

/* As in [[1, 2]] for [1, 2], where the error is at the inner array. */
static bool is_doubled_array(ChangeWalk *walk, const Json *before, const Json *after,
                             ChangeScope scope) {
    if (!json_is(only_item(before, JSON_ARRAY), JSON_ARRAY) ||
        json_is(json_element(after, 0), JSON_ARRAY))
        return false;
    size_t length = walk->path.length;
    pointer_add_index(&walk->path, 0);
    PlaceFault fault = fault_here(walk, scope);
    walk->path.length = length;
    return after->length > 1 && (scope.reshapes || fault.kinds & FAULT_TYPE);
}

static void follow_pointer(ChangeWalk *walk, const Json *before, const Json *after,
                           ChangeScope scope) {
    Text token;
    pointer_next_token(&scope.pointer, &token);
    if (pointer_is_wildcard(token) && (json_is(before, JSON_ARRAY) || json_is(after, JSON_ARRAY))) {
        compare_elements(walk, before, after, 0, scope);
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
    if ((!before && !after) || walk->comparison->findings->overflowed || is_unguarded(walk))
        return;
    PlaceFault fault = fault_here(walk, scope);
    if (is_freed(fault, before, after, walk->comparison->arena) ||
        (!before && fault.kinds & FAULT_RULE))
        return;
    scope.reshapes |= (fault.kinds & FAULT_FORM) != 0;
    if (!walk->path.length)
        fault.kinds &= ~(unsigned)FAULT_FORM;
    bool is_pair = before && after, is_alike = is_pair && before->type == after->type;
    if (scope.pointer.length)
        follow_pointer(walk, before, after, scope);
    else if (is_pair && !is_alike && (scope.reshapes || fault.kinds & (FAULT_TYPE | FAULT_VALUE)))
        compare_retyped(walk, before, after);
    else if (is_alike && before->type == JSON_OBJECT)
        compare_members(walk, before, after, fault.kinds, scope);
    else if (is_alike && before->type == JSON_ARRAY && is_doubled_array(walk, before, after, scope))
        compare_whole(walk, before + 1, after, (ChangeScope){.reshapes = true, .is_moved = true});
    else if (is_alike && before->type == JSON_ARRAY)
        compare_elements(walk, before, after, fault.kinds, scope);
    else if (!is_alike || !json_equal(before, after, walk->comparison->arena))
        report(walk, before, after);
}

static void compare_roots(const Comparison *comparison, const Json *before, const Json *after,
                          ChangeScope scope) {
    size_t steps = MOST_STEPS;
    ChangeWalk walk = {comparison, buffer_in(comparison->arena), .steps = &steps, before};
    Findings *findings = comparison->findings;
    compare_whole(&walk, before, after, scope);
    if (steps)
        return;
    *findings = (Findings){.limit = findings->limit};
    findings_add(findings, STAGE_RETRY, comparison->rule,
                 TEXT("the answer moved too many members to tell whether it kept their values"),
                 comparison->arena)
        ->path = TEXT("");
}

void changes_list(const Comparison *comparison, const Json *before, const Json *after,
                  Text pointer) {
    compare_roots(comparison, before, after, (ChangeScope){.pointer = pointer});
}

void changes_list_since_cut(const Comparison *comparison, const Json *before, const Json *after,
                            size_t open) {
    compare_roots(comparison, before, after, (ChangeScope){.open = open});
}
