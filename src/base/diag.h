/* Errors, warnings and exit statuses.
 *
 * A function that can fail takes an `Error *` last, and returns false or NULL after filling it.
 * Only a program's top level prints it. A bad record is not an error: see record/finding.h. */
#ifndef JLSIFT_BASE_DIAG_H
#define JLSIFT_BASE_DIAG_H

#include "base/text.h"

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

typedef enum {
    STATUS_OK = 0,
    STATUS_BAD_LINES = 1, /* finished, but lines had no stream or a threshold was passed */
    STATUS_FAILED = 2,    /* did not finish */
    STATUS_DEGRADED = 3,  /* finished, but an input or a service let it down */
} Status;

typedef enum {
    ERROR_OTHER,       /* a wrong option, or an input that breaks its format */
    ERROR_OPTION,      /* a wrong option that is found only while a file is loaded */
    ERROR_SYSTEM,      /* a system call failed */
    ERROR_UNREADABLE,  /* a file that had to be read whole is missing or damaged */
    ERROR_SCHEMA,      /* the schema has a mistake */
    ERROR_RULES,       /* the rules file or a table has one */
    ERROR_BROKEN_PIPE, /* the reader of standard output or standard error has gone */
} ErrorCode;

typedef struct {
    ErrorCode code;
    char message[2048];
} Error;

/* Sets the message, with ERROR_OTHER. Returns false, for `return fail(error, ...)`. */
bool fail(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* As `fail`, with ERROR_SYSTEM, and followed by ": " and what errno says. */
bool fail_errno(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts a place and ": " before the message that is already there. Returns false. */
bool fail_within(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives an error that has been set a more exact code, unless it is ERROR_UNREADABLE or
 * ERROR_OPTION. Returns false. */
bool fail_as(Error *error, ErrorCode code);

/* Where the judge and all below it send their warnings. The message lasts only for the call. */
typedef struct {
    void (*write)(void *context, bool is_warning, const char *message); /* NULL drops them */
    void *context;
} Log;

void log_say(const Log *log, const char *format, ...) PRINTF_LIKE(2, 3);
void log_warn(const Log *log, const char *format, ...) PRINTF_LIKE(2, 3);

/* The rest is for the programs. */

/* Prints "PROGRAM: message" on stderr. Control codes other than newlines are escaped. */
extern const Log stderr_log;
#define diag_say(...) log_say(&stderr_log, __VA_ARGS__)
#define diag_warn(...) log_warn(&stderr_log, __VA_ARGS__)

/* Writes text to stderr as it is; the caller has made it safe for a terminal. If it fails, errno
 * says why. */
bool diag_write(Text text);

#endif
