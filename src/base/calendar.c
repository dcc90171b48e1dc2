#include "base/calendar.h"

#include <time.h>

/* Two digits, or a value that fails every range check. */
static int two_digits(const char *text) {
    return is_digit(text[0]) && is_digit(text[1]) ? (text[0] - '0') * 10 + (text[1] - '0') : 100;
}

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

/* timegm() gives the same, but takes a lock, and this runs for each checked date. */
static int64_t days_since_epoch(int year, int month, int day) {
    /* Years that start in March put the leap day last; 400 more keep them positive. */
    unsigned years = (unsigned)(year + 400 - (month < 3));
    unsigned months = (unsigned)(month + 9) % 12;
    unsigned days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5;
    return (int64_t)days + day - 865566;
}

bool calendar_parse_date(Text text, Instant *instant) {
    if (text.length != 10 || text.data[4] != '-' || text.data[7] != '-')
        return false;
    int century = two_digits(text.data);
    int within_century = two_digits(text.data + 2);
    int year = century * 100 + within_century;
    int month = two_digits(text.data + 5);
    int day = two_digits(text.data + 8);
    if (century > 99 || within_century > 99 || month < 1 || month > 12 || day < 1 ||
        day > days_in_month(year, month))
        return false;
    *instant = (Instant){days_since_epoch(year, month, day) * SECONDS_PER_DAY, 0};
    return true;
}

static bool parse_hours_and_minutes(const char *text, int *minutes) {
    int hour = two_digits(text);
    int minute = two_digits(text + 3);
    *minutes = hour * 60 + minute;
    return text[2] == ':' && hour < 24 && minute < 60;
}

static bool parse_offset(Text text, int *minutes) {
    *minutes = 0;
    if (text.length == 1)
        return text.data[0] == 'Z' || text.data[0] == 'z';
    if (text.length != 6 || !parse_hours_and_minutes(text.data + 1, minutes))
        return false;
    if (text.data[0] == '-')
        *minutes = -*minutes;
    return text.data[0] == '-' || text.data[0] == '+';
}

bool calendar_parse_time(Text text, Instant *instant) {
    int minutes;
    if (text.length < 9 || !parse_hours_and_minutes(text.data, &minutes) || text.data[5] != ':')
        return false;
    size_t at = 8;
    int32_t nanos = 0;
    if (text.data[at] == '.') {
        for (int32_t weight = 100000000; ++at < text.length && is_digit(text.data[at]);
             weight /= 10)
            nanos += (text.data[at] - '0') * weight;
        if (at == 9)
            return false;
    }
    int offset;
    if (!parse_offset(text_from(text, at), &offset))
        return false;
    int second = two_digits(text.data + 6);
    *instant = (Instant){(int64_t)(minutes - offset) * 60 + second, nanos};
    return second < 60 || (second == 60 && instant->seconds % SECONDS_PER_DAY == 0);
}

bool calendar_parse_date_time(Text text, Instant *instant) {
    Instant midnight;
    if (text.length < 11 || (text.data[10] != 'T' && text.data[10] != 't') ||
        !calendar_parse_date(text_slice(text, 0, 10), &midnight) ||
        !calendar_parse_time(text_from(text, 11), instant))
        return false;
    instant->seconds += midnight.seconds;
    return true;
}

void calendar_format(Buffer *out, Instant instant) {
    struct tm parts = {0};
    gmtime_r(&(time_t){instant.seconds}, &parts);
    buffer_printf(out, "%04d-%02d-%02dT%02d:%02d:%02d", parts.tm_year + 1900, parts.tm_mon + 1,
                  parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (instant.nanos) {
        buffer_printf(out, ".%09d", (int)instant.nanos);
        while (out->data[out->length - 1] == '0')
            out->length--;
    }
    buffer_add_byte(out, 'Z');
}
