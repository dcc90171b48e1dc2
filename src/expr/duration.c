#include "expr/duration.h"

#include "base/take.h"
#include "json/arithmetic.h"

static const struct {
    const char *name;
    int64_t nanos;
} units[] = {
    {"ns", 1},
    {"us", 1000},
    {"µs", 1000},
    {"ms", 1000000},
    {"s", NANOS_PER_SECOND},
    {"m", INT64_C(60) * NANOS_PER_SECOND},
    {"h", INT64_C(3600) * NANOS_PER_SECOND},
};

static bool take_amount(Text *rest, Number *amount) {
    size_t end = 0, points = 0;
    for (; end < rest->length && (is_digit(rest->data[end]) || rest->data[end] == '.'); end++)
        points += rest->data[end] == '.';
    if (points > 1 || end == points)
        return false;
    *amount = number_parse(text_slice(*rest, 0, end));
    *rest = text_from(*rest, end);
    return true;
}

static bool take_unit(Text *rest, Number *nanos) {
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (take_prefix(rest, text_of(units[i].name))) {
            *nanos = number_of(units[i].nanos);
            return true;
        }
    }
    return false;
}

bool duration_parse(Text text, Instant *duration, Arena *scratch) {
    bool negative = text_starts_with(text, TEXT("-"));
    Text rest = text_from(text, negative || text_starts_with(text, TEXT("+")));
    int64_t total = 0;
    if (!rest.length)
        return false;
    for (bool bare_zero = text_is(rest, "0"); rest.length && !bare_zero;) {
        Arena mark = *scratch;
        Number amount, unit;
        int64_t nanos;
        bool read = take_amount(&rest, &amount) && take_unit(&rest, &unit) &&
                    number_multiply(&amount, &unit, &amount, scratch);
        if (read) {
            amount = number_round(&amount, 0, ROUND_TO_ZERO, scratch);
            read = number_to_int64(&amount, &nanos);
        }
        arena_rewind(scratch, mark);
        if (!read || __builtin_add_overflow(total, nanos, &total))
            return false;
    }
    *duration = (Instant){total / NANOS_PER_SECOND, (int32_t)(total % NANOS_PER_SECOND)};
    if (negative)
        *duration = duration_negate(*duration);
    return true;
}

void duration_format(Buffer *out, Instant duration) {
    if (duration.seconds < 0) {
        buffer_add_byte(out, '-');
        duration = duration_negate(duration);
    }
    buffer_add_count(out, (uint64_t)duration.seconds);
    if (duration.nanos) {
        buffer_printf(out, ".%09d", (int)duration.nanos);
        while (out->data[out->length - 1] == '0')
            out->length--;
    }
    buffer_add_byte(out, 's');
}

Instant duration_add(Instant a, Instant b) {
    int32_t nanos = a.nanos + b.nanos;
    return (Instant){a.seconds + b.seconds + nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
}

Instant duration_negate(Instant duration) {
    return duration_add((Instant){-duration.seconds - 1, NANOS_PER_SECOND - duration.nanos},
                        (Instant){0, 0});
}

bool duration_to_nanos(Instant duration, int64_t *nanos) {
    return !__builtin_mul_overflow(duration.seconds, NANOS_PER_SECOND, nanos) &&
           !__builtin_add_overflow(*nanos, duration.nanos, nanos);
}
