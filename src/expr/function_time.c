#include <time.h>

#include "expr/duration.h"
#include "expr/function.h"
#include "expr/operators.h"

static bool to_timestamp(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    Instant time = {0};
    if (value->kind == KIND_TIMESTAMP)
        time = value->time;
    else if (value->kind == KIND_STRING && !calendar_parse_date_time(value->text, &time))
        return call_refuse(call, 0, "not a time such as 2026-05-14T09:30:00Z");
    else if (value->kind == KIND_NUMBER &&
             !call_integer(call, 0, INT64_MIN, INT64_MAX, &time.seconds))
        return false;
    return operator_set_time(call->run, call->node, KIND_TIMESTAMP, time, result);
}

static bool to_date(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    Instant day = {0};
    if (value->kind == KIND_TIMESTAMP) {
        int64_t seconds = value->time.seconds;
        day.seconds = seconds - (seconds % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY;
    } else if (!calendar_parse_date(value->text, &day)) {
        return call_refuse(call, 0, "not a date such as 2026-05-14");
    }
    if (!operator_set_time(call->run, call->node, KIND_TIMESTAMP, day, result))
        return false;
    result->is_date = true;
    return true;
}

static bool to_duration(FunctionCall *call, Value *result) {
    *result = call->arguments[0];
    if (result->kind == KIND_DURATION)
        return true;
    Instant length;
    if (!duration_parse(result->text, &length, &call->run->scratch)) {
        call_refuse(call, 0, "not a duration such as 48h or 1m30s, of at most 292 years");
        return text_find(result->text, TEXT("d")) && run_advise(call->run, "a day is 24h");
    }
    return operator_set_time(call->run, call->node, KIND_DURATION, length, result);
}

typedef enum {
    PART_HOURS,
    PART_MINUTES,
    PART_SECONDS,
    PART_MILLISECONDS,
    PART_YEAR,
    PART_MONTH,
    PART_DATE,
    PART_DAY_OF_MONTH,
    PART_DAY_OF_WEEK,
    PART_DAY_OF_YEAR,
} TimePart;

enum { NANOS_PER_MILLISECOND = 1000000 };

static int64_t part_of_duration(Instant duration, TimePart part) {
    int64_t nanos = 0;
    duration_to_nanos(duration, &nanos);
    int64_t seconds = nanos / NANOS_PER_SECOND;
    const int64_t parts[] = {seconds / 3600, seconds / 60, seconds,
                             nanos % NANOS_PER_SECOND / NANOS_PER_MILLISECOND};
    return parts[part];
}

static int64_t part_of_timestamp(Instant time, int64_t offset, TimePart part) {
    struct tm tm = {0};
    gmtime_r(&(time_t){time.seconds + offset}, &tm);
    const int64_t parts[] = {
        [PART_HOURS] = tm.tm_hour,       [PART_MINUTES] = tm.tm_min,
        [PART_SECONDS] = tm.tm_sec,      [PART_MILLISECONDS] = time.nanos / NANOS_PER_MILLISECOND,
        [PART_YEAR] = tm.tm_year + 1900, [PART_MONTH] = tm.tm_mon,
        [PART_DATE] = tm.tm_mday,        [PART_DAY_OF_MONTH] = tm.tm_mday - 1,
        [PART_DAY_OF_WEEK] = tm.tm_wday, [PART_DAY_OF_YEAR] = tm.tm_yday,
    };
    return parts[part];
}

static bool get_part(FunctionCall *call, Value *result) {
    const Value *value = &call->arguments[0];
    TimePart part = (TimePart)call->variant;
    if (value->kind == KIND_DURATION && call->count > 1)
        return run_want(call->run, call->node->operands[0], value, KIND_TIMESTAMP);
    if (value->kind == KIND_DURATION)
        return set_number(result, number_of(part_of_duration(value->time, part)));
    int64_t offset = 0;
    if (call->node->zone)
        offset = zone_offset(call->node->zone, value->time.seconds);
    else if (call->count > 1 && !zone_parse_offset(call->arguments[1].text, &offset))
        return call_refuse(call, 1,
                           "not an offset such as +02:00; a zone's name must be a constant");
    return set_number(result, number_of(part_of_timestamp(value->time, offset, part)));
}

static bool prepare_zone(ExprNode *call, Text name, Expr *expr, Error *error) {
    int64_t unused;
    return zone_parse_offset(name, &unused) || (call->zone = zone_load(name, &expr->arena)) ||
           fail(error, "this is no offset such as +02:00, and no zone in /usr/share/zoneinfo");
}

#define PART(kinds, part)                                                                          \
    get_part, KIND_NUMBER, {kinds, KIND_STRING}, .optional = 1, .variant = part,                   \
                                                 .prepare = prepare_zone

const Function time_functions[] = {
    {"timestamp", to_timestamp, KIND_TIMESTAMP,
     .parameters = {KIND_STRING | KIND_NUMBER | KIND_TIMESTAMP}},
    {"date", to_date, KIND_TIMESTAMP, .parameters = {KIND_STRING | KIND_TIMESTAMP}},
    {"duration", to_duration, KIND_DURATION, .parameters = {KIND_STRING | KIND_DURATION}},
    {"getHours", PART(KIND_TIME, PART_HOURS)},
    {"getMinutes", PART(KIND_TIME, PART_MINUTES)},
    {"getSeconds", PART(KIND_TIME, PART_SECONDS)},
    {"getMilliseconds", PART(KIND_TIME, PART_MILLISECONDS)},
    {"getFullYear", PART(KIND_TIMESTAMP, PART_YEAR)},
    {"getMonth", PART(KIND_TIMESTAMP, PART_MONTH)},
    {"getDate", PART(KIND_TIMESTAMP, PART_DATE)},
    {"getDayOfMonth", PART(KIND_TIMESTAMP, PART_DAY_OF_MONTH)},
    {"getDayOfWeek", PART(KIND_TIMESTAMP, PART_DAY_OF_WEEK)},
    {"getDayOfYear", PART(KIND_TIMESTAMP, PART_DAY_OF_YEAR)},
    {0},
};
