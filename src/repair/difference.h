/* Says where two answers differ. */
#ifndef JLSIFT_REPAIR_DIFFERENCE_H
#define JLSIFT_REPAIR_DIFFERENCE_H

#include "json/tape.h"

/* Words to follow "they differ", such as `at /city: "Rome" and "Oslo"`. Absent if the values are
 * equal. At worst n log n. */
Text difference_describe(const Json *a, const Json *b, Arena *arena);

/* The same for two values of one member, which is named by its key. */
Text difference_describe_member(Text key, const Json *a, const Json *b, Arena *arena);

#endif
