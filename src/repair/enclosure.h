/* Follows the markers around a candidate, to tell whether it may lie inside something that is not
 * the answer: a tool call, or a block whose markers the table lacks. */
#ifndef JLSIFT_REPAIR_ENCLOSURE_H
#define JLSIFT_REPAIR_ENCLOSURE_H

#include "repair/pieces.h"

/* Set the first three, and leave the rest zero. The pieces are markers, or PIECE_END. */
typedef struct {
    Text text;
    size_t start;    /* of its first piece */
    bool in_payload; /* in a log's line, a tag that is never closed is only text */
    bool after_candidate;
    bool turn_ended;
    Piece opener; /* the outermost tag that is open */
    Piece stray;  /* a closing tag within it, which may belong to an earlier one */
    Piece call;
    Piece doubt;
    Piece fence;           /* the last that is labelled as reasoning */
    size_t fence_length;   /* a shorter one within it is only text */
    ptrdiff_t fence_depth; /* of the fences that are open, from that one on */
} Enclosure;

/* Call these in the order of the text. */
void enclosure_see_marker(Enclosure *enclosure, const Piece *piece);
void enclosure_see_fence(Enclosure *enclosure, const Piece *piece, Text language);
void enclosure_see_candidate(Enclosure *enclosure);

/* The marker that speaks against the candidate, a call before any other; or NULL. */
const Piece *enclosure_doubt(const Enclosure *enclosure);

#endif
