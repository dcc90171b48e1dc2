/* A value can be whole and still be only a part of a record, one that has lost an opening bracket
 * or gained a closing one. What follows it tells. */
#ifndef JLSIFT_FRAMING_LOOKAHEAD_H
#define JLSIFT_FRAMING_LOOKAHEAD_H

#include "base/text.h"

typedef enum { AHEAD_UNDECIDED, AHEAD_SOUND, AHEAD_BROKEN } AheadVerdict;

/* The bytes that are at hand. It is never undecided once they are final, or a few thousand. */
typedef struct {
    Text text;
    bool is_final;
} Ahead;

/* After a value outside any other. Unless it `waits`, the end of the line settles it, so that a
 * record on a pipe is not held until the next one comes. */
AheadVerdict ahead_of_root(Ahead ahead, bool allows_prose, bool waits);

/* After an element of an array. */
AheadVerdict ahead_of_element(Ahead ahead, bool may_end_input);

/* Whether a value starts here, as plain text does not. The text is not empty. */
AheadVerdict ahead_starts_value(Ahead ahead);

#endif
