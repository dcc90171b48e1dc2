#include "repair/latex.h"

#include "repair/lexer.h"
#include "json/pointer.h"

enum { LONGEST_COMMAND = 24 };

/* Any word in \b or \f counts. Those that start with no escape of JSON's are listed only as a sign
 * that a string is LaTeX. */
/* clang-format off */
static const char *const commands[] = {
    "nabla", "natural", "ncong", "nearrow", "neq", "newcommand", "newline", "newpage", "nexists",
    "ngeq", "ngtr", "nleftarrow", "nleq", "nless", "nmid", "noindent", "nolimits", "nonumber",
    "normalsize", "notag", "notin", "nparallel", "nrightarrow", "nsim", "nsubseteq", "nsupseteq",
    "nwarrow", "rangle", "rbrace", "rbrack", "rceil", "ref", "renewcommand", "rfloor", "rho",
    "right", "rightarrow", "rightharpoonup", "rightleftharpoons", "rm", "rtimes", "rvert", "rVert",
    "tag", "tan", "tanh", "tau", "tbinom", "text", "textbf", "textcircled", "textcolor",
    "textdegree", "textit", "textnormal", "textrm", "textsc", "textsf", "textstyle",
    "textsubscript", "textsuperscript", "texttt", "tfrac", "therefore", "theta", "tilde", "times",
    "tiny", "to", "top", "triangle", "triangledown", "triangleleft", "triangleq", "triangleright",

    "alpha", "angle", "approx", "cdot", "cdots", "circ", "cos", "div", "dots", "equiv", "ge", "geq",
    "infty", "ldots", "le", "left", "leq", "overline", "pi", "pm", "pmod", "sin", "sqrt",
};
/* clang-format on */

/* Outside a formula, each of these is as likely a line break and a word. */
static const char *const commands_in_math[] = {"ne", "neg", "ni", "not", "nu"};

static bool is_listed(char initial, Text rest, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (list[i][0] == initial && text_is(rest, list[i] + 1))
            return true;
    return false;
}

static Text letters_at(Text text, size_t at) {
    size_t end = at;
    while (end - at < LONGEST_COMMAND && is_letter(byte_at(text, end)))
        end++;
    return text_slice(text, at, end);
}

/* The length of a line break at `at`, escaped or not, or 0. */
static size_t break_length(Text text, size_t at) {
    return byte_at(text, at) == '\n'                            ? 1
           : text_starts_with(text_from(text, at), TEXT("\\n")) ? 2
                                                                : 0;
}

/* A formula whose closing delimiter starts a line has a line break after its opening one too. */
static void set_formula(LatexReader *reader, size_t from, size_t closer, size_t to) {
    Text body = text_slice(reader->text, from, closer);
    while (text_ends_with(body, TEXT("\\")) || text_ends_with(body, TEXT(" ")))
        body.length--;
    bool displayed = text_ends_with(body, TEXT("\n")) || text_ends_with(body, TEXT("\\n"));
    reader->formula_from = from + (displayed ? break_length(reader->text, from) : 0);
    reader->formula_to = to;
}

/* A dollar before a letter or a digit closes nothing, so that two prices make no formula. */
static void find_next_formula(LatexReader *reader) {
    Text text = reader->text;
    char closer = 0;
    size_t from = 0;
    for (size_t at = reader->formula_to; at < text.length; at++) {
        char c = text.data[at], next = byte_at(text, at + 1);
        if (c == '\\' && (next == '(' || next == '[')) {
            closer = next == '(' ? ')' : ']';
            from = at + 2;
        } else if (c == '\\' && closer && closer != '$' && next == closer) {
            set_formula(reader, from, at, at + 2);
            return;
        } else if (c == '\\' && next == '$') {
            at++;
        } else if (c == '$' && (!closer || closer == '$')) {
            size_t end = at + 1 + (next == '$');
            if (closer && !is_letter(byte_at(text, end)) && !is_digit(byte_at(text, end))) {
                set_formula(reader, from, at, end);
                return;
            }
            closer = '$';
            from = end;
            at = end - 1;
        }
    }
    reader->formula_from = reader->formula_to = SIZE_MAX;
}

bool latex_is_command(LatexReader *reader, char initial, size_t rest) {
    Text name = letters_at(reader->text, rest);
    if (!name.length)
        return false;
    if (initial == 'b' || initial == 'f' || is_listed(initial, name, commands, COUNT_OF(commands)))
        return true;
    if (!is_listed(initial, name, commands_in_math, COUNT_OF(commands_in_math)))
        return false;
    while (reader->formula_to <= rest)
        find_next_formula(reader);
    return reader->formula_from < rest;
}

static const struct {
    char initial;
    const char *name;
} controls[' '] = {
    ['\b'] = {'b', "backspace"},       ['\f'] = {'f', "form feed"}, ['\n'] = {'n', "line break"},
    ['\r'] = {'r', "carriage return"}, ['\t'] = {'t', "tab"},
};

/* Absent unless the string holds what is left of a command. */
static Text describe_damage(Text string, Arena *arena) {
    LatexReader reader = {.text = string};
    for (size_t at = 0; (at = string_next_special(string, at, '"')) < string.length; at++) {
        unsigned char c = (unsigned char)string.data[at];
        if (c < ' ' && controls[c].initial &&
            latex_is_command(&reader, controls[c].initial, at + 1))
            return arena_printf(
                arena, "the string holds a %s before letters, which may be LaTeX's \\%c%.*s",
                controls[c].name, controls[c].initial, TEXT_ARG(letters_at(string, at + 1)));
    }
    return NO_TEXT;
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
        Text message = describe_damage(json_string(node), arena);
        if (!message.data)
            continue;
        Finding *warning = findings_add(&judgement->warnings, STAGE_PAYLOAD,
                                        cause_name(CAUSE_LATEX_ESCAPE), message, arena);
        if (judgement->warnings.overflowed)
            return;
        warning->severity = SEVERITY_WARNING;
        warning->path = pointer_of(value, node, arena);
    }
}
