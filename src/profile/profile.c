#include "profile/node.h"

#include "base/memory.h"

enum { MOST_NODES = 16384, MOST_NODES_IN_GROUPS = 4 * MOST_NODES, LONGEST_KEY = 256 };

/* The last allows only a few hundred nodes, whatever the input. */
static const ProfileLimits LIMITS[] = {
    {2000, 512, 32}, {2000, 256, 32}, {2000, 128, 24}, {2000, 64, 16}, {2000, 64, 8}, {2000, 32, 6},
    {2000, 32, 4},   {2000, 32, 3},   {2000, 32, 2},   {2000, 16, 1},  {16, 16, 1},
};

const ProfileLimits *profile_limits(const Profile *profile) {
    return &LIMITS[profile->narrowings];
}

static size_t most_members(const Profile *profile, const PathNode *node) {
    const ProfileLimits *limits = profile_limits(profile);
    return node == profile->groups ? limits->groups : limits->members;
}

bool profile_overflowed(const Profile *profile, const PathNode *node) {
    return node->others && node->member_count == most_members(profile, node);
}

static bool has_digit(Text key) {
    for (size_t i = 0; i < key.length; i++)
        if (is_digit(key.data[i]))
            return true;
    return false;
}

PathNode *path_node_new(Profile *profile, Text key) {
    size_t details = profile->counter.detail == DETAIL_PATHS ? 0 : sizeof(PathDetails);
    PathNode *node = memory_new(1, sizeof *node + details + key.length + 1);
    char *name = (char *)(node + 1) + details;
    node->key = (Text){memcpy(name, key.data, key.length), key.length};
    node->key_has_digit = has_digit(key);
    node->details = details ? (PathDetails *)(node + 1) : NULL;
    profile->node_count++;
    return node;
}

static void node_free(Profile *profile, PathNode *node);

static void free_children(Profile *profile, PathNode *node) {
    while (node->member_count)
        node_free(profile, node->members[--node->member_count]);
    node_free(profile, node->others);
    node_free(profile, node->items);
    node->others = node->items = node->likely_first = NULL;
}

static void node_free(Profile *profile, PathNode *node) {
    if (!node)
        return;
    free_children(profile, node);
    if (node->details)
        value_stats_free(&node->details->stats);
    free(node->members);
    free(node);
    profile->node_count--;
}

/* The fixed order puts first what is likeliest to be a name: short keys without digits. */
static int compare_keys(Text key, bool key_has_digit, const PathNode *member) {
    if (key_has_digit != member->key_has_digit)
        return key_has_digit ? 1 : -1;
    if (key.length != member->key.length)
        return key.length < member->key.length ? -1 : 1;
    return memcmp(key.data, member->key.data, key.length);
}

/* The member, or else NULL. Sets `at` to where it stands or belongs. */
static PathNode *find_member(const PathNode *node, Text key, size_t *at) {
    bool key_has_digit = has_digit(key);
    size_t low = 0, high = node->member_count;
    while (low < high) {
        *at = (low + high) / 2;
        int order = compare_keys(key, key_has_digit, node->members[*at]);
        if (order == 0)
            return node->members[*at];
        if (order < 0)
            high = *at;
        else
            low = *at + 1;
    }
    *at = low;
    return NULL;
}

/* A node that has `others` makes no guesses, as any of its members may be freed. */
static PathNode **others_of(PathNode *node) {
    if (!node->others) {
        node->likely_first = NULL;
        for (size_t i = 0; i < node->member_count; i++)
            node->members[i]->likely_next = NULL;
    }
    return &node->others;
}

static void merge_into(Profile *profile, PathNode **into, PathNode *from);

static void trim_members(Profile *profile, PathNode *node) {
    while (node->member_count > most_members(profile, node)) {
        PathNode **others = others_of(node);
        merge_into(profile, others, node->members[--node->member_count]);
    }
}

static void insert_member(Profile *profile, PathNode *node, size_t at, PathNode *member) {
    size_t count = node->member_count++;
    if ((count & (count - 1)) == 0)
        node->members = memory_resize(node->members, count ? 2 * count : 1, sizeof(PathNode *));
    memmove(&node->members[at + 1], &node->members[at], (count - at) * sizeof(PathNode *));
    node->members[at] = member;
    trim_members(profile, node);
}

