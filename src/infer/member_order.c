#include "infer/member_order.h"

#include <stdlib.h>

#include "base/map.h"

static int compare_first_sightings(const void *left, const void *right) {
    const PathDetails *a = (*(const PathNode *const *)left)->details;
    const PathDetails *b = (*(const PathNode *const *)right)->details;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* `count` if none of the first `count` keys has the hash. */
static size_t index_of(const uint64_t *hashes, size_t count, uint64_t hash) {
    size_t i = 0;
    while (i < count && hashes[i] != hash)
        i++;
    return i;
}

const PathNode **members_in_order(const PathNode *node, Arena *arena) {
    size_t count = node->member_count;
    const PathNode **members = ARENA_ARRAY(arena, const PathNode *, count);
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        members[i] = node->members[i];
    qsort(members, count, sizeof(PathNode *), compare_first_sightings);
    for (size_t placed = 0; placed < count; placed++) {
        const PathNode *member = members[placed];
        size_t at = index_of(hashes, placed, member->details->key_before);
        at = at < placed ? at + 1 : index_of(hashes, placed, member->details->key_after);
        memmove(&members[at + 1], &members[at], (placed - at) * sizeof(PathNode *));
        memmove(&hashes[at + 1], &hashes[at], (placed - at) * sizeof *hashes);
        members[at] = member;
        hashes[at] = hash_text(member->key, 0);
    }
    return members;
}
