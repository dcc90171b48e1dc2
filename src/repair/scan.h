/* Reads what a model wrote around its JSON: reasoning, fences and prose. */
#ifndef JLSIFT_REPAIR_SCAN_H
#define JLSIFT_REPAIR_SCAN_H

#include "base/text.h"

typedef enum {
    PIECE_END,
    PIECE_SPAN,          /* only its opening bracket: the caller finds its end, and sets `at` */
    PIECE_PROSE,         /* up to the next piece of another kind */
    PIECE_FENCE,         /* opening or closing, with its language word */
    PIECE_REASONING,     /* a block, with both its tags */
    PIECE_REASONING_END, /* a lone closing tag: all before it was reasoning */
    PIECE_REASONING_CUT, /* a block that the text ends in */
} PieceKind;

typedef struct {
    PieceKind kind;
    size_t from;
    size_t to;
    bool fenced;   /* a span that an opening fence leads to */
    bool enclosed; /* a span after a bracket of the prose that has not been closed */
} Piece;

/* Set `text` and leave the rest zero. */
typedef struct {
    Text text;
    size_t at;
    bool in_fence;
    bool after_opening_fence;
    size_t open_brackets;
} Scanner;

/* The next piece after any white space. All calls together take linear time. */
Piece scanner_next(Scanner *scanner);

/* Whether the byte at `at` is a bracket that what follows marks as JSON's rather than prose's. */
bool span_opens(Text text, size_t at);

#endif
