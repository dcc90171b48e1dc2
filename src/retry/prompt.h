/* The message that tells a model what was wrong with its output. */
#ifndef JLSIFT_RETRY_PROMPT_H
#define JLSIFT_RETRY_PROMPT_H

#include "record/judgement.h"
#include "retry/changes.h"

typedef struct {
    Text wording; /* the user's, or absent */
    Text schema;  /* JSON text, or absent */
    const TextList *kept;
} Prompt;

/* An output, and why it failed. */
typedef struct {
    Text output;
    Judgement judgement;
} FailedOutput;

/* Reads the wording into `arena`, and checks its placeholders. */
bool prompt_load_wording(Prompt *prompt, const char *path, Arena *arena, Error *error);

/* The wording with its placeholders filled, and then the parts that it did not place.
 * `follows_output` says that the output is the turn before, and need not be repeated. */
Text prompt_write(const Prompt *prompt, const FailedOutput *fault, bool follows_output,
                  Arena *arena);

#endif
