/* The options of jlsift-retry, as the command line gives them. What is zero is not asked for. */
#ifndef JLSIFT_RETRY_OPTIONS_H
#define JLSIFT_RETRY_OPTIONS_H

#include "base/text_list.h"
#include "io/path.h"
#include "pipeline/options.h"
#include "retry/api.h"

typedef struct {
    bool is_given;
    Text number; /* JSON text; absent to send none */
} Temperature;

/* What a request says. */
typedef struct {
    const Api *api;
    bool names_api; /* the user has chosen it */
    const char *model;
    const char *prompt;
    Temperature temperature;
    uint64_t max_tokens;
    const char *max_tokens_name;
    ResponseFormat format;
} RequestOptions;

/* How it reaches the model. */
typedef struct {
    const char *endpoint, *command, *write_batch, *read_batch;
    const char *key_variable;
    const char *journal;
    int64_t timeout_ms;
    uint64_t transport_retries;
    uint64_t max_calls, max_spend_tokens; /* UINT64_MAX for no limit */
} CallOptions;

typedef struct {
    StreamOptions streams;
    FileList inputs;
    RequestOptions request;
    CallOptions calls;
    uint64_t retries;
    unsigned resent; /* a bit for each Reason */
    TextList kept, freed;
    bool force;
    bool dry_run;
} RetryOptions;

#endif
