/* Functions that make strings from a string. Positions count characters. */
#include <unictype.h>

#include "base/normalize.h"
#include "expr/function.h"

static bool char_at(FunctionCall *call, Value *result) {
    size_t at;
    return call_position(call, 1, &at) &&
           set_string(result, first_character(text_from(call->arguments[0].text, at)));
}

static bool substring(FunctionCall *call, Value *result) {
    Text text = call->arguments[0].text;
    size_t from, to = text.length;
    if (!call_position(call, 1, &from) || (call->count > 2 && !call_position(call, 2, &to)))
        return false;
    return from <= to ? set_string(result, text_slice(text, from, to))
                      : call_refuse(call, 1, "past the end that follows it");
}

static bool trim(FunctionCall *call, Value *result) {
    Text text = call->arguments[0].text;
    const uint8_t *start = (const uint8_t *)text.data, *end = start + text.length;
    ucs4_t c;
    for (int length; start < end; start += length) {
        length = u8_mbtouc(&c, start, (size_t)(end - start));
        if (!uc_is_property_white_space(c))
            break;
    }
    for (const uint8_t *last; (last = u8_prev(&c, end, start)) && uc_is_property_white_space(c);)
        end = last;
    return set_string(result, (Text){(const char *)start, (size_t)(end - start)});
}

/* The variant is the first of the letters that change. */
static bool change_case(FunctionCall *call, Value *result) {
    Text text = call->arguments[0].text;
    char *bytes = run_new_string(call->run, text.length, result);
    for (size_t i = 0; bytes && i < text.length; i++) {
        char c = text.data[i];
        bytes[i] = (char)(c >= call->variant && c < call->variant + 26 ? c ^ 0x20 : c);
    }
    return bytes;
}

static bool normalize(FunctionCall *call, Value *result) {
    Normalizer normalizer = {NORMALIZE_TYPOGRAPHY, call->arguments[0].text,
                             buffer_in(&call->run->scratch)};
    while (normalize_step(&normalizer))
        if (!run_afford_buffer(call->run, normalizer.out.length))
            return false;
    return set_string(result, buffer_text(&normalizer.out));
}

static bool reverse(FunctionCall *call, Value *result) {
    if (call->arguments[0].kind == KIND_LIST)
        return list_reverse(call, result);
    char *bytes = run_new_string(call->run, call->arguments[0].text.length, result);
    for (Text rest = call->arguments[0].text; bytes && rest.length;) {
        Text character = first_character(rest);
        rest = text_from(rest, character.length);
        memcpy(bytes + rest.length, character.data, character.length);
    }
    return bytes;
}

/* Cuts text at a separator, or between characters at an empty one. */
typedef struct {
    Text rest; /* absent after the last piece */
    Text separator;
    int64_t cuts; /* still allowed, or negative for any number */
} Splitter;

static bool next_piece(Splitter *splitter, Text *piece) {
    Text rest = splitter->rest;
    if (!rest.data)
        return false;
    const char *cut = NULL;
    if (splitter->cuts && splitter->separator.length)
        cut = text_find(rest, splitter->separator);
    else if (splitter->cuts && first_character(rest).length < rest.length)
        cut = rest.data + first_character(rest).length;
    *piece = cut ? text_slice(rest, 0, (size_t)(cut - rest.data)) : rest;
    splitter->rest = cut ? text_from(rest, piece->length + splitter->separator.length) : NO_TEXT;
    splitter->cuts -= splitter->cuts > 0;
    return true;
}

static size_t count_pieces(Splitter splitter) {
    size_t count = 0;
    for (Text piece; next_piece(&splitter, &piece);)
        count++;
    return count;
}

static bool split(FunctionCall *call, Value *result) {
    Splitter splitter = {call->arguments[0].text, call->arguments[1].text, -1};
    int64_t most = -1;
    if (call->count > 2 && !call_integer(call, 2, INT64_MIN, INT64_MAX, &most))
        return false;
    if (most > 0)
        splitter.cuts = most - 1;
    if (most == 0 || (!splitter.rest.length && !splitter.separator.length))
        splitter.rest = NO_TEXT;
    Value *items = run_new_items(call->run, count_pieces(splitter));
    size_t count = 0;
    for (Text piece; items && next_piece(&splitter, &piece);)
        set_string(&items[count++], piece);
    return items && run_collect(call->run, KIND_LIST, items, count, result);
}

static bool replace(FunctionCall *call, Value *result) {
    Text text = call->arguments[0].text, with = call->arguments[2].text;
    Splitter splitter = {text, call->arguments[1].text, -1};
    if (call->count > 3 && !call_integer(call, 3, INT64_MIN, INT64_MAX, &splitter.cuts))
        return false;
    size_t length = text.length + (count_pieces(splitter) + 1) * with.length;
    if (!run_afford(call->run, length + BUFFER_LEAST, 1))
        return false;
    Buffer out = buffer_in(&call->run->scratch);
    buffer_reserve(&out, length);

    /* An empty string is also found before the first character, and after the last. */
    bool at_ends = !splitter.separator.length && splitter.cuts;
    if (at_ends) {
        buffer_add(&out, with);
        splitter.cuts -= splitter.cuts > 0;
    }
    for (Text piece;;) {
        bool may_cut = splitter.cuts;
        if (!next_piece(&splitter, &piece))
            return set_string(result, buffer_text(&out));
        buffer_add(&out, piece);
        if (splitter.rest.data || (at_ends && may_cut && piece.length))
            buffer_add(&out, with);
    }
}

const Function string_functions[] = {
    {"charAt", char_at, KIND_STRING, .parameters = {KIND_STRING, KIND_NUMBER}},
    {"substring", substring, KIND_STRING, {KIND_STRING, KIND_NUMBER, KIND_NUMBER}, .optional = 1},
    {"trim", trim, KIND_STRING, .parameters = {KIND_STRING}},
    {"lowerAscii", change_case, KIND_STRING, {KIND_STRING}, .variant = 'A'},
    {"upperAscii", change_case, KIND_STRING, {KIND_STRING}, .variant = 'a'},
    {"normalize", normalize, KIND_STRING, .parameters = {KIND_STRING}},
    {"reverse", reverse, KIND_STRING | KIND_LIST, .parameters = {KIND_STRING | KIND_LIST}},
    {"split", split, KIND_LIST, {KIND_STRING, KIND_STRING, KIND_NUMBER}, .optional = 1},
    {"replace",
     replace,
     KIND_STRING,
     {KIND_STRING, KIND_STRING, KIND_STRING, KIND_NUMBER},
     .optional = 1},
    {0},
};
