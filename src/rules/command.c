#include "rules/command.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/recovery.h"
#include "io/coprocess.h"
#include "io/path.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/pointer.h"
#include "json/write.h"

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    EXIT_WAIT_MS = 2000,
    LONGEST_ANSWER = 1 << 20,
    LONGEST_MESSAGE = 4096,
};

/* How long a command that has never answered may go on dying before it counts as down. */
enum {
    FEWEST_EARLY_DEATHS = 32,
    MOST_EARLY_DEATHS = 256,
    MOST_EARLY_WASTE_MS = 10000,
    START_CHECK_MS = 200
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
    const char *outage;             /* the last failure */
    uint64_t sequence;              /* of the last question */
    bool timed_out;                 /* the last failure was that */
    bool answered_unnumbered;       /* without a jlsift_seq, which would have shown a shift */
    bool is_in_doubt;               /* it has also written what nobody asked for */
    bool starts_well;               /* it has been seen to wait for a question */
    Buffer question, last_answered; /* without their sequence numbers and closing braces */
    Arena answer;
    JsonParser *parser;
};

static void release(void *command) {
    command_free(command);
}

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
    recovery_note(command, release);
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
    buffer_free(&command->last_answered);
    arena_free(&command->answer);
    json_parser_free(command->parser);
    free(command);
}

static void write_question(Command *command, const CommandQuestion *question) {
    Json null = json_scalar(JSON_NULL, NO_TEXT);
    Buffer *out = &command->question;
    buffer_clear(out);
    buffer_add_byte(out, '{');
    json_put_value(out, "value", question->value);
    json_put_value(out, "line", question->line ? question->line : &null);
    json_put_value(out, "request", question->request);
}

static void send_question(Command *command, Buffer *question) {
    size_t length = question->length;
    json_put_count(question, "jlsift_seq", ++command->sequence);
    buffer_add_byte(question, '}');
    coprocess_send(command->process, buffer_text(question));
    question->length = length;
}

static bool is_for_last_question(const Command *command, const Json *answer) {
    const Json *echoed = json_get(answer, "jlsift_seq");
    if (!echoed)
        return true;
    Number number = json_is(echoed, JSON_NUMBER) ? number_parse(json_text(echoed)) : number_of(0);
    int64_t sequence;
    return number_to_int64(&number, &sequence) && (uint64_t)sequence == command->sequence;
}

static bool add_path(const Json *path, CommandAnswer *answer, Arena *arena, Error *error) {
    if (path->type != JSON_STRING || !pointer_check(json_text(path), error))
        return fail(error, "answered with a \"path\" that is no JSON Pointer");
    *ARENA_PUSH(arena, answer->paths.items, answer->paths.count) =
        arena_copy(arena, json_text(path));
    return true;
}

static bool read_paths(const Json *paths, CommandAnswer *answer, Arena *arena, Error *error) {
    if (!json_is(paths, JSON_ARRAY))
        return !json_is(paths, JSON_STRING) || add_path(paths, answer, arena, error);
    JSON_EACH_ELEMENT (path, paths)
        if (!add_path(path, answer, arena, error))
            return false;
    return true;
}

static bool read_answer(Command *command, Text line, CommandAnswer *answer, Arena *arena,
                        Error *error) {
    arena_reset(&command->answer);
    JsonResult parsed = json_parse(command->parser, text_skip_bom(line), &command->answer);
    const Json *ok = json_get(parsed.value, "ok");
    if (!json_is(ok, JSON_BOOLEAN) || parsed.has_duplicate_keys)
        return fail(error, "answered something other than {\"ok\":true} or {\"ok\":false}");
    if (!is_for_last_question(command, parsed.value))
        return fail(
            error, "answered with a \"jlsift_seq\" that is not the number of this line's question");
    command->answered_unnumbered |= !json_get(parsed.value, "jlsift_seq");
    answer->ok = json_is_true(ok);
    Text message = json_string(json_get(parsed.value, "message"));
    if (!answer->ok && message.length)
        answer->message = arena_copy(arena, text_clip(message, LONGEST_MESSAGE));
    return answer->ok || read_paths(json_get(parsed.value, "path"), answer, arena, error);
}

/* Output that no question is waiting for would pass for the next answer. */
static bool check_silent(Command *command, Error *error) {
    if (!coprocess_has_output(command->process))
        return true;
    command->is_in_doubt |= command->answered_unnumbered;
    return fail(error, "wrote more lines than it was asked for");
}

static bool exchange(Command *command, Buffer *question, CommandAnswer *answer, Arena *arena,
                     Error *error) {
    if (!check_silent(command, error))
        return false;
    send_question(command, question);
    Text line;
    int64_t deadline_ms = clock_elapsed_ms() + command->timeout_ms;
    CoprocessResult result = coprocess_receive(command->process, deadline_ms, &line, error);
    command->timed_out = result == COPROCESS_NOTHING;
    if (result == COPROCESS_NOTHING && cancel_requested(command->options.cancel))
        return fail(error, "had not answered when the run was stopped");
    if (result == COPROCESS_NOTHING)
        return fail(error, "gave no answer within %g s; does it flush each line?",
                    command->timeout_ms / 1000.0);
    return result == COPROCESS_LINE && read_answer(command, line, answer, arena, error) &&
           check_silent(command, error);
}

