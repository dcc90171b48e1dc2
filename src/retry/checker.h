/* Puts a model's outputs through the contract. For one thread. */
#ifndef JLSIFT_RETRY_CHECKER_H
#define JLSIFT_RETRY_CHECKER_H

#include "base/clock.h"
#include "judge/judge.h"
#include "retry/options.h"
#include "retry/prompt.h"

typedef struct {
    const RetryOptions *options;
    const Contract *contract;
    WallClock clock;
    Prompt prompt; /* without a schema, which depends on the letter */
    Judge *judge;
    JsonParser *record_parser, *value_parser;
    PayloadOptions of_response, of_retry; /* where each holds its answer */
    TextList kept;                        /* by --keep, and the tag that chooses the schema */
    FileList files;                       /* that the run reads, but for the contract's */
    bool has_warned_of_thinking;
    Arena arena;
} AnswerChecker;

/* Borrows its arguments. Close it whatever the result. */
bool checker_open(AnswerChecker *checker, const RetryOptions *options, const Contract *contract,
                  Error *error);
void checker_close(AnswerChecker *checker);

/* An output and its judgement. */
typedef struct {
    FailedOutput failed; /* its output is absent if the model gave none */
    const Json *parsed;  /* the value before the contract filled or unquoted anything, or NULL */
} CheckedOutput;

/* Judges the line that a letter holds, as a replay would. */
CheckedOutput check_letter(AnswerChecker *checker, const Record *letter, Arena *arena);

/* Judges the answer that `where` finds in `holder`, in the place of the letter's own. `line` is
 * what the rules are to see of the letter's line. `prefill` is that of the answer's request, or
 * absent. */
CheckedOutput check_answer(AnswerChecker *checker, const Record *letter, const Json *line,
                           const PayloadOptions *where, const Json *holder, Text prefill,
                           Arena *arena);

/* Of a line that stopped at its token limit with a value and not a text: that value, or NULL. */
const Json *find_cut_value(AnswerChecker *checker, const Json *line, Arena *arena);

#endif
