#include "repair/elision.h"

static const char *const sure_words[] = {
    "abbreviated", "abridged", "brevity", "elided",  "etc",       "omitted",
    "omitting",    "skipped",  "snip",    "snipped", "shortened", "truncated",
};

static const char *const sure_pairs[][2] = {
    {"so", "on"},     {"so", "forth"}, {"rest", "of"},   {"the", "rest"}, {"and", "more"},
    {"many", "more"}, {"left", "out"}, {"not", "shown"}, {"go", "here"},  {"goes", "here"},
};

/* These speak of more data if one of `data_words` follows. */
static const char *const more_words[] = {
    "additional", "continue", "continued", "continues", "further",
    "more",       "other",    "others",    "remaining", "repeat",
    "rest",       "same",     "similar",   "similarly", "unchanged",
};

static const char *const data_words[] = {
    "data",    "elements",   "entries", "fields",  "items", "keys",
    "objects", "properties", "records", "results", "rows",  "values",
};

static bool is_among(Text word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_equal_folded(word, text_of(words[i])))
            return true;
    return false;
}

#define IS_AMONG(word, words) is_among(word, words, COUNT_OF(words))

static bool is_sure(Text previous, Text word) {
    for (size_t i = 0; i < COUNT_OF(sure_pairs); i++)
        if (text_equal_folded(previous, text_of(sure_pairs[i][0])) &&
            text_equal_folded(word, text_of(sure_pairs[i][1])))
            return true;
    return IS_AMONG(word, sure_words) ||
           (IS_AMONG(previous, more_words) && IS_AMONG(word, data_words)) ||
           (previous.length && is_digit(previous.data[0]) &&
            (text_equal_folded(word, TEXT("more")) || text_equal_folded(word, TEXT("others"))));
}

Elision elision_of(Text comment) {
    if (text_find(comment, TEXT("...")) || text_find(comment, TEXT("…")) ||
        text_find(comment, TEXT("省略"))) /* "omitted", in Chinese and Japanese */
        return ELISION_SURE;
    Elision elision = ELISION_NONE;
    Text previous = NO_TEXT;
    for (size_t at = 0; at < comment.length; at++) {
        size_t from = at;
        while (at < comment.length && (is_letter(comment.data[at]) || is_digit(comment.data[at])))
            at++;
        if (at == from)
            continue;
        Text word = text_slice(comment, from, at);
        if (is_sure(previous, word))
            return ELISION_SURE;
        if (IS_AMONG(word, more_words))
            elision = ELISION_IF_LAST;
        previous = word;
    }
    return elision;
}
