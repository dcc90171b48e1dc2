#include "base/clock.h"

#include <stdlib.h>
#include <time.h>

int64_t clock_elapsed_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool wall_clock_init(WallClock *clock, Error *error) {
    Text setting = text_of(getenv("SOURCE_DATE_EPOCH"));
    uint64_t seconds = 0;
    if (setting.length && (!text_to_count(setting, &seconds) || seconds > LAST_SECOND_OF_9999))
        return fail(error, "SOURCE_DATE_EPOCH is \"%s\", not seconds since 1970", setting.data);
    *clock = (WallClock){.fixed = setting.length > 0, .seconds = (int64_t)seconds};
    return true;
}

Instant wall_clock_now(const WallClock *clock) {
    return (Instant){clock->fixed ? clock->seconds : time(NULL), 0};
}
