/* A shell command that reads a batch's request lines, and answers each with a result line. */
#include "retry/transport.h"

#include "base/clock.h"
#include "base/memory.h"
#include "io/coprocess.h"
#include "json/parse.h"

enum { EXIT_WAIT_MS = 2000 };

typedef struct {
    Transport transport;
    const CallOptions *options;
    const Api *api;
    size_t longest;
    Coprocess *coprocess; /* NULL until it is needed, and after it has failed */
    Call **calls;         /* those not yet ended; the first `failed` went down with a command */
    size_t count, failed;
    bool failed_together;
    int64_t deadline_ms;
    JsonParser *parser;
    Arena scratch;
    Error failure;
} CommandTransport;

static void give_up(CommandTransport *command) {
    coprocess_end(command->coprocess, 0);
    command->coprocess = NULL;
    command->failed = command->count;
    command->failed_together = command->count > 1;
}

/* A command may answer one call at a time, so the limit counts from its last answer. */
static void renew_deadline(CommandTransport *command) {
    command->deadline_ms = clock_elapsed_ms() + command->options->timeout_ms;
}

static bool start(CommandTransport *command) {
    char shell[] = "/bin/sh", flag[] = "-c";
    Buffer script = buffer_in(&command->scratch);
    buffer_printf(&script, "%s", command->options->command);
    char *arguments[] = {shell, flag, script.data, NULL};
    command->coprocess = coprocess_start(
        &(CoprocessOptions){.arguments = arguments, .longest_line = command->longest},
        &command->failure);
    return command->coprocess;
}

static void command_send(Transport *transport, Call *call) {
    CommandTransport *command = (CommandTransport *)transport;
    arena_reset(&command->scratch);
    if (command->count == command->failed)
        renew_deadline(command);
    command->calls = memory_resize(command->calls, command->count + 1, sizeof(Call *));
    command->calls[command->count++] = call;
    if (!command->coprocess && !start(command)) {
        give_up(command);
        return;
    }
    Buffer line = buffer_in(&command->scratch);
    api_write_batch_line(command->api, &line, call->id, call->body);
    coprocess_send(command->coprocess, buffer_text(&line));
}

static Call *take_call(CommandTransport *command, size_t index) {
    Call *call = command->calls[index];
    command->count--;
    memmove(command->calls + index, command->calls + index + 1,
            (command->count - index) * sizeof(Call *));
    return call;
}

/* An answer that is not JSON still shows whose it is, and so need fail no other call. */
static bool is_damaged_answer(Text line, const Call *call) {
    return text_starts_with(line, TEXT("{")) && text_find(line, call->id);
}

/* The call that a line answers, or NULL. */
static Call *take_answered(CommandTransport *command, Text line) {
    arena_reset(&command->scratch);
    const Json *result = json_parse(command->parser, line, &command->scratch).value;
    Text id = json_string(json_get(result, command->api->id_member));
    for (size_t i = 0; i < command->count; i++)
        if (result ? id.data && text_equal(command->calls[i]->id, id)
                   : is_damaged_answer(line, command->calls[i]))
            return take_call(command, i);
    if (result)
        fail(&command->failure, "wrote a line without the %s of a request",
             command->api->id_member);
    else
        fail(&command->failure, "wrote a line that is not JSON");
    return NULL;
}

static bool read_answer(CommandTransport *command, Response *response) {
    Text line;
    CoprocessResult result;
    do
        result = coprocess_receive(command->coprocess, 0, &line, &command->failure);
    while (result == COPROCESS_LINE && !text_trim(line).length);
    if (result == COPROCESS_LINE) {
        line = text_skip_bom(line);
        *response = (Response){.call = take_answered(command, line), .text = line};
        renew_deadline(command);
        if (response->call)
            return true;
    } else if (result == COPROCESS_NOTHING) {
        if (clock_elapsed_ms() < command->deadline_ms)
            return false;
        fail(&command->failure, "did not answer in time; it must flush each line that it writes");
    }
    give_up(command);
    return false;
}

static bool command_receive(Transport *transport, Response *response) {
    CommandTransport *command = (CommandTransport *)transport;
    if (command->count && !command->failed && read_answer(command, response))
        return true;
    if (!command->failed)
        return false;
    command->failed--;
    *response = (Response){.call = take_call(command, 0),
                           .failure = command->failure.message,
                           .is_shared = command->failed_together};
    return true;
}

static void command_wait(Transport *transport, const struct pollfd *watches, int timeout_ms) {
    CommandTransport *command = (CommandTransport *)transport;
    struct pollfd all[MOST_WATCHES + COPROCESS_WATCHES];
    memcpy(all, watches, MOST_WATCHES * sizeof *all);
    bool is_asked = command->count && command->coprocess;
    if (is_asked) {
        int64_t left = command->deadline_ms - clock_elapsed_ms();
        timeout_ms = left < 0 ? 0 : left < timeout_ms ? (int)left : timeout_ms;
        coprocess_watch(command->coprocess, all + MOST_WATCHES);
    }
    poll(all, is_asked ? COUNT_OF(all) : MOST_WATCHES, timeout_ms);
}

static void command_free(Transport *transport) {
    CommandTransport *command = (CommandTransport *)transport;
    coprocess_end(command->coprocess, command->count ? 0 : EXIT_WAIT_MS);
    json_parser_free(command->parser);
    arena_free(&command->scratch);
    free(command->calls);
    free(command);
}

Transport *command_open(const RetryOptions *options, size_t longest) {
    CommandTransport *command = NEW(CommandTransport);
    *command = (CommandTransport){
        .transport = {.name = "the command",
                      .is_live = true,
                      .send = command_send,
                      .receive = command_receive,
                      .wait = command_wait,
                      .free = command_free},
        .options = &options->calls,
        .api = options->request.api,
        .longest = longest,
        .parser = json_parser_new(JSON_DEEPEST),
    };
    return &command->transport;
}
