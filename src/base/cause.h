/* The causes that jlsift itself finds, each with the `rule` that records give it. Schemas and rules
 * files name their own. A name is a promise: those who read letters act on it. */
#ifndef JLSIFT_BASE_CAUSE_H
#define JLSIFT_BASE_CAUSE_H

#include "base/text.h"

/* clang-format off */
#define CAUSES(X) \
    /* Text that is cut off. More tokens help only the last two. */ \
    X(CUT_OFF, "cut-off") X(CUT_AT_OPENER, "cut-off") X(UNFINISHED, "unfinished") \
    X(REPETITION_LOOP, "repetition-loop") \
    X(TOKEN_LIMIT, "token-limit") X(WHOLE_AT_LIMIT, "whole-at-limit") \
    /* Text that is not JSON. */ \
    X(BARE_KEYS, "bare-keys") X(BARE_WORD, "bare-word") X(COMMENTS, "comments") \
    X(CONTROL_CHARS, "control-chars") X(CONTROL_CODE, "control-code") \
    X(CR_LINE_ENDS, "cr-line-ends") X(CURLY_QUOTES, "curly-quotes") X(FENCE, "fence") \
    X(FRAGMENT, "fragment") X(GLUED_RECORDS, "glued-records") \
    X(INVALID_ESCAPE, "invalid-escape") X(INVISIBLE, "invisible") \
    X(MISSING_COLON, "missing-colon") X(MISSING_COMMA, "missing-comma") \
    X(MISSING_KEY, "missing-key") X(MISSING_VALUE, "missing-value") X(NO_JSON, "no-json") \
    X(NON_FINITE, "non-finite") X(NOT_A_RECORD, "not-a-record") X(NUL_BYTES, "nul-bytes") \
    X(NUMBER, "number") X(PROSE, "prose") X(PYTHON_LITERALS, "python-literals") \
    X(REASONING, "reasoning") X(SINGLE_QUOTES, "single-quotes") \
    X(TRAILING_COMMA, "trailing-comma") X(TRAILING_DATA, "trailing-data") \
    X(UNESCAPED_QUOTE, "unescaped-quote") X(WRONG_CLOSER, "wrong-closer") \
    /* Input that does not fit --frame or --each. */ \
    X(MISSING_PIECE, "missing-piece") X(NO_ARRAY, "no-array") X(NOT_CRI, "not-cri") \
    X(ELIDED, "elided") X(MISSING_QUOTE, "missing-quote") X(TOOL_CALL, "tool-call") \
    X(UNKNOWN_MARKER, "unknown-marker") \
    /* Encodings and limits. */ \
    X(LONE_SURROGATE, "lone-surrogate") X(NOT_UTF8, "not-utf8") X(MAX_DEPTH, "max-depth") \
    X(MAX_LINE, "max-line") X(MEMORY, "memory") \
    /* Answers and their requests. */ \
    X(MISSING, "missing") X(NO_ANSWER, "no-answer") X(REFUSED, "refused") \
    X(REQUEST_FAILED, "request-failed") X(SEVERAL_ANSWERS, "several-answers") \
    X(SEVERAL_VALUES, "several-values") X(STOP_REASON, "stop-reason") \
    X(UNKNOWN_SHAPE, "unknown-shape") \
    /* Records that are rejected. */ \
    X(DUPLICATE_ID, "duplicate-id") X(DUPLICATE_KEY, "duplicate-key") \
    /* Records that have no schema under --tag or --tools. */ \
    X(BAD_TOOLS, "bad-tools") X(UNKNOWN_TAG, "unknown-tag") X(UNKNOWN_TOOL, "unknown-tool") \
    /* Warnings. */ \
    X(LATEX_ESCAPE, "latex-escape") X(UNKNOWN_ID, "unknown-id")
/* clang-format on */

#define CAUSE_CONSTANT(constant, name) CAUSE_##constant,
typedef enum { CAUSE_NONE, CAUSES(CAUSE_CONSTANT) CAUSE_COUNT } Cause;

/* Absent for CAUSE_NONE. */
Text cause_name(Cause cause);

#endif
