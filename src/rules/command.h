/* The user's own program as a rule. One process serves every thread, a record at a time: with
 * several in flight, a single skipped answer would shift all that follow onto the wrong records. */
#ifndef JLSIFT_RULES_COMMAND_H
#define JLSIFT_RULES_COMMAND_H

#include "base/text_list.h"
#include "io/path.h"
#include "rules/outage.h"
#include "rules/spec.h"

typedef struct Command Command;

/* Reads "command" and "timeout" of the rule `object`, called `name`. Starts nothing. */
Command *command_read(Spec *spec, const Json *object, Text name, Outages *outages);

bool command_start(Command *command, Error *error);

/* Adds its program, and each argument that names a file, such as a script. */
void command_list_files(const Command *command, const char *rules_path, FileList *files,
                        Arena *arena);

/* After the last question: ends the process. Fails if it wrote what nobody asked for. */
bool command_finish(Command *command, Error *error);

/* Takes NULL. */
void command_free(Command *command);

typedef struct {
    const Json *value;
    const Json *line;    /* NULL is sent as null */
    const Json *request; /* NULL is not sent */
} CommandQuestion;

typedef struct {
    const char *outage; /* if not NULL, there is no answer */
    bool ok;
    Text message;   /* may be absent */
    TextList paths; /* JSON Pointers into the value; there may be none */
} CommandAnswer;

/* From any thread. A process that fails is ended, and another started for a later question. */
CommandAnswer command_ask(Command *command, const CommandQuestion *question, Arena *arena);

#endif
