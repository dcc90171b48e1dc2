/* Numbers, as people read them. The text is NUL-terminated. */
#ifndef JLSIFT_DISPLAY_NUMBERS_H
#define JLSIFT_DISPLAY_NUMBERS_H

#include "base/arena.h"

/* "12,345". */
Text format_count(uint64_t count, Arena *arena);

/* "12.5%", or "-" if `whole` is 0. Only none is "0%" and only all is "100%". */
Text format_share(uint64_t part, uint64_t whole, Arena *arena);

/* "1 letter", "12,345 letters". */
const char *counted(uint64_t count, const char *one, const char *many, Arena *arena);

#endif
