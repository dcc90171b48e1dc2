/* Finds where a value ends, in text that comes in pieces. It follows brackets, separators and
 * quotes, and keeps nothing. What stands within a string or a word, and whether a comma trails or
 * a key lacks its quotes, is left to the parser, as none of that hides the value's end. */
#ifndef JLSIFT_JSON_SKIM_H
#define JLSIFT_JSON_SKIM_H

#include "base/buffer.h"
#include "json/parse.h"

typedef enum {
    EXPECT_VALUE,
    EXPECT_ELEMENT, /* or the array's end */
    EXPECT_KEY,     /* or the object's end */
    EXPECT_COLON,
    EXPECT_COMMA, /* or the container's end */
} SkimExpectation;

typedef enum { SKIM_BETWEEN_TOKENS, SKIM_IN_STRING, SKIM_IN_ESCAPE, SKIM_IN_WORD } SkimMode;

/* The line that reading has got to. */
typedef struct {
    uint64_t number;
    uint64_t indent; /* the white space that starts it */
    bool has_text;   /* something else has been read on it */
} SkimLine;

typedef struct {
    SkimLine line;   /* goes on from one value to the next */
    uint64_t margin; /* the indent of the value, if it started its line; else 0 */
    bool is_flat;    /* a later line of it is not indented more, and starts with no closer */
    SkimMode mode;
    SkimExpectation expected;
    size_t depth;
    char closers[JSON_DEEPEST + 1]; /* by depth, from 1 */
} Skimmer;

typedef enum {
    SKIM_UNFINISHED, /* the text is used up */
    SKIM_FINISHED,   /* it stopped just after the value */
    SKIM_BROKEN,     /* it stopped at a byte that cannot stand there */
} SkimResult;

/* A byte of a number, of a literal, or of a word that was meant as one. */
static inline bool skim_is_word_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '+' || c == '.' || c == '_';
}

static inline bool skim_is_opener(char c) {
    return c == '{' || c == '[';
}

static inline bool skim_is_closer(char c) {
    return c == '}' || c == ']';
}

/* Passes over white space from `at`, and counts it in `line`. Returns where it stopped. */
size_t skim_space(SkimLine *line, Text text, size_t at);

/* Call at a value's first byte. */
void skim_begin(Skimmer *skimmer);

/* Reads on from `*at`, which it moves. A word is finished only by the byte after it. */
SkimResult skim(Skimmer *skimmer, Text text, size_t *at);

/* Appends a value that was skimmed to its end, without the white space between its tokens. */
void skim_add_tokens(Buffer *out, Text value);

#endif
