#include "repair/rival.h"

#include "repair/difference.h"
#include "repair/lexer.h"
#include "repair/pieces.h"

/* A comparison can take as long as the answer is. Past the last, all counts as different. */
enum { MOST_COMPARISONS = 100, LONGEST_KEY = 256, LONGEST_HEADING = 30 };

#define SEVERAL_VALUES "the text holds more than one value, and they differ"
#define SECOND_MEMBER "the text gives a member again outside the value, and the two differ"

/* `difference` may be absent. */
static void found(Rivals *rivals, size_t at, const char *message, Text difference) {
    rivals->found = true;
    rivals->at = at;
    rivals->message = difference.data
                          ? arena_printf(rivals->arena, "%s %.*s", message, TEXT_ARG(difference))
                          : text_of(message);
}

/* NULL if the span is broken. */
static const Json *value_of(Rivals *rivals, Span *span) {
    return span_parse(span, rivals->parser, rivals->arena)->value;
}

static Text unescape(Rivals *rivals, Text key) {
    if (!memchr(key.data, '\\', key.length))
        return key;
    Text quoted = arena_printf(rivals->arena, "\"%.*s\"", TEXT_ARG(key));
    const Json *string = json_parse(rivals->parser, quoted, rivals->arena).value;
    return string ? json_text(string) : key;
}

/* Reads the top-level keys of a mended object, which need not parse. */
typedef struct {
    Lexer lexer;
    size_t depth;
} KeyReader;

static Text next_key(Rivals *rivals, KeyReader *reader) {
    Token previous = {.kind = TOKEN_END};
    for (Token token; (token = lexer_next(&reader->lexer)).kind != TOKEN_END; previous = token) {
        reader->depth += token.kind == TOKEN_OPEN;
        reader->depth -= token.kind == TOKEN_CLOSE;
        if (token.kind == TOKEN_COLON && reader->depth == 1 && previous.kind == TOKEN_STRING)
            return unescape(rivals,
                            text_slice(reader->lexer.text, previous.from + 1, previous.to - 1));
    }
    return NO_TEXT;
}

static const Map *keys_of_answer(Rivals *rivals) {
    KeyReader reader = {.lexer.text = buffer_text(&rivals->answer->mended)};
    for (Text key; !rivals->has_keys && (key = next_key(rivals, &reader)).data;)
        map_put(&rivals->keys, key);
    rivals->has_keys = true;
    return &rivals->keys;
}

static bool shares_key(Rivals *rivals, const Span *span) {
    KeyReader reader = {.lexer.text = buffer_text(&span->mended)};
    for (Text key; (key = next_key(rivals, &reader)).data;)
        if (map_find(keys_of_answer(rivals), key))
            return true;
    return false;
}

/* As in Python's f"{price:.2f}". */
static bool is_format_field(Text text, const Span *span) {
    if (text.data[span->from] != '{' || !span->ended || span->to - span->from > LONGEST_KEY)
        return false;
    for (size_t at = span->from; at < span->to; at++)
        if (is_quote(text.data[at]) || is_space(text.data[at]))
            return false;
    for (size_t at = span->from; at > 2 && span->from - at < LONGEST_KEY; at--) {
        if (text.data[at] == '\n')
            break;
        if (is_quote(text.data[at - 1]) && text.data[at - 2] == 'f' &&
            !is_letter(text.data[at - 3]))
            return true;
    }
    return false;
}

/* A fence outranks only what cannot be another version of its value. */
static bool is_prose(Rivals *rivals, const Span *span, bool fenced) {
    if (fenced || !rivals->fenced)
        return false;
    char bracket = rivals->text.data[span->from];
    if (bracket != rivals->text.data[rivals->answer->from])
        return true;
    return bracket == '{' && keys_of_answer(rivals)->count && !shares_key(rivals, span);
}

bool rivals_weigh_span(Rivals *rivals, Span *span, bool fenced) {
    if (text_equal(buffer_text(&span->mended), buffer_text(&rivals->answer->mended)))
        return true;
    if (rivals->found || is_prose(rivals, span, fenced) || is_format_field(rivals->text, span))
        return false;
    const Json *answer = value_of(rivals, rivals->answer), *other = value_of(rivals, span);
    Text difference = NO_TEXT;
    if (answer && other && rivals->comparisons++ < MOST_COMPARISONS) {
        bool first = rivals->answer->from < span->from;
        difference =
            difference_describe(first ? answer : other, first ? other : answer, rivals->arena);
        if (!difference.data)
            return true;
    }
    found(rivals, span->from, SEVERAL_VALUES, difference);
    return false;
}

