#include "json/diagnose.h"

#define PRETTY_PRINTED "--frame values reads whole documents, and --each '' an array's elements"
#define FROM_UTF16 "convert the file, as with `iconv -f UTF-16 -t UTF-8`"

static JsonFault syntax(Cause cause, const char *message, size_t at) {
    return (JsonFault){JSON_SYNTAX, cause, message, at};
}

static JsonFault advised(JsonFault fault, const char *advice) {
    fault.advice = advice;
    return fault;
}

/* Space past the end, which no cause looks for. */
static char byte_at(Text text, size_t at) {
    return (char)(at < text.length ? text.data[at] : ' ');
}

static bool is_word_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static Text word_at(Text text, size_t at) {
    size_t end = at;
    while (is_word_byte(byte_at(text, end)))
        end++;
    return text_slice(text, at, end);
}

static bool stands_at(Text text, size_t at, const char *token) {
    return text_starts_with(text_from(text, at), text_of(token));
}

static bool is_non_finite(Text text, size_t at) {
    Text word = word_at(text, at + (byte_at(text, at) == '-' || byte_at(text, at) == '+'));
    return text_equal_folded(word, TEXT("nan")) || text_equal_folded(word, TEXT("inf")) ||
           text_equal_folded(word, TEXT("infinity"));
}

/* JSON starts with ASCII, which in UTF-16 is every other byte. */
static bool starts_as_utf16(Text text) {
    size_t nul = byte_at(text, 0) ? 1 : 0;
    return !byte_at(text, nul) && byte_at(text, nul + 1) && !byte_at(text, nul + 2);
}

static JsonFault nul_bytes(Text text, size_t at) {
    if (starts_as_utf16(text))
        return syntax(CAUSE_NUL_BYTES, "every other byte is NUL, as in UTF-16; " FROM_UTF16, at);
    if (text.length == 1)
        return syntax(CAUSE_NUL_BYTES, "a lone NUL byte, as UTF-16 has after a line's end", at);
    return syntax(CAUSE_NUL_BYTES, "NUL bytes, as a crash or a power loss leaves in a file", at);
}

static const char *control_code_message(char code) {
    switch (code) {
    case '\x1A':
        return "a Ctrl-Z, with which some Windows programs end a file, is not JSON";
    case '\x1B':
        return "a terminal's escape code, as for colour, is not JSON";
    case '\x1E':
        return "a record separator, as `jq --seq` writes, is not JSON; tr -d '\\036' removes it";
    default:
        return "a control code stands outside any string";
    }
}

/* Causes that are the same whatever was expected. False if `at` shows none. */
static bool find_foreign_token(Text text, size_t at, JsonFault *fault) {
    char c = byte_at(text, at);
    if (c == '\0')
        *fault = nul_bytes(text, at);
    else if ((unsigned char)c < ' ')
        *fault = syntax(CAUSE_CONTROL_CODE, control_code_message(c), at);
    else if (stands_at(text, at, "```"))
        *fault = syntax(CAUSE_FENCE, "a Markdown code fence is not JSON", at);
    else if (stands_at(text, at, "//") || stands_at(text, at, "/*") || stands_at(text, at, "# "))
        *fault = syntax(CAUSE_COMMENTS, "JSON has no comments", at);
    else if (stands_at(text, at, "<think>") || stands_at(text, at, "</think>"))
        *fault = syntax(CAUSE_REASONING, "a model's reasoning is not JSON", at);
    else if (stands_at(text, at, "\xE2\x80\x9C") || stands_at(text, at, "\xE2\x80\x9D") ||
             stands_at(text, at, "\xE2\x80\x98"))
        *fault =
            syntax(CAUSE_CURLY_QUOTES, "a curly quote stands where JSON needs a straight one", at);
    else if (stands_at(text, at, "\xC2\xA0") || stands_at(text, at, "\xEF\xBB\xBF"))
        *fault =
            syntax(CAUSE_INVISIBLE, "a no-break space or byte-order mark is not white space", at);
    else if (stands_at(text, at, "\xE2\x80\x8B"))
        *fault = syntax(CAUSE_INVISIBLE, "a zero-width space is not white space", at);
    else
        return false;
    return true;
}

