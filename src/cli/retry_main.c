/* jlsift-retry. src/retry/retry.h is the map of what it calls. */
#include "base/signals.h"
#include "cli/groups.h"
#include "cli/program.h"
#include "io/folder.h"
#include "pipeline/routes.h"
#include "pipeline/stale_summary.h"
#include "retry/retry.h"
#include "json/number.h"

enum { DEFAULT_JOBS = 8, MOST_JOBS = 512, DEFAULT_TIMEOUT_MS = 600000 };

static bool set_temperature(const OptionUse *use, Error *error) {
    Text text = {use->argument, strlen(use->argument)};
    bool none = text_is(text, "none");
    *(Temperature *)use->field = (Temperature){true, none ? NO_TEXT : text};
    return none || (number_is_valid(text) && text.data[0] != '-') ||
           fail(error, "\"%s\" is neither a number such as 0.2, nor none", use->argument);
}

static bool set_api(const OptionUse *use, Error *error) {
    RequestOptions *request = use->field;
    request->names_api = true;
    return (request->api = api_find(use->argument)) ||
           fail(error, "\"%s\" is not chat, responses, anthropic or gemini", use->argument);
}

static bool set_resend(const OptionUse *use, Error *error) {
    static const unsigned allowed =
        1u << REASON_SCHEMA | 1u << REASON_RULE | 1u << REASON_DUPLICATE_KEY |
        1u << REASON_TRUNCATED | 1u << REASON_SYNTAX | 1u << REASON_ENCODING | 1u << REASON_LIMIT |
        1u << REASON_NO_PAYLOAD | 1u << REASON_REFUSAL | 1u << REASON_PROVIDER_ERROR |
        1u << REASON_MISSING | 1u << REASON_AMBIGUOUS;
    for (const char *rest = use->argument;; rest++) {
        Text name = {rest, strcspn(rest, ",")};
        int reason = text_index(text_trim(name), reason_names, REASON_COUNT);
        if (reason < 0 || !(allowed >> reason & 1))
            return fail(error,
                        "\"%.*s\" is not a reason to send a request again, such as syntax, "
                        "ambiguous, truncated, no-payload or refusal",
                        TEXT_ARG(name));
        *(unsigned *)use->field |= 1u << reason;
        rest += name.length;
        if (!*rest)
            return true;
    }
}

static bool set_format(const OptionUse *use, Error *error) {
    static const char *const names[] = {
        [FORMAT_OBJECT] = "object", [FORMAT_SCHEMA] = "schema", [FORMAT_STRICT] = "strict"};
    int format =
        use->argument ? text_index(text_of(use->argument), names, COUNT_OF(names)) : FORMAT_SCHEMA;
    if (format < 0)
        return fail(error, "\"%s\" is not schema, strict or object", use->argument);
    *(ResponseFormat *)use->field = (ResponseFormat)format;
    return true;
}

static bool set_timeout(const OptionUse *use, Error *error) {
    Text text = {use->argument, strlen(use->argument)};
    int64_t *milliseconds = use->field;
    if (number_is_valid(text)) {
        Number seconds = number_parse(text);
        seconds.exponent += 3;
        if (number_to_int64(&seconds, milliseconds) && *milliseconds > 0 &&
            *milliseconds <= INT32_MAX)
            return true;
    }
    return fail(error, "\"%s\" is not a number of seconds, such as 30 or 0.5", use->argument);
}

#define FIELD(name) offsetof(RetryOptions, name)

static const Option ways[] = {
    {"endpoint", 0, "URL", "call this server, such as http://localhost:8000/v1", option_string,
     FIELD(calls.endpoint)},
    {"command", 0, "CMD",
     "run this shell command, which reads requests and prints results, as lines of a batch",
     option_string, FIELD(calls.command)},
    {"write-batch", 0, "FILE", "only write the requests to FILE, for you to submit as a batch",
     option_string, FIELD(calls.write_batch)},
    {"read-batch", 0, "FILE", "take the answers from FILE, that batch's results", option_string,
     FIELD(calls.read_batch)},
    {"api", 0, "NAME",
     "write requests for this API: chat (OpenAI's, the default), responses, anthropic or gemini",
     set_api, FIELD(request)},
    {"journal", 0, "FILE",
     "keep each answer in FILE as it arrives, and make no call whose answer is there; to resume, "
     "run the same command again",
     option_string, FIELD(calls.journal)},
    {"dry-run", 0, NULL, "show the requests on standard output, and send none", option_flag,
     FIELD(dry_run)},
    {"api-key-env", 0, "NAME",
     "read the API key from this environment variable (default OPENAI_API_KEY, or that of the "
     "--api)",
     option_string, FIELD(calls.key_variable)},
    {"timeout", 0, "SECONDS", "give up on a call after this long (default 600)", set_timeout,
     FIELD(calls.timeout_ms)},
    {"transport-retries", 0, "N", "send a failed call again up to N times (default 2)",
     option_count, FIELD(calls.transport_retries)},
    {0},
};

