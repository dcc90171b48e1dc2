/* Finds LaTeX that a model left unescaped, and that is valid JSON by accident. */
#ifndef JLSIFT_REPAIR_LATEX_H
#define JLSIFT_REPAIR_LATEX_H

#include "record/judgement.h"

/* Warns of each string in the judgement's value that has a form feed or a backspace before a
 * letter: what "\frac" and "\beta" become. */
void latex_warn(Judgement *judgement, Arena *arena);

#endif
