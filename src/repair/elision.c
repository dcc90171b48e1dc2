#include "repair/elision.h"

#include "repair/lexer.h"

static const char *const sure_words[] = {
    "abbreviated", "abridged", "brevity", "elided",  "etc",       "omitted",
    "omitting",    "skipped",  "snip",    "snipped", "shortened", "truncated",
};

static const char *const sure_pairs[][2] = {
    {"so", "on"},     {"so", "forth"}, {"rest", "of"},   {"the", "rest"}, {"and", "more"},
    {"many", "more"}, {"left", "out"}, {"not", "shown"}, {"go", "here"},  {"goes", "here"},
};

/* Both kinds surely speak of more data if one of `data_words` follows. Alone, the first may, and
 * the second only describe an item: "same as above". */
static const char *const more_words[] = {
    "additional", "continue", "continued", "continues", "further", "more",
    "other",      "others",   "remaining", "repeat",    "rest",
};
static const char *const likeness_words[] = {"same", "similar", "similarly", "unchanged"};

/* Beside one of `more_words`, these ask for data, and do not describe what is there. */
static const char *const placeholder_words[] = {"add", "follow", "here", "insert", "needed"};
static const char *const first_placeholder_words[] = {"and", "more", "plus"};

static const char *const empty_words[] = {"empty", "nil", "no", "none", "not", "nothing", "null"};
/* The rest are "none", "there is not" and "empty" in Chinese, Japanese and Korean. */
static const char *const empty_signs[] = {"n/a",  "N/A",  "无",   "無",         "没有",
                                          "沒有", "为空", "なし", "ありません", "없"};

static const char *const data_words[] = {
    "data",    "elements",   "entries", "fields",  "items", "keys",
    "objects", "properties", "records", "results", "rows",  "values",
};

static const char *const source_words[] = {
    "article", "author", "customer", "document", "email",    "form",    "image",  "input",
    "invoice", "letter", "mail",     "message",  "original", "passage", "prompt", "receipt",
    "request", "scan",   "sender",   "source",   "text",     "user",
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
           ((IS_AMONG(previous, more_words) || IS_AMONG(previous, likeness_words)) &&
            IS_AMONG(word, data_words)) ||
           (previous.length && is_digit(previous.data[0]) &&
            (text_equal_folded(word, TEXT("more")) || text_equal_folded(word, TEXT("others"))));
}

/* The first word from `*at` on, which is empty at the end. */
static Text next_word(Text comment, size_t *at) {
    while (*at < comment.length && !is_letter(comment.data[*at]) && !is_digit(comment.data[*at]))
        ++*at;
    size_t from = *at;
    while (*at < comment.length && (is_letter(comment.data[*at]) || is_digit(comment.data[*at])))
        ++*at;
    return text_slice(comment, from, *at);
}

/* Whether words such as "in the mail" follow: then it was not the model that left something out. */
static bool blames_source(Text comment, size_t at) {
    Text word = next_word(comment, &at);
    if (!text_equal_folded(word, TEXT("in")) && !text_equal_folded(word, TEXT("by")))
        return false;
    word = next_word(comment, &at);
    if (text_equal_folded(word, TEXT("the")))
        word = next_word(comment, &at);
    return IS_AMONG(word, source_words);
}

/* Between two words, as in "hmm... fine", an ellipsis may be only a pause. */
static Elision elision_of_dots(Text comment, Text dots) {
    Elision elision = ELISION_NONE;
    Text rest = comment;
    for (const char *found; (found = text_find(rest, dots)); elision = ELISION_IF_DUE) {
        rest = text_from(rest, (size_t)(found - rest.data) + dots.length);
        if (found == comment.data || !is_letter(found[-1]) || byte_at(rest, 0) != ' ' ||
            !is_letter(byte_at(rest, 1)))
            return ELISION_SURE;
    }
    return elision;
}

/* "No more", "more than" and "more information" promise no item. */
static bool promises_more(Text comment, Text previous, size_t at) {
    static const char *const no_items[] = {"context", "info", "information", "than"};
    return !text_equal_folded(previous, TEXT("no")) && !IS_AMONG(next_word(comment, &at), no_items);
}

static bool is_blank(Text comment) {
    for (size_t at = 0; at < comment.length; at++)
        if (!is_space(comment.data[at]) && !strchr("/*#", comment.data[at]))
            return false;
    return true;
}

static bool has_empty_sign(Text comment) {
    for (size_t i = 0; i < COUNT_OF(empty_signs); i++)
        if (text_find(comment, text_of(empty_signs[i])))
            return true;
    return false;
}

Elision elision_of(Text comment) {
    Elision dots = elision_of_dots(comment, TEXT("...")),
            sign = elision_of_dots(comment, TEXT("…"));
    if (dots == ELISION_SURE || sign == ELISION_SURE || text_find(comment, TEXT(". . .")) ||
        text_find(comment, TEXT("⋯")) ||
        text_find(comment, TEXT("省略"))) /* "omitted", in Chinese and Japanese */
        return ELISION_SURE;
    bool has_pause = dots || sign, has_more = false, promises = false, asks = false, denies = false;
    size_t at = 0;
    for (Text word, previous = NO_TEXT; (word = next_word(comment, &at)).length; previous = word) {
        if (is_sure(previous, word) && (IS_AMONG(word, data_words) || !blames_source(comment, at)))
            return ELISION_SURE;
        if (IS_AMONG(word, more_words)) {
            has_more = true;
            promises |= promises_more(comment, previous, at);
        }
        has_more |= IS_AMONG(word, likeness_words);
        asks |= IS_AMONG(word, placeholder_words) ||
                (!previous.length && IS_AMONG(word, first_placeholder_words));
        denies |= IS_AMONG(word, empty_words);
    }
    if (has_pause && has_more)
        return ELISION_SURE;
    if (promises)
        return asks ? ELISION_IF_AT_ITEM : ELISION_IF_LAST;
    if (has_pause || has_more)
        return ELISION_IF_DUE;
    return denies || has_empty_sign(comment) || is_blank(comment) ? ELISION_NONE : ELISION_IF_ALONE;
}