JsonFault diagnose_escape(Text text, size_t at) {
    if (byte_at(text, at + 1) == 'x' && hex_value(byte_at(text, at + 2)) >= 0 &&
        hex_value(byte_at(text, at + 3)) >= 0)
        return advised(syntax(CAUSE_INVALID_ESCAPE, "JSON has no \\xHH escape", at),
                       "if nginx wrote this, add escape=json to its log_format");
    return syntax(CAUSE_INVALID_ESCAPE, "a backslash starts no JSON escape; a plain one is \\\\",
                  at);
}

/* A string that opens at `at` and that yajl would not take. */
static JsonFault bad_string(Text text, size_t at) {
    for (at++; at < text.length && text.data[at] != '"'; at++) {
        if (text.data[at] == '\0')
            return nul_bytes(text, at);
        if ((unsigned char)text.data[at] < ' ')
            return syntax(CAUSE_CONTROL_CHARS,
                          "a string holds a raw line break, tab or other control code", at);
        if (text.data[at] != '\\')
            continue;
        char escaped = byte_at(text, at + 1);
        bool valid = escaped && strchr("\"\\/bfnrtu", escaped);
        for (size_t digit = 0; escaped == 'u' && digit < 4; digit++)
            valid = valid && hex_value(byte_at(text, at + 2 + digit)) >= 0;
        if (!valid)
            break;
        at++;
    }
    return diagnose_escape(text, at);
}

static JsonFault single_quotes(size_t at) {
    return syntax(CAUSE_SINGLE_QUOTES, "JSON strings take double quotes, not single ones", at);
}

static JsonFault bad_number(size_t at) {
    return syntax(CAUSE_NUMBER, "a number is not written as JSON writes them: -0.5, 12, 1e3", at);
}

static JsonFault glued_records(size_t at) {
    return syntax(CAUSE_GLUED_RECORDS, "a record seems to be cut off here, with the next glued on",
                  at);
}

static JsonFault pretty_printed(size_t at) {
    return advised(syntax(CAUSE_FRAGMENT, "this is a piece of a pretty-printed document", at),
                   PRETTY_PRINTED);
}

/* Such as `[INFO] started`, or `[2026-05-14 09:30] started`, which only start as an array does. */
static bool is_tagged_log_line(Text text) {
    text = text_trim(text);
    const char *closer = text_find(text, TEXT("] "));
    if (byte_at(text, 0) != '[' || !closer)
        return false;
    Text tag = text_slice(text, 1, (size_t)(closer - text.data));
    for (const char *mark = "[{,\"'"; *mark; mark++)
        if (memchr(tag.data, *mark, tag.length))
            return false;
    return true;
}

static JsonFault stray_text(Text text, size_t at) {
    if (byte_at(text, at) == '}' || byte_at(text, at) == ']')
        return pretty_printed(at);
    if (text_find(text, TEXT("```")))
        return syntax(CAUSE_FENCE, "prose and a Markdown code fence are not JSON", at);
    if (byte_at(text, at) == '<')
        return syntax(CAUSE_PROSE, "this is markup, such as an HTML error page, not JSON", at);
    if (text_find(text, TEXT("{\"")) && text_ends_with(text_trim(text), TEXT("}")))
        return syntax(CAUSE_PROSE, "plain text, such as a log's prefix, stands before the JSON",
                      at);
    return syntax(CAUSE_PROSE, "it starts with plain text, not with JSON", at);
}

static JsonFault bad_value(Text text, size_t at, bool at_root) {
    static const char *const python_literals[] = {"True", "False", "None"};
    char c = byte_at(text, at);
    if (c == '"')
        return bad_string(text, at);
    if (c == '\'')
        return single_quotes(at);
    if (at_root)
        return stray_text(text, at);
    if (is_non_finite(text, at))
        return syntax(CAUSE_NON_FINITE, "JSON has no NaN or Infinity", at);
    if (text_index(word_at(text, at), python_literals, COUNT_OF(python_literals)) >= 0)
        return syntax(CAUSE_PYTHON_LITERALS,
                      "True, False and None are true, false and null in JSON", at);
    if (stands_at(text, at, "..."))
        return syntax(CAUSE_MISSING_VALUE, "an ellipsis stands in place of a value", at);
    if (is_digit(c) || c == '-' || c == '+' || c == '.')
        return bad_number(at);
    if (is_word_byte(c))
        return syntax(CAUSE_BARE_WORD, "a word without quotes stands where a value is due", at);
    return syntax(CAUSE_MISSING_VALUE, "a value is missing", at);
}

