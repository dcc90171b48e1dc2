/* Finds many members of an object in one walk, for formats that are read by the million. */
#ifndef JLSIFT_JSON_MEMBERS_H
#define JLSIFT_JSON_MEMBERS_H

#include <stddef.h>

#include "json/tape.h"

/* A member's name, and the offset of the `const Json *` of that name in a struct. */
typedef struct {
    Text name;
    size_t offset;
} JsonSlot;

#define JSON_SLOT(type, name)                                                                      \
    { TEXT_INIT(#name), offsetof(type, name) }

/* Sets the pointers in `found` whose members `object` has, if it is an object. It is quickest when
 * the slots are in the members' order, since each search starts after the last member found. */
static inline void json_find_members(const Json *object, const JsonSlot *slots, size_t count,
                                     void *found) {
    if (!json_is(object, JSON_OBJECT))
        return;
    const JsonSlot *next = slots;
    JSON_EACH_MEMBER (key, object) {
        for (size_t tries = count; tries--;) {
            const JsonSlot *slot = next;
            next = slot + 1 < slots + count ? slot + 1 : slots;
            if (text_equal_short(json_text(key), slot->name)) {
                *(const Json **)((char *)found + slot->offset) = json_value_of(key);
                break;
            }
        }
    }
}

#endif
