/* The APIs in which a model can be asked. All that is particular to one is in its api_*.c. */
#ifndef JLSIFT_RETRY_API_H
#define JLSIFT_RETRY_API_H

#include "retry/settings.h"

typedef enum { FORMAT_NONE, FORMAT_OBJECT, FORMAT_SCHEMA, FORMAT_STRICT } ResponseFormat;

typedef enum { SPEAKER_SYSTEM, SPEAKER_USER, SPEAKER_MODEL } Speaker;

/* Each list of names ends with NULL. */
typedef struct {
    const char *name;

    /* Over HTTP. */
    const char *version;     /* of the path, for a URL that names none; or NULL */
    const char *model_path;  /* what stands before the model, if the URL names it; or NULL */
    const char *path;        /* what the URL ends in */
    const char *key_header;  /* up to the key */
    const char *more_header; /* or NULL */
    const char *const *key_variables;

    /* In a batch. */
    const char *id_member, *body_member;
    const char *batch_url;              /* or NULL */
    uint64_t most_requests, most_bytes; /* 0 if no limit is known */

    /* In a request's body. */
    const char *turns;
    const char *const *members; /* all that it may have */
    SettingName temperature, token_limit;
    SettingName answer_count;     /* of alternatives, if it can ask for several */
    const char *new_token_limit;  /* a later name for `token_limit`, or NULL */
    uint64_t default_token_limit; /* if it must have one */
    bool avoids_temperature;      /* one is sent only if the user or the original asks */
    bool needs_schema;            /* it has no FORMAT_OBJECT */

    /* Whether a body, all of whose members it knows, has turns and tools of this API. */
    bool (*is_own)(const Json *body);

    /* NULL if instructions are a turn like any other. */
    void (*set_instructions)(Settings *settings, Text text);
    void (*set_format)(Settings *settings, ResponseFormat format, Text schema);

    /* These append to an array of turns. */
    void (*add_text)(Buffer *turns, Speaker speaker, Text text);
    /* Gives the model back its own turn, with its thinking and its calls. False, with nothing
     * added, if the response is another API's or its text would do as well. */
    bool (*add_reply)(Buffer *turns, const Json *body, const Json *response, JsonList *calls);
    /* Answers each of those calls, of which there is at least one. */
    void (*add_results)(Buffer *turns, const JsonList *calls, Text feedback);
} Api;

extern const Api api_chat, api_responses, api_anthropic, api_gemini;

/* Ends with NULL. */
extern const Api *const apis[];

/* NULL if there is none of that name. */
const Api *api_find(const char *name);

/* Appends a line of a batch's input, without its newline. */
void api_write_batch_line(const Api *api, Buffer *out, Text id, Text body);

/* The rest is for the APIs' own files. */

/* {"role":...,"content":...}, as three of them have it. */
void api_add_plain_turn(Buffer *turns, Speaker speaker, Text text);

/* Appends an element: a part of a response, less the nulls that an SDK has dumped for members that
 * are not set, and less the member `except` (or NULL). A call's arguments stay whole. */
void api_add_echo(Buffer *out, const Json *value, const char *except);

static inline bool api_has_type(const Json *part, const char *type) {
    return text_is(json_string(json_get(part, "type")), type);
}

/* `call` is the object that has a tool call's id. */
void api_note_call(JsonList *calls, const Json *call, Arena *arena);

/* What the call at `index` is answered with. Only the first gets the feedback. */
Text api_result_text(size_t index, Text feedback);

/* Whether `turns` is an array of objects that have only those members, and whose `content` has only
 * parts of those types. */
bool api_turns_fit(const Json *turns, const char *const *members, const char *const *part_types);

#endif
