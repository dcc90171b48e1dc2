/* jlsift-retry. src/retry/retry.h is the map of what it calls. */
#include "base/signals.h"
#include "cli/groups.h"
#include "cli/program.h"
#include "retry/retry.h"
#include "json/number.h"
#include "json/pointer.h"

enum { DEFAULT_JOBS = 8, MOST_JOBS = 512, DEFAULT_TIMEOUT_MS = 600000 };

static bool set_temperature(const OptionUse *use, Error *error) {
    Text text = {use->argument, strlen(use->argument)};
    bool none = text_is(text, "none");
    *(Text *)use->field = none ? NO_TEXT : text;
    return none || (number_is_valid(text) && text.data[0] != '-') ||
           fail(error, "\"%s\" is neither a number such as 0.2, nor none", use->argument);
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

static bool set_keep(const OptionUse *use, Error *error) {
    text_list_add(use->field, text_of(use->argument), use->arena);
    return pointer_check(text_of(use->argument), error);
}

#define FIELD(name) offsetof(RetryOptions, name)

static const Option ways[] = {
    {"endpoint", 0, "URL", "an OpenAI-compatible server, such as http://localhost:8000/v1",
     option_string, FIELD(calls.endpoint)},
    {"command", 0, "CMD", "a shell command that answers a batch's request lines", option_string,
     FIELD(calls.command)},
    {"write-batch", 0, "FILE", "write the requests for a batch API, and no streams", option_string,
     FIELD(calls.write_batch)},
    {"read-batch", 0, "FILE", "take the answers from that batch's results", option_string,
     FIELD(calls.read_batch)},
    {"dry-run", 0, NULL, "show the requests on standard output, and send none", option_flag,
     FIELD(dry_run)},
    {"api-key-env", 0, "NAME", "the variable that holds the key (" DEFAULT_KEY_VARIABLE ")",
     option_string, FIELD(calls.key_variable)},
    {"timeout", 0, "SECONDS", "for one call (600)", set_timeout, FIELD(calls.timeout_ms)},
    {"transport-retries", 0, "N", "how often a call that failed is sent again (2)", option_count,
     FIELD(calls.transport_retries)},
    {0},
};

static const Option requests[] = {
    {"model", 0, "NAME", "the model to ask", option_string, FIELD(chat.model)},
    {"prompt", 0, "FILE", "the wording of the feedback", option_string, FIELD(chat.prompt)},
    {"temperature", 0, "T", "a number (0), or none to leave it out", set_temperature,
     FIELD(chat.temperature)},
    {"max-tokens", 0, "N", "the limit on an answer; a larger one lets cut answers be asked again",
     option_positive, FIELD(chat.max_tokens)},
    {"max-tokens-name", 0, "NAME", "its name in a request, such as max_completion_tokens",
     option_string, FIELD(chat.max_tokens_name)},
    {"response-format", 0, "[=KIND]", "ask for constrained decoding: schema, strict or object",
     set_format, FIELD(chat.format)},
    {0},
};

static const Option limits[] = {
    {"keep", 0, "POINTER", "a member that must not change, even if an error names it", set_keep,
     FIELD(kept), .repeatable = true},
    {"retries", 0, "N", "answers for a letter after its first, over all runs (1)", option_count,
     FIELD(retries)},
    {"max-calls", 0, "N", "calls in this run", option_count, FIELD(calls.max_calls)},
    {"max-spend-tokens", 0, "N", "start no call once this run has spent so many", option_count,
     FIELD(calls.max_spend_tokens)},
    {"force", 0, NULL, "take letters even without a check that they had", option_flag,
     FIELD(force)},
    {0},
};

static bool check_way(const RetryOptions *options, const ContractOptions *contract, Error *error) {
    const CallOptions *calls = &options->calls;
    int count = !!calls->endpoint + !!calls->command + !!calls->write_batch + !!calls->read_batch;
    if (count > 1 || (!count && !options->dry_run))
        return fail(error, "give one way to the model: --endpoint URL, --command CMD, "
                           "--write-batch FILE or --read-batch FILE");
    if (!options->chat.model && (calls->endpoint || (calls->write_batch && !contract->requests)))
        return fail(error, "%s needs --model", calls->endpoint ? "--endpoint" : "--write-batch");
    return calls->max_spend_tokens == UINT64_MAX || !(calls->write_batch || calls->read_batch) ||
           fail(error, "a batch is paid for as a whole, so --max-spend-tokens cannot limit it; "
                       "--max-calls can");
}

static bool check_settings(const RetryOptions *options, const ContractOptions *contract,
                           Error *error) {
    if (options->streams.emit == EMIT_LINE)
        return fail(error, "--emit line would give out the line that failed, not the answer");
    if (options->streams.jobs > MOST_JOBS)
        return fail(error, "--jobs can be at most %d", MOST_JOBS);
    if (options->chat.format > FORMAT_OBJECT && !contract->schema.location)
        return fail(error, "--response-format needs --schema, unless it is =object");
    return check_way(options, contract, error);
}

static bool parse_settings(RetryOptions *options, ContractOptions *contract, int argc, char **argv,
                           Arena *arena, Error *error) {
    OptionGroup groups[] = {{"Ways to the model", ways, options},
                            {"Requests", requests, options},
                            {"Guard and budget", limits, options},
                            contract_option_group(contract),
                            stream_option_group(&options->streams)};
    CommandLine command = {
        .name = "jlsift-retry",
        .usage = "[OPTION]... [FILE]...",
        .about = "Ask a model to mend the letters of jlsift, and refuse answers that change their\n"
                 "meaning. With no FILE, or for -, read standard input.",
        .footer = "Here --jobs is the number of calls at once (8).\n\n"
                  "Exit status: 0 every letter went to a stream; 1 some had none, or passed\n"
                  "--max-bad; 2 it did not finish; 3 an input was damaged or a call failed.\n\n"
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

static Status run(int argc, char **argv, Arena *arena, Error *error) {
    ContractOptions contract_options = {.log = stderr_log, .cancel = signals_token()};
    RetryOptions options = {
        .streams = {.jobs = DEFAULT_JOBS, .cancel = signals_token()},
        .chat.temperature = TEXT("0"),
        .calls = {.timeout_ms = DEFAULT_TIMEOUT_MS,
                  .transport_retries = 2,
                  .max_calls = UINT64_MAX,
                  .max_spend_tokens = UINT64_MAX},
        .retries = 1,
    };
    if (!parse_settings(&options, &contract_options, argc, argv, arena, error))
        return STATUS_FAILED;
    Contract *contract = contract_load(&contract_options, error);
    if (!contract)
        return STATUS_FAILED;
    AnswerChecker checker;
    Status status = STATUS_FAILED;
    if (checker_open(&checker, &options, contract, error))
        status = options.dry_run || options.calls.write_batch ? retry_write_batch(&checker, error)
                                                              : retry_run(&checker, error);
    checker_close(&checker);
    contract_free(contract);
    return status;
}

int main(int argc, char **argv) {
    return program_run(run, argc, argv);
}
