/* Counts a record into a profile. */
#include "profile/node.h"

#include "base/map.h"

/* A value of so many nodes might burst the limit on the tree's size all by itself. */
enum { LARGE_VALUE = 4096 };

typedef struct {
    Profile *profile;
    const Json *root;
    uint64_t order;
    size_t give_up_at; /* nodes */
} CountWalk;

static inline void count_value(PathNode *node, uint64_t order) {
    node->values++;
    if (node->last_order != order) {
        node->last_order = order;
        node->records++;
    }
}

/* `guess` led to another node. */
static __attribute__((noinline)) PathNode *look_up(Profile *profile, PathNode *object,
                                                   PathNode **guess, const Json *key) {
    PathNode *member = path_node_member(profile, object, json_text(key));
    if (!object->others)
        *guess = member;
    return member;
}

/* Records mostly have their keys in one order, so the last one's successor is tried first. */
static inline __attribute__((always_inline)) PathNode *
member_for(Profile *profile, PathNode *object, PathNode **guess, const Json *key) {
    return *guess && text_equal_short((*guess)->key, json_text(key))
               ? *guess
               : look_up(profile, object, guess, key);
}

static PathNode *items_of(Profile *profile, PathNode *array) {
    return array->items ? array->items : (array->items = path_node_new(profile, TEXT("")));
}

/* `levels` is how many may still lie below a container that is not empty. */
static inline bool may_enter(const CountWalk *walk, size_t levels) {
    if (levels == 0)
        walk->profile->is_too_deep = true;
    else if (walk->profile->node_count >= walk->give_up_at)
        walk->profile->gave_up = true;
    else
        return true;
    return false;
}

static void count_nested_paths(const CountWalk *walk, PathNode *node, const Json *container,
                               size_t levels);

/* Under DETAIL_PATHS. It runs beside the filter, and so does as little as it can: an object of
 * scalars, as most are, takes no call. */
static inline __attribute__((always_inline)) void
count_paths(const CountWalk *walk, PathNode *node, const Json *container, size_t levels) {
    if (!may_enter(walk, levels))
        return;
    if (container->type != JSON_OBJECT || container->span != 2 * container->length + 1) {
        count_nested_paths(walk, node, container, levels);
        return;
    }
    uint64_t order = walk->order;
    PathNode **guess = &node->likely_first;
    for (const Json *key = container + 1, *end = json_next(container); key < end; key += 2) {
        PathNode *member = member_for(walk->profile, node, guess, key);
        count_value(member, order);
        guess = &member->likely_next;
    }
}

static void count_nested_paths(const CountWalk *walk, PathNode *node, const Json *container,
                               size_t levels) {
    uint64_t order = walk->order;
    if (container->type == JSON_ARRAY) {
        PathNode *items = items_of(walk->profile, node);
        count_value(items, order);
        items->values += container->length - 1;
        if (container->span > container->length + 1)
            JSON_EACH_ELEMENT (item, container)
                if (item->span > 1)
                    count_paths(walk, items, item, levels - 1);
        return;
    }
    PathNode **guess = &node->likely_first;
    for (const Json *key = container + 1, *end = json_next(container); key < end; key += 2) {
        PathNode *member = member_for(walk->profile, node, guess, key);
        count_value(member, order);
        guess = &member->likely_next;
        const Json *value = json_value_of(key);
        if (value->span > 1) {
            count_paths(walk, member, value, levels - 1);
            key += value->span - 1;
        }
    }
}

static uint64_t hash_of_key(const Json *key) {
    return key ? hash_text(json_text(key), 0) : 0;
}

static void note_new_member(const CountWalk *walk, const PathNode *node, PathDetails *member,
                            const Json *object, const Json *before, const Json *key) {
    const Json *after = json_next(json_value_of(key));
    member->order = walk->order;
    member->place = (uint64_t)(key - walk->root);
    member->key_before = hash_of_key(before);
    member->key_after = hash_of_key(after < json_next(object) ? after : NULL);
    Sightings objects = value_stats_of(&node->details->stats, SHAPE_OBJECT);
    if (objects.values > 1)
        member->first_lacking = objects.first;
}

static void count_details(const CountWalk *walk, PathNode *node, const Json *value, size_t levels);

static void count_members(const CountWalk *walk, PathNode *node, const Json *object,
                          size_t levels) {
    uint64_t serial = walk->profile->objects;
    PathNode **guess = &node->likely_first;
    const Json *before = NULL;
    JSON_EACH_MEMBER (key, object) {
        PathNode *member = member_for(walk->profile, node, guess, key);
        if (!member->values)
            note_new_member(walk, node, member->details, object, before, key);
        member->details->last_object = serial;
        count_details(walk, member, json_value_of(key), levels - 1);
        guess = &member->likely_next;
        before = key;
    }
}

static void note_missing_members(const CountWalk *walk, const PathNode *node, uint64_t serial) {
    for (size_t i = 0; i < node->member_count; i++) {
        PathDetails *member = node->members[i]->details;
        if (member->last_object != serial && !member->first_lacking.order)
            member->first_lacking = walk->profile->counter.origin;
    }
}

static void count_details(const CountWalk *walk, PathNode *node, const Json *value, size_t levels) {
    Profile *profile = walk->profile;
    count_value(node, walk->order);
    value_stats_add(&node->details->stats, value, &profile->counter);
    if (value->type == JSON_OBJECT) {
        uint64_t serial = ++profile->objects;
        if (value->length && may_enter(walk, levels))
            count_members(walk, node, value, levels);
        if (profile->counter.detail == DETAIL_DIRT)
            note_missing_members(walk, node, serial);
    } else if (value->type == JSON_ARRAY && value->length && may_enter(walk, levels)) {
        PathNode *items = items_of(profile, node);
        JSON_EACH_ELEMENT (item, value)
            count_details(walk, items, item, levels - 1);
    }
}

/* Counts only a part if the tree reaches `give_up_at` nodes. */
static inline __attribute__((always_inline)) void count_record(Profile *profile, Text group,
                                                               const Json *value,
                                                               RecordOrigin origin,
                                                               size_t give_up_at) {
    CountWalk walk = {profile, value, origin.order, give_up_at};
    PathNode *root = !group.data && profile->groups->others
                         ? profile->groups->others
                         : path_node_member(profile, profile->groups, group);
    size_t levels = profile_limits(profile)->depth;
    if (root->details) {
        profile->counter.origin = origin;
        count_details(&walk, root, value, levels);
        return;
    }
    count_value(root, origin.order);
    if (value->span > 1)
        count_paths(&walk, root, value, levels);
}

/* A tree cannot be narrowed in the middle of a walk. So the value gets a tree of its own, and is
 * counted again with narrower limits until it fits. */
static __attribute__((noinline)) void count_large_record(Profile *profile, Text group,
                                                         const Json *value, RecordOrigin origin) {
    for (size_t narrowings = profile->narrowings;; narrowings++) {
        Profile *alone = profile_new(profile->counter.detail, false);
        alone->most_nodes = profile->most_nodes;
        alone->narrowings = narrowings;
        count_record(alone, group, value, origin, alone->most_nodes);
        if (!alone->gave_up) {
            profile_merge(profile, alone);
            return;
        }
        profile_free(alone);
    }
}

void profile_add(Profile *profile, Text group, const Json *value, RecordOrigin origin) {
    if (value->span >= LARGE_VALUE) {
        count_large_record(profile, group, value, origin);
        return;
    }
    count_record(profile, group, value, origin, SIZE_MAX);
    if (profile->node_count > profile->most_nodes)
        profile_narrow(profile, 0);
}
