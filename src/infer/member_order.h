/* The order in which the data has an object's members. */
#ifndef JLSIFT_INFER_MEMBER_ORDER_H
#define JLSIFT_INFER_MEMBER_ORDER_H

#include "profile/profile.h"

/* All of the node's members. One that the first object lacked stands where it stood in the first
 * that had it. */
const PathNode **members_in_order(const PathNode *node, Arena *arena);

#endif
