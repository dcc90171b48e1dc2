/* libjlsift: the verdicts of jlsift(1), for one text at a time. jlsift(3) is the manual.
 *
 * Options are compiled into a contract, which any number of threads may share. Each thread makes
 * a judge of its own, gives it a text, and reads the result from it.
 *
 * Every argument is copied, and may not be NULL unless that is said. Text that is returned belongs
 * to the handle, ends in a NUL, and lasts until the handle is next changed or freed. Where it
 * comes with a length, it may hold other NULs too; the pointer to the length may be NULL.
 *
 * A child of fork() may use what it inherits if no thread was in the library at the time, and the
 * contract has no command or database. Otherwise it must leave those handles alone.
 *
 * Later releases may add functions, options, statuses, reasons and members of records. They change
 * nothing that is here. */
#ifndef JLSIFT_H
#define JLSIFT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct jlsift_options jlsift_options;
typedef struct jlsift_contract jlsift_contract;
typedef struct jlsift_judge jlsift_judge;

/* Whether a call did its work. A bad text is no failure: it gets a verdict. Any status but
 * JLSIFT_OK is a failure, also one that is not listed here. */
typedef enum jlsift_status {
    JLSIFT_OK = 0,
    JLSIFT_NO_MEMORY = 1,
    JLSIFT_MISUSE = 2,     /* the call does not fit the judge's state, or an argument is wrong */
    JLSIFT_BAD_OPTION = 3, /* an unknown name, a wrong value, or options that do not go together */
    JLSIFT_UNREADABLE = 4, /* a file is missing or damaged, be it one that another names */
    JLSIFT_BAD_SCHEMA = 5,
    JLSIFT_BAD_RULES = 6
} jlsift_status;

typedef enum jlsift_verdict {
    JLSIFT_NO_VERDICT = 0, /* nothing has been judged, or the judge has since run out of memory */
    JLSIFT_ACCEPTED = 1,
    JLSIFT_REJECTED = 2,   /* it is JSON, and breaks the contract */
    JLSIFT_DEAD_LETTER = 3 /* it cannot be judged */
} jlsift_verdict;

/* The release of the library that is running, such as "1.0.0". */
const char *jlsift_version(void);

/*** Options: for one thread at a time ***/

/* NULL without memory. */
jlsift_options *jlsift_options_new(void);

/* Takes NULL, as do the other functions that free. */
void jlsift_options_free(jlsift_options *options);

/* Sets one of the contract options of jlsift(1) by its long name, such as "schema", "tag" or
 * "repair"; or one of those that jlsift(3) adds. `value` is NULL where the command line would give
 * none. Once a call on these options has failed, all later ones fail alike, so it is enough to
 * test the result of jlsift_contract_new. */
jlsift_status jlsift_options_set(jlsift_options *options, const char *name, const char *value);

/* Gives the contents of the file that the option "schema" or "rules" names, so that it need not
 * exist. Its name still appears in messages, tells JSON from YAML, and is where paths start. */
jlsift_status jlsift_options_set_text(jlsift_options *options, const char *name, const char *text,
                                      size_t length);

/* What went wrong, in the words of jlsift(1); or "". */
const char *jlsift_options_error(const jlsift_options *options);

/* The warnings of the last jlsift_contract_new, from index 0; NULL after the last. */
const char *jlsift_options_warning(const jlsift_options *options, size_t index);

/*** Contracts: for any number of threads at once ***/

/* Sets `*contract`, to NULL on failure. The options may then be freed. If they are NULL, as from a
 * jlsift_options_new that failed, this and the other functions on options report no memory. */
jlsift_status jlsift_contract_new(jlsift_options *options, jlsift_contract **contract);

/* Its judges must have been freed. */
void jlsift_contract_free(jlsift_contract *contract);

/*** Judges: for one thread at a time ***/

/* NULL without memory. A judge that later runs out of it loses its result, and can be used anew. */
jlsift_judge *jlsift_judge_new(jlsift_contract *contract);
void jlsift_judge_free(jlsift_judge *judge);

/* Says where the next text to be checked comes from, for its record. Otherwise, and for a `source`
 * of NULL or a `line` of 0, it has the option "source" and the contract's next number. */
jlsift_status jlsift_set_origin(jlsift_judge *judge, const char *source, uint64_t line,
                                uint64_t offset);

/* Judges any bytes: as one line, without its end; or, under the option "answers", as a model's
 * answer. `text` may be NULL, for none. The result takes the place of the last, so `text` must not
 * be one that this judge has returned. */
jlsift_status jlsift_check(jlsift_judge *judge, const char *text, size_t length);

/* Adds an error that a check of the caller's own has found in the value, and so rejects it. `path`
 * is a JSON Pointer to what a retry may change, or "". Misuse unless the last text was accepted
 * or failed the schema, and no feedback has been asked for since. */
jlsift_status jlsift_reject(jlsift_judge *judge, const char *rule, const char *path,
                            const char *message);

/*** The result ***/

jlsift_verdict jlsift_get_verdict(const jlsift_judge *judge);

/* As jlsift-record(5) spells it, such as "truncated". NULL if it is accepted, or has no verdict. */
const char *jlsift_get_reason(const jlsift_judge *judge);

/* 0 without a verdict. */
size_t jlsift_get_error_count(const jlsift_judge *judge);

/* The other functions that get set `*text`. If there is none, as without a verdict, they set it to
 * NULL and the length to 0, and return JLSIFT_OK. Reading does not count as a change. */

/* A member of an error, by its name in jlsift-record(5), such as "path" or "message". Those that
 * may be any value, as "got" may, come as JSON. */
jlsift_status jlsift_get_error(jlsift_judge *judge, size_t index, const char *member,
                               const char **text, size_t *length);

/* The accepted value, with its repairs made, as JSON. */
jlsift_status jlsift_get_value(jlsift_judge *judge, const char **text, size_t *length);

/* The last text's value, as JSON, if it has errors to which jlsift_reject may still add. */
jlsift_status jlsift_get_rejected_value(jlsift_judge *judge, const char **text, size_t *length);

/* All of the result, with its warnings and repairs: a line of jlsift-record(5), and its newline. */
jlsift_status jlsift_get_record(jlsift_judge *judge, const char **text, size_t *length);

/*** Asking again, as jlsift-retry(1) does ***/

/* What the model last said, to be its turn in the conversation. */
jlsift_status jlsift_get_output(jlsift_judge *judge, const char **text, size_t *length);

/* The turn to follow that: what was wrong. None if another answer could not help. */
jlsift_status jlsift_get_feedback(jlsift_judge *judge, const char **text, size_t *length);

/* Judges the answer to the feedback, which has the same form as the first text, and holds it to
 * what was said before. The result is the first text's still, with one more of its `retries`.
 * Misuse if there is no feedback; there is no other limit on how often it is called.
 *
 * An answer that fails leaves the reason "retry-exhausted", with that answer's errors, even if
 * there is feedback for another; or "meaning-changed", which is final. */
jlsift_status jlsift_check_retry(jlsift_judge *judge, const char *text, size_t length);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
