/* To see a likeness where there is none costs only a letter, but to miss one lets an answer choose
 * freely. So these tests lean towards seeing one. */
#include "guard/enum_match.h"

#include "base/normalize.h"
#include "base/suggest.h"

/* A longer text is prose. In a shorter word, one letter makes another word. */
enum { LONGEST_PHRASE = 100, SHORTEST_TYPO = 4, SHORTEST_ABBREVIATION = 3 };

/* How a phrase stands to a choice, from the weakest to the strongest. */
typedef enum {
    LIKENESS_OPPOSITE, /* "not urgent", "unpaid" */
    LIKENESS_NONE,
    LIKENESS_SPELLING, /* "hihg", "med" */
    LIKENESS_PART,     /* "41 kettles", "high priority" */
    LIKENESS_PLURAL,   /* "desks" */
    LIKENESS_SAME,     /* but for case, spaces and punctuation */
} Likeness;

static bool is_in_word(Text text, size_t at) {
    char c = text.data[at];
    if (c == '\'' || c == '/') /* "isn't", "n/a" */
        return at && at + 1 < text.length && is_letter(text.data[at - 1]) &&
               is_letter(text.data[at + 1]);
    return is_letter(c) || is_digit(c) || c == '+' || c == '#' || c & 0x80;
}

/* A string's words, without case and with spaces for punctuation, in `room`. Empty for prose and
 * for any other value. */
static Text words_of(const Json *value, Buffer *room) {
    if (!json_is(value, JSON_STRING) || value->length > LONGEST_PHRASE)
        return TEXT("");
    buffer_clear(room);
    Normalizer normalizer = {NORMALIZE_TYPOGRAPHY, json_text(value), *room};
    while (normalize_step(&normalizer))
        continue;
    *room = normalizer.out;
    for (size_t at = 0; at < room->length; at++)
        if (!is_in_word(buffer_text(room), at))
            room->data[at] = ' ';
    return text_trim(buffer_text(room));
}

static Text first_word(Text words) {
    const char *space = text_find(words, TEXT(" "));
    return space ? text_slice(words, 0, (size_t)(space - words.data)) : words;
}

/* What follows `start` in `words`, whatever spaces either has. Absent if they start otherwise. */
static Text skip_start(Text words, Text start) {
    size_t at = 0;
    for (size_t i = 0; i < start.length; i = text_skip_space(start, i + 1)) {
        at = text_skip_space(words, at);
        if (at == words.length || words.data[at++] != start.data[i])
            return NO_TEXT;
    }
    return text_from(words, at);
}

/* The same for `name` or its plural, which must end a word. */
static Text skip_name(Text words, Text name) {
    static const char *const endings[2][3] = {{"", "s", "es"}, {"y", "ys", "ies"}};
    bool ends_in_y = text_ends_with(name, TEXT("y"));
    Text rest = skip_start(words, text_slice(name, 0, name.length - ends_in_y));
    if (!rest.data || text_index(first_word(rest), endings[ends_in_y], COUNT_OF(endings[0])) < 0)
        return NO_TEXT;
    return text_from(rest, first_word(rest).length);
}

static bool is_used_up(Text rest) {
    return rest.data && !rest.length;
}

static bool is_denial(Text word) {
    static const char *const denials[] = {"not", "no", "non", "un", "never", "without"};
    return text_index(word, denials, COUNT_OF(denials)) >= 0 || text_ends_with(word, TEXT("n't"));
}

static bool starts_with_opposite(Text words, Text name) {
    static const char *const prefixes[] = {"un", "in", "im", "il", "ir", "dis", "non", "not"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        Text rest = skip_start(first_word(words), text_of(prefixes[i]));
        if (rest.length && skip_name(text_from(words, strlen(prefixes[i])), name).data)
            return true;
    }
    return false;
}

static Likeness find_name(Text words, Text name) {
    for (bool is_denied = false; words.length;) {
        if (skip_name(words, name).data)
            return is_denied ? LIKENESS_OPPOSITE : LIKENESS_PART;
        if (starts_with_opposite(words, name))
            return LIKENESS_OPPOSITE;
        Text word = first_word(words);
        is_denied |= is_denial(word);
        words = text_trim(text_from(words, word.length));
    }
    return LIKENESS_NONE;
}

/* Not for codes: "A101" may be a product of its own. */
static bool is_misspelt(Text words, Text choice) {
    for (size_t at = 0; at < words.length; at++)
        if (is_digit(words.data[at]))
            return false;
    Suggestion suggestion = {.wrong = words};
    suggest_offer(&suggestion, choice);
    if (suggestion.nearest.data && suggestion.distance == 1 && words.length >= SHORTEST_TYPO)
        return true;
    return (choice.length >= SHORTEST_ABBREVIATION && skip_start(words, choice).data) ||
           (words.length >= SHORTEST_ABBREVIATION && skip_start(choice, words).data);
}

static Likeness likeness_of(Text words, Text choice) {
    if (!words.length || !choice.length)
        return LIKENESS_NONE;
    if (is_used_up(skip_start(words, choice)))
        return LIKENESS_SAME;
    if (is_used_up(skip_name(words, choice)) || is_used_up(skip_name(choice, words)))
        return LIKENESS_PLURAL;
    Likeness found = find_name(words, choice);
    if (found == LIKENESS_NONE)
        found = find_name(choice, words);
    return found == LIKENESS_NONE && is_misspelt(words, choice) ? LIKENESS_SPELLING : found;
}

static Likeness best_likeness(Text words, JsonList choices, Buffer *room) {
    Likeness best = LIKENESS_NONE;
    for (size_t i = 0; i < choices.count; i++) {
        Likeness likeness = likeness_of(words, words_of(choices.items[i], room));
        best = likeness > best ? likeness : best;
    }
    return best;
}

bool enum_match_keeps(const Json *before, const Json *after, JsonList choices, Arena *arena) {
    if (!choices.count)
        return true;
    Buffer rooms[] = {buffer_in(arena), buffer_in(arena), buffer_in(arena)};
    Text old = words_of(before, &rooms[0]), new = words_of(after, &rooms[1]);
    Likeness old_best = best_likeness(old, choices, &rooms[2]);
    Likeness new_best = best_likeness(new, choices, &rooms[2]);
    bool is_kept = old_best == LIKENESS_NONE;
    for (size_t i = 0; i < choices.count; i++) {
        Text choice = words_of(choices.items[i], &rooms[2]);
        Likeness was = likeness_of(old, choice), is = likeness_of(new, choice);
        bool is_meant = new_best != LIKENESS_NONE && is == new_best;
        if (is_meant && was == LIKENESS_OPPOSITE)
            return false;
        is_kept |= is_meant && was == old_best;
    }
    return is_kept;
}