static const Option requests[] = {
    {"model", 0, "NAME", "ask this model", option_string, FIELD(request.model)},
    {"prompt", 0, "FILE", "word the request for a correction as in FILE", option_string,
     FIELD(request.prompt)},
    {"temperature", 0, "T",
     "ask for this temperature (default: the original's, or 0); none sends none", set_temperature,
     FIELD(request.temperature)},
    {"max-tokens", 0, "N",
     "allow N tokens for an answer; raise it to retry answers that were cut off", option_positive,
     FIELD(request.max_tokens)},
    {"max-tokens-name", 0, "NAME", "send that limit under this name, such as max_completion_tokens",
     option_string, FIELD(request.max_tokens_name)},
    {"response-format", 0, "[=KIND]",
     "ask the server to hold the model to a format: schema (the default), strict or object",
     set_format, FIELD(request.format)},
    {"resend", 0, "REASON,...",
     "make the original request again for these letters, if the first answer is no basis for a "
     "correction",
     set_resend, FIELD(resent), .repeatable = true},
    {0},
};

static const Option limits[] = {
    {"keep", 0, "POINTER", "refuse an answer that changes this member, even if it had an error",
     option_pointers, FIELD(kept), .repeatable = true},
    {"free", 0, "POINTER", "let an answer change this member, such as free text", option_pointers,
     FIELD(freed), .repeatable = true},
    {"retries", 0, "N", "ask at most N times for each letter, counting earlier runs (default 1)",
     option_count, FIELD(retries)},
    {"max-calls", 0, "N", "make at most N calls in this run", option_count, FIELD(calls.max_calls)},
    {"max-spend-tokens", 0, "N", "start no more calls once this run has used N tokens",
     option_count, FIELD(calls.max_spend_tokens)},
    {"force", 0, NULL,
     "retry even if a check that the letters were made with, such as --rules, is now left out",
     option_flag, FIELD(force)},
    {0},
};

static bool check_way(const RetryOptions *options, const ContractOptions *contract, Error *error) {
    const CallOptions *calls = &options->calls;
    int count = !!calls->endpoint + !!calls->command + !!calls->write_batch + !!calls->read_batch;
    if (count > 1 || (!count && !options->dry_run))
        return fail(error, "give one way to reach the model: --endpoint URL, --command CMD, "
                           "--write-batch FILE or --read-batch FILE");
    bool is_in_url = options->request.api->model_path;
    if (!options->request.model && calls->endpoint && (is_in_url || !contract->requests))
        return fail(error, "--endpoint needs --model");
    if (!options->request.model && calls->write_batch && !is_in_url && !contract->requests)
        return fail(error, "--write-batch needs --model");
    if (calls->journal && (calls->write_batch || calls->read_batch))
        return fail(error, "a batch's results are kept in its own file, so it needs no --journal");
    return calls->max_spend_tokens == UINT64_MAX || !(calls->write_batch || calls->read_batch) ||
           fail(error, "a batch is paid for as a whole, so --max-spend-tokens cannot limit it; "
                       "--max-calls can");
}

static bool check_settings(const RetryOptions *options, const ContractOptions *contract,
                           Error *error) {
    if (options->streams.emit == EMIT_LINE)
        return fail(error, "--emit line would write the line that failed, not the new answer");
    if (options->streams.jobs > MOST_JOBS)
        return fail(error, "--jobs can be at most %d", MOST_JOBS);
    if (options->request.format > FORMAT_OBJECT && !contract->schema.location)
        return fail(error, "--response-format needs --schema, unless it is =object");
    if (options->request.format == FORMAT_OBJECT && options->request.api->needs_schema)
        return fail(error, "the %s API has no --response-format=object",
                    options->request.api->name);
    if (options->resent && !contract->requests)
        return fail(error, "--resend needs the original requests, with --requests");
    return check_way(options, contract, error);
}

