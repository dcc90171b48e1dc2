/* A tree of counts, with a node for each path that records have. jlsift-infer and --drift are views
 * of it.
 *
 * Each thread fills a profile of its own, and they are merged at the end. The result must not show
 * who counted what, so no limit favours what came first: an object that has too many keys keeps
 * those that come first in a fixed order, and counts all the rest as one. A key that is kept at the
 * end was thus kept all along, and its counts are exact. A tree that still grows too large gets
 * narrower limits throughout. */
#ifndef JLSIFT_PROFILE_PROFILE_H
#define JLSIFT_PROFILE_PROFILE_H

#include "profile/values.h"

/* What a node has beyond DETAIL_PATHS. */
typedef struct {
    ValueStats stats;
    /* Of a member. */
    RecordOrigin first_lacking; /* the first object without it; from DETAIL_DIRT on */
    uint64_t last_object;       /* the serial number of the last one with it */
    /* Its first sighting: the record, the place on its tape, and hashes of the keys beside it. */
    uint64_t order, place, key_before, key_after;
} PathDetails;

typedef struct PathNode PathNode;

struct PathNode {
    Text key;
    uint64_t values;
    uint64_t records; /* means nothing in or below `others`, where a record may count twice */
    uint64_t last_order;
    PathNode *likely_next, *likely_first; /* guesses, from the last object; or NULL */
    PathNode **members;                   /* in the fixed order, which is not the data's */
    size_t member_count;
    PathNode *others;     /* the values of all other keys, or NULL */
    PathNode *items;      /* or NULL */
    PathDetails *details; /* NULL under DETAIL_PATHS */
    bool key_has_digit;
};

typedef struct {
    /* Its members are the groups, such as tags. `others` has the records of no group, and those of
     * groups past the limit. */
    PathNode *groups;
    ValueCounter counter;
    size_t node_count, most_nodes;
    size_t narrowings; /* how often the limits have been lowered */
    bool is_too_deep;  /* something lay below the deepest level that is counted */
    bool gave_up;      /* on the record in hand, which made it too large */
    uint64_t objects;  /* so far, to give each a serial number */
} Profile;

/* One that `has_groups` may grow larger. */
Profile *profile_new(ProfileDetail detail, bool has_groups);

/* Takes NULL. */
void profile_free(Profile *profile);

/* Counts a value, which has no duplicate keys. `group` may be absent. Values with the same origin
 * count as one record; under DETAIL_PATHS, origins need only differ. */
void profile_add(Profile *profile, Text group, const Json *value, RecordOrigin origin);

/* Frees `from`, which was made alike. */
void profile_merge(Profile *into, Profile *from);

/* Moves each member of `node` that `is_data` picks into its `others`. Go from the top down, and
 * count nothing more afterwards. */
void profile_fold(Profile *profile, PathNode *node,
                  bool (*is_data)(const PathNode *member, const void *context),
                  const void *context);

/* Whether the object had more keys than are kept. Ask before folding. */
bool profile_overflowed(const Profile *profile, const PathNode *node);

#endif
