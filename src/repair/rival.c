#include "repair/rival.h"

#include "repair/difference.h"
#include "repair/lexer.h"
#include "repair/scan.h"

/* A comparison can take as long as the answer is. Past the last, all counts as different. */
enum { MOST_COMPARISONS = 100, LONGEST_KEY = 256 };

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
    if (rivals->found || is_prose(rivals, span, fenced))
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
    static const Text quotes[][2] = {{TEXT_INIT("\""), TEXT_INIT("\"")},
                                     {TEXT_INIT("'"), TEXT_INIT("'")},
                                     {TEXT_INIT("“"), TEXT_INIT("”")}};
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
        text_starts_with(text_from(prose, at), TEXT("“")))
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

void rivals_search_prose(Rivals *rivals, size_t from, size_t to, Span *spare) {
    Text prose = text_slice(rivals->text, 0, to);
    const char *colon;
    for (size_t at = from; !rivals->found && (colon = memchr(prose.data + at, ':', to - at));) {
        at = (size_t)(colon - prose.data);
        Text written = key_before(text_slice(prose, from, at++));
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
        compare_member(rivals, key, (size_t)(written.data - prose.data), spare);
        at = spare->to;
    }
}

void rivals_free(Rivals *rivals) {
    if (rivals->has_keys)
        map_free(&rivals->keys);
}
