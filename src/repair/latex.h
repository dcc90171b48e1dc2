/* Knows LaTeX's commands, some of which start as JSON's escapes do: \frac, \times, \neq. */
#ifndef JLSIFT_REPAIR_LATEX_H
#define JLSIFT_REPAIR_LATEX_H

#include "record/judgement.h"

/* Walks over one string, as written or as decoded. Set `text`, and leave the rest zero. */
typedef struct {
    Text text;
    size_t formula_from; /* the last stretch between math delimiters that was looked at */
    size_t formula_to;
} LatexReader;

/* Whether a backslash, the letter `initial` and the letters from `rest` on make a command. Calls
 * must go from left to right, and then take linear time together. */
bool latex_is_command(LatexReader *reader, char initial, size_t rest);

/* Warns of each string in the judgement's value in which a command has become a control character
 * and the rest of its name. */
void latex_warn(Judgement *judgement, Arena *arena);

#endif
