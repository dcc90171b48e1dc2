#include "guard/enum_match.h"

#include "base/normalize.h"
#include "base/suggest.h"
#include "guard/quantity.h"
#include "repair/lexer.h"

/* A longer text is prose. In a shorter word, a letter more or less makes another word. */
enum { LONGEST_PHRASE = 100, SHORTEST_TYPO = 4, SHORTEST_STEM = 3 };

/* How a phrase stands to a choice, from the weakest to the strongest. Other words beside the choice
 * make no likeness, as they may say anything of it: "to be paid", "nicht bezahlt". */
typedef enum {
    LIKENESS_OPPOSITE, /* "not urgent", "unpaid", "harmless" */
    LIKENESS_NONE,
    LIKENESS_SPELLING, /* "hihg", "med" */
    LIKENESS_ENDING,   /* "desks", "completed" */
    LIKENESS_SAME,     /* but for case, spaces and punctuation */
} ChoiceLikeness;

static bool is_alphanumeric(char c) {
    return is_letter(c) || is_digit(c) || c & 0x80;
}

/* Signs count: "A-" is not "A", nor "1.5" "15". */
static bool is_in_word(Text text, size_t at) {
    char c = text.data[at], before = byte_at(text, at - 1), after = byte_at(text, at + 1);
    bool is_in_number = is_digit(before) && is_digit(after);
    switch (c) {
    case '\'': /* "isn't" */
    case '/':  /* "n/a" */
        return is_in_number || (is_letter(before) && is_letter(after));
    case '-':
        return is_in_number || !is_alphanumeric(before) || !is_alphanumeric(after);
    case '+':
    case '#':
    case '<':
    case '=':
    case '>':
        return true;
    default:
        return is_alphanumeric(c) || (is_in_number && c != ' ');
    }
}

/* The words of a string or a number, or of an array of one, without case and with spaces for
 * punctuation. They are kept in `room`. Empty for prose and for any other value. */
