#include "rules/cell.h"

#include "base/take.h"
#include "json/number.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define NARROW_SPACE "\xE2\x80\xAF"
#define THIN_SPACE "\xE2\x80\x89"
#define APOSTROPHE "\xE2\x80\x99"
#define MINUS_SIGN "\xE2\x88\x92"

/* What parts thousands at the start of `text`, or absent. */
static Text group_mark_at(Text text, char decimal_mark) {
    static const char *const marks[] = {",",          ".",        " ",       "'", NO_BREAK_SPACE,
                                        NARROW_SPACE, THIN_SPACE, APOSTROPHE};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (marks[i][0] != decimal_mark && text_starts_with(text, text_of(marks[i])))
            return text_of(marks[i]);
    return NO_TEXT;
}

/* The last group has three digits. Those before it may have two, as in India. */
static bool read_groups(Text *text, Text first, Text mark, Buffer *out) {
    if (first.length == 0 || first.length > 3 || first.data[0] == '0')
        return false;
    buffer_add(out, first);
    Text group = NO_TEXT;
    while (take_prefix(text, mark)) {
        group = take_digits(text);
        if (group.length != 3 && (group.length != 2 || mark.data[0] != ','))
            return false;
        buffer_add(out, group);
    }
    return group.length == 3;
}

bool cell_read_number(Text cell, char decimal_mark, Buffer *out) {
    size_t start = out->length;
    if (take_prefix(&cell, TEXT("-")) || take_prefix(&cell, TEXT(MINUS_SIGN)))
        buffer_add_byte(out, '-');
    else
        take_prefix(&cell, TEXT("+"));

    Text whole = take_digits(&cell);
    Text mark = group_mark_at(cell, decimal_mark);
    while (!mark.data && whole.length > 1 && whole.data[0] == '0')
        whole = text_from(whole, 1);
    if (!mark.data)
        buffer_add(out, whole.length ? whole : TEXT("0"));
    else if (!read_groups(&cell, whole, mark, out))
        return false;

    Text fraction = take_prefix(&cell, (Text){&decimal_mark, 1}) ? take_digits(&cell) : NO_TEXT;
    if (fraction.length) {
        buffer_add_byte(out, '.');
        buffer_add(out, fraction);
    }
    if (cell.length && (cell.data[0] | 0x20) != 'e')
        return false;
    buffer_add(out, cell);
    return (whole.length || fraction.length) && number_is_valid(text_from(buffer_text(out), start));
}

bool cell_is_abridged(Text cell) {
    return take_digits(&cell).length == 1 &&
           (take_prefix(&cell, TEXT(".")) || take_prefix(&cell, TEXT(","))) &&
           take_digits(&cell).length && take_prefix(&cell, TEXT("E+")) &&
           take_digits(&cell).length == 2 && !cell.length;
}

Text cell_unwrap(Text cell) {
    Text inner = cell;
    if (!take_prefix(&inner, TEXT("=\"")) || !text_ends_with(inner, TEXT("\"")))
        return cell;
    inner.length--;
    return text_find(inner, TEXT("\"")) ? cell : inner;
}

Text cell_trim(Text cell) {
    for (;;) {
        cell = text_trim(cell);
        if (text_ends_with(cell, TEXT(NO_BREAK_SPACE)))
            cell.length -= TEXT(NO_BREAK_SPACE).length;
        else if (!take_prefix(&cell, TEXT(NO_BREAK_SPACE)))
            return cell;
    }
}
