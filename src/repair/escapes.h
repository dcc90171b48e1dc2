/* Decides what the backslashes of one string mean, where JSON's meaning is not the writer's. */
#ifndef JLSIFT_REPAIR_ESCAPES_H
#define JLSIFT_REPAIR_ESCAPES_H

#include "repair/latex.h"
#include "repair/lexer.h"

typedef enum {
    ESCAPES_LEFT,  /* as they are */
    ESCAPES_SAFE,  /* mended by `escapes`; or, so that a letter can name it, by `latex` if that
                      would be needed and the string looks like LaTeX */
    ESCAPES_LATEX, /* a string is taken to be LaTeX, unless it has invalid and doubtful
                      escapes, and neither a command nor math */
} EscapeMode;

typedef enum {
    BACKSLASH_ESCAPES, /* as in JSON; or it is left for the parser to refuse */
    BACKSLASH_STAYS,   /* it stands for itself */
    BACKSLASH_DROPPED, /* before an apostrophe */
    BACKSLASH_ROW_END, /* it and the next each stand for themselves */
} Backslash;

typedef struct {
    bool mends; /* if not, the next three members mean nothing */
    RepairKind kind;
    size_t first; /* the backslash to blame */
    bool has_bare_command;
    bool single_quoted;
    bool cut;
    size_t start;
    LatexReader string; /* what is between its quotes, which starts at `start` in the text */
} Escapes;

/* Reads a string token. Linear in it. */
Escapes escapes_plan(Text text, Token token, EscapeMode mode);

/* What the backslash at `at` in the text means. Calls must go from left to right. */
Backslash escapes_decide(Escapes *escapes, size_t at);

/* Whether the backslash at `at` starts another language's code for a byte or a character, such as
 * \xE9, \351 or \u{E9}, which is neither a backslash nor safe to decode. */
bool escape_is_foreign(Text text, size_t at);

#endif
