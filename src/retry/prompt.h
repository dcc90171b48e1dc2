/* The message that tells a model what was wrong with its output. */
#ifndef JLSIFT_RETRY_PROMPT_H
#define JLSIFT_RETRY_PROMPT_H

#include "record/judgement.h"

typedef struct {
    Text wording; /* the user's, or absent */
    Text schema;  /* JSON text, or absent */
    const TextList *kept;
} Prompt;

/* An output, and why it failed. */
typedef struct {
    Text output;
    Judgement judgement;
    const Json *response; /* the provider's, if the output is its answer; or NULL */
    bool is_call;         /* that response calls a tool */
} FailedOutput;

/* Reads the wording into `arena`, and checks its placeholders. */
bool prompt_load_wording(Prompt *prompt, const char *path, Arena *arena, Error *error);

typedef enum {
    PROMPT_ALONE,
    PROMPT_AS_TURN,   /* the output is the turn before, and need not be repeated */
    PROMPT_AS_RESULT, /* likewise, and the message is the result of a tool call */
} PromptPlace;

/* The wording with its placeholders filled, and then the parts that it did not place. */
Text prompt_write(const Prompt *prompt, const FailedOutput *failed, PromptPlace place,
                  Arena *arena);

#endif