static JsonFault bad_key(Text text, size_t at) {
    char c = byte_at(text, at);
    if (c == '"')
        return bad_string(text, at);
    if (c == '\'')
        return single_quotes(at);
    if (is_word_byte(c))
        return syntax(CAUSE_BARE_KEYS, "a key needs double quotes", at);
    if (stands_at(text, at, "{\""))
        return glued_records(at);
    if (stands_at(text, at, "\\\""))
        return syntax(CAUSE_MISSING_KEY,
                      "the quotes are escaped, as if the JSON were still inside a string", at);
    return syntax(CAUSE_MISSING_KEY, "a key in double quotes is due", at);
}

/* After a whole value at the root. */
static JsonFault trailing_data(Text text, size_t end, size_t at) {
    char c = byte_at(text, at);
    size_t start = text_skip_space(text, 0);
    bool is_container = text.data[start] == '{' || text.data[start] == '[';
    if (c == ':' && text.data[start] == '"')
        return pretty_printed(start);
    if (c == ',' && text_skip_space(text, at + 1) == text.length)
        return advised(
            syntax(CAUSE_TRAILING_DATA, "a comma follows the record, as in a large array", at),
            PRETTY_PRINTED);
    if (!is_container)
        return is_digit(c) && at == end ? bad_number(start) : stray_text(text, start);
    if (c == '}' || c == ']')
        return syntax(CAUSE_TRAILING_DATA, "a closing bracket is left over after the JSON value",
                      at);
    if (c == ',')
        c = byte_at(text, text_skip_space(text, at + 1));
    if (c != '{' && c != '[')
        return syntax(CAUSE_TRAILING_DATA, "more text follows the JSON value", at);
    Text gap = text_slice(text, end, at);
    if (text_find(gap, TEXT("\r")) && !text_find(gap, TEXT("\n")))
        return syntax(CAUSE_CR_LINE_ENDS, "lines end in CR alone; tr '\\r' '\\n' converts them",
                      end);
    return advised(
        syntax(CAUSE_TRAILING_DATA, "a second record follows the first on the same line", at),
        "--frame values reads such records");
}

/* Whether the object at `at` closes and a string then goes on. A glued record ends its line. */
static bool is_object_in_string(Text text, size_t at) {
    size_t depth = 0;
    do {
        depth += text.data[at] == '{';
        depth -= text.data[at] == '}';
    } while (++at < text.length && depth);
    Text rest = text_trim(text_from(text, at));
    const char *quote = text_find(rest, TEXT("\""));
    return quote && rest.data[0] != '{' && rest.data[0] != ',';
}

/* Whether the quote that ended a string, just before `at`, was meant to open the next one. */
static bool lacks_closing_quote(Text text, ErrorPosition position, size_t at) {
    Text string = text_slice(text, 0, at - 1);
    bool line_ended = false;
    /* Repair has escaped the line breaks. */
    for (;; string.length--) {
        bool escaped = text_ends_with(string, TEXT("\\n")) || text_ends_with(string, TEXT("\\r")) ||
                       text_ends_with(string, TEXT("\\t"));
        if (!escaped && !text_ends_with(string, TEXT(" ")))
            break;
        line_ended |= escaped;
        string.length -= escaped;
    }
    if (position.last == AFTER_KEY)
        return text_ends_with(string, TEXT(":"));
    const char *quote = text_find(text_from(text, at), TEXT("\""));
    if (!quote || !(line_ended || text_ends_with(string, TEXT(","))))
        return false;
    char next = byte_at(text, text_skip_space(text, (size_t)(quote - text.data) + 1));
    return position.closer == '}' ? next == ':' : next == ',' || next == ']';
}

