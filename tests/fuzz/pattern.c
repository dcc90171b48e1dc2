/* A pattern on the first line, and a subject after it: it matches the same with an alternative
 * that never does, which keeps it from the shortcuts for simple patterns. */
#include "fuzz.h"

#include "../unit/pattern_search.h"

static Match search(Text source, Text subject) {
    Error error;
    Pattern *pattern = pattern_compile(source, &error);
    PatternMatcher *matcher = pattern_matcher_new();
    Match match = pattern ? pattern_search(pattern, matcher, subject) : MATCH_UNDECIDED;
    pattern_matcher_free(matcher);
    pattern_free(pattern);
    return match;
}

static void fuzz(Text input, Arena *arena) {
    if (!text_is_utf8(input))
        return;
    Text source = take_line(&input);
    Buffer widened = buffer_in(arena);
    buffer_add_string(&widened, "(?!)x|");
    buffer_add(&widened, source);
    Match plain = search(source, input), other = search(buffer_text(&widened), input);
    assert(plain == other || plain == MATCH_UNDECIDED || other == MATCH_UNDECIDED);
}
