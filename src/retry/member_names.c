#include "retry/member_names.h"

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
