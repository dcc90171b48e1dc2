/* What the counts at a path are evidence for. To claim too little is better than to reject
 * tomorrow's good line. */
#ifndef JLSIFT_INFER_CLAIMS_H
#define JLSIFT_INFER_CLAIMS_H

#include "infer/learn.h"

/* A path that a view has come to. */
typedef struct {
    const PathNode *node;
    Text pointer;     /* with `*` for items and for other keys */
    uint64_t records; /* that have it; below a `*` for keys, no more than those */
    bool is_exact;    /* it is not below such a `*` */
} SampledPath;

SampledPath path_of_root(const PathNode *root);

/* `child` is a member of the parent's node, or its `items` or `others`. */
SampledPath path_of_child(const SampledPath *parent, const PathNode *child, Arena *arena);

/* The records that did something at the path; where that is unknown, the values. */
static inline uint64_t path_count(const SampledPath *path, const Sightings *seen) {
    return path->is_exact ? seen->records : seen->values;
}

/* Whether `count` is some, but fewer than `rare` in a million of the records. */
static inline bool is_rare_share(uint64_t rare, uint64_t count, uint64_t records) {
    return count && (double)count * 1e6 < (double)rare * (double)records;
}

/* Something that --rare has left out. */
typedef struct {
    Text pointer, what;
    uint64_t count;
    RecordOrigin example;
} Dirt;

/* The making of one schema. Set the first four members. */
typedef struct {
    const Sample *sample;
    uint64_t rare;    /* in a million */
    uint64_t records; /* of this schema */
    Arena *arena;
    Dirt *dirt;
    size_t dirt_count;
} Evidence;

typedef struct {
    unsigned types;       /* a bit for each shape up to SHAPE_STRING; 0 allows anything */
    ValueShape format;    /* SHAPE_STRING for none */
    const Json **choices; /* the strings of an enum, as they first came */
    size_t choice_count;
} ValueClaims;

static inline bool claims_type(const ValueClaims *claims, ValueShape type) {
    return claims->types >> type & 1;
}

/* Each of these adds to the dirt what its claim leaves out. */
ValueClaims claim_values(Evidence *evidence, const SampledPath *path);

typedef enum { MEMBER_LEFT_OUT, MEMBER_OPTIONAL, MEMBER_REQUIRED } MemberClaim;

MemberClaim claim_member(Evidence *evidence, const SampledPath *object, const SampledPath *member);

#endif
