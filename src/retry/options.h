/* The options of jlsift-retry, as the command line gives them. What is zero is not asked for. */
#ifndef JLSIFT_RETRY_OPTIONS_H
#define JLSIFT_RETRY_OPTIONS_H

#include "io/path.h"
#include "pipeline/options.h"
#include "retry/changes.h"

#define DEFAULT_KEY_VARIABLE "OPENAI_API_KEY"

typedef enum { FORMAT_NONE, FORMAT_OBJECT, FORMAT_SCHEMA, FORMAT_STRICT } ResponseFormat;

/* What a request says. */
typedef struct {
    const char *model;
    const char *prompt;
    Text temperature; /* a JSON number; absent to leave it out */
    uint64_t max_tokens;
    const char *max_tokens_name;
    ResponseFormat format;
} ChatOptions;

/* How it reaches the model. */
typedef struct {
    const char *endpoint, *command, *write_batch, *read_batch;
    const char *key_variable;
    int64_t timeout_ms;
    uint64_t transport_retries;
    uint64_t max_calls, max_spend_tokens; /* UINT64_MAX for no limit */
} CallOptions;

typedef struct {
    StreamOptions streams;
    FileList inputs;
    ChatOptions chat;
    CallOptions calls;
    uint64_t retries;
    TextList kept;
    bool force;
    bool dry_run;
} RetryOptions;

#endif