static Text words_of(const Json *value, Buffer *room) {
    if (json_is(value, JSON_ARRAY) && value->length == 1)
        value = json_element(value, 0);
    if ((!json_is(value, JSON_STRING) && !json_is(value, JSON_NUMBER)) ||
        value->length > LONGEST_PHRASE)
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

static Text later_words(Text words) {
    return text_trim(text_from(words, first_word(words).length));
}

/* Only those that keep the sense: "manager" is no "man". */
static bool is_ending(Text ending, char last) {
    static const char *const plain[] = {"", "s", "es", "ed", "ing", "ful"};
    if (byte_at(ending, 0) == last && ending.length > strlen("ed")) /* "shipped" */
        ending = text_from(ending, 1);
    return text_index(ending, plain, COUNT_OF(plain)) >= 0;
}

/* Those that take the place of a name's last letter: "batteries", "completed", "activated". */
static bool replaces_last(Text ending, char last) {
    static const char *const of_e[] = {"ed", "ing", "ated"}, *const of_y[] = {"ies", "ied"};
    return (last == 'e' && text_index(ending, of_e, COUNT_OF(of_e)) >= 0) ||
           (last == 'y' && text_index(ending, of_y, COUNT_OF(of_y)) >= 0);
}

/* What follows `name` and its ending in `words`, or else absent. */
static Text skip_name(Text words, Text name) {
    char last = name.data[name.length - 1];
    bool has_stem = name.length >= SHORTEST_STEM;
    Text rest = skip_start(words, name);
    if (rest.data && (has_stem ? is_ending(first_word(rest), last) : !first_word(rest).length))
        return later_words(rest);
    rest = skip_start(words, text_slice(name, 0, name.length - 1));
    return rest.data && has_stem && replaces_last(first_word(rest), last) ? later_words(rest)
                                                                          : NO_TEXT;
}

static bool is_used_up(Text rest) {
    return rest.data && !rest.length;
}

static bool has_digit(Text words) {
    for (size_t at = 0; at < words.length; at++)
        if (is_digit(words.data[at]))
            return true;
    return false;
}

static bool is_misspelt(Text words, Text choice) {
    Suggestion suggestion = {.wrong = words};
    suggest_offer(&suggestion, choice);
    return suggestion.nearest.data && suggestion.distance == 1 && words.length >= SHORTEST_TYPO &&
           words.data[0] == choice.data[0];
}

static ChoiceLikeness compare_spelling(Text words, Text choice) {
    if (is_used_up(skip_start(words, choice)))
        return LIKENESS_SAME;
    /* "A101" may be a product of its own. */
    if (has_digit(words) || has_digit(choice))
        return LIKENESS_NONE;
    if (is_used_up(skip_name(words, choice)) || is_used_up(skip_name(choice, words)))
        return LIKENESS_ENDING;
    bool abbreviates =
        words.length >= SHORTEST_STEM && skip_start(first_word(choice), words).length;
    return abbreviates || is_misspelt(words, choice) ? LIKENESS_SPELLING : LIKENESS_NONE;
}

static bool is_denial(Text word) {
    static const char *const denials[] = {"not",     "no",  "non",    "un",     "never",
                                          "without", "nor", "cannot", "unable", "neither"};
    return text_index(word, denials, COUNT_OF(denials)) >= 0 || text_ends_with(word, TEXT("n't"));
}

static bool starts_with_opposite(Text words, Text name) {
    static const char *const prefixes[] = {"un", "in", "im", "il", "ir", "de", "dis", "non", "not"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (skip_start(first_word(words), text_of(prefixes[i])).length &&
            skip_name(text_from(words, strlen(prefixes[i])), name).data)
            return true;
    Text rest = skip_start(words, name);
    Text ending = rest.data ? first_word(text_trim(rest)) : TEXT("");
    return text_is(ending, "less") || text_is(ending, "free");
}

static bool denies(Text words, Text name) {
    for (bool is_denied = false; words.length; words = later_words(words)) {
        if ((is_denied && skip_name(words, name).data) || starts_with_opposite(words, name))
            return true;
        is_denied |= is_denial(first_word(words));
    }
    return false;
}

/* As "kettles" is of "41 kettles" and of "a dozen kettles". */
static Text without_amount(Text words) {
    Text rest = text_is(first_word(words), "a") ? later_words(words) : words;
    bool is_counted = false;
    for (; later_words(rest).length && quantity_is_stated(first_word(rest)); is_counted = true)
        rest = later_words(rest);
    return is_counted ? rest : words;
}

/* A value as it is compared. */
typedef struct {
    Text words, uncounted;
} Phrase;

static Phrase phrase_of(const Json *value, Arena *arena) {
    Buffer room = buffer_in(arena);
    Text words = words_of(value, &room);
    return (Phrase){words, without_amount(words)};
}

static ChoiceLikeness likeness_of(Phrase phrase, Text choice) {
    if (!phrase.words.length || !choice.length)
        return LIKENESS_NONE;
    ChoiceLikeness likeness = compare_spelling(phrase.words, choice);
    if (likeness >= LIKENESS_ENDING)
        return likeness;
    if (compare_spelling(phrase.uncounted, choice) >= LIKENESS_ENDING)
        return LIKENESS_ENDING;
    /* Before the spelling, as "harm" is the start of "harmless". */
    return denies(phrase.words, choice) || denies(choice, phrase.words) ? LIKENESS_OPPOSITE
                                                                        : likeness;
}

static ChoiceLikeness best_likeness(Phrase phrase, JsonList choices, Buffer *room) {
    ChoiceLikeness best = LIKENESS_NONE;
    for (size_t i = 0; i < choices.count; i++) {
        ChoiceLikeness likeness = likeness_of(phrase, words_of(choices.items[i], room));
        best = likeness > best ? likeness : best;
    }
    return best;
}

bool enum_match_keeps(const Json *before, const Json *after, AllowedValues allowed, Arena *arena) {
    JsonList choices = allowed.values;
    if (!choices.count && !allowed.is_unlisted)
        return true;
    Phrase old = phrase_of(before, arena), new = phrase_of(after, arena);
    if (allowed.is_unlisted)
        return !old.words.length || likeness_of(old, new.words) > LIKENESS_NONE;
    Buffer room = buffer_in(arena); /* for each choice in turn */
    ChoiceLikeness old_best = best_likeness(old, choices, &room);
    ChoiceLikeness new_best = best_likeness(new, choices, &room);
    bool is_kept = old_best == LIKENESS_NONE;
    for (size_t i = 0; i < choices.count; i++) {
        Text choice = words_of(choices.items[i], &room);
        ChoiceLikeness was = likeness_of(old, choice), is = likeness_of(new, choice);
        /* If it stands for no choice at all, the next answer could be the one that was denied. */
        if (was == LIKENESS_OPPOSITE && is == new_best)
            return false;
        is_kept |= was == old_best && is == new_best && is != LIKENESS_NONE;
    }
    return is_kept;
}
