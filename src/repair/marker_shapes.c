#include "repair/marker_shapes.h"

#include "repair/lexer.h"

enum { LONGEST_MARKER = 120, SHORTEST_LABEL = 3 };

Text marker_clip(Text text, size_t at) {
    return text.length - at > LONGEST_MARKER ? text_slice(text, 0, at + LONGEST_MARKER) : text;
}

bool marker_leads_text(Text text, size_t at) {
    return at < LONGEST_MARKER && text_skip_space(text_slice(text, 0, at), 0) == at;
}

static bool begins_folded(Text text, Text word) {
    return text.length >= word.length && text_equal_folded(text_slice(text, 0, word.length), word);
}

/* The length of the token at the start of `text`, as in <|plan|>, <|plan> or <plan|>; or 0. */
static size_t token_length(Text text) {
    bool triangles = text_starts_with(text, TEXT("◁"));
    if (!triangles && text.data[0] != '<')
        return 0;
    Text closer = triangles ? TEXT("▷") : TEXT(">");
    bool barred = triangles, named = false;
    for (size_t at = 1; at < text.length && !is_space(text.data[at]) && text.data[at] != '<';
         at++) {
        Text rest = text_from(text, at);
        if (text_starts_with(rest, closer))
            return barred && named ? at + closer.length : 0;
        barred |= text.data[at] == '|' || text_starts_with(rest, TEXT("｜"));
        named |= is_letter(text.data[at]);
    }
    return 0;
}

bool names_reasoning(Text name) {
    static const Text words[] = {TEXT_INIT("think"), TEXT_INIT("thought"), TEXT_INIT("reasoning"),
                                 TEXT_INIT("monologue"), TEXT_INIT("scratch"), TEXT_INIT("reflect"),
                                 TEXT_INIT("analysis"), TEXT_INIT("draft"),
                                 /* Thinking, thought, reasoning, analysis and draft, in Chinese. */
                                 TEXT_INIT("思考"), TEXT_INIT("思维"), TEXT_INIT("推理"),
                                 TEXT_INIT("分析"), TEXT_INIT("草稿")};
    for (size_t at = 0; at < name.length; at++)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (begins_folded(text_from(name, at), words[i]))
                return true;
    return false;
}

static bool continues_tag_name(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == ':' || (c & 0x80);
}

/* <plan>, <plan >, <plan step="1">, <plan=one> or </my plan>; but not <plan/>, nor `a <b and c> d`.
 * Several words open a block only if they start the text and speak of reasoning. */
static Marker read_tag(Text text, size_t at) {
    bool closing = byte_at(text, at + 1) == '/';
    size_t from = closing ? text_skip_space(text, at + 2) : at + 1, to = from;
    while (continues_tag_name(byte_at(text, to)))
        to++;
    size_t end = to;
    while (end < text.length && !strchr("<>{[\n", text.data[end]))
        end++;
    if (to == from || is_digit(text.data[from]) || text.data[from] == '-' ||
        byte_at(text, end) != '>' || text.data[end - 1] == '/')
        return (Marker){0};
    Text rest = text_trim(text_slice(text, to, end));
    if (!closing && rest.length && !text_find(rest, TEXT("=")) &&
        !(marker_leads_text(text, at) && names_reasoning(text_slice(text, from, end))))
        return (Marker){0};
    return (Marker){closing ? MARKER_CLOSING_TAG : MARKER_OPENING_TAG, end + 1,
                    text_slice(text, from, to)};
}

/* Takes the word and a space off the start of a label's name. */
static bool take_word(Text *name, Text word) {
    char next = byte_at(*name, word.length);
    if (!begins_folded(*name, word) || (next != ' ' && next != '_'))
        return false;
    *name = text_from(*name, word.length + 1);
    return true;
}

/* As in [BEGIN JSON] or [END OF TURN]. */
static bool names_answer(Text name) {
    static const char *const names[] = {"ANSWER",   "JSON",   "MESSAGE", "OUTPUT",
                                        "RESPONSE", "RESULT", "TEXT",    "TURN"};
    take_word(&name, TEXT("final"));
    return text_index(name, names, COUNT_OF(names)) >= 0;
}

/* [PLAN] or [/PLAN]. One that says that it begins or ends a block may be less like a log's level:
 * [BEGIN MY PLAN], [end of thinking], 【/思考】. */
static Marker read_label(Text text, size_t at, Text opener, Text closer) {
    bool closing = byte_at(text, at + opener.length) == '/';
    size_t from = at + opener.length + closing, to = from;
    bool is_word = true, has_small = false;
    for (char c; !text_starts_with(text_from(text, to), closer); to++) {
        if (!is_letter(c = byte_at(text, to)) && c != '_' && c != ' ' && !(c & 0x80))
            return (Marker){0};
        is_word &= is_capital(c) || c == '_';
        has_small |= is_letter(c) && !is_capital(c);
    }
    Text name = text_slice(text, from, to);
    bool is_bound = closing;
    /* Within a line, [START_DATE] is a blank to be filled in. */
    if (!is_word || byte_at(text, at - 1) != ' ' || names_reasoning(name)) {
        closing = closing || take_word(&name, TEXT("end"));
        is_bound = closing || take_word(&name, TEXT("begin")) || take_word(&name, TEXT("start"));
        take_word(&name, TEXT("of"));
    }
    if (to - from < SHORTEST_LABEL || !(is_bound ? !has_small || names_reasoning(name) : is_word))
        return (Marker){0};
    if (names_answer(name))
        return (Marker){MARKER_WRAPPER, to + closer.length};
    MarkerKind kind = closing ? MARKER_CLOSING_TAG : is_bound ? MARKER_OPENING_TAG : MARKER_LABEL;
    return (Marker){kind, to + closer.length, name};
}

Marker marker_read_by_shape(Text text, size_t at) {
    text = marker_clip(text, at);
    size_t length = token_length(text_from(text, at));
    if (length)
        return (Marker){MARKER_TOKEN, at + length};
    if (text.data[at] == '<')
        return read_tag(text, at);
    if (text_starts_with(text_from(text, at), TEXT("【")))
        return read_label(text, at, TEXT("【"), TEXT("】"));
    return text.data[at] == '[' ? read_label(text, at, TEXT("["), TEXT("]")) : (Marker){0};
}
