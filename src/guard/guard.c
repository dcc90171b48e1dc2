#include "guard/guard.h"

#include "guard/retype.h"
#include "repair/candidate.h"
#include "json/compare.h"
#include "json/duplicates.h"
#include "json/pointer.h"

void guard_free(Guard *guard) {
    faults_clear(&guard->allowed.faults);
}

/* A fill may have run on one output and not on another, and may hide what the model changed. */
static const Json *value_before_fills(const Judgement *judgement) {
    return judgement->unfilled ? judgement->unfilled : judgement->value;
}

static bool hold_to_value(Guard *guard, const Json *value, size_t open) {
    if (!value)
        return false;
    guard->baseline = BASELINE_TEXT;
    guard->value = json_keep_last_keys(value, guard->arena);
    guard->written = value;
    guard->open = open;
    return true;
}

void guard_learn_cut_value(Guard *guard, const Json *value) {
    hold_to_value(guard, value, 1);
}

static bool hold_to_atoms(Guard *guard, Text text) {
    Atoms atoms = {.parser = guard->parser, .freed = &guard->allowed.freed, .kept = guard->kept};
    if (!atoms_read(&atoms, text))
        return false;
    guard->atoms = atoms;
    guard->baseline = BASELINE_ATOMS;
    return true;
}

/* Repair's search tells the answer from the reasoning and prose around it. */
static const Candidate *find_candidate(const Guard *guard, Text text) {
    Candidate *candidate = ARENA_NEW(guard->arena, Candidate);
    candidate_find(candidate, text, guard->root_types, guard->parser, guard->arena);
    return candidate;
}

/* Its value has every member of a key that is repeated, and is NULL if no repair can read it. */
static JsonResult parse_candidate(const Guard *guard, const Candidate *candidate) {
    if (candidate->kind != CANDIDATE_ONE)
        return (JsonResult){0};
    return json_parse(guard->parser, buffer_text(&candidate->span->mended), guard->arena);
}

/* Where a repair can read the text, the order of members is free. But only an error that names a
 * repeated key lets one of its members go. */
static bool hold_to_text(Guard *guard, Text text, Reason reason) {
    bool is_cut = reason == REASON_TRUNCATED;
    const Candidate *candidate = find_candidate(guard, text);
    const Span *span = candidate->span;
    JsonResult mended = parse_candidate(guard, candidate);
    if (mended.value && (!mended.has_duplicate_keys || reason != REASON_SYNTAX))
        return hold_to_value(guard, mended.value, 0);
    switch (candidate->kind) {
    case CANDIDATE_CUT:
        return is_cut && hold_to_value(guard, candidate->cut.finished, span->brackets.length);
    case CANDIDATE_ONE:
        return (span->ended || !is_cut) &&
               hold_to_atoms(guard, text_slice(text, span->from, span->to));
    case CANDIDATE_AMBIGUOUS:
        return false;
    case CANDIDATE_THINKING:
        return is_cut;
    case CANDIDATE_NONE:
        if (is_cut)
            return true;
        break;
    case CANDIDATE_FRAGMENT:
        break;
    }
    return !is_cut && hold_to_atoms(guard, text_from(text, candidate->start));
}

static const Json *value_as_written(const Guard *guard, Text text) {
    return text.data ? parse_candidate(guard, find_candidate(guard, text)).value : NULL;
}

/* Whether an answer has mended the syntax alone, and so has brought a repeated key to light. */
static bool uncovers_repeated_key(const Guard *guard, Text output, Reason reason) {
    if (guard->baseline != BASELINE_ATOMS || reason != REASON_DUPLICATE_KEY)
        return false;
    const Json *value = value_as_written(guard, output);
    Findings changes = {0};
    if (value)
        atoms_compare(&guard->atoms, value, NO_TEXT, &changes, guard->arena);
    return value && !changes.first;
}

bool guard_learn(Guard *guard, Text output, const Judgement *judgement) {
    if (judgement->value) {
        /* It has kept what the one before it said, and its errors point into it alone. */
        guard->value = value_before_fills(judgement);
        guard->baseline = BASELINE_PARSED;
        guard->allowed.dropped = guard->dropped;
        faults_clear(&guard->allowed.faults);
        faults_add(&guard->allowed.faults, &judgement->errors, guard->arena);
        return true;
    }
    /* An answer that has not been checked has no say in what is free. */
    if (guard->baseline != BASELINE_NONE &&
        !uncovers_repeated_key(guard, output, judgement->reason))
        return true;
    faults_add(&guard->allowed.faults, &judgement->errors, guard->arena);
    EACH_FINDING (error, &judgement->errors)
        if (judgement->reason == REASON_DUPLICATE_KEY && error->path.data)
            *ARENA_PUSH(guard->arena, guard->repeated.items, guard->repeated.count) = error->path;
    return hold_to_text(guard, output, judgement->reason);
}

