#include "schema/format_choice.h"

#include "base/suggest.h"
#include "format/format.h"

static const IntegerFormat integer_formats[] = {
    {"int32", "-2147483648", "2147483647"},
    {"int64", "-9223372036854775808", "9223372036854775807"},
};

const IntegerFormat *integer_format_find(Text name) {
    for (size_t i = 0; i < COUNT_OF(integer_formats); i++)
        if (text_is(name, integer_formats[i].name))
            return &integer_formats[i];
    return NULL;
}

bool format_names_have(const FormatNames *set, Text name) {
    for (size_t i = 0; i < set->count; i++)
        if (text_equal(set->names[i], name))
            return true;
    return false;
}

static bool fail_unknown(Text name, Error *error) {
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(integer_formats); i++)
        suggest_offer(&suggestion, text_of(integer_formats[i].name));
    Text nearest = suggestion.nearest.data ? suggestion.nearest : format_nearest_name(name);
    if (nearest.data)
        return fail(error, "there is no format \"%.*s\"; did you mean %.*s?", TEXT_ARG(name),
                    TEXT_ARG(nearest));
    return fail(error, "\"%.*s\" is not a format that is checked; jlsift-schema(7) lists those",
                TEXT_ARG(name));
}

bool format_names_add(FormatNames *set, const char *list, Arena *arena, Error *error) {
    for (const char *rest = list; rest;) {
        size_t length = strcspn(rest, ",");
        Text name = text_trim((Text){rest, length});
        if (!format_find(name) && !integer_format_find(name))
            return fail_unknown(name, error);
        if (!format_names_have(set, name))
            *ARENA_PUSH(arena, set->names, set->count) = name;
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return true;
}
