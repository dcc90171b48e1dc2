#include "library/settings.h"

#include "base/suggest.h"
#include "cli/groups.h"

static bool set_time(const OptionUse *use, Error *error) {
    Instant time;
    if (!calendar_parse_date_time(text_of(use->argument), &time) || time.seconds < 0 ||
        time.seconds > LAST_SECOND_OF_9999)
        return fail(error, "\"%s\" is not a time such as 2026-05-14T09:30:00Z", use->argument);
    *(WallClock *)use->field = (WallClock){.fixed = true, .seconds = time.seconds};
    return true;
}

#define FIELD(name) offsetof(LibrarySettings, name)

/* jlsift(3) is their help. */
static const Option own_options[] = {
    {"answers", .set = option_flag, FIELD(answers)},
    {"allow-commands", .set = option_flag, FIELD(allows_commands)},
    {"allow-databases", .set = option_flag, FIELD(allows_databases)},
    {"free", .argument = "POINTER", .set = option_pointers, FIELD(freed)},
    {"keep", .argument = "POINTER", .set = option_pointers, FIELD(kept)},
    {"label", .argument = "KEY=VALUE", .set = option_label, FIELD(labels)},
    {"source", .argument = "NAME", .set = option_string, FIELD(source)},
    {"time", .argument = "TIME", .set = set_time, FIELD(clock)},
    {0},
};

static bool use_option(const Option *option, void *settings, const char *argument, Arena *arena,
                       Error *error) {
    if (argument && !option->argument)
        return fail(error, "the option %s takes no value", option->name);
    if (!argument && option->argument && option->argument[0] != '[')
        return fail(error, "the option %s needs a value: %s", option->name, option->argument);
    OptionUse use = {argument, (char *)settings + option->offset, arena};
    return option->set(&use, error) || fail_within(error, "the option %s", option->name);
}

static bool set_option(LibrarySettings *settings, const char *name, const char *argument,
                       Arena *arena, Error *error) {
    if (strcmp(name, "unique") == 0 || strcmp(name, "requests") == 0)
        return fail(error, "the option %s is for a whole run, and cannot judge one text", name);
    const OptionGroup groups[] = {contract_option_group(&settings->contract),
                                  {.options = own_options, settings}};
    const char **names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Option *option = groups[i].options; option->name; option++) {
            if (strcmp(name, option->name) == 0)
                return use_option(option, groups[i].settings, argument, arena, error);
            *ARENA_PUSH(arena, names, count) = option->name;
        }
    }
    Text nearest = suggest_among(text_of(name), names, count);
    if (nearest.data)
        return fail(error, "there is no option \"%s\"; did you mean %.*s?", name,
                    TEXT_ARG(nearest));
    return fail(error, "there is no option \"%s\"", name);
}

bool settings_apply(LibrarySettings *settings, const LibrarySetting *setting, Arena *arena,
                    Error *error) {
    Text value = arena_copy_if_present(arena, setting->value);
    if (!setting->is_text)
        return set_option(settings, setting->name, value.data, arena, error);
    if (strcmp(setting->name, "schema") == 0)
        settings->contract.schema.text = value;
    else if (strcmp(setting->name, "rules") == 0)
        settings->contract.rules_text = value;
    else
        return fail(error, "only schema and rules can be given as text, not \"%s\"", setting->name);
    return true;
}

bool settings_finish(LibrarySettings *settings, Error *error) {
    ContractOptions *contract = &settings->contract;
    /* Without a name, the text would be passed over in silence. */
    if (contract->schema.text.data && !contract->schema.location)
        contract->schema.location = "schema.json";
    if (contract->rules_text.data && !contract->rules)
        contract->rules = "rules.json";
    if (!settings->source)
        settings->source = "-";
    contract->no_commands = !settings->allows_commands;
    contract->no_databases = !settings->allows_databases;
    if (!settings->answers)
        return true;
    if (contract->payload_pointer.data || contract->provider || contract->id_pointer.data ||
        contract->stop_pointer.data || contract->tag_pointer.data ||
        text_is(text_of(contract->tools), "auto"))
        return fail(error, "the option answers cannot go with payload, provider, id, stop, tag or "
                           "tools auto, which look in the line around an answer");
    contract->payload_pointer = TEXT("/" ANSWER_MEMBER);
    return true;
}
