/* Finds how far yajl got in text that is not JSON. Its own offset may lie before, in or after the
 * token at fault, so the place is taken from the last event instead. */
#ifndef JLSIFT_JSON_LOCATE_H
#define JLSIFT_JSON_LOCATE_H

#include "base/arena.h"

typedef enum { AFTER_NOTHING, AFTER_OPENER, AFTER_KEY, AFTER_VALUE } LastEvent;

typedef struct {
    size_t end;     /* of the last token that was in order, not counting commas and colons */
    LastEvent last; /* what that token was */
    char closer;    /* what would close the innermost open container, or 0 outside any */
} ErrorPosition;

/* Stops at the first error, or at an opener past `max_depth`. */
ErrorPosition locate_error(Text text, size_t max_depth, Arena *scratch);

#endif
