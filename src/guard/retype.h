/* When a value of one type says what a value of another does: "3" and 3, or "yes" and true. */
#ifndef JLSIFT_GUARD_RETYPE_H
#define JLSIFT_GUARD_RETYPE_H

#include "json/tape.h"

/* The other types that can say what `value` does. None for one that says nothing, such as null. */
JsonTypes retype_targets(const Json *value);

/* Whether a scalar says the same as one of another type, or as an amount with its unit. */
bool retype_keeps(const Json *before, const Json *after);

/* Whether `text` is a string that lists the scalars of `array`, in order, and nothing more. */
bool retype_lists(const Json *text, const Json *array);

#endif
