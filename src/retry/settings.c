#include "retry/settings.h"

#include "json/write.h"

void settings_set(Settings *settings, SettingName name, Text json) {
    if (name.name)
        *ARENA_PUSH(settings->arena, settings->items, settings->count) = (BodySetting){name, json};
}

/* The member of `group` (NULL for the body) that a setting is, or is in; or NULL. */
static const char *member_in(const BodySetting *setting, const char *group) {
    SettingName name = setting->name;
    if (!group)
        return name.group ? name.group : name.name;
    return name.group && strcmp(name.group, group) == 0 ? name.name : NULL;
}

/* The first setting that bears on a member, or NULL. */
static const BodySetting *first_for(const Settings *settings, const char *group, Text member) {
    for (size_t i = 0; i < settings->count; i++) {
        const char *name = member_in(&settings->items[i], group);
        if (name && name_is(member, name))
            return &settings->items[i];
    }
    return NULL;
}

static void put_members(Buffer *out, const Settings *settings, const char *group,
                        const Json *original);

/* Unless nothing is left in it. It keeps the original's spelling. */
static void put_group(Buffer *out, const Settings *settings, const char *group, const Json *body) {
    const Json *original = member_named(body, group);
    size_t start = out->length;
    json_write_key(out, original ? json_text(original - 1) : text_of(group));
    buffer_add_byte(out, '{');
    size_t opened = out->length;
    put_members(out, settings, group, original);
    if (out->length == opened)
        out->length = start;
    else
        buffer_add_byte(out, '}');
}

static void put_members(Buffer *out, const Settings *settings, const char *group,
                        const Json *original) {
    for (size_t i = 0; i < settings->count; i++) {
        const BodySetting *setting = &settings->items[i];
        const char *name = member_in(setting, group);
        if (!name || first_for(settings, group, text_of(name)) != setting)
            continue;
        if (!group && setting->name.group) {
            put_group(out, settings, name, original);
        } else if (setting->json.data) {
            json_write_key(out, text_of(name));
            buffer_add(out, setting->json);
        }
    }
    if (!json_is(original, JSON_OBJECT))
        return;
    JSON_EACH_MEMBER (key, original) {
        if (!first_for(settings, group, json_text(key))) {
            json_write_key(out, json_text(key));
            json_write(out, json_value_of(key));
        }
    }
}

void settings_write(Buffer *out, const Settings *settings, const Json *original) {
    buffer_add_byte(out, '{');
    put_members(out, settings, NULL, original);
    buffer_add_byte(out, '}');
}
