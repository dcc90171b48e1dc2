#include "json/skim.h"

#include <endian.h>

typedef char SkimBytes __attribute__((vector_size(16)));

size_t skim_space(SkimLine *line, Text text, size_t at) {
    SkimLine now = *line;
    for (; at < text.length && is_space(text.data[at]); at++) {
        if (text.data[at] == '\n')
            now = (SkimLine){.number = now.number + 1};
        else
            now.indent += !now.has_text;
    }
    *line = now;
    return at;
}

void skim_begin(Skimmer *skimmer) {
    skimmer->margin = skimmer->line.has_text ? 0 : skimmer->line.indent;
    skimmer->line.has_text = true;
    skimmer->is_flat = false;
    skimmer->mode = SKIM_BETWEEN_TOKENS;
    skimmer->expected = EXPECT_VALUE;
    skimmer->depth = 0;
    skimmer->closers[0] = '\0';
}

/* The next quote, backslash or newline, or the text's length. */
static inline size_t find_string_stop(Text text, size_t at) {
    for (; at + sizeof(SkimBytes) <= text.length; at += sizeof(SkimBytes)) {
        SkimBytes bytes;
        memcpy(&bytes, text.data + at, sizeof bytes);
        SkimBytes stops = (SkimBytes)((bytes == '"') | (bytes == '\\') | (bytes == '\n'));
        uint64_t halves[2];
        memcpy(halves, &stops, sizeof halves);
        if (halves[0])
            return at + (size_t)__builtin_ctzll(le64toh(halves[0])) / 8;
        if (halves[1])
            return at + 8 + (size_t)__builtin_ctzll(le64toh(halves[1])) / 8;
    }
    while (at < text.length && text.data[at] != '"' && text.data[at] != '\\' &&
           text.data[at] != '\n')
        at++;
    return at;
}

/* No string holds a newline: one that does was cut off, and must not swallow the lines after it. */
static inline SkimResult skim_string(SkimMode *mode, Text text, size_t *at) {
    for (;; ++*at) {
        if (*mode == SKIM_IN_STRING)
            *at = find_string_stop(text, *at);
        if (*at == text.length)
            return SKIM_UNFINISHED;
        char c = text.data[*at];
        if (c == '"' && *mode == SKIM_IN_STRING) {
            ++*at;
            return SKIM_FINISHED;
        }
        if (c == '\n')
            return SKIM_BROKEN;
        *mode = *mode == SKIM_IN_STRING ? SKIM_IN_ESCAPE : SKIM_IN_STRING;
    }
}

static inline SkimResult skim_word(Text text, size_t *at) {
    while (*at < text.length && skim_is_word_byte(text.data[*at]))
        ++*at;
    return *at < text.length ? SKIM_FINISHED : SKIM_UNFINISHED;
}

/* The part of a Skimmer that changes with each token, so that it can live in registers. */
typedef struct {
    SkimMode mode;
    SkimExpectation expected;
    size_t depth;
} SkimState;

/* Takes a token's first byte, unless it cannot stand there. */
static inline bool take_token(SkimState *state, char *closers, char c) {
    SkimExpectation expected = state->expected;
    if (c == ':') {
        state->expected = EXPECT_VALUE;
        return expected == EXPECT_COLON;
    }
    if (c == ',') {
        state->expected = closers[state->depth] == '}' ? EXPECT_KEY : EXPECT_ELEMENT;
        return expected == EXPECT_COMMA;
    }
    if (c == '"' || skim_is_word_byte(c)) {
        state->mode = c == '"' ? SKIM_IN_STRING : SKIM_IN_WORD;
        state->expected = expected == EXPECT_KEY ? EXPECT_COLON : EXPECT_COMMA;
        return expected <= EXPECT_KEY;
    }
    if (skim_is_opener(c) && expected <= EXPECT_ELEMENT && state->depth < JSON_DEEPEST) {
        closers[++state->depth] = c == '{' ? '}' : ']';
        state->expected = c == '{' ? EXPECT_KEY : EXPECT_ELEMENT;
        return true;
    }
    if (c != closers[state->depth] || expected == EXPECT_VALUE || expected == EXPECT_COLON)
        return false;
    state->depth--;
    state->expected = EXPECT_COMMA;
    return true;
}

static inline SkimResult skim_tokens(Skimmer *skimmer, SkimState *state, Text text, size_t *at) {
    for (bool starts_line = !skimmer->line.has_text;;) {
        if (state->mode != SKIM_BETWEEN_TOKENS) {
            SkimResult result = state->mode == SKIM_IN_WORD ? skim_word(text, at)
                                                            : skim_string(&state->mode, text, at);
            if (result != SKIM_FINISHED)
                return result;
            state->mode = SKIM_BETWEEN_TOKENS;
        }
        if (state->depth == 0 && state->expected == EXPECT_COMMA)
            return SKIM_FINISHED;
        if (*at < text.length && (unsigned char)text.data[*at] <= ' ') {
            *at = skim_space(&skimmer->line, text, *at);
            starts_line = !skimmer->line.has_text;
        }
        if (*at == text.length)
            return SKIM_UNFINISHED;
        char c = text.data[*at];
        if (!take_token(state, skimmer->closers, c))
            return SKIM_BROKEN;
        ++*at;
        if (starts_line) {
            skimmer->is_flat |= skimmer->line.indent <= skimmer->margin && !skim_is_closer(c);
            skimmer->line.has_text = true;
            starts_line = false;
        }
    }
}

SkimResult skim(Skimmer *skimmer, Text text, size_t *at) {
    SkimState state = {skimmer->mode, skimmer->expected, skimmer->depth};
    size_t reached = *at;
    SkimResult result = skim_tokens(skimmer, &state, text, &reached);
    skimmer->mode = state.mode;
    skimmer->expected = state.expected;
    skimmer->depth = state.depth;
    *at = reached;
    return result;
}

void skim_add_tokens(Buffer *out, Text value) {
    char *to = buffer_reserve(out, value.length);
    for (size_t at = 0; at < value.length;) {
        size_t from = at++;
        if (value.data[from] == '"') {
            skim_string(&(SkimMode){SKIM_IN_STRING}, value, &at);
            to = mempcpy(to, value.data + from, at - from);
        } else if (!is_space(value.data[from])) {
            *to++ = value.data[from];
        }
    }
    out->length = (size_t)(to - out->data);
}
