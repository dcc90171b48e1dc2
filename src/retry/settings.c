#include "retry/settings.h"

#include "json/write.h"

bool name_is(Text name, const char *other) {
    for (size_t at = 0;; at++, other++) {
        while (at < name.length && name.data[at] == '_')
            at++;
        other += strspn(other, "_");
        if (at == name.length || !*other)
            return at == name.length && !*other;
        if (!text_equal_folded(text_slice(name, at, at + 1), (Text){other, 1}))
            return false;
    }
}

bool name_is_among(Text name, const char *const *names) {
    while (*names && !name_is(name, *names))
        names++;
    return *names;
}

bool member_is_set(const Json *value) {
    return value && value->type != JSON_NULL && (value->type == JSON_BOOLEAN || value->length);
}

const Json *member_named(const Json *object, const char *name) {
    if (json_is(object, JSON_OBJECT))
        JSON_EACH_MEMBER (key, object)
            if (json_value_of(key)->type != JSON_NULL && name_is(json_text(key), name))
                return json_value_of(key);
    return NULL;
}

const Json *member_not_among(const Json *object, const char *const *names) {
    if (json_is(object, JSON_OBJECT))
        JSON_EACH_MEMBER (key, object)
            if (member_is_set(json_value_of(key)) && !name_is_among(json_text(key), names))
                return key;
    return NULL;
}

const Json *setting_in(const Json *body, SettingName name) {
    return member_named(name.group ? member_named(body, name.group) : body, name.name);
}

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
