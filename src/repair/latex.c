#include "repair/latex.h"

#include "json/pointer.h"

enum { LONGEST_COMMAND = 24 };

/* The offset of the first `control` that stands before a letter, or the length. */
static size_t find_before_letter(Text string, char control) {
    const char *last = string.data + string.length - 1;
    for (const char *at = string.data; (at = memchr(at, control, (size_t)(last - at))); at++)
        if (is_letter(at[1]))
            return (size_t)(at - string.data);
    return string.length;
}

/* From the control character to the end of the letters after it; absent if there is none. */
static Text damaged_command(Text string) {
    if (string.length < 2)
        return NO_TEXT;
    size_t feed = find_before_letter(string, '\f'), backspace = find_before_letter(string, '\b');
    size_t at = feed < backspace ? feed : backspace, end = at + 1;
    if (at == string.length)
        return NO_TEXT;
    while (end < string.length && end - at < LONGEST_COMMAND && is_letter(string.data[end]))
        end++;
    return text_slice(string, at, end);
}

/* Text can hold those characters only as escapes, unless repair has escaped them. */
static bool may_be_damaged(const Judgement *judgement) {
    Text text = judgement->payload_text;
    return !text.data || (judgement->repairs.kinds & REPAIR_BIT(REPAIR_CONTROL_CHARS)) ||
           memchr(text.data, '\\', text.length);
}

void latex_warn(Judgement *judgement, Arena *arena) {
    if (!may_be_damaged(judgement))
        return;
    const Json *value = judgement->value;
    for (const Json *node = value; node < json_next(value); node++) {
        Text command = damaged_command(json_string(node));
        if (!command.data)
            continue;
        bool feed = command.data[0] == '\f';
        Text message = arena_printf(
            arena, "the string holds a %s before letters, which may be LaTeX's \\%c%.*s",
            feed ? "form feed" : "backspace", feed ? 'f' : 'b', TEXT_ARG(text_from(command, 1)));
        Finding *warning = findings_add(&judgement->warnings, STAGE_PAYLOAD,
                                        cause_name(CAUSE_LATEX_ESCAPE), message, arena);
        if (judgement->warnings.overflowed)
            return;
        warning->severity = SEVERITY_WARNING;
        warning->path = pointer_of(value, node, arena);
    }
}
