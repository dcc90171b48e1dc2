/* Tells keys that are data, such as ids, from the names of members. */
#ifndef JLSIFT_PROFILE_IDS_H
#define JLSIFT_PROFILE_IDS_H

#include "profile/profile.h"

/* What the keys of one object, taken together, show to be data. */
typedef struct {
    uint64_t objects;
    bool ids;      /* keys such as 1047, 2026-05-14 or ann@example.com */
    bool numbered; /* keys with a digit that most objects lack, such as u7 */
    bool scarce;   /* any key that nearly all objects lack */
} DataKeys;

DataKeys data_keys_of(const Profile *profile, const PathNode *node);

/* `keys` is the DataKeys of the member's object. It suits `profile_fold`. */
bool key_is_data(const PathNode *member, const void *keys);

#endif
