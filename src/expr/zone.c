#include "expr/zone.h"

#include <endian.h>
#include <stdlib.h>
#include <time.h>

#include "base/calendar.h"
#include "io/file.h"

/* From 2100 each zone repeats with the calendar, every 400 years. */
#define YEAR_2100 INT64_C(4102444800)
#define FOUR_CENTURIES (INT64_C(146097) * SECONDS_PER_DAY)
enum { LAST_YEAR = 2500, LARGEST_FILE = 1 << 20, HOUR = 3600 };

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

static void add_period(Zone *zone, int64_t start, int64_t offset, Arena *arena) {
    if (!zone->count || start > zone->periods[zone->count - 1].start)
        *ARENA_PUSH(arena, zone->periods, zone->count) = (ZonePeriod){start, offset};
}

/* Reads "2", "-3:30" or the like, as seconds. */
static int64_t take_duration(char **rule) {
    int sign = **rule == '-' ? -1 : 1;
    int64_t seconds = labs(strtol(*rule, rule, 10)) * HOUR;
    for (int unit = 60; **rule == ':'; unit /= 60)
        seconds += strtol(*rule + 1, rule, 10) * unit;
    return sign * seconds;
}

/* Passes over "CET" or "<+01>". */
static char *after_abbreviation(char *rule) {
    return *rule == '<' ? rule + strcspn(rule, ">") + !!strchr(rule, '>')
                        : rule + strcspn(rule, "+-0123456789,");
}

/* Reads ",M3.5.0/2", the last Sunday of March at two, as local time in a year. The database uses
 * none of POSIX's other forms. */
static int64_t take_change(char **rule, int year) {
    long month = strtol(*rule + strspn(*rule, ",M"), rule, 10);
    long week = strtol(*rule + (**rule == '.'), rule, 10);
    long weekday = strtol(*rule + (**rule == '.'), rule, 10);
    /* The fifth week is the last, which ends where the next month starts. */
    struct tm first = {.tm_year = year - 1900,
                       .tm_mon = (int)month - 1 + (week == 5),
                       .tm_mday = week == 5 ? -6 : (int)week * 7 - 6};
    int64_t day = timegm(&first);
    day += (weekday - first.tm_wday + 7) % 7 * SECONDS_PER_DAY;
    if (**rule != '/')
        return day + 2 * HOUR;
    ++*rule;
    return day + take_duration(rule);
}

/* The rule for all later years, as in "CET-1CEST,M3.5.0,M10.5.0/3". Its offsets count westwards. */
static void add_yearly_changes(Zone *zone, char *rule, Arena *arena) {
    rule = after_abbreviation(rule);
    int64_t standard = -take_duration(&rule);
    rule = after_abbreviation(rule);
    int64_t summer = *rule == ',' ? standard + HOUR : -take_duration(&rule);
    for (int year = 1970; year <= LAST_YEAR && text_starts_with(text_of(rule), TEXT(",M"));
         year++) {
        char *rest = rule;
        int64_t start = take_change(&rest, year) - standard,
                end = take_change(&rest, year) - summer;
        add_period(zone, start < end ? start : end, start < end ? summer : standard, arena);
        add_period(zone, start < end ? end : start, start < end ? standard : summer, arena);
    }
}

/* A signed big-endian integer of `size` bytes. */
static int64_t integer_at(const char *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return (int64_t)be64toh(value) >> (64 - 8 * size);
}

/* A TZif file (RFC 8536) has two blocks, with times of 4 and then of 8 bytes. Takes one off `file`,
 * and counts its changes and types. Returns its data, or NULL if it is not whole. */
static const char *take_block(Text *file, size_t time_size, size_t *changes, size_t *types) {
    enum { COUNTS_AT = 20, HEADER_SIZE = 44 };
    const size_t item_sizes[] = {1, 1, time_size + 4, time_size + 1, 6, 1};
    size_t counts[COUNT_OF(item_sizes)], size = HEADER_SIZE;
    if (file->length < HEADER_SIZE || !text_starts_with(*file, TEXT("TZif")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        counts[i] = (uint32_t)integer_at(file->data + COUNTS_AT + 4 * i, 4);
        size += counts[i] * item_sizes[i];
    }
    const char *data = file->data + HEADER_SIZE;
    if (size >= file->length || !(*types = counts[4]))
        return NULL;
    *changes = counts[3];
    *file = text_from(*file, size);
    return data;
}

const Zone *zone_load(Text name, Arena *arena) {
    const char *folder = getenv("TZDIR");
    Text file,
        path = arena_printf(arena, "%s/%.*s", folder && *folder ? folder : "/usr/share/zoneinfo",
                            TEXT_ARG(name));
    size_t changes, types;
    const char *times;
    if (text_find(name, TEXT(".")) ||
        !file_read(path.data, LARGEST_FILE, arena, &file, &(Error){0}) ||
        !take_block(&file, 4, &changes, &types) ||
        !(times = take_block(&file, 8, &changes, &types)))
        return NULL;
    const char *type_of = times + 8 * changes, *offsets = type_of + changes;
    Zone *zone = ARENA_NEW(arena, Zone);
    add_period(zone, INT64_MIN, integer_at(offsets, 4), arena);
    for (size_t i = 0; i < changes; i++)
        add_period(zone, integer_at(times + 8 * i, 8),
                   integer_at(offsets + 6 * ((uint8_t)type_of[i] % types), 4), arena);
    add_yearly_changes(zone, (char *)file.data + strlen("\n"), arena);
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