/* After a key or a value within a container, where neither its separator nor its closer stands. */
static JsonFault no_separator(Text text, ErrorPosition position, size_t at) {
    char c = byte_at(text, at);
    char before = text.data[position.end - 1];
    bool touches = at == position.end;
    if (touches && before == '"' && text.data[at - 2] == '{' && is_word_byte(c))
        return position.last == AFTER_VALUE && is_object_in_string(text, at - 2)
                   ? syntax(CAUSE_UNESCAPED_QUOTE,
                            "an object within a string needs a backslash before each quote", at - 1)
                   : glued_records(at - 2);
    if (touches && before == '"' && lacks_closing_quote(text, position, at))
        return syntax(CAUSE_MISSING_QUOTE, "the string before this one has no closing quote",
                      at - 1);
    if (stands_at(text, at, "{\"") && position.closer == '}' && touches)
        return glued_records(at);
    if (position.last == AFTER_KEY)
        return syntax(CAUSE_MISSING_COLON, "a colon is missing after a key", at);
    if (c == '}' || c == ']')
        return syntax(CAUSE_WRONG_CLOSER, "a closing bracket does not match the one that is open",
                      at);
    if (touches && is_digit(before) && (is_word_byte(c) || c == '.' || c == '-'))
        return bad_number(at);
    if (before == '"' && c != '"' && c != ':' && c != ';' && (touches || is_letter(c)))
        return syntax(CAUSE_UNESCAPED_QUOTE, "a quote within a string needs a backslash",
                      position.end - 1);
    return syntax(CAUSE_MISSING_COMMA, "a comma or a closing bracket is missing", at);
}

JsonFault diagnose_syntax(Text text, ErrorPosition position) {
    size_t separator = text_skip_space(text, position.end);
    size_t at = separator;
    bool needs_separator = position.last == AFTER_KEY || position.last == AFTER_VALUE;
    bool has_separator = needs_separator && position.closer &&
                         byte_at(text, at) == (position.last == AFTER_KEY ? ':' : ',');
    if (has_separator)
        at = text_skip_space(text, at + 1);

    JsonFault fault;
    if (find_foreign_token(text, at, &fault))
        return fault;
    if (position.closer == ']' && is_tagged_log_line(text))
        return stray_text(text, text_skip_space(text, 0));
    if (needs_separator && !has_separator)
        return position.closer ? no_separator(text, position, at)
                               : trailing_data(text, position.end, at);
    if (position.last == AFTER_VALUE && byte_at(text, at) == position.closer)
        return syntax(CAUSE_TRAILING_COMMA, "a trailing comma stands before a closing bracket",
                      separator);
    if (position.closer == '}' && position.last != AFTER_KEY)
        return bad_key(text, at);
    return bad_value(text, at, position.last == AFTER_NOTHING);
}

JsonFault diagnose_truncation(Text text, Cut cut) {
    const char *message = "the text is cut off before its value ends";
    Text trimmed = text_trim(text);
    if (cut == CUT_IN_STRING)
        message = "the text is cut off inside a string";
    else if (trimmed.length == 0)
        message = "the text holds no value";
    else if (text_is(trimmed, "{") || text_is(trimmed, "["))
        return (JsonFault){JSON_TRUNCATED, CAUSE_CUT_AT_OPENER,
                           "the text ends at its opening bracket", text.length,
                           "if the input is pretty-printed, " PRETTY_PRINTED};
    return (JsonFault){JSON_TRUNCATED, CAUSE_CUT_OFF, message, text.length};
}

JsonFault diagnose_encoding(Text text, size_t at) {
    const char *message = "the text is not UTF-8; convert it with iconv";
    if (text_starts_with(text, TEXT("\xFF\xFE\0\0")))
        message = "the text starts with UTF-32's byte-order mark; convert it with iconv";
    else if (stands_at(text, 0, "\xFF\xFE") || stands_at(text, 0, "\xFE\xFF"))
        message = "the text starts with UTF-16's byte-order mark; " FROM_UTF16;
    else if (starts_as_utf16(text))
        message = "every other byte is NUL, as in UTF-16; " FROM_UTF16;
    else if (stands_at(text, 0, "\x1F\x8B"))
        message = "gzip data starts here, as in a file compressed twice or joined to a plain one";
    return (JsonFault){JSON_ENCODING, CAUSE_NOT_UTF8, message, at};
}
