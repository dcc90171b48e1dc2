/* The tree's own operations, for count.c and profile.c. */
#ifndef JLSIFT_PROFILE_NODE_H
#define JLSIFT_PROFILE_NODE_H

#include "profile/profile.h"

typedef struct {
    size_t groups, members, depth;
} ProfileLimits;

const ProfileLimits *profile_limits(const Profile *profile);

/* Lowers the limits until the tree is small enough, and at least `narrowings` times in all. */
void profile_narrow(Profile *profile, size_t narrowings);

PathNode *path_node_new(Profile *profile, Text key);

/* The node that counts `key`: a member, perhaps new, or `node->others`. It may free another
 * member, and then `node->others` is set. */
PathNode *path_node_member(Profile *profile, PathNode *node, Text key);

#endif
