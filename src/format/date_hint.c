#include "format/date_hint.h"

#include "base/calendar.h"
#include "base/take.h"

static const char *const MONTHS[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};
static const char *const WEEKDAYS[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};

/* A number in a date, or a month's name. */
typedef struct {
    int value;
    size_t digits; /* 0 for a name */
} DateField;

/* In RFC 3339's spelling. */
typedef struct {
    Text date;  /* absent if the calendar has no such day */
    Text other; /* a second reading, with day and month swapped */
} LooseDate;

typedef struct {
    Text clock;
    Text offset; /* absent if there is none */
} LooseTime;

static void skip_signs(Text *rest, const char *signs) {
    while (take_one_of(rest, signs))
        continue;
}

static DateField take_number(Text *rest, size_t most_digits) {
    Text digits = take_while(rest, is_digit, most_digits);
    uint64_t value = 0;
    text_to_count(digits, &value);
    return (DateField){(int)value, digits.length};
}

/* A name, or at least three of its letters. Gives its place from 1, or 0. */
static int take_name(Text *rest, const char *const *names, size_t count) {
    Text after = *rest;
    Text word = take_while(&after, is_letter, SIZE_MAX);
    for (size_t i = 0; i < count && word.length >= 3; i++) {
        if (text_equal_folded(word, text_clip(text_of(names[i]), word.length))) {
            *rest = after;
            return (int)i + 1;
        }
    }
    return 0;
}

static bool take_field(Text *rest, DateField *field) {
    skip_signs(rest, " ,./-");
    if (take_folded(rest, "of "))
        skip_signs(rest, " ");
    *field = take_number(rest, 4);
    if (!field->digits)
        field->value = take_name(rest, MONTHS, COUNT_OF(MONTHS));
    else if (!take_folded(rest, "st") && !take_folded(rest, "nd") && !take_folded(rest, "rd"))
        take_folded(rest, "th");
    return (field->digits || field->value) && !(rest->length && is_digit(rest->data[0]));
}

static Text date_of(DateField year, DateField month, DateField day, Arena *arena) {
    Text date = arena_printf(arena, "%04d-%02d-%02d", year.value, month.value, day.value);
    return day.digits && calendar_parse_date(date, &(Instant){0}) ? date : NO_TEXT;
}

/* "20260514". Eight digits that are no date of these centuries may be anything. */
static bool take_compact_date(Text *rest, LooseDate *loose, Arena *arena) {
    Text after = *rest;
    DateField year = take_number(&after, 4);
    DateField month = take_number(&after, 2);
    DateField day = take_number(&after, 2);
    if (day.digits != 2 || year.value < 1900 || year.value > 2099)
        return false;
    *loose = (LooseDate){date_of(year, month, day, arena)};
    *rest = after;
    return loose->date.data;
}

/* A year of two digits is not read: its century, and even its place, would be a guess. */
static bool take_date(Text *rest, LooseDate *loose, Arena *arena) {
    if (take_compact_date(rest, loose, arena))
        return true;
    if (text_starts_with(*rest, TEXT("-")))
        return false;
    take_name(rest, WEEKDAYS, COUNT_OF(WEEKDAYS));
    DateField first, second, third;
    if (!take_field(rest, &first) || !take_field(rest, &second) || !take_field(rest, &third))
        return false;
    if (first.digits == 4) {
        *loose = (LooseDate){date_of(first, second, third, arena)};
        return true;
    }
    Text month_first = date_of(third, first, second, arena);
    Text day_first = date_of(third, second, first, arena);
    *loose = (LooseDate){month_first.data ? month_first : day_first};
    if (day_first.data && !text_equal(day_first, loose->date))
        loose->other = day_first;
    return third.digits == 4;
}

/* All of "Z", "UTC", "+2", "GMT+0200" or "-02:00"; or of nothing. */
static bool read_offset(Text text, Text *offset, Arena *arena) {
    bool named = (text.length == 1 && take_folded(&text, "Z")) || take_folded(&text, "UTC") ||
                 take_folded(&text, "GMT");
    *offset = named ? TEXT("Z") : NO_TEXT;
    const char *sign = text.data;
    if (take_one_of(&text, "+-")) {
        DateField hours = take_number(&text, 2);
        bool divided = take_one_of(&text, ":");
        DateField minutes = take_number(&text, 2);
        if (!hours.digits || minutes.digits == 1 || (divided && !minutes.digits))
            return false;
        *offset = arena_printf(arena, "%c%02d:%02d", *sign, hours.value, minutes.value);
    }
    return text.length == 0;
}