/* White space, and Markdown's emphasis and code marks. */
static bool is_padding(char c) {
    return is_space(c) || c == '*' || c == '`';
}

/* The quoted key at the end of `before`, or absent. */
static Text key_before(Text before) {
    static const Text quotes[][2] = {{TEXT_INIT("\\\""), TEXT_INIT("\\\"")},
                                     {TEXT_INIT("\""), TEXT_INIT("\"")},
                                     {TEXT_INIT("'"), TEXT_INIT("'")},
                                     {TEXT_INIT("“"), TEXT_INIT("”")},
                                     {TEXT_INIT("「"), TEXT_INIT("」")}};
    while (before.length && is_padding(before.data[before.length - 1]))
        before.length--;
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (!text_ends_with(before, quotes[i][1]))
            continue;
        size_t end = before.length - quotes[i][1].length;
        for (size_t from = end; from && end - from <= LONGEST_KEY; from--)
            if (text_ends_with(text_slice(before, 0, from), quotes[i][0]))
                return text_slice(before, from, end);
    }
    return NO_TEXT;
}

/* The prose up to the end of the value at `at`, as far as that is known; absent if no value is
 * there, as in `"name": the buyer's name`. */
static Text up_to_value(Text prose, size_t at) {
    if (is_quote(byte_at(prose, at)) || span_opens(prose, at) ||
        text_starts_with(text_from(prose, at), TEXT("“")) ||
        text_starts_with(text_from(prose, at), TEXT("\\\"")) ||
        text_starts_with(text_from(prose, at), TEXT("{\\\"")) ||
        text_starts_with(text_from(prose, at), TEXT("[\\\"")))
        return prose;
    size_t end = at;
    for (char c; is_letter(c = byte_at(prose, end)) || is_digit(c) || (c && strchr("+-.", c));)
        end++;
    while (end > at && prose.data[end - 1] == '.')
        end--;
    Text word = text_slice(prose, at, end);
    bool is_value = is_digit(byte_at(word, byte_at(word, 0) == '-')) || is_literal(word, false);
    return is_value ? text_slice(prose, 0, end) : NO_TEXT;
}

static void compare_member(Rivals *rivals, Text key, size_t at, Span *mention) {
    const Json *other = value_of(rivals, mention), *own = NULL;
    if (other && rivals->comparisons++ < MOST_COMPARISONS)
        own = json_member(value_of(rivals, rivals->answer), key);
    Text difference = own ? difference_describe_member(key, own, other, rivals->arena) : NO_TEXT;
    rivals->is_member = !own || difference.data;
    if (rivals->is_member)
        found(rivals, at, SECOND_MEMBER, difference);
}

/* The length of the colon or equals sign at `at`, which may be of full width; or 0. */
static size_t separator_length(Text prose, size_t at) {
    Text rest = text_from(prose, at);
    if (text_starts_with(rest, TEXT("：")) || text_starts_with(rest, TEXT("＝")))
        return strlen("：");
    return rest.data[0] == ':' || rest.data[0] == '=';
}

static size_t next_separator(Text prose, size_t at) {
    while (at < prose.length && !separator_length(prose, at))
        at++;
    return at;
}

/* Whether what reads as a number up to `at` is only the start of one: 2,500, 2 500 or 2 / 3. */
static bool number_runs_on(Text text, size_t at) {
    char c = byte_at(text, at);
    if (!c || !is_digit(text.data[at - 1]))
        return false;
    if (strchr(",:_' ", c) && is_digit(byte_at(text, at + 1)))
        return true;
    at += c == ' ';
    c = byte_at(text, at++);
    return c && strchr("/*^+", c) && is_digit(byte_at(text, at + (byte_at(text, at) == ' ')));
}

void rivals_search_prose(Rivals *rivals, size_t from, size_t to, Span *spare) {
    Text prose = text_slice(rivals->text, 0, to);
    for (size_t at = from; !rivals->found && (at = next_separator(prose, at)) < to;) {
        Text written = key_before(text_slice(prose, from, at));
        at += separator_length(prose, at);
        Text key = written.data ? unescape(rivals, written) : NO_TEXT;
        /* A broken answer has no values to compare, and its own fault says more. */
        if (!key.data || !map_find(keys_of_answer(rivals), key) ||
            !value_of(rivals, rivals->answer))
            continue;
        while (is_padding(byte_at(prose, at)))
            at++;
        Text holder = up_to_value(prose, at);
        if (!holder.data)
            continue;
        span_mend(spare, holder, at);
        size_t key_at = (size_t)(written.data - prose.data);
        compare_member(rivals, key, key_at, spare);
        if (!rivals->found && number_runs_on(prose, spare->to)) {
            rivals->is_member = true;
            found(rivals, key_at, SECOND_MEMBER, NO_TEXT);
        }
        at = spare->to;
    }
}

