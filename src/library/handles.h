/* What the handles of jlsift.h hold, where more than one file needs to know. */
#ifndef JLSIFT_LIBRARY_HANDLES_H
#define JLSIFT_LIBRARY_HANDLES_H

#include "judge/judge.h"
#include "library/call.h"
#include "library/jlsift.h"
#include "library/settings.h"
#include "retry/prompt.h"
#include "retry/steps.h"

struct jlsift_contract {
    LibrarySettings settings;
    Contract *core;
    jlsift_options *loading; /* that take the warnings, until it is loaded */
    _Atomic uint64_t numbered;
    Arena arena;
};

/* One text, and the answers that have followed it. All of it lives in the judge's arena. */
typedef struct {
    bool has_verdict;
    Record record; /* its judgement is the verdict on the whole */
    Instant now;
    Judgement first;
    FailedOutput last;  /* the first text, or the last answer */
    const Json *parsed; /* that one's value, before the contract changed it; or NULL */
    const Json *line;   /* that one's own line, or NULL */
    bool may_reject, was_rejected_by_caller;
    Guard guard;
    bool has_learnt; /* the guard has seen `last`, and `feedback` is settled */
    Text feedback;
    Text record_text; /* absent until it is asked for */
} JudgeResult;

struct jlsift_judge {
    jlsift_contract *contract;
    SpareStack stack;
    Judge *core;        /* NULL until it is needed, and after memory has run out */
    JsonParser *parser; /* for answers and the guard; likewise */
    struct {
        Buffer source;
        bool has_source;
        uint64_t line, offset;
    } next;
    Buffer time; /* `time_shown`, as records write it */
    int64_t time_shown;
    JudgeResult result;
    Arena arena;
};

/* The arguments of a public function on a judge, and what it returns. */
typedef struct {
    jlsift_judge *judge;
    Text text;
    const char *name, *path;
    size_t index;
    Text output;
    jlsift_status status;
} JudgeCall;

/* Runs `work`, which is passed `call`. */
jlsift_status judge_call(void (*work)(void *call), JudgeCall *call);

/* The same for a function that reads: gives its `output`, which is absent without a verdict. */
jlsift_status judge_read(void (*work)(void *call), JudgeCall *call, const char **text,
                         size_t *length);

/* Judges a text into the result's `last` and `parsed`. Returns the line that it stands for; but
 * an answer's may be left to be written when it is needed, and is then absent. */
Line judge_output(jlsift_judge *judge, Text text);

Text judge_line_of_answer(Text answer, Arena *arena);

/* Whether jlsift_reject may add to it. */
static inline bool judgement_takes_errors(const Judgement *judgement) {
    return !judgement->reason || (judgement->reason == REASON_SCHEMA && judgement->value);
}

/* After a change to `last`: brings the record up to date. */
void judge_conclude(jlsift_judge *judge);

#endif