/* All of "9:30", "09:30:00,5 +0200" or "9:30 PM UTC". */
static bool read_time(Text text, LooseTime *loose, Arena *arena) {
    DateField hour = take_number(&text, 2);
    if (!hour.digits || !take_one_of(&text, ":"))
        return false;
    DateField minute = take_number(&text, 2);
    DateField second = {.digits = 2};
    Text fraction = NO_TEXT;
    if (take_one_of(&text, ":")) {
        second = take_number(&text, 2);
        if (take_one_of(&text, ".,"))
            fraction = take_digits(&text);
    }
    skip_signs(&text, " ");
    bool afternoon = take_folded(&text, "pm") || take_folded(&text, "p.m.");
    if (afternoon || take_folded(&text, "am") || take_folded(&text, "a.m.")) {
        if (hour.value < 1 || hour.value > 12)
            return false;
        hour.value = hour.value % 12 + (afternoon ? 12 : 0);
    }
    loose->clock = arena_printf(arena, "%02d:%02d:%02d%s%.*s", hour.value, minute.value,
                                second.value, fraction.length ? "." : "", TEXT_ARG(fraction));
    return minute.digits == 2 && second.digits == 2 &&
           read_offset(text_trim(text), &loose->offset, arena);
}

/* What follows a date, without the "T", comma or "at" between them. */
static Text after_date(Text rest) {
    skip_signs(&rest, " ,");
    if (!take_folded(&rest, "at "))
        take_one_of(&rest, "Tt_");
    return rest;
}

/* The hint for a date that is not one certain day, or absent. */
static Text ambiguity_of(LooseDate loose, Arena *arena) {
    if (!loose.date.data)
        return TEXT("the calendar has no such day");
    if (!loose.other.data)
        return NO_TEXT;
    return arena_printf(arena, "it is ambiguous, as it could mean %.*s or %.*s",
                        TEXT_ARG(loose.date), TEXT_ARG(loose.other));
}

/* `date` is empty for a time alone. */
static Text advise_time(Text date, Text text, Arena *arena) {
    LooseTime loose;
    if (!read_time(text, &loose, arena))
        return NO_TEXT;
    Text offset = loose.offset.data ? loose.offset : TEXT("Z");
    Text time = arena_printf(arena, "%.*s%.*s", TEXT_ARG(loose.clock), TEXT_ARG(offset));
    if (!calendar_parse_time(time, &(Instant){0}))
        return TEXT("there is no such time of day or offset");
    return arena_printf(arena, "%swrite it as %.*s%s%.*s",
                        loose.offset.data ? "" : "it has no offset from UTC; if it is in UTC, ",
                        TEXT_ARG(date), date.length ? "T" : "", TEXT_ARG(time));
}

Text hint_for_date(Text text, Arena *arena) {
    LooseDate loose;
    if (!take_date(&text, &loose, arena) ||
        (text.length && !read_time(after_date(text), &(LooseTime){0}, arena)))
        return NO_TEXT;
    Text ambiguity = ambiguity_of(loose, arena);
    if (ambiguity.data)
        return ambiguity;
    return arena_printf(arena, "%swrite it as %.*s", text.length ? "leave out the time and " : "",
                        TEXT_ARG(loose.date));
}

Text hint_for_time(Text text, Arena *arena) {
    return advise_time(TEXT(""), text, arena);
}

Text hint_for_date_time(Text text, Arena *arena) {
    LooseDate loose;
    if (!take_date(&text, &loose, arena))
        return NO_TEXT;
    Text ambiguity = ambiguity_of(loose, arena);
    if (ambiguity.data)
        return ambiguity;
    return text.length ? advise_time(loose.date, after_date(text), arena)
                       : TEXT("it has no time of day");
}