static bool parse_settings(RetryOptions *options, ContractOptions *contract, int argc, char **argv,
                           Arena *arena, Error *error) {
    OptionGroup groups[] = {{"How to reach the model", ways, options},
                            {"What to ask", requests, options},
                            {"Limits", limits, options},
                            contract_option_group(contract),
                            framing_option_group(&contract->framing),
                            stream_option_group(&options->streams)};
    CommandLine command = {
        .name = "jlsift-retry",
        .usage = "[OPTION]... [FILE]...",
        .about = "Ask a language model to correct the bad answers that jlsift saved as letters.\n"
                 "Each new answer is checked, and refused if it changes more than was wrong.\n"
                 "With no FILE, or -, read the letters from standard input.",
        .footer =
            "Here --jobs is the number of calls at once (default 8).\n\n"
            "Exit status: 0 if every letter was recovered or saved; 1 if some were not saved,\n"
            "or more than --max-bad are left; 2 if the run did not finish; 3 if an input was\n"
            "damaged or a call failed.\n\n"
            "Example:\n"
            "  jlsift-retry -s schema.json --endpoint http://localhost:8000/v1 --model m \\\n"
            "      -r left.jsonl -d left.jsonl rejected.jsonl >recovered.jsonl\n\n"
            "The manual is jlsift-retry(1).",
        .groups = groups,
        .group_count = COUNT_OF(groups),
    };
    return options_parse(&command, argc, argv, &options->inputs, arena, error) &&
           check_settings(options, contract, error);
}

/* The journal must outlive whatever a run replaces, and is no input. */
static bool check_journal(const RetryOptions *options, const FileList *outputs, Error *error) {
    const char *journal = options->calls.journal;
    bool is_output = output_same_file(journal, "-");
    for (size_t i = 0; i < outputs->count; i++)
        is_output |= output_same_file(journal, outputs->paths[i]);
    return is_output ? fail(error, "--journal needs a file of its own")
                     : output_check_not_input(journal, &options->inputs, error);
}

static Status run(int argc, char **argv, Arena *arena, Error *error) {
    ContractOptions contract_options = {.log = stderr_log, .cancel = signals_token()};
    RetryOptions options = {
        .streams = {.jobs = DEFAULT_JOBS, .cancel = signals_token()},
        .request.api = &api_chat,
        .calls = {.timeout_ms = DEFAULT_TIMEOUT_MS,
                  .transport_retries = 2,
                  .max_calls = UINT64_MAX,
                  .max_spend_tokens = UINT64_MAX},
        .retries = 1,
    };
    if (!parse_settings(&options, &contract_options, argc, argv, arena, error))
        return STATUS_FAILED;
    FileList outputs = routes_outputs(&options.streams, arena);
    if (options.calls.write_batch)
        file_list_add(&outputs, options.calls.write_batch, arena);
    if (options.calls.journal && !check_journal(&options, &outputs, error))
        return STATUS_FAILED;
    if (options.calls.journal)
        file_list_add(&outputs, options.calls.journal, arena);
    InputFiles inputs;
    if (!folders_expand(&options.inputs, &outputs, &inputs, arena, error))
        return STATUS_FAILED;
    options.inputs = inputs.files;
    contract_options.redact = options.streams.redact;
    bool only_writes_requests = options.dry_run || options.calls.write_batch;
    if (!only_writes_requests)
        stale_summary_replace(&options.streams, "jlsift-retry", &options.inputs);
    Contract *contract = contract_load(&contract_options, error);
    if (!contract)
        return STATUS_FAILED;
    AnswerChecker checker;
    Status status = STATUS_FAILED;
    if (checker_open(&checker, &options, contract, error))
        status =
            only_writes_requests ? retry_write_batch(&checker, error) : retry_run(&checker, error);
    checker_close(&checker);
    contract_free(contract);
    return status;
}

int main(int argc, char **argv) {
    return program_run(run, argc, argv);
}
