/* Sets the members that the application owns. A tape is never changed: a fill makes a new one. */
#include "base/memory.h"
#include "rules/feedback.h"
#include "json/compare.h"
#include "json/pointer.h"

typedef struct {
    Targets targets;
    const Json **values; /* for each target, what its member is to become, or NULL if it stays */
    bool any;
    ptrdiff_t growth; /* in nodes */
} Changes;

/* `old` is NULL if the member is to be added. */
static ptrdiff_t growth_of(const Json *old, const Json *value) {
    return (ptrdiff_t)value->span + (old ? -(ptrdiff_t)old->span : 1);
}

/* Returns whether to go on to the next element. */
static bool plan_change(StageResult *result, const Rule *fill, size_t index, Changes *changes) {
    const Json *object = result->input.self, *value;
    if (object->type != JSON_OBJECT)
        return feedback_wrong_type(result, fill, object, JSON_OBJECT);
    runner_trim(result->runner, fill);
    ExprOutcome outcome =
        expr_evaluate(result->runner->evaluator, fill->expr, &result->input, &value, result->arena);
    if (outcome != EXPR_TRUE)
        return feedback_outcome(result, fill, outcome);
    const Json *old = json_member(object, fill->field);
    if (!old || !json_equal(old, value, result->arena)) {
        changes->values[index] = value;
        changes->any = true;
        changes->growth += growth_of(old, value);
    }
    return true;
}

static Json *copy_nodes(Json *to, const Json *from, const Json *end) {
    memcpy(to, from, (size_t)(end - from) * sizeof *from);
    return to + (end - from);
}

static void widen(Json *container, ptrdiff_t growth) {
    container->span = (uint32_t)(container->span + growth) & JSON_MOST_NODES;
}

static const Json *rewrite(const Json *root, Text field, const Changes *changes, Arena *arena) {
    ptrdiff_t size = root->span + changes->growth;
    if (size > JSON_MOST_NODES)
        memory_exhausted();
    Json *tape = arena_alloc(arena, (size_t)size * sizeof *tape);
    Json *to = tape;
    const Json *from = root;
    const Json *const *value = changes->values;
    for (const Json *object = changes->targets.first; object < changes->targets.end;
         object = json_next(object), value++) {
        if (!*value)
            continue;
        const Json *old = json_member(object, field);
        Json *copy = to + (object - from);
        to = copy_nodes(to, from, old ? old : json_next(object));
        from = json_next(old ? old : object);
        if (!old) {
            *to++ = json_scalar(JSON_STRING, field);
            copy->length++;
        }
        to = copy_nodes(to, *value, json_next(*value));
        widen(copy, growth_of(old, *value));
    }
    copy_nodes(to, from, json_next(root));

    /* The objects are siblings, and what holds them starts before the first. */
    for (const Json *node = root; node < changes->targets.first; node++)
        if (json_next(node) > changes->targets.first)
            widen(&tape[node - root], changes->growth);
    return tape;
}

static void record_changes(Judgement *judgement, const Rule *fill, const Changes *changes,
                           Arena *arena) {
    Buffer path = buffer_in(arena);
    for (size_t i = 0; i < changes->targets.count; i++) {
        if (!changes->values[i])
            continue;
        path.length = 0;
        buffer_add(&path, fill->each);
        if (fill->each.data)
            pointer_add_index(&path, i);
        pointer_add_key(&path, fill->field);
        repairs_add(&judgement->repairs, REPAIR_FILL, arena)->path =
            arena_copy(arena, buffer_text(&path));
    }
}

static void fill_record(RulesRunner *runner, const Rule *fill, const RulesSubject *subject,
                        Arena *arena) {
    Judgement *judgement = subject->judgement;
    StageResult result = {runner, judgement, arena, input_of(subject)};
    Targets targets = targets_of(fill, judgement->value);
    if (targets.wrong_type)
        feedback_wrong_type(&result, fill, targets.wrong_type, targets.wanted);
    Changes changes = {targets, ARENA_ARRAY(arena, const Json *, targets.count)};
    result.input.self = targets.first;
    for (size_t i = 0; result.input.self < targets.end && plan_change(&result, fill, i, &changes);
         i++)
        result.input.self = json_next(result.input.self);
    if (result.last_undecided)
        feedback_add_undecided(&result);
    if (judgement->reason || !changes.any)
        return;
    if (!judgement->unfilled)
        judgement->unfilled = judgement->value;
    judgement->value = rewrite(judgement->value, fill->field, &changes, arena);
    record_changes(judgement, fill, &changes, arena);
}

void rules_fill(RulesRunner *runner, const RulesSubject *subjects, size_t count, Arena *arena) {
    const RuleList *fills = &runner->rules->fills;
    for (size_t f = 0; f < fills->count; f++) {
        Rule *fill = &fills->items[f];
        if (fill->cost == COST_LOOKUP)
            runner_prefetch(runner, (RuleList){fill, 1}, subjects, count);
        for (size_t i = 0; i < count; i++)
            if (!subjects[i].judgement->reason)
                fill_record(runner, fill, &subjects[i], arena);
    }
}

/* Whether a fill, up to and including `last`, may use what the record had in that one's field. */
static bool field_is_read(const RuleList *fills, const Rule *last) {
    for (const Rule *fill = fills->items; fill <= last; fill++)
        if (expr_selects_record_member(fill->expr, last->field))
            return true;
    return false;
}

Text *rules_overwritten_members(const Rules *rules, size_t *count, Arena *arena) {
    Text *pointers = NULL;
    *count = 0;
    for (size_t i = 0; i < rules->fills.count; i++) {
        const Rule *fill = &rules->fills.items[i];
        if (field_is_read(&rules->fills, fill))
            continue;
        Buffer pointer = buffer_in(arena);
        if (fill->each.data)
            buffer_printf(&pointer, "%.*s/*", TEXT_ARG(fill->each));
        pointer_add_key(&pointer, fill->field);
        *ARENA_PUSH(arena, pointers, *count) = buffer_text(&pointer);
    }
    return pointers;
}
