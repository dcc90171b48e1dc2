/* A gained member is looked for by its key, then by a key like it, and then by its value. One that
 * is found nowhere is taken apart, and its own members are looked for in turn. */
#include "guard/moves.h"

#include "base/suggest.h"
#include "guard/retype.h"
#include "json/compare.h"
#include "json/pointer.h"

enum { SHORTEST_ABBREVIATION = 3 };

/* A member of the earlier output, or a part of one. They are listed in the tape's order. */
typedef struct {
    const Move *member;
    Text key; /* absent for an element */
    const Json *value;
    size_t parent; /* its own index, for a whole member */
    size_t end;    /* the index after its last part */
    size_t depth;
    bool is_taken;  /* by a gained member */
    bool is_opened; /* a part of it is taken */
} Origin;

typedef struct {
    Move move;
    size_t depth; /* of the shallowest origins that fit it */
    bool is_matched;
} Gain;

typedef struct {
    const MoveMatching *with;
    Origin *origins;
    size_t origin_count;
    Gain *gains;
    size_t gain_count;
} MoveMatcher;

typedef bool OriginTest(const MoveMatcher *matcher, const Origin *origin, const Move *gain);

static void add_origin(MoveMatcher *matcher, Origin origin) {
    size_t index = matcher->origin_count;
    *ARENA_PUSH(matcher->with->arena, matcher->origins, matcher->origin_count) = origin;
    const Json *value = origin.value;
    for (const Json *item = value + 1; item < json_next(value); item = json_next(item)) {
        Text key = value->type == JSON_OBJECT ? json_text(item++) : NO_TEXT;
        add_origin(matcher, (Origin){origin.member, key, item, index, .depth = origin.depth + 1});
    }
    matcher->origins[index].end = matcher->origin_count;
}

static bool take_step(const MoveMatcher *matcher) {
    size_t *steps = matcher->with->steps;
    return *steps && --*steps;
}

static bool has_same_key(const MoveMatcher *matcher, const Origin *origin, const Move *gain) {
    (void)matcher;
    return text_equal(origin->key, gain->key);
}

/* Whether `whole` has the letters of `part` in order, as "quantity" has those of "qty". */
static bool abbreviates(Text part, Text whole) {
    size_t found = 0;
    for (size_t i = 0; i < whole.length && found < part.length && (found || !i); i++)
        found += text_equal_folded(text_slice(part, found, found + 1), text_slice(whole, i, i + 1));
    return found == part.length && found >= SHORTEST_ABBREVIATION;
}

/* A key that the contract has means what it says, unless an error calls it out of place. */
static bool may_be_renamed(const MoveMatcher *matcher, const Origin *origin, const Move *gain) {
    KnownNames known = matcher->with->known;
    if (origin->member->kind == MOVE_DROPPED && !origin->depth)
        return true;
    return !is_known_name(known, origin->key) &&
           (gain->kind == MOVE_SUPPLIED || is_known_name(known, gain->key));
}

static bool has_like_key(const MoveMatcher *matcher, const Origin *origin, const Move *gain) {
    if (origin->value->type == JSON_OBJECT && gain->value->type < JSON_ARRAY)
        return false;
    Suggestion suggestion = {.wrong = origin->key};
    suggest_offer(&suggestion, gain->key);
    return (suggestion.nearest.data || abbreviates(gain->key, origin->key) ||
            abbreviates(origin->key, gain->key)) &&
           may_be_renamed(matcher, origin, gain);
}

static bool has_same_value(const MoveMatcher *matcher, const Origin *origin, const Move *gain) {
    Arena *arena = matcher->with->arena;
    const Json *before = origin->value, *after = gain->value;
    return origin->member->kind != MOVE_KEPT &&
           (json_equal(before, after, arena) || retype_keeps(before, after) ||
            retype_lists(before, after) || retype_lists(after, before)) &&
           may_be_renamed(matcher, origin, gain);
}

static bool fits(const MoveMatcher *matcher, OriginTest *test, const Origin *origin,
                 const Gain *gain) {
    /* A copy of what has stayed is no move. */
    return take_step(matcher) && origin->key.data && !origin->is_taken && !origin->is_opened &&
           (origin->member->kind != MOVE_KEPT || gain->move.kind == MOVE_SUPPLIED) &&
           test(matcher, origin, &gain->move);
}

static void take(MoveMatcher *matcher, size_t index, Gain *gain) {
    Origin *origins = matcher->origins;
    const Json *value = origins[index].value;
    if (value->type != JSON_NULL || gain->move.kind != MOVE_SUPPLIED)
        matcher->with->compare(matcher->with->context, gain->move.path, value, gain->move.value);
    gain->is_matched = true;
    for (size_t i = index; i < origins[index].end; i++)
        origins[i].is_taken = true;
    while (origins[index].depth) {
        index = origins[index].parent;
        origins[index].is_opened = true;
    }
}

static size_t shallowest_fit(const MoveMatcher *matcher, OriginTest *test, const Gain *gain) {
    size_t depth = SIZE_MAX;
    for (size_t i = 0; i < matcher->origin_count && *matcher->with->steps; i++)
        if (matcher->origins[i].depth < depth && fits(matcher, test, &matcher->origins[i], gain))
            depth = matcher->origins[i].depth;
    return depth;
}

