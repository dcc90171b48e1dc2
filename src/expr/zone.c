#include "expr/zone.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "base/calendar.h"
#include "base/memory.h"

/* No zone changed before 1800, and from 2100 each repeats with the calendar, every 400 years. */
#define YEAR_1800 INT64_C(-5364662400)
#define YEAR_2100 INT64_C(4102444800)
#define FOUR_CENTURIES (INT64_C(146097) * SECONDS_PER_DAY)

/* No offset in the database lasted less than this. */
enum { STRIDE = 3 * SECONDS_PER_DAY };

typedef struct {
    int64_t start;
    int64_t offset;
} ZonePeriod;

struct Zone {
    ZonePeriod *periods;
    size_t count;
};

bool zone_parse_offset(Text name, int64_t *offset) {
    *offset = 0;
    if (text_is(name, "UTC"))
        return true;
    char midnight[] = "00:00:00+hh:mm";
    if ((name.length != strlen("hh:mm") && name.length != strlen("+hh:mm")) ||
        name.data[name.length - strlen(":mm")] != ':')
        return false;
    memcpy(midnight + strlen(midnight) - name.length, name.data, name.length);
    Instant instant;
    if (!calendar_parse_time((Text){midnight, sizeof midnight - 1}, &instant))
        return false;
    *offset = -instant.seconds;
    return true;
}

static int64_t local_offset(int64_t time) {
    struct tm parts = {0};
    localtime_r(&(time_t){time}, &parts);
    return parts.tm_gmtoff;
}

/* The first second after `before` with another offset, which `after` has. */
static int64_t find_change(int64_t before, int64_t after) {
    int64_t offset = local_offset(before);
    while (after - before > 1) {
        int64_t middle = before + (after - before) / 2;
        *(local_offset(middle) == offset ? &before : &after) = middle;
    }
    return after;
}

static const Zone *tabulate_local_zone(Arena *arena) {
    Zone *zone = ARENA_NEW(arena, Zone);
    for (int64_t time = YEAR_1800; time < YEAR_2100 + FOUR_CENTURIES + STRIDE; time += STRIDE) {
        int64_t offset = local_offset(time);
        if (zone->count && offset == zone->periods[zone->count - 1].offset)
            continue;
        int64_t start = zone->count ? find_change(time - STRIDE, time) : INT64_MIN;
        *ARENA_PUSH(arena, zone->periods, zone->count) = (ZonePeriod){start, offset};
    }
    return zone;
}

static void set_local_zone(const char *setting) {
    if (setting ? setenv("TZ", setting, 1) : unsetenv("TZ"))
        memory_exhausted();
    tzset();
}

const Zone *zone_load(Text name, Arena *arena) {
    /* The C library takes an unknown name for UTC, and says nothing. */
    Text setting = arena_printf(arena, ":/usr/share/zoneinfo/%.*s", TEXT_ARG(name));
    struct stat file;
    if (text_find(name, TEXT(".")) || stat(setting.data + 1, &file) || !S_ISREG(file.st_mode))
        return NULL;
    Text own = text_of(getenv("TZ"));
    if (own.data)
        own = arena_copy(arena, own);
    set_local_zone(setting.data);
    const Zone *zone = tabulate_local_zone(arena);
    set_local_zone(own.data);
    return zone;
}

int64_t zone_offset(const Zone *zone, int64_t time) {
    if (time > YEAR_2100)
        time = YEAR_2100 + (time - YEAR_2100) % FOUR_CENTURIES;
    size_t low = 0, high = zone->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(zone->periods[middle].start <= time ? &low : &high) = middle;
    }
    return zone->periods[low].offset;
}
