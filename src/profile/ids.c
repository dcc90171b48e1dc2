#include "profile/ids.h"

/* So many keys of a sort show that they are data. */
enum { MANY_IDS = 8, MANY_NUMBERED = 16, MANY_SCARCE = 100 };

/* A name has few digits, as sha256 and x509 do. */
static bool looks_like_id(Text key) {
    size_t digits = 0, letters = 0;
    for (size_t i = 0; i < key.length; i++) {
        if (key.data[i] == '@' && i > 0)
            return true;
        digits += is_digit(key.data[i]);
        letters += is_letter(key.data[i]);
    }
    return digits >= 4 || (digits && !letters);
}

static bool is_numbered(const PathNode *member, uint64_t objects) {
    return member->key_has_digit && (2 * member->values <= objects || objects == 1);
}

static bool is_scarce(const PathNode *member, uint64_t objects) {
    return 20 * member->values <= objects || member->values == 1;
}

DataKeys data_keys_of(const Profile *profile, const PathNode *node) {
    DataKeys keys = {node->details ? value_stats_of(&node->details->stats, SHAPE_OBJECT).values
                                   : node->values};
    size_t ids = 0, numbered = 0, scarce = 0;
    for (size_t i = 0; i < node->member_count; i++) {
        ids += looks_like_id(node->members[i]->key);
        numbered += is_numbered(node->members[i], keys.objects);
        scarce += is_scarce(node->members[i], keys.objects);
    }
    bool overflowed = profile_overflowed(profile, node);
    keys.ids = overflowed || ids >= MANY_IDS;
    keys.numbered = overflowed || numbered >= MANY_NUMBERED;
    /* Logs have many rare members beside a few steady ones; a map has only rare ones. */
    keys.scarce = (scarce >= MANY_SCARCE && scarce == node->member_count && keys.objects > 1) ||
                  (overflowed && !node->members[node->member_count - 1]->key_has_digit);
    return keys;
}

bool key_is_data(const PathNode *member, const void *keys) {
    const DataKeys *data = keys;
    return (data->ids && looks_like_id(member->key)) ||
           (data->numbered && is_numbered(member, data->objects)) ||
           (data->scarce && is_scarce(member, data->objects));
}
