#include "cli/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/suggest.h"
#include "cli/program.h"
#include "io/output.h"

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 30, HELP_WIDTH = 80 };

typedef struct {
    bool help, version;
} StandardFlags;

static const Option standard_options[] = {
    {"help", 'h', NULL, "show this help", option_flag, offsetof(StandardFlags, help)},
    {"version", 0, NULL, "show the version", option_flag, offsetof(StandardFlags, version)},
    {0},
};

/* An option of this command line. */
typedef struct {
    const Option *option;
    void *settings;
    const char *argument; /* of its last use */
    TextList *uses;
} OptionEntry;

typedef struct {
    OptionEntry *entries;
    size_t count;
    struct option *long_options;
    Buffer letters;
} OptionTable;

static bool is_optional(const Option *option) {
    return option->argument && option->argument[0] == '[';
}

static void add_group(OptionTable *table, const OptionGroup *group, Arena *arena) {
    for (const Option *option = group->options; option->name; option++)
        *ARENA_PUSH(arena, table->entries, table->count) =
            (OptionEntry){option, group->settings, NULL, group->uses};
}

static OptionTable make_table(const CommandLine *command, const OptionGroup *standard,
                              Arena *arena) {
    OptionTable table = {.letters = buffer_in(arena)};
    for (size_t i = 0; i < command->group_count; i++)
        add_group(&table, &command->groups[i], arena);
    add_group(&table, standard, arena);

    table.long_options = ARENA_ARRAY(arena, struct option, table.count + 1);
    buffer_add_byte(&table.letters, ':');
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = table.entries[i].option;
        int takes = is_optional(option) ? optional_argument
                    : option->argument  ? required_argument
                                        : no_argument;
        table.long_options[i] =
            (struct option){option->name, takes, NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            buffer_printf(&table.letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    return table;
}

static OptionEntry *entry_of(const OptionTable *table, int code) {
    for (size_t i = 0; code && i < table->count; i++)
        if (table->entries[i].option->letter == code || table->long_options[i].val == code)
            return &table->entries[i];
    return NULL;
}

/* The name in a word such as --name=value. */
static Text long_name_in(const char *word) {
    return (Text){word + 2, strcspn(word + 2, "=")};
}

static bool is_long_name(const OptionTable *table, Text name) {
    for (size_t i = 0; i < table->count; i++)
        if (text_is(name, table->entries[i].option->name))
            return true;
    return false;
}

static bool is_option(const OptionTable *table, const char *word) {
    if (word[0] != '-' || !word[1])
        return false;
    return word[1] == '-' ? is_long_name(table, long_name_in(word))
                          : !word[2] && entry_of(table, word[1]);
}

/* getopt would read -repair as -r with a file "epair", and -o=out as a file "=out". */
static bool check_single_dashes(const OptionTable *table, char **words, Error *error) {
    for (; *words && strcmp(*words, "--") != 0; words++) {
        const char *word = *words;
        if (word[0] != '-' || !is_letter(word[1]))
            continue;
        if (is_long_name(table, (Text){word + 1, strcspn(word + 1, "=")}))
            return fail(error, "%s needs two dashes: -%s", word, word);
        const OptionEntry *entry = entry_of(table, word[1]);
        if (entry && entry->option->argument && word[2] == '=')
            return fail(error, "-%c takes no \"=\"; write -%c %s", word[1], word[1], word + 3);
    }
    return true;
}

static bool unknown_option(const OptionTable *table, Text name, Arena *arena, Error *error) {
    Suggestion suggestion = {.wrong = name};
    Buffer longer = buffer_in(arena);
    for (size_t i = 0; i < table->count; i++) {
        Text known = text_of(table->entries[i].option->name);
        suggest_offer(&suggestion, known);
        if (name.length && text_starts_with(known, name))
            buffer_printf(&longer, "%s--%s", longer.length ? ", " : "", known.data);
    }
    if (longer.length)
        return fail(error, "write --%.*s in full, as one of %s", TEXT_ARG(name), longer.data);
    if (suggestion.nearest.data)
        return fail(error, "unknown option --%.*s; did you mean --%.*s?", TEXT_ARG(name),
                    TEXT_ARG(suggestion.nearest));
    return fail(error, "unknown option --%.*s; --help lists them", TEXT_ARG(name));
}

static bool misused_option(const OptionTable *table, int code, const char *word, Arena *arena,
                           Error *error) {
    const OptionEntry *entry = entry_of(table, optopt);
    if (entry)
        return fail(error, code == ':' ? "--%s needs an argument" : "--%s takes no argument",
                    entry->option->name);
    return optopt ? fail(error, "unknown option -%c; --help lists them", optopt)
                  : unknown_option(table, long_name_in(word), arena, error);
}

static bool use_option(OptionEntry *entry, const char *argument, Arena *arena, Error *error) {
    const Option *option = entry->option;
    if (!option->repeatable && entry->argument && argument &&
        strcmp(entry->argument, argument) != 0)
        return fail(error, "--%s is given twice, as %s and as %s", option->name, entry->argument,
                    argument);
    entry->argument = argument;
    if (entry->uses)
        text_list_add(entry->uses,
                      arena_printf(arena, "--%s%s%s", option->name, argument ? "=" : "",
                                   argument ? argument : ""),
                      arena);
    OptionUse use = {argument, (char *)entry->settings + option->offset, arena};
    return option->set(&use, error) || fail_within(error, "--%s", option->name);
}

/* An optional argument must follow "=". After a space, getopt takes it for a file's name. */
static bool check_next_word(OptionEntry *entry, const char *next, Arena *arena, Error *error) {
    if (!next || next[0] == '-' || access(next, F_OK) == 0)
        return true;
    OptionUse use = {next, (char *)entry->settings + entry->option->offset, arena};
    return !entry->option->set(&use, error) ||
           fail(error, "write --%s=%s, with \"=\"", entry->option->name, next);
}

static bool read_options(OptionTable *table, int argc, char **argv, Arena *arena, Error *error) {
    const char *letters = buffer_string(&table->letters);
    for (int code; (code = getopt_long(argc, argv, letters, table->long_options, NULL)) != -1;) {
        OptionEntry *entry = entry_of(table, code);
        if (!entry)
            return misused_option(table, code, argv[optind - 1], arena, error);
        /* An abbreviation would stop working when a later release adds an option. */
        bool is_detached = argv[optind - 1] == optarg;
        const char *word = argv[optind - 1 - is_detached];
        if (code >= FIRST_LONG_CODE && !text_is(long_name_in(word), entry->option->name))
            return fail(error, "write --%s in full", entry->option->name);
        /* As in `-o $UNSET -r bad`. */
        if (is_detached && is_option(table, optarg))
            return fail(error,
                        "%s needs an argument, and %s is an option; if you mean it, write --%s=%s",
                        word, optarg, entry->option->name, optarg);
        if (is_optional(entry->option) && !optarg &&
            !check_next_word(entry, argv[optind], arena, error))
            return false;
        if (!use_option(entry, optarg, arena, error))
            return false;
    }
    return true;
}

static void add_option_help(Buffer *out, const Option *option) {
    size_t line_start = out->length;
    if (option->letter)
        buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        buffer_printf(out, "      --%s", option->name);
    if (option->argument)
        buffer_printf(out, "%s%s", is_optional(option) ? "" : " ", option->argument);
    bool too_wide = out->length - line_start + 2 > HELP_COLUMN;
    for (const char *word = option->help; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (too_wide || out->length - line_start + 1 + length > HELP_WIDTH) {
            buffer_add_byte(out, '\n');
            line_start = out->length;
            too_wide = false;
        }
        do
            buffer_add_byte(out, ' ');
        while (out->length - line_start < HELP_COLUMN);
        buffer_add(out, (Text){word, length});
        word += length;
    }
    buffer_add_byte(out, '\n');
}

static void add_group_help(Buffer *out, const OptionGroup *group) {
    buffer_add_byte(out, '\n');
    if (group->title)
        buffer_printf(out, "%s:\n", group->title);
    for (const Option *option = group->options; option->name; option++)
        add_option_help(out, option);
}

static void add_help(Buffer *out, const CommandLine *command, const OptionGroup *standard) {
    buffer_printf(out, "Usage: %s %s\n%s\n", command->name, command->usage, command->about);
    for (size_t i = 0; i < command->group_count; i++)
        add_group_help(out, &command->groups[i]);
    add_group_help(out, standard);
    buffer_printf(out, "\n%s\n", command->footer);
}

static _Noreturn void print_and_exit(Text text) {
    Error error;
    bool printed = output_save("-", OUTPUT_REPLACE, text, &error);
    exit(program_conclude(printed ? STATUS_OK : STATUS_FAILED, &error));
}

bool options_parse(const CommandLine *command, int argc, char **argv, FileList *files, Arena *arena,
                   Error *error) {
    StandardFlags asked = {0};
    OptionGroup standard = {NULL, standard_options, &asked};
    OptionTable table = make_table(command, &standard, arena);
    if (!check_single_dashes(&table, argv + 1, error) ||
        !read_options(&table, argc, argv, arena, error))
        return false;

    Buffer answer = buffer_in(arena);
    if (asked.help)
        add_help(&answer, command, &standard);
    else if (asked.version)
        buffer_printf(&answer, "%s %s\n", command->name, PACKAGE_VERSION);
    if (answer.length)
        print_and_exit(buffer_text(&answer));

    *files = (FileList){0};
    for (int i = optind; i < argc; i++)
        file_list_add(files, argv[i], arena);
    if (files->count == 0)
        file_list_add(files, "-", arena);
    return true;
}
