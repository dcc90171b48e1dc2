/* What the brackets of a broken text show: how many a mending must change, and whether it ended. */
#ifndef JLSIFT_GUARD_NESTING_H
#define JLSIFT_GUARD_NESTING_H

#include "base/buffer.h"
#include "repair/lexer.h"

/* How many there are of each of the four brackets. */
typedef struct {
    uint32_t counts[4];
} Brackets;

void brackets_add(Brackets *brackets, char bracket);

/* How many must be added or dropped to make one the other. */
size_t brackets_distance(const Brackets *a, const Brackets *b);

/* It starts zeroed. Free `levels` afterwards. */
typedef struct {
    Buffer levels; /* a byte for each open container */
    Brackets seen;
    size_t roots;      /* items outside every container */
    size_t misfits;    /* objects with an item that has no key, and arrays with one that has */
    size_t mismatches; /* closers that were not of their opener's kind */
    char last_closer;
} Nesting;

/* Tell it, in the text's order, of each bracket, and of each other item with the token after it. */
void nesting_note_bracket(Nesting *nesting, char bracket);
void nesting_note_item(Nesting *nesting, TokenKind next);

/* How many brackets a mending may add or drop: none, unless they are what is broken. */
size_t nesting_tolerance(const Nesting *nesting);

/* Whether the last closer was that of an inner container, so that more items may have been lost. */
bool nesting_looks_cut(const Nesting *nesting);

#endif
