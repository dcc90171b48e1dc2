/* Changes to the members of a request's body. */
#ifndef JLSIFT_RETRY_SETTINGS_H
#define JLSIFT_RETRY_SETTINGS_H

#include "base/buffer.h"
#include "retry/member_names.h"

typedef struct {
    const char *group; /* the object that it is in, or NULL for the body itself */
    const char *name;
} SettingName;

typedef struct {
    SettingName name;
    Text json; /* absent to leave the member out */
} BodySetting;

/* Give it an arena, and leave the rest zero. */
typedef struct {
    Arena *arena;
    BodySetting *items;
    size_t count;
} Settings;

/* Borrows its arguments. Of two settings for one member the first counts, and one without a name is
 * passed over. */
void settings_set(Settings *settings, SettingName name, Text json);

static inline void settings_drop(Settings *settings, SettingName name) {
    settings_set(settings, name, NO_TEXT);
}

/* Appends an object: the settings, then the other members of `original`, which may be NULL. */
void settings_write(Buffer *out, const Settings *settings, const Json *original);

#endif