/* Of the gains from `first` on. By its key, a gain must agree with every origin that is as shallow
 * as any, since the answer may not choose among them. */
static void match_by(MoveMatcher *matcher, OriginTest *test, size_t first) {
    Gain *begin = matcher->gains + first, *end = matcher->gains + matcher->gain_count;
    for (Gain *gain = begin; gain < end; gain++)
        gain->depth = gain->is_matched ? SIZE_MAX : shallowest_fit(matcher, test, gain);
    for (size_t i = 0; i < matcher->origin_count; i++) {
        const Origin *origin = &matcher->origins[i];
        for (Gain *gain = begin; gain < end && take_step(matcher); gain++)
            if (gain->depth == origin->depth && (!gain->is_matched || test == has_same_key) &&
                fits(matcher, test, origin, gain))
                take(matcher, i, gain);
    }
}

static void add_gain(MoveMatcher *matcher, Move move) {
    *ARENA_PUSH(matcher->with->arena, matcher->gains, matcher->gain_count) = (Gain){move};
}

/* Adds the parts of an object, or of an array of one. */
static bool take_apart(MoveMatcher *matcher, Move whole) {
    const Json *value = whole.value;
    if (value->type < JSON_ARRAY || !value->length ||
        (value->type == JSON_ARRAY && value->length > 1))
        return false;
    for (const Json *item = value + 1; item < json_next(value); item = json_next(item)) {
        Buffer path = buffer_in(matcher->with->arena);
        Text key = value->type == JSON_OBJECT ? json_text(item++) : whole.key;
        buffer_add(&path, whole.path);
        pointer_add_key(&path, value->type == JSON_OBJECT ? key : TEXT("0"));
        add_gain(matcher, (Move){whole.kind, buffer_text(&path), key, item});
    }
    return true;
}

static void match_gains(MoveMatcher *matcher) {
    for (size_t first = 0, end; first < (end = matcher->gain_count); first = end) {
        match_by(matcher, has_same_key, first);
        match_by(matcher, has_like_key, first);
        match_by(matcher, has_same_value, first);
        for (size_t i = first; i < end; i++)
            if (!matcher->gains[i].is_matched && take_apart(matcher, matcher->gains[i].move))
                matcher->gains[i].is_matched = true;
    }
}

static bool is_left_behind(const Origin *origin) {
    return origin->member->kind != MOVE_KEPT && !origin->is_taken && !origin->is_opened;
}

/* A value that has gone, and that a new member could have had: then it may have been renamed and
 * changed. Or NULL. */
static const Json *likely_origin(const MoveMatcher *matcher, const Json *after) {
    for (size_t i = 0; i < matcher->origin_count && take_step(matcher); i++) {
        const Json *before = matcher->origins[i].value;
        if (!is_left_behind(&matcher->origins[i]))
            continue;
        JsonTypes types = retype_targets(before);
        if (types && (before->type == after->type ||
                      (before->type == JSON_STRING && after->type < JSON_STRING &&
                       types & JSON_TYPE_BIT(after->type))))
            return before;
    }
    return NULL;
}

static void report_unmatched(const MoveMatcher *matcher, const Move *gain) {
    const Json *before = gain->kind == MOVE_SUPPLIED ? likely_origin(matcher, gain->value) : NULL;
    if (before || gain->kind == MOVE_ADDED)
        matcher->with->compare(matcher->with->context, gain->path, before, gain->value);
}

/* What is left of a wrapper may go only if it is undeclared itself. */
static void settle_remains(const MoveMatcher *matcher, const Origin *origin, Moves *dropped) {
    const MoveMatching *with = matcher->with;
    const Move *member = origin->member;
    Buffer path = buffer_in(with->arena);
    buffer_add(&path, member->path);
    pointer_add_path(&path, member->value, origin->value);
    if (member->kind == MOVE_DROPPED &&
        (!origin->depth || (origin->key.data && !is_known_name(with->known, origin->key))))
        *ARENA_PUSH(with->arena, dropped->items, dropped->count) =
            (Move){MOVE_DROPPED, buffer_text(&path), origin->key, origin->value};
    else
        with->compare(with->context, buffer_text(&path), origin->value, NULL);
}

void moves_match(Moves *moves, const MoveMatching *matching) {
    MoveMatcher matcher = {matching};
    for (size_t i = 0; i < moves->count; i++) {
        const Move *move = &moves->items[i];
        if (move->kind >= MOVE_ADDED)
            add_gain(&matcher, *move);
        else
            add_origin(&matcher, (Origin){move, move->key, move->value, matcher.origin_count});
    }
    if (matcher.origin_count && matcher.gain_count)
        match_gains(&matcher);
    for (size_t i = 0; i < matcher.gain_count; i++)
        if (!matcher.gains[i].is_matched)
            report_unmatched(&matcher, &matcher.gains[i].move);
    Moves dropped = {0};
    for (size_t i = 0; i < matcher.origin_count && take_step(&matcher); i++) {
        const Origin *origin = &matcher.origins[i];
        if (is_left_behind(origin) && (!origin->depth || matcher.origins[origin->parent].is_opened))
            settle_remains(&matcher, origin, &dropped);
    }
    *moves = dropped;
}
