#include "repair/escapes.h"

static size_t count_digits(Text text, size_t at, size_t most, int base) {
    size_t count = 0;
    for (int digit; count < most; count++)
        if ((digit = hex_value(byte_at(text, at + count))) < 0 || digit >= base)
            break;
    return count;
}

bool escape_is_foreign(Text text, size_t at) {
    char after = byte_at(text, at + 2);
    switch (byte_at(text, at + 1)) {
    case 'x':
        return count_digits(text, at + 2, 2, 16) == 2;
    case 'u':
        return count_digits(text, at + 2, 4, 16) < 4 && (is_digit(after) || after == '{');
    case 'U':
        return count_digits(text, at + 2, 8, 16) == 8;
    default:
        return count_digits(text, at + 1, 3, 8) == 3;
    }
}

/* Offsets from here on count in the string. An escape that the text's end cuts may yet be valid. */
static bool is_valid(const Escapes *escapes, size_t at) {
    Text string = escapes->string.text;
    char c = byte_at(string, at + 1);
    if (c == 'u') {
        size_t digits = count_digits(string, at + 2, 4, 16);
        return digits == 4 || (escapes->cut && at + 2 + digits == string.length);
    }
    return at + 1 == string.length || (c && strchr("\"\\/bfnrt", c)) ||
           (c == '\'' && escapes->single_quoted);
}

/* Whether a writer who leaves backslashes bare may have meant this valid escape as one too. */
static bool is_doubtful(Text string, size_t at) {
    char c = byte_at(string, at + 1), after = byte_at(string, at + 2);
    if (c == 'r')
        return !text_starts_with(text_from(string, at + 2), TEXT("\\n"));
    return c == 'n' ? after >= 'a' && after <= 'z' : c == '\\' || c == 'b' || c == 'f' || c == 't';
}

static bool starts_command(LatexReader *string, size_t at) {
    char initial = byte_at(string->text, at + 1);
    return is_letter(initial) && latex_is_command(string, initial, at + 2);
}

/* Unlike \bin or \files in a path, these are seldom anything else. */
static bool is_sign_of_latex(Text string, size_t at, bool is_command) {
    char c = byte_at(string, at + 1);
    size_t end = at + 1;
    while (is_letter(byte_at(string, end)))
        end++;
    return c == '(' || c == '[' || (end > at + 2 && byte_at(string, end) == '{') ||
           (is_command && ((c != 'b' && c != 'f') || byte_at(string, end) == ' '));
}

/* What a formula has, and a Windows path has not. */
static bool has_math(Text string) {
    size_t dollars = 0;
    for (size_t at = 0; at < string.length; at++) {
        char c = string.data[at], next = byte_at(string, at + 1);
        dollars += c == '$';
        if (c == '^' || (c == '\\' && next && strchr("%$,;!", next)))
            return true;
    }
    return dollars > 1;
}

Escapes escapes_plan(Text text, Token token, EscapeMode mode) {
    Text string = text_slice(text, token.from + 1, token.cut ? token.to : token.to - 1);
    Escapes escapes = {.single_quoted = text.data[token.from] == '\'',
                       .cut = token.cut,
                       .start = token.from + 1,
                       .string.text = string};
    bool latex = mode == ESCAPES_LATEX;
    if (mode == ESCAPES_LEFT || !(latex ? token.backslashes : token.invalid_escapes))
        return escapes;
    LatexReader reader = escapes.string;
    bool has_invalid = false, has_doubtful = false, looks_like_latex = false;
    for (size_t at = 0; at < string.length; at++) {
        if (string.data[at] != '\\')
            continue;
        bool invalid = !is_valid(&escapes, at), command = starts_command(&reader, at);
        if (invalid && escape_is_foreign(string, at))
            return escapes;
        if (!has_invalid && (invalid || (command && !escapes.has_bare_command)))
            escapes.first = escapes.start + at;
        has_invalid |= invalid;
        has_doubtful |= is_doubtful(string, at) && !(latex && command);
        looks_like_latex |= is_sign_of_latex(string, at, command);
        escapes.has_bare_command |= command || (invalid && is_letter(string.data[at + 1]));
        at++;
    }
    escapes.kind = latex || has_doubtful ? REPAIR_LATEX : REPAIR_ESCAPES;
    escapes.mends = has_invalid ? !has_doubtful || looks_like_latex || (latex && has_math(string))
                                : latex && escapes.has_bare_command;
    return escapes;
}

/* Two backslashes are one that was escaped if they start a command, or are half of four. */
static bool ends_row(Text string, size_t at) {
    char after = byte_at(string, at + 2);
    return !is_letter(after) && !(after && strchr("()[]{}", after)) &&
           !text_starts_with(text_from(string, at + 2), TEXT("\\\\")) &&
           !text_ends_with(text_slice(string, 0, at), TEXT("\\\\"));
}

Backslash escapes_decide(Escapes *escapes, size_t at) {
    Text string = escapes->string.text;
    at -= escapes->start;
    char c = byte_at(string, at + 1);
    if (c == '\'' && (escapes->mends || escapes->single_quoted))
        return BACKSLASH_DROPPED;
    if (!escapes->mends)
        return BACKSLASH_ESCAPES;
    if (!is_valid(escapes, at))
        return BACKSLASH_STAYS;
    if (escapes->kind != REPAIR_LATEX)
        return BACKSLASH_ESCAPES;
    if (c == '\\' && escapes->has_bare_command && ends_row(string, at))
        return BACKSLASH_ROW_END;
    return starts_command(&escapes->string, at) ? BACKSLASH_STAYS : BACKSLASH_ESCAPES;
}