/* Ending the process is what keeps a late answer from being taken for the next record's. */
static void end_process(Command *command) {
    coprocess_end(command->process, 0);
    command->process = NULL;
}

static bool try_asking(Command *command, Buffer *question, CommandAnswer *answer, Arena *arena,
                       Error *error) {
    return (command->process || command_start(command, error)) &&
           exchange(command, question, answer, arena, error);
}

static bool stays_up_unasked(Command *command) {
    Error unused;
    Text line;
    return command_start(command, &unused) &&
           coprocess_receive(command->process, clock_elapsed_ms() + START_CHECK_MS, &line,
                             &unused) == COPROCESS_NOTHING;
}

/* After several failures in a row: whether the lines are at fault, and not the command. A question
 * that it has answered before can tell. Without one, it is given more lines while those are cheap.
 */
static bool lines_are_at_fault(Command *command, Arena *arena) {
    Backoff *backoff = &command->backoff;
    if (command->last_answered.length) {
        if (!try_asking(command, &command->last_answered, &(CommandAnswer){0}, arena, &(Error){0}))
            return false;
        *backoff = (Backoff){0};
        return true;
    }
    if (command->timed_out || backoff->failures >= MOST_EARLY_DEATHS ||
        (backoff->failures >= FEWEST_EARLY_DEATHS && backoff->wasted_ms >= MOST_EARLY_WASTE_MS))
        return false;
    command->starts_well = command->starts_well || stays_up_unasked(command);
    if (command->starts_well)
        backoff->resume_ms = backoff->pause_ms = 0;
    return command->starts_well;
}

static void note_failure(Command *command, int64_t began_ms, const Error *cause, Arena *arena) {
    Error error;
    fail(&error, "rule %.*s: %s%s", TEXT_ARG(command->name), command->process ? "the command " : "",
         cause->message);
    end_process(command);
    command->outage = outages_keep(command->outages, &error);
    int64_t now_ms = clock_elapsed_ms();
    backoff_fail(&command->backoff, began_ms, now_ms);
    if (backoff_allows(&command->backoff, now_ms) || cancel_requested(command->options.cancel) ||
        lines_are_at_fault(command, arena))
        return;
    end_process(command);
    command->backoff.resume_ms += clock_elapsed_ms() - now_ms;
}

static CommandAnswer ask_locked(Command *command, const CommandQuestion *question, Arena *arena) {
    int64_t began_ms = clock_elapsed_ms();
    if (!command->process &&
        (!backoff_allows(&command->backoff, began_ms) || cancel_requested(command->options.cancel)))
        return (CommandAnswer){.outage = command->outage};
    CommandAnswer answer = {0};
    Error error;
    write_question(command, question);
    if (!try_asking(command, &command->question, &answer, arena, &error)) {
        note_failure(command, began_ms, &error, arena);
        return (CommandAnswer){.outage = command->outage};
    }
    command->backoff = (Backoff){0};
    Buffer spare = command->last_answered;
    command->last_answered = command->question;
    command->question = spare;
    return answer;
}

bool command_finish(Command *command, Error *error) {
    command->is_in_doubt |=
        !coprocess_end(command->process, EXIT_WAIT_MS) && command->answered_unnumbered;
    command->process = NULL;
    return !command->is_in_doubt ||
           fail(error,
                "rule %.*s: the command wrote more lines than it was asked for, so its verdicts "
                "may belong to other lines; have it echo \"jlsift_seq\"",
                TEXT_ARG(command->name));
}

void command_list_files(const Command *command, const char *rules_path, FileList *files,
                        Arena *arena) {
    for (char *const *word = command->options.arguments; *word; word++) {
        const char *path = file_beside(rules_path, text_of(*word), arena);
        struct stat status;
        if (!text_starts_with(text_of(path), TEXT("/dev/")) && stat(path, &status) == 0 &&
            S_ISREG(status.st_mode))
            file_list_add(files, path, arena);
    }
}

/* The process may owe an answer, which must not pass for the next record's. */
static void abandon(void *context) {
    Command *command = context;
    end_process(command);
    command->outage = "a command was ended when memory ran out";
    pthread_mutex_unlock(&command->lock);
}

CommandAnswer command_ask(Command *command, const CommandQuestion *question, Arena *arena) {
    pthread_mutex_lock(&command->lock);
    recovery_enter_shared(command, abandon);
    CommandAnswer answer = ask_locked(command, question, arena);
    recovery_leave_shared(command);
    pthread_mutex_unlock(&command->lock);
    return answer;
}
