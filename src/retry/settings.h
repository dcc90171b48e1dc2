/* The members of a request's body, and changes to them.
 *
 * Names are compared without regard to case and underscores, since Google takes both
 * `generationConfig` and `generation_config`, and SDKs dump either. */
#ifndef JLSIFT_RETRY_SETTINGS_H
#define JLSIFT_RETRY_SETTINGS_H

#include "base/buffer.h"
#include "json/tape.h"

/* Lists of names end with NULL. */
bool name_is(Text name, const char *other);
bool name_is_among(Text name, const char *const *names);

/* Whether a member says anything: it is not null, "", [] or {}. Takes NULL. */
bool member_is_set(const Json *value);

/* The value of a member that is not null, or NULL. `object` may be any value, or NULL. */
const Json *member_named(const Json *object, const char *name);

/* The key of the first member that is set and is none of `names`, or NULL. */
const Json *member_not_among(const Json *object, const char *const *names);

typedef struct {
    const char *group; /* the object that it is in, or NULL for the body itself */
    const char *name;
} SettingName;

const Json *setting_in(const Json *body, SettingName name);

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
