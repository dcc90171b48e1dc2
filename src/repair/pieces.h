/* Reads what a model wrote around its JSON: reasoning, fences and prose. */
#ifndef JLSIFT_REPAIR_PIECES_H
#define JLSIFT_REPAIR_PIECES_H

#include "repair/markers.h"

typedef enum {
    PIECE_END,
    PIECE_SPAN,      /* only its opening bracket: the caller finds its end */
    PIECE_PROSE,     /* up to the next piece of another kind */
    PIECE_COMMENTS,  /* prose that is all comments, as C has them */
    PIECE_FENCE,     /* opening or closing, with its language word */
    PIECE_REASONING, /* a block or its end, as its marker says */
    PIECE_MARKER,    /* any other */
} PieceKind;

typedef struct {
    PieceKind kind;
    size_t from;
    size_t to;
    bool fenced;   /* a span that an opening fence leads to, past comments and other spans */
    bool enclosed; /* a span after a bracket of the prose that has not been closed */
    Marker marker;
} Piece;

/* Set `text` and leave the rest zero. */
typedef struct {
    Text text;
    size_t at;
    bool in_fence;
    bool after_opening_fence;
    size_t open_brackets;
} PieceReader;

/* The next piece after any white space. All calls together take linear time. */
Piece pieces_next(PieceReader *pieces);

/* Goes on after a span. One that is `still_open` counts as a bracket of the prose. */
void pieces_pass_span(PieceReader *pieces, size_t to, bool still_open);

/* Whether the word is a literal of JSON's, Python's or JavaScript's; if it is `cut`, or its start.
 */
bool is_literal(Text word, bool cut);

/* Whether the byte at `at` is a bracket that what follows marks as JSON's rather than prose's. */
bool span_opens(Text text, size_t at);

#endif
