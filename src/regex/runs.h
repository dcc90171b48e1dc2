/* Most patterns of real schemas are a literal and some runs of ASCII characters, such as
 * ^T-[0-9]{7}$. One pass over a table decides them sooner than PCRE2 can start. */
#ifndef JLSIFT_REGEX_RUNS_H
#define JLSIFT_REGEX_RUNS_H

#include "regex/pattern.h"
#include "regex/tree.h"

typedef struct Runs Runs;

/* NULL unless the simplified tree has that shape and needs no backtracking. Release with free(). */
Runs *runs_compile(const PatternTree *tree);

/* MATCH_UNDECIDED when the answer hangs on a character beyond ASCII. */
Match runs_search(const Runs *runs, Text subject);

#endif
