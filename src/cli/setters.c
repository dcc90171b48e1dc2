#include "cli/options.h"

#include "base/text_list.h"
#include "record/labels.h"
#include "json/number.h"
#include "json/pointer.h"
#include "json/screen.h"

bool option_flag(const OptionUse *use, Error *error) {
    (void)error;
    *(bool *)use->field = true;
    return true;
}

bool option_string(const OptionUse *use, Error *error) {
    *(const char **)use->field = use->argument;
    return use->argument[0] || fail(error, "its argument is empty");
}

bool option_count(const OptionUse *use, Error *error) {
    return text_to_count(text_of(use->argument), use->field) ||
           fail(error, "\"%s\" is not a whole number", use->argument);
}

bool option_positive(const OptionUse *use, Error *error) {
    return option_count(use, error) &&
           (*(uint64_t *)use->field || fail(error, "it must be at least 1"));
}

bool option_size(const OptionUse *use, Error *error) {
    static const char *const units[][3] = {
        {"", "B", "B"}, {"K", "KB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}};
    size_t digits = strspn(use->argument, "0123456789");
    Text text = text_of(use->argument);
    uint64_t *size = use->field;
    if (text_to_count(text_slice(text, 0, digits), size) && *size)
        for (size_t power = 0; power < COUNT_OF(units); power++)
            for (size_t i = 0; i < COUNT_OF(units[power]); i++)
                if (text_equal_folded(text_from(text, digits), text_of(units[power][i])))
                    return !__builtin_mul_overflow(*size, UINT64_C(1) << 10 * power, size) ||
                           fail(error, "%s is too large", text.data);
    return fail(error, "\"%s\" is not a size such as 65536, 64K or 16M", text.data);
}

bool option_pointer(const OptionUse *use, Error *error) {
    *(Text *)use->field = text_of(use->argument);
    return pointer_check(text_of(use->argument), error);
}

bool option_pointers(const OptionUse *use, Error *error) {
    text_list_add(use->field, text_of(use->argument), use->arena);
    return pointer_check(text_of(use->argument), error);
}

bool option_split_pair(const char *argument, Text *key, Text *value, Error *error) {
    const char *equals = strchr(argument, '=');
    if (!equals || equals == argument)
        return fail(error, "\"%s\" is not of the form KEY=VALUE", argument);
    *key = (Text){argument, (size_t)(equals - argument)};
    *value = text_of(equals + 1);
    return text_is_utf8(text_of(argument)) || fail(error, "\"%s\" is not UTF-8", argument);
}

bool option_label(const OptionUse *use, Error *error) {
    Text key = NO_TEXT, text = NO_TEXT;
    if (!option_split_pair(use->argument, &key, &text, error))
        return false;
    Json *value = ARENA_NEW(use->arena, Json);
    *value = json_scalar(JSON_STRING, text);
    labels_set(use->field, key, value, use->arena);
    return true;
}

bool option_parse_share(Text percent, uint64_t *in_a_million) {
    percent.length -= text_ends_with(percent, TEXT("%"));
    if (!number_is_valid(percent))
        return false;
    Number share = number_parse(percent);
    share.exponent += 4;
    int64_t parts;
    if (!number_to_int64(&share, &parts) || parts < 0 || parts > 1000000)
        return false;
    *in_a_million = (uint64_t)parts;
    return true;
}

OptionGroup option_group_part(const char *title, OptionGroup whole, const char *const *names,
                              size_t count, Arena *arena) {
    Option *part = ARENA_ARRAY(arena, Option, count + 1), *next = part;
    for (const Option *option = whole.options; option->name; option++)
        if (text_index(text_of(option->name), names, count) >= 0)
            *next++ = *option;
    return (OptionGroup){title, part, whole.settings};
}
