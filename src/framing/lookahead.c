#include "framing/lookahead.h"

#include "json/number.h"
#include "json/skim.h"

enum { FARTHEST = 4 << 10 };

static Ahead within_reach(Ahead ahead) {
    return ahead.text.length < FARTHEST ? ahead
                                        : (Ahead){text_slice(ahead.text, 0, FARTHEST), true};
}

static AheadVerdict out_of_text(Ahead ahead) {
    return ahead.is_final ? AHEAD_SOUND : AHEAD_UNDECIDED;
}

/* A key and its colon show that an object is still going on. */
static AheadVerdict refuse_key(Ahead ahead, size_t at) {
    Text text = ahead.text;
    if (at < text.length && text.data[at] != '"')
        return AHEAD_SOUND;
    for (at++; at < text.length && text.data[at] != '"' && text.data[at] != '\n'; at++)
        at += text.data[at] == '\\';
    if (at < text.length && text.data[at] == '"')
        for (at++; at < text.length && (text.data[at] == ' ' || text.data[at] == '\t');)
            at++;
    if (at >= text.length)
        return out_of_text(ahead);
    return text.data[at] == ':' ? AHEAD_BROKEN : AHEAD_SOUND;
}

AheadVerdict ahead_starts_value(Ahead ahead) {
    ahead = within_reach(ahead);
    Text text = ahead.text;
    if (skim_is_opener(text.data[0]) || text.data[0] == '"')
        return AHEAD_SOUND;
    Text word = {text.data, 0};
    while (word.length < text.length && skim_is_word_byte(text.data[word.length]))
        word.length++;
    if (word.length == text.length && !ahead.is_final)
        return AHEAD_UNDECIDED;
    return text_is(word, "true") || text_is(word, "false") || text_is(word, "null") ||
                   number_is_valid(word)
               ? AHEAD_SOUND
               : AHEAD_BROKEN;
}

AheadVerdict ahead_of_root(Ahead ahead, bool allows_prose, bool waits) {
    ahead = within_reach(ahead);
    Text text = ahead.text;
    bool on_its_line = true;
    size_t at = 0;
    for (; at < text.length && is_space(text.data[at]); at++) {
        on_its_line &= text.data[at] != '\n';
        if (!on_its_line && !waits)
            return AHEAD_SOUND;
    }
    if (at == text.length)
        return out_of_text(ahead);
    char c = text.data[at];
    if (c == ',' || c == ':' || skim_is_closer(c))
        return AHEAD_BROKEN;
    if (c == '"')
        return refuse_key(ahead, at);
    /* `404 not found` and `[1] started` are plain text, though they start as JSON does. */
    bool is_bom = c == '\xEF';
    if (allows_prose || !on_its_line || is_bom)
        return AHEAD_SOUND;
    return ahead_starts_value((Ahead){text_from(text, at), ahead.is_final});
}

AheadVerdict ahead_of_element(Ahead ahead, bool may_end_input) {
    ahead = within_reach(ahead);
    Text text = ahead.text;
    size_t at = text_skip_space(text, 0);
    if (at == text.length)
        return ahead.is_final && at < FARTHEST && !may_end_input ? AHEAD_BROKEN
                                                                 : out_of_text(ahead);
    if (text.data[at] == ',')
        return refuse_key(ahead, text_skip_space(text, at + 1));
    return text.data[at] == ']' ? AHEAD_SOUND : AHEAD_BROKEN;
}
