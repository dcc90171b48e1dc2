/* The number that a phrase states: "-$5", "1.5 million", "twenty-one", "3 boxes". */
#ifndef JLSIFT_GUARD_QUANTITY_H
#define JLSIFT_GUARD_QUANTITY_H

#include "json/number.h"

/* A longer text is prose, whatever digits it has. */
enum { LONGEST_QUANTITY = 100 };

/* Whether the phrase speaks of a number, even if it is not clear of which. */
bool quantity_is_stated(Text phrase);

/* Whether it clearly states this number, with its sign and its scale. A percentage states two. */
bool quantity_equals(Text phrase, const Number *number);

#endif
