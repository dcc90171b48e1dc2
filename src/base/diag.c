#include "base/diag.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/terminal.h"

static void append(Error *error, const char *cause) {
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %s", cause);
}

static PRINTF_LIKE(3, 0) void set(Error *error, ErrorCode code, const char *format,
                                  va_list arguments) {
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
}

bool fail(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set(error, ERROR_OTHER, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_errno(Error *error, const char *format, ...) {
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    set(error, ERROR_SYSTEM, format, arguments);
    va_end(arguments);
    append(error, strerror(cause));
    return false;
}

bool fail_within(Error *error, const char *format, ...) {
    Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    set(error, cause.code, format, arguments);
    va_end(arguments);
    append(error, cause.message);
    return false;
}

bool fail_as(Error *error, ErrorCode code) {
    if (error->code != ERROR_UNREADABLE && error->code != ERROR_OPTION)
        error->code = code;
    return false;
}

static PRINTF_LIKE(3, 0) void send(const Log *log, bool is_warning, const char *format,
                                   va_list arguments) {
    Buffer message = {0};
    buffer_vprintf(&message, format, arguments);
    if (log->write)
        log->write(log->context, is_warning, message.data);
    buffer_free(&message);
}

void log_say(const Log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send(log, false, format, arguments);
    va_end(arguments);
}

void log_warn(const Log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send(log, true, format, arguments);
    va_end(arguments);
}

static void write_to_stderr(void *context, bool is_warning, const char *message) {
    (void)context;
    Buffer shown = {0};
    buffer_printf(&shown, "%s: %s", program_invocation_short_name, is_warning ? "warning: " : "");
    terminal_add_lines(&shown, text_of(message));
    buffer_add_byte(&shown, '\n');
    diag_write(buffer_text(&shown));
    buffer_free(&shown);
}

const Log stderr_log = {write_to_stderr};

bool diag_write(Text text) {
    return text.length == 0 || fwrite(text.data, 1, text.length, stderr) == text.length;
}
