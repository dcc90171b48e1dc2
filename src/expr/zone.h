/* Time zones, as tables that any number of threads can read. */
#ifndef JLSIFT_EXPR_ZONE_H
#define JLSIFT_EXPR_ZONE_H

#include "base/arena.h"

typedef struct Zone Zone;

/* "UTC", "+02:00", "-02:30" or "02:00", as seconds east of Greenwich. */
bool zone_parse_offset(Text name, int64_t *offset);

/* A zone of the tz database, such as "Europe/Berlin", or NULL. It reads the zone's file itself,
 * since the C library would need TZ to be set. */
const Zone *zone_load(Text name, Arena *arena);

/* Seconds east of Greenwich, at a time in seconds since 1970. */
int64_t zone_offset(const Zone *zone, int64_t time);

#endif
