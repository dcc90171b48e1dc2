/* RFC 3339 dates and times. */
#ifndef JLSIFT_BASE_CALENDAR_H
#define JLSIFT_BASE_CALENDAR_H

#include "base/buffer.h"

enum { SECONDS_PER_DAY = 86400 };

#define LAST_SECOND_OF_9999 INT64_C(253402300799)

/* Time since 1970-01-01T00:00:00Z. */
typedef struct {
    int64_t seconds;
    int32_t nanos; /* 0 to 999,999,999; further digits of the text are dropped */
} Instant;

/* "2026-05-14", as its midnight in UTC. */
bool calendar_parse_date(Text text, Instant *instant);

/* "09:30:00.5+02:00", as that time on 1970-01-01. A leap second must end a UTC day. */
bool calendar_parse_time(Text text, Instant *instant);

/* "2026-05-14T09:30:00Z". */
bool calendar_parse_date_time(Text text, Instant *instant);

/* Appends "2026-05-14T09:30:00Z", with a fraction only if there is one. Years 0 to 9999. */
void calendar_format(Buffer *out, Instant instant);

#endif
