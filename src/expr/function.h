/* The named functions. Each is a row in the table of one of the function_*.c files, and may be
 * called as f(a, b) or as a.f(b). */
#ifndef JLSIFT_EXPR_FUNCTION_H
#define JLSIFT_EXPR_FUNCTION_H

#include <unistr.h>

#include "expr/run.h"

enum { FUNCTION_MOST_ARGUMENTS = 4 };

/* The arguments are of the parameters' kinds, and going once over their strings is paid for. */
typedef struct {
    Run *run;
    const ExprNode *node;
    int variant;
    size_t count;
    Value arguments[FUNCTION_MOST_ARGUMENTS];
} FunctionCall;

struct Function {
    const char *name;
    bool (*body)(FunctionCall *call, Value *result);
    Kind result;
    Kind parameters[FUNCTION_MOST_ARGUMENTS];
    size_t optional; /* of the last parameters */
    int variant;     /* for a body that serves several rows */
    bool gathers;    /* several arguments stand for a list of them */
    /* Does at compile time what can be done with a last argument that is a constant string. */
    bool (*prepare)(ExprNode *call, Text last, Expr *expr, Error *error);
    const char *verb; /* of a test of one string by another, for explanations: "start with" */
    const char *list_advice; /* for whoever calls it on a list, which it does not take */
};

/* Each ends with a row that has no name. */
extern const Function conversion_functions[], format_functions[], list_functions[],
    number_functions[], search_functions[], set_functions[], string_functions[], time_functions[];

/* NULL if there is none. */
const Function *function_named(Text name);

/* The nearest name; absent if none is near. */
Text function_suggest(Text name);

size_t function_most_arguments(const Function *function);

/* For OP_CALL. */
Evaluation function_call;

/* The bodies, for a list, of functions that also take a string. */
bool list_index_of(FunctionCall *call, bool last, Value *result);
bool list_reverse(FunctionCall *call, Value *result);

/* Fails because an argument is as `complaint` says: "not a date". */
static inline bool call_refuse(FunctionCall *call, size_t argument, const char *complaint) {
    return run_refuse(call->run, call->node->operands[argument], &call->arguments[argument],
                      complaint);
}

/* Reads an argument that must be an integer in a range. */
bool call_integer(FunctionCall *call, size_t argument, int64_t least, int64_t most,
                  int64_t *integer);

/* Turns an argument that counts characters of the first into a byte offset. */
bool call_position(FunctionCall *call, size_t argument, size_t *offset);

static inline size_t count_characters(Text text) {
    return u8_mbsnlen((const uint8_t *)text.data, text.length);
}

/* Empty if the text is. */
static inline Text first_character(Text text) {
    ucs4_t unused;
    int length = text.length ? u8_mbtouc(&unused, (const uint8_t *)text.data, text.length) : 0;
    return text_slice(text, 0, (size_t)length);
}

#endif