PathNode *path_node_member(Profile *profile, PathNode *node, Text key) {
    if (key.data && key.length <= LONGEST_KEY) {
        size_t at;
        PathNode *member = find_member(node, key, &at);
        if (!member && at < most_members(profile, node))
            insert_member(profile, node, at, member = path_node_new(profile, key));
        if (member)
            return member;
    }
    PathNode **others = others_of(node);
    return *others ? *others : (*others = path_node_new(profile, TEXT("")));
}

/* The members of `node` that `other` does not have were lacking in its first object. */
static void note_lacking(const PathNode *node, const PathNode *other) {
    RecordOrigin first = value_stats_of(&other->details->stats, SHAPE_OBJECT).first;
    for (size_t i = 0, at; first.order && i < node->member_count; i++)
        if (!find_member(other, node->members[i]->key, &at))
            origin_keep_earlier(&node->members[i]->details->first_lacking, first);
}

static void merge_details(Profile *profile, PathNode *into, PathNode *from) {
    PathDetails *kept = into->details, *other = from->details;
    if (profile->counter.detail == DETAIL_DIRT) {
        note_lacking(into, from);
        note_lacking(from, into);
    }
    origin_keep_earlier(&kept->first_lacking, other->first_lacking);
    if (other->order < kept->order || (other->order == kept->order && other->place < kept->place)) {
        kept->order = other->order;
        kept->place = other->place;
        kept->key_before = other->key_before;
        kept->key_after = other->key_after;
    }
    value_stats_merge(&kept->stats, &other->stats, profile->counter.detail);
}

/* Takes over `from`. Either node may be NULL. */
static void merge_into(Profile *profile, PathNode **into, PathNode *from) {
    if (!from)
        return;
    from->likely_next = NULL;
    PathNode *node = *into;
    if (!node) {
        *into = from;
        return;
    }
    node->values += from->values;
    node->records += from->records;
    if (node->details)
        merge_details(profile, node, from);
    for (size_t i = 0, at; i < from->member_count; i++) {
        PathNode *member = from->members[i];
        member->likely_next = NULL;
        if (find_member(node, member->key, &at))
            merge_into(profile, &node->members[at], member);
        else
            insert_member(profile, node, at, member);
    }
    merge_into(profile, &node->items, from->items);
    if (from->others)
        merge_into(profile, others_of(node), from->others);
    from->member_count = 0;
    from->items = from->others = NULL;
    node_free(profile, from);
}

/* `levels` is how many may lie below the node. */
static void apply_limits(Profile *profile, PathNode *node, size_t levels) {
    if (!node)
        return;
    if (levels == 0) {
        free_children(profile, node);
        return;
    }
    trim_members(profile, node);
    for (size_t i = 0; i < node->member_count; i++)
        apply_limits(profile, node->members[i], levels - 1);
    apply_limits(profile, node->others, levels - 1);
    apply_limits(profile, node->items, levels - 1);
}

void profile_narrow(Profile *profile, size_t narrowings) {
    while (profile->narrowings < narrowings || profile->node_count > profile->most_nodes) {
        profile->narrowings++;
        apply_limits(profile, profile->groups, profile_limits(profile)->depth + 1);
    }
}

Profile *profile_new(ProfileDetail detail, bool has_groups) {
    Profile *profile = NEW(Profile);
    value_counter_init(&profile->counter, detail);
    profile->most_nodes = has_groups ? MOST_NODES_IN_GROUPS : MOST_NODES;
    profile->groups = path_node_new(profile, TEXT(""));
    return profile;
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    node_free(profile, profile->groups);
    arena_free(&profile->counter.scratch);
    free(profile);
}

void profile_merge(Profile *into, Profile *from) {
    profile_narrow(into, from->narrowings);
    profile_narrow(from, into->narrowings);
    into->node_count += from->node_count;
    into->is_too_deep |= from->is_too_deep;
    if (from->objects > into->objects)
        into->objects = from->objects;
    merge_into(into, &into->groups, from->groups);
    from->groups = NULL;
    profile_free(from);
    profile_narrow(into, 0);
}

void profile_fold(Profile *profile, PathNode *node,
                  bool (*is_data)(const PathNode *member, const void *context),
                  const void *context) {
    size_t count = node->member_count;
    node->member_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_data(node->members[i], context))
            merge_into(profile, &node->others, node->members[i]);
        else
            node->members[node->member_count++] = node->members[i];
    }
}
