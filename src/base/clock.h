/* The two clocks: one for durations, and the time of day. */
#ifndef JLSIFT_BASE_CLOCK_H
#define JLSIFT_BASE_CLOCK_H

#include "base/calendar.h"

/* Milliseconds on a clock that never jumps, for durations and deadlines. */
int64_t clock_elapsed_ms(void);

/* The time of day, which SOURCE_DATE_EPOCH fixes. */
typedef struct {
    bool fixed;
    int64_t seconds;
} WallClock;

bool wall_clock_init(WallClock *clock, Error *error);

/* In whole seconds. */
Instant wall_clock_now(const WallClock *clock);

#endif
