/* Command lines, from tables that also give --help. */
#ifndef JLSIFT_CLI_OPTIONS_H
#define JLSIFT_CLI_OPTIONS_H

#include "base/text_list.h"
#include "io/path.h"

/* One use of an option. */
typedef struct {
    const char *argument; /* NULL if it has none */
    void *field;          /* the member of the settings that the option names */
    Arena *arena;         /* lives as long as the settings */
} OptionUse;

/* Stores the argument. An error need not name the option. The setter of an optional argument must
 * change nothing when it fails. */
typedef bool OptionSetter(const OptionUse *use, Error *error);

typedef struct {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its name in --help, or NULL; "[=NAME]" if it is optional */
    const char *help;
    OptionSetter *set;
    size_t offset;   /* of the field within the group's settings */
    bool repeatable; /* otherwise a second, different argument is an error */
} Option;

typedef struct {
    const char *title;
    const Option *options; /* ends with a zeroed one */
    void *settings;
    TextList *uses; /* gets each use of these options as one word, "--name=argument"; or NULL */
} OptionGroup;

/* The named options of another group, for a program that takes only those. */
OptionGroup option_group_part(const char *title, OptionGroup whole, const char *const *names,
                              size_t count, Arena *arena);

typedef struct {
    const char *name;
    const char *usage;  /* what follows the name: "[OPTION]... [FILE]..." */
    const char *about;  /* before the options */
    const char *footer; /* after them */
    const OptionGroup *groups;
    size_t group_count;
} CommandLine;

/* Fills the settings and `files`, which is "-" alone if none is named. Answers --help and
 * --version itself, and then exits. */
bool options_parse(const CommandLine *command, int argc, char **argv, FileList *files, Arena *arena,
                   Error *error);

/* Setters, by the type of their field. */
OptionSetter option_flag;     /* bool */
OptionSetter option_string;   /* const char *, not empty */
OptionSetter option_count;    /* uint64_t */
OptionSetter option_positive; /* uint64_t, not 0 */
OptionSetter option_size;     /* uint64_t, not 0, with an optional K, M or G */
OptionSetter option_pointer;  /* Text: a JSON Pointer */
OptionSetter option_pointers; /* TextList: adds a JSON Pointer */
OptionSetter option_label;    /* Labels: adds KEY=VALUE, as a string */

/* Reads a percentage, with or without its sign. */
bool option_parse_share(Text percent, uint64_t *in_a_million);

/* Splits KEY=VALUE. */
bool option_split_pair(const char *argument, Text *key, Text *value, Error *error);

#endif
