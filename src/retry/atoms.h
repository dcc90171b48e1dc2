/* What a broken text says: its keys, strings, numbers and literals, and how they are nested. */
#ifndef JLSIFT_RETRY_ATOMS_H
#define JLSIFT_RETRY_ATOMS_H

#include "record/finding.h"
#include "retry/nesting.h"
#include "json/parse.h"

typedef struct {
    Json value;      /* a scalar or an empty container; a word that is not JSON is a string */
    Text spelling;   /* a string that it may also become, or absent */
    Brackets before; /* since the atom before */
    bool is_key;     /* a colon follows it */
} Atom;

typedef struct {
    Atom *items;
    size_t count;
    Brackets after;   /* the last atom */
    size_t tolerance; /* the brackets that an answer may add or drop */
} Atoms;

/* False if it has none, or if neither its last bracket nor a closing fence shows that the text is
 * whole. The atoms borrow from `text` and `arena`. */
bool atoms_read(Atoms *atoms, Text text, JsonParser *parser, Arena *arena);

/* Adds a finding for the first place where `value` does not have these atoms in this order,
 * or else for the first where it nests them otherwise. */
void atoms_compare(const Atoms *atoms, const Json *value, Text rule, Findings *findings,
                   Arena *arena);

#endif
