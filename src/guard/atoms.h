/* What a broken text says: its keys, strings, numbers and literals, and how they are nested. */
#ifndef JLSIFT_GUARD_ATOMS_H
#define JLSIFT_GUARD_ATOMS_H

#include "base/text_list.h"
#include "record/finding.h"
#include "json/parse.h"

/* Atoms are read from the text whenever they are needed: a list would take 30 times its room. */
typedef struct {
    Text text;
    size_t tolerance; /* the brackets that an answer may add or drop */
    JsonParser *parser;
    const TextList *freed,
        *kept; /* an answer may have another atom in the first, less the second */
} Atoms;

/* Set `parser`, `freed` and `kept` first. False if the text has no atom, starts as prose, or if
 * neither its last bracket nor a closing fence shows that it is whole. Borrows `text`. */
bool atoms_read(Atoms *atoms, Text text);

/* Adds a finding for the first place where `value` does not have these atoms in this order,
 * or else for the first where it nests them otherwise. */
void atoms_compare(const Atoms *atoms, const Json *value, Text rule, Findings *findings,
                   Arena *arena);

#endif
