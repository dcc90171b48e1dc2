#include "rules/spec.h"

#include <stdio.h>

#include "base/suggest.h"
#include "json/number.h"
#include "json/pointer.h"

enum { LONGEST_WAIT_MS = 86400 * 1000 };

bool spec_fail_at(Spec *spec, const Json *node) {
    /* A bracket has no place in the text, but what follows it does. */
    spec->error_node = node->span > 1 ? node + 1 : node;
    return false;
}

bool spec_fail(Spec *spec, const Json *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec->error->message, sizeof spec->error->message, format, arguments);
    va_end(arguments);
    spec->error->code = ERROR_RULES;
    return spec_fail_at(spec, node);
}

/* `what` introduces the word, which is none of `names`. */
static bool fail_unknown(Spec *spec, const char *what, const Json *word, const char *const *names,
                         size_t count) {
    Text nearest = suggest_among(json_text(word), names, count);
    Buffer advice = buffer_in(spec->arena);
    if (nearest.data)
        buffer_printf(&advice, "did you mean \"%.*s\"?", TEXT_ARG(nearest));
    for (size_t i = 0; i < count && !nearest.data; i++)
        buffer_printf(&advice, "%s\"%s\"", i ? ", " : "the choices are ", names[i]);
    return spec_fail(spec, word, "unknown %s \"%.*s\"; %s", what, TEXT_ARG(json_text(word)),
                     buffer_string(&advice));
}

static bool check_type(Spec *spec, const Json *key, const SpecMember *member) {
    const Json *value = json_value_of(key);
    if (member->types & JSON_TYPE_BIT(value->type))
        return true;
    JsonType wanted = (JsonType)__builtin_ctz(member->types);
    return spec_fail(spec, key, "\"%.*s\" must be %s %s%s%s", TEXT_ARG(json_text(key)),
                     wanted >= JSON_ARRAY ? "an" : "a", json_type_name(wanted),
                     member->example ? ", as in " : "", member->example ? member->example : "");
}

bool spec_check_object(Spec *spec, const Json *object, const SpecMember *members) {
    if (!json_is(object, JSON_OBJECT))
        return spec_fail(spec, object, "it must be an object");
    static const SpecMember description = {"description", SPEC_STRING};
    const char **names = NULL;
    size_t count = 0;
    for (const SpecMember *member = members; member->name; member++)
        *ARENA_PUSH(spec->arena, names, count) = member->name;
    *ARENA_PUSH(spec->arena, names, count) = description.name;

    JSON_EACH_MEMBER (key, object) {
        int index = text_index(json_text(key), names, count);
        for (const SpecMember *member = members; member->name; member++)
            if (member->elsewhere && text_is(json_text(key), member->elsewhere))
                return spec_fail(spec, key, "unknown member \"%s\"; did you mean \"%s\"?",
                                 member->elsewhere, member->name);
        if (index < 0)
            return fail_unknown(spec, "member", key, names, count);
        if (!check_type(spec, key, members[index].name ? &members[index] : &description))
            return false;
    }
    return true;
}

bool spec_require(Spec *spec, const Json *object, const char *name) {
    const Json *value = json_get(object, name);
    if (!value)
        return spec_fail(spec, object, "\"%s\" is missing", name);
    return value->length || spec_fail(spec, value, "\"%s\" is empty", name);
}

const char *spec_string(Spec *spec, const Json *string) {
    if (!json_is(string, JSON_STRING) || text_find(json_text(string), TEXT("\0"))) {
        spec_fail(spec, string, "a string without \\u0000 is needed here");
        return NULL;
    }
    return arena_copy(spec->arena, json_text(string)).data;
}

bool spec_pointer(Spec *spec, const Json *object, const char *name, Text *pointer) {
    const Json *value = json_get(object, name);
    if (!value)
        return true;
    *pointer = json_text(value);
    if (pointer_check(*pointer, spec->error))
        return true;
    fail_within(spec->error, "\"%s\"", name);
    return spec_fail_at(spec, value);
}

bool spec_seconds(Spec *spec, const Json *object, const char *name, int least_ms, int *ms) {
    const Json *value = json_get(object, name);
    if (!value)
        return true;
    Number number = number_parse(json_text(value));
    number.exponent += 3;
    int64_t count;
    if (!number_to_int64(&number, &count) || count < least_ms || count > LONGEST_WAIT_MS)
        return spec_fail(spec, value, "\"%s\" must be from %g to %d seconds, in whole milliseconds",
                         name, least_ms / 1000.0, LONGEST_WAIT_MS / 1000);
    *ms = (int)count;
    return true;
}

bool spec_choice(Spec *spec, const Json *object, const char *name, const char *const *names,
                 size_t count, int *choice) {
    const Json *value = json_get(object, name);
    if (!value)
        return true;
    *choice = text_index(json_text(value), names, count);
    return *choice >= 0 || fail_unknown(spec, name, value, names, count);
}