/* The name at the end of `before`, which may be empty. */
static Text bare_key_before(Text before) {
    while (before.length && is_padding(before.data[before.length - 1]))
        before.length--;
    size_t from = before.length;
    for (char c; from && (is_letter(c = before.data[from - 1]) || is_digit(c) || c == '_' ||
                          c == '-' || (c & 0x80));)
        from--;
    return text_from(before, from);
}

/* Whether a value ends at `at`, and no words or sums follow that would make it a remark. */
static bool ends_statement(Text text, size_t at) {
    char c;
    while (is_padding(c = byte_at(text, at)) && c != '\n')
        at++;
    Text rest = text_from(text, at);
    if (text_starts_with(rest, TEXT("。")) || text_starts_with(rest, TEXT("，")))
        return true;
    return !c || strchr("\n;}#", c) || ((c == '.' || c == ',') && !is_digit(byte_at(text, at + 1)));
}

/* Whether the answer's own string stands at `at`, without its quotes. */
static bool restates(const Json *own, Text text, size_t at) {
    return own->type == JSON_STRING && text_starts_with(text_from(text, at), json_text(own)) &&
           ends_statement(text, at + own->length);
}

/* Copies a number such as 2,500 without its commas, and moves `*at` past it. */
static Text ungroup(Text text, size_t *at, Arena *arena) {
    Buffer digits = buffer_in(arena);
    for (char c; is_digit(c = byte_at(text, *at)) ||
                 (c && strchr("-,.", c) && is_digit(byte_at(text, *at + 1)));
         ++*at)
        if (c != ',')
            buffer_add_byte(&digits, c);
    return buffer_text(&digits);
}

/* In YAML, whatever follows a key is its value. In prose it may be a description. */
static void weigh_bare_member(Rivals *rivals, Text key, size_t at, Setting setting, Span *spare) {
    Text text = rivals->text;
    size_t key_at = (size_t)(key.data - text.data);
    const Json *own = json_member(value_of(rivals, rivals->answer), key);
    while (is_padding(byte_at(text, at)) && text.data[at] != '\n')
        at++;
    if (!own || restates(own, text, at))
        return;
    Text holder = up_to_value(text, at);
    size_t end = at;
    if (holder.data && byte_at(text, holder.length) == ',' && number_runs_on(text, holder.length)) {
        span_mend(spare, ungroup(text, &end, rivals->arena), 0);
    } else if (holder.data) {
        span_mend(spare, holder, at);
        end = spare->to;
    }
    if (holder.data && ends_statement(text, end))
        compare_member(rivals, key, key_at, spare);
    else if (setting == SETTING_YAML)
        found(rivals, key_at, SECOND_MEMBER, NO_TEXT);
}

void rivals_search_bare_keys(Rivals *rivals, size_t from, size_t to, Setting setting, Span *spare) {
    Text prose = text_slice(rivals->text, 0, to);
    for (size_t at = from; !rivals->found && (at = next_separator(prose, at)) < to; at++) {
        Text before = text_slice(prose, from, at);
        from = at + separator_length(prose, at);
        if (prose.data[at] == '=' ? setting == SETTING_CODE
                                  : prose.data[at] == ':' && !is_padding(byte_at(prose, from)))
            continue;
        Text key = bare_key_before(before);
        if (!key.length || !map_find(keys_of_answer(rivals), key) ||
            !value_of(rivals, rivals->answer))
            continue;
        if (rivals->bare_keys++ < MOST_COMPARISONS)
            weigh_bare_member(rivals, key, from, setting, spare);
        else
            found(rivals, at, SECOND_MEMBER, NO_TEXT);
    }
}

const char *correction_in(Text prose) {
    static const Text words[] = {TEXT_INIT("corrected"), TEXT_INIT("correction"),
                                 TEXT_INIT("revised")};
    for (size_t at = 0, end; at < prose.length; at = end + 1) {
        for (end = at; is_letter(byte_at(prose, end));)
            end++;
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (!text_equal_folded(text_slice(prose, at, end), words[i]))
                continue;
            size_t colon = end;
            while (colon - end < LONGEST_HEADING && !strchr(":.\n", byte_at(prose, colon)))
                colon++;
            if (byte_at(prose, colon) == ':')
                return prose.data + at;
        }
    }
    return NULL;
}

void rivals_free(Rivals *rivals) {
    if (rivals->has_keys)
        map_free(&rivals->keys);
}
