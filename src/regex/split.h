/* Rewrites a repeat whose counts are too large for PCRE2 as repeats of repeats. */
#ifndef JLSIFT_REGEX_SPLIT_H
#define JLSIFT_REGEX_SPLIT_H

#include "regex/tree.h"

enum { LARGEST_COUNT = 65535 }; /* that PCRE2 takes in braces */

/* Both give a term that takes the same strings as `repeat`, and shares what it repeats. Its counts
 * are smaller, but may need splitting again. */

/* For a repeated set. */
Term *split_run(const Term *repeat, Arena *arena);

/* For anything else. The matches may be found in another order, which an atomic group or a
 * backreference would notice. */
Term *split_group(const Term *repeat, Arena *arena);

#endif
