#include "rules/command.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "io/coprocess.h"
#include "io/path.h"
#include "json/parse.h"
#include "json/pointer.h"
#include "json/write.h"

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    EXIT_WAIT_MS = 2000,
    LONGEST_ANSWER = 1 << 20,
    LONGEST_MESSAGE = 4096,
};

struct Command {
    Text name;
    CoprocessOptions options;
    const char *program_path; /* if its name is taken from the rules file's folder */
    int timeout_ms;
    Outages *outages;

    pthread_mutex_t lock; /* of the rest */
    Coprocess *process;   /* NULL after a failure */
    Backoff backoff;
    const char *outage; /* the last failure */
    Buffer question;
    Arena answer;
    JsonParser *parser;
};

Command *command_read(Spec *spec, const Json *object, Text name, Outages *outages) {
    int timeout_ms = DEFAULT_TIMEOUT_MS;
    if (!spec_require(spec, object, "command") ||
        !spec_seconds(spec, object, "timeout", 1, &timeout_ms))
        return NULL;
    const Json *words = json_get(object, "command");
    char **arguments = ARENA_ARRAY(spec->arena, char *, words->length + 1);
    size_t count = 0;
    JSON_EACH_ELEMENT (word, words) {
        arguments[count] = (char *)spec_string(spec, word);
        if (!arguments[count++])
            return NULL;
    }
    Command *command = NEW(Command);
    *command =
        (Command){.name = name,
                  .options = {arguments, file_beside(spec->path, TEXT("."), spec->arena),
                              LONGEST_ANSWER, spec->cancel},
                  .program_path = file_beside(spec->path, text_of(arguments[0]), spec->arena),
                  .timeout_ms = timeout_ms,
                  .outages = outages,
                  .parser = json_parser_new(JSON_DEFAULT_DEPTH)};
    pthread_mutex_init(&command->lock, NULL);
    return command;
}

/* Why a program that is there, or seems to be, cannot be started; or NULL. */
static const char *likely_cause(const Command *command, int cause) {
    const char *program = command->options.arguments[0];
    if (cause == ENOEXEC)
        return "a script needs a first line such as #!/bin/sh";
    if (cause == ENOENT && strchr(program, '/') && access(command->program_path, F_OK) == 0)
        return "its #! line names a program that is missing, or ends in CRLF";
    if (cause == ENOENT && strchr(program, ' '))
        return "there is no shell, so give each argument a string of its own";
    if (cause == ENOENT && access(command->program_path, F_OK) == 0)
        return "a program beside the rules file needs ./ before its name";
    return NULL;
}

bool command_start(Command *command, Error *error) {
    command->process = coprocess_start(&command->options, error);
    const char *advice = command->process ? NULL : likely_cause(command, errno);
    if (advice) {
        Error plain = *error;
        fail(error, "%s; %s", plain.message, advice);
    }
    return command->process;
}

void command_free(Command *command) {
    if (!command)
        return;
    coprocess_end(command->process, EXIT_WAIT_MS);
    pthread_mutex_destroy(&command->lock);
    buffer_free(&command->question);
    arena_free(&command->answer);
    json_parser_free(command->parser);
    free(command);
}

static void send_question(Command *command, const CommandQuestion *question) {
    Json null = json_scalar(JSON_NULL, NO_TEXT);
    Buffer *out = &command->question;
    buffer_clear(out);
    buffer_add_byte(out, '{');
    json_put_value(out, "value", question->value);
    json_put_value(out, "line", question->line ? question->line : &null);
    json_put_value(out, "request", question->request);
    buffer_add_byte(out, '}');
    coprocess_send(command->process, buffer_text(out));
}

static bool read_answer(Command *command, Text line, CommandAnswer *answer, Arena *arena,
                        Error *error) {
    arena_reset(&command->answer);
    JsonResult parsed = json_parse(command->parser, text_skip_bom(line), &command->answer);
    const Json *ok = json_get(parsed.value, "ok");
    if (!json_is(ok, JSON_BOOLEAN) || parsed.has_duplicate_keys)
        return fail(error, "answered something other than {\"ok\":true} or {\"ok\":false}");
    answer->ok = json_is_true(ok);
    Text message = json_string(json_get(parsed.value, "message"));
    Text path = json_string(json_get(parsed.value, "path"));
    if (!answer->ok && message.length)
        answer->message = arena_copy(arena, text_clip(message, LONGEST_MESSAGE));
    if (!answer->ok && path.data && !pointer_check(path, error))
        return fail(error, "answered with a \"path\" that is no JSON Pointer");
    if (!answer->ok && path.data)
        answer->path = arena_copy(arena, path);
    return true;
}

/* Output that no question is waiting for would pass for the next answer. */
static bool check_silent(Command *command, Error *error) {
    return !coprocess_has_output(command->process) ||
           fail(error, "wrote more lines than it was asked for");
}

static bool exchange(Command *command, const CommandQuestion *question, CommandAnswer *answer,
                     Arena *arena, Error *error) {
    if (!check_silent(command, error))
        return false;
    send_question(command, question);
    Text line;
    int64_t deadline_ms = clock_elapsed_ms() + command->timeout_ms;
    CoprocessResult result = coprocess_receive(command->process, deadline_ms, &line, error);
    if (result == COPROCESS_NOTHING && cancel_requested(command->options.cancel))
        return fail(error, "had not answered when the run was stopped");
    if (result == COPROCESS_NOTHING)
        return fail(error, "gave no answer within %g s; does it flush each line?",
                    command->timeout_ms / 1000.0);
    return result == COPROCESS_LINE && read_answer(command, line, answer, arena, error) &&
           check_silent(command, error);
}

/* Ending the process is what keeps a late answer from being taken for the next record's. */
static void give_up(Command *command, int64_t began_ms, const Error *cause) {
    Error error;
    fail(&error, "rule %.*s: %s%s", TEXT_ARG(command->name), command->process ? "the command " : "",
         cause->message);
    coprocess_end(command->process, 0);
    command->process = NULL;
    command->outage = outages_keep(command->outages, &error);
    backoff_fail(&command->backoff, began_ms, clock_elapsed_ms());
}

static CommandAnswer ask_locked(Command *command, const CommandQuestion *question, Arena *arena) {
    int64_t began_ms = clock_elapsed_ms();
    CommandAnswer answer = {0};
    Error error;
    if (command->process || (backoff_allows(&command->backoff, began_ms) &&
                             !cancel_requested(command->options.cancel))) {
        if ((command->process || command_start(command, &error)) &&
            exchange(command, question, &answer, arena, &error)) {
            command->backoff = (Backoff){0};
            return answer;
        }
        give_up(command, began_ms, &error);
    }
    return (CommandAnswer){.outage = command->outage};
}

CommandAnswer command_ask(Command *command, const CommandQuestion *question, Arena *arena) {
    pthread_mutex_lock(&command->lock);
    CommandAnswer answer = ask_locked(command, question, arena);
    pthread_mutex_unlock(&command->lock);
    return answer;
}
