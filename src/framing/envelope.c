#include "framing/envelope.h"

#include "base/memory.h"
#include "json/pointer.h"

#define NO_INDEX UINT64_MAX

struct EnvelopeLevel {
    Text wanted_key;
    uint64_t wanted_index;
    char closer;
    uint64_t index;
    bool saw_key;    /* the wanted one */
    bool is_on_path; /* the member that is being read has it */
};

void envelope_init(Envelope *envelope, Text pointer) {
    *envelope = (Envelope){.levels = memory_new(pointer.length + 1, sizeof(EnvelopeLevel)),
                           .parser = json_parser_new(JSON_DEEPEST)};
    for (Text token; pointer_next_token(&pointer, &token);) {
        EnvelopeLevel *level = &envelope->levels[envelope->level_count++];
        level->wanted_key = pointer_unescape(token, &envelope->arena);
        if (!text_to_count(token, &level->wanted_index) ||
            (token.length > 1 && token.data[0] == '0'))
            level->wanted_index = NO_INDEX;
    }
    envelope->level_count++;
}

void envelope_free(Envelope *envelope) {
    free(envelope->levels);
    buffer_free(&envelope->key);
    json_parser_free(envelope->parser);
    arena_free(&envelope->arena);
}

void envelope_reset(Envelope *envelope) {
    envelope->depth = 0;
    envelope->expected = EXPECT_VALUE;
    envelope->has_array = envelope->repeats_key = envelope->has_trailing_comma = false;
}

void envelope_add_to_key(Envelope *envelope, Text piece) {
    size_t wanted = envelope->levels[envelope->depth - 1].wanted_key.length;
    size_t room = wanted * strlen("\\u0000") + strlen("\"\"") - envelope->key.length;
    buffer_add(&envelope->key, text_slice(piece, 0, piece.length < room ? piece.length : room));
}

static void match_key(Envelope *envelope, EnvelopeLevel *level) {
    Arena before = envelope->arena;
    const Json *key =
        json_parse(envelope->parser, buffer_text(&envelope->key), &envelope->arena).value;
    level->is_on_path = key && text_equal(json_text(key), level->wanted_key);
    envelope->repeats_key |= level->is_on_path && level->saw_key;
    level->saw_key |= level->is_on_path;
    arena_rewind(&envelope->arena, before);
}

static EnvelopePart take_value(Envelope *envelope, bool is_on_path, char c) {
    if (!skim_is_opener(c) && c != '"' && !skim_is_word_byte(c))
        return ENVELOPE_FAULT;
    envelope->expected = EXPECT_COMMA;
    if (envelope_is_in_array(envelope))
        return ENVELOPE_ELEMENT;
    bool is_last = envelope->depth + 1 == envelope->level_count;
    if (!is_on_path || envelope->has_array || (is_last ? c != '[' : !skim_is_opener(c)))
        return ENVELOPE_OTHER_VALUE;
    EnvelopeLevel *level = &envelope->levels[envelope->depth++];
    level->closer = c == '{' ? '}' : ']';
    level->index = 0;
    level->saw_key = false;
    envelope->has_array = is_last;
    envelope->expected = c == '{' ? EXPECT_KEY : EXPECT_ELEMENT;
    return ENVELOPE_PUNCTUATION;
}

EnvelopePart envelope_take(Envelope *envelope, char c) {
    if (envelope->depth == 0)
        return take_value(envelope, true, c);
    EnvelopeLevel *level = &envelope->levels[envelope->depth - 1];
    SkimExpectation expected = envelope->expected;
    if (c == level->closer && expected != EXPECT_VALUE && expected != EXPECT_COLON) {
        envelope->has_trailing_comma |= expected != EXPECT_COMMA && level->index;
        envelope->depth--;
        envelope->expected = EXPECT_COMMA;
    } else if (expected == EXPECT_COMMA && c == ',') {
        level->index++;
        envelope->expected = level->closer == '}' ? EXPECT_KEY : EXPECT_ELEMENT;
    } else if (expected == EXPECT_COLON && c == ':') {
        match_key(envelope, level);
        envelope->expected = EXPECT_VALUE;
    } else if (expected == EXPECT_KEY && c == '"') {
        envelope->key.length = 0;
        envelope->expected = EXPECT_COLON;
        return ENVELOPE_KEY;
    } else if (expected == EXPECT_VALUE) {
        return take_value(envelope, level->is_on_path, c);
    } else if (expected == EXPECT_ELEMENT) {
        return take_value(envelope, level->index == level->wanted_index, c);
    } else {
        return ENVELOPE_FAULT;
    }
    return ENVELOPE_PUNCTUATION;
}

const char *envelope_openers(const Envelope *envelope) {
    if (envelope->level_count == 1)
        return "[";
    return envelope->levels[0].wanted_index == NO_INDEX ? "{" : "{[";
}

Cause envelope_fault(Envelope *envelope, Text shell) {
    if (envelope->repeats_key)
        return CAUSE_DUPLICATE_KEY;
    if (!envelope->has_array)
        return CAUSE_NO_ARRAY;
    if (envelope->has_trailing_comma)
        return CAUSE_TRAILING_COMMA;
    Arena before = envelope->arena;
    bool is_json = shell.data && json_parse(envelope->parser, shell, &envelope->arena).value;
    arena_rewind(&envelope->arena, before);
    return is_json ? CAUSE_NONE : CAUSE_FRAGMENT;
}
