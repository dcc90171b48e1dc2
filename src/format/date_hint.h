/* Hints for dates and times as people write them. Where a spelling has two readings, or
 * lacks a part, the hint says so and does not choose. Each is absent if it has nothing to say. */
#ifndef JLSIFT_FORMAT_DATE_HINT_H
#define JLSIFT_FORMAT_DATE_HINT_H

#include "base/arena.h"

Text hint_for_date(Text text, Arena *arena);
Text hint_for_time(Text text, Arena *arena);
Text hint_for_date_time(Text text, Arena *arena);

#endif
