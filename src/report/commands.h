/* The shell commands that select and replay the letters of a cause. */
#ifndef JLSIFT_REPORT_COMMANDS_H
#define JLSIFT_REPORT_COMMANDS_H

#include "report/count_table.h"

/* What the commands need to know of the report's input. A zeroed one is empty. */
typedef struct {
    Map files;             /* the names of those that the commands must read */
    const char *last_file; /* spares a look-up for each record */
    Map contracts;         /* a fingerprint to the options that gave it, as shell text */
    Arena arena;
    /* These are set by `commands_prepare`. */
    Text selection; /* the options that all the commands share */
    Text operands;
    Text preamble;   /* if the files are many, a command that names them for the rest */
    bool reads_pipe; /* some letters came from no file that can be named */
    bool hides_ids;  /* --id is left out of `selection` */
} Commands;

void commands_add_file(Commands *commands, const char *path);
void commands_add_summary(Commands *commands, const Summary *summary);

/* Call once all has been added. */
void commands_prepare(Commands *commands, const Selection *selection, bool redact);

/* Each is one line, in which every character shows. */
typedef struct {
    Text select, replay;  /* absent for the causes of accepted lines */
    bool selects_more;    /* the options cannot tell the cause from some others */
    bool lacks_contract;  /* `replay` takes it from $CONTRACT */
    bool mixes_contracts; /* its letters may be of several jobs, so `replay` names no options */
} CauseCommands;

/* `repair` is an option for the replay, or absent. */
CauseCommands commands_for(const Commands *commands, const CountTable *table,
                           const CauseEntry *cause, Text repair, Arena *arena);

/* The command that finds a letter by its id, with ID in that id's place. */
Text command_for_id(const Commands *commands, Arena *arena);

void commands_free(Commands *commands);

#endif