/* Whether `value` is one of those that `written` has at the pointer. */
static bool is_written_at(const Json *written, Text pointer, const Json *value, Arena *arena) {
    Text token;
    if (!written)
        return false;
    if (!pointer_next_token(&pointer, &token))
        return json_equal(json_keep_last_keys(written, arena), value, arena) ||
               retype_keeps(written, value);
    if (written->type != JSON_OBJECT)
        return is_written_at(pointer_step(written, token), pointer, value, arena);
    Text name = pointer_unescape(token, arena);
    JSON_EACH_MEMBER (key, written)
        if (text_equal(json_text(key), name) &&
            is_written_at(json_value_of(key), pointer, value, arena))
            return true;
    return false;
}

/* The error of a repeated key lets the answer choose among its values, and no more. */
static void check_repeated(const Guard *guard, const Json *value, Text rule, Findings *changes) {
    for (size_t i = 0; i < guard->repeated.count; i++) {
        Text path = guard->repeated.items[i];
        const Json *before = pointer_get(guard->value, path), *after = pointer_get(value, path);
        if ((before || after) && !changes_is_unguarded(&guard->allowed, path) &&
            !(after && is_written_at(guard->written, path, after, guard->arena)))
            changes_add(changes, rule, before, after, guard->arena)->path = path;
    }
}

static bool may_be_unwrapped(const Json *value) {
    return value->type == JSON_STRING ? text_find(json_text(value), TEXT("{")) != NULL
                                      : value->type >= JSON_ARRAY && value->length == 1;
}

static bool requires_several_members(const Guard *guard, Text schema) {
    const Json *root = schema.data ? json_parse(guard->parser, schema, guard->arena).value : NULL;
    return json_element(json_get(root, "required"), 1);
}

/* The guard lets an object be made of another value only as its one member, and makes no number or
 * boolean of several items. */
static bool may_be_retyped(const Guard *guard, const Json *value, JsonTypes due, Text schema) {
    if (!(retype_targets(value) & due) || may_be_unwrapped(value))
        return true;
    if (due & JSON_TYPE_BIT(JSON_OBJECT) && !requires_several_members(guard, schema))
        return true;
    JsonTypes others = JSON_TYPE_BIT(JSON_ARRAY) | JSON_TYPE_BIT(JSON_STRING);
    if (value->type < JSON_ARRAY)
        others |= JSON_TYPE_BIT(JSON_NUMBER) | JSON_TYPE_BIT(JSON_BOOLEAN);
    return due & others;
}

bool guard_forbids_mending(const Guard *guard, const Judgement *judgement, Text schema) {
    if (!judgement->value || guard->allowed.freed.count || judgement->errors.overflowed)
        return false;
    Faults faults = {0};
    faults_add(&faults, &judgement->errors, guard->arena);
    PlaceFault root = faults_at(&faults, TEXT(""));
    bool is_alone = root.kinds && faults.places.count == 1;
    faults_clear(&faults);
    unsigned fixed = FAULT_VALUE | FAULT_RULE;
    if (root.kinds & FAULT_TYPE && !may_be_retyped(guard, judgement->value, root.due, schema))
        fixed |= FAULT_TYPE;
    return is_alone && !(root.kinds & ~fixed);
}

/* Until something has been freed, all members are kept anyway. */
static void check_kept(Guard *guard, const Json *value, Findings *changes) {
    AllowedChanges fills_alone = {.filled = guard->allowed.filled};
    Comparison comparison = {&fills_alone,    TEXT("keep"),  changes,
                             &guard->dropped, guard->parser, guard->arena};
    bool frees_any = guard->allowed.faults.kinds || guard->allowed.freed.count;
    for (size_t i = 0; i < guard->kept->count && frees_any; i++)
        changes_list(&comparison, guard->value, value, guard->kept->items[i]);
}

void guard_check(Guard *guard, const Json *parsed, const Judgement *judgement, Findings *changes) {
    Comparison comparison = {&guard->allowed, TEXT("changed"), changes,
                             &guard->dropped, guard->parser,   guard->arena};
    const Json *value = guard->baseline == BASELINE_PARSED ? value_before_fills(judgement) : parsed;
    if (guard->baseline == BASELINE_NONE)
        return;
    if (guard->baseline == BASELINE_ATOMS) {
        /* --allow-duplicate-keys has taken members out of `parsed`. */
        const Json *written = value_as_written(guard, judgement->payload_text);
        atoms_compare(&guard->atoms, written ? written : value, comparison.rule, changes,
                      guard->arena);
        return;
    }
    changes_list_since_cut(&comparison, guard->value, value,
                           guard->baseline == BASELINE_TEXT ? guard->open : 0);
    if (guard->baseline == BASELINE_TEXT)
        check_repeated(guard, value, comparison.rule, changes);
    if (!changes->first)
        check_kept(guard, value, changes);
}
