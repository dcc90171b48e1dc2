#include "base/suggest.h"

enum { LONGEST_NAME = 64, MOST_EDITS = 3 };

static int fold(char c) {
    if (c == '-' || c == ' ')
        return '_';
    return is_letter(c) ? c | 0x20 : c;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Each character of `a` that `b` lacks needs an edit. Characters that share a bit count as one. */
static size_t fewest_edits(Text a, Text b) {
    uint64_t present = 0;
    for (size_t j = 0; j < b.length; j++)
        present |= UINT64_C(1) << (fold(b.data[j]) & 63);
    size_t lacking = 0;
    for (size_t i = 0; i < a.length; i++)
        lacking += !(present >> (fold(a.data[i]) & 63) & 1);
    return lacking;
}

/* Insertions, deletions, substitutions and swaps of neighbours. Exact only up to `most`. */
static size_t edit_distance(Text a, Text b, size_t most) {
    size_t same = 0;
    while (same < least(a.length, b.length) && a.data[same] == b.data[same])
        same++;
    a = text_from(a, same);
    b = text_from(b, same);
    if (fewest_edits(a, b) > most)
        return most + 1;

    size_t rows[3][LONGEST_NAME + 1];
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        size_t nearest = row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            int x = fold(a.data[i - 1]);
            int y = fold(b.data[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (x != y));
            if (i > 1 && j > 1 && x == fold(b.data[j - 2]) && y == fold(a.data[i - 2]))
                row[j] = least(row[j], two_above[j - 2] + 1);
            nearest = least(nearest, row[j]);
        }
        if (nearest > most)
            return nearest;
    }
    return rows[a.length % 3][b.length];
}

void suggest_offer(Suggestion *suggestion, Text known) {
    Text wrong = suggestion->wrong;
    size_t longer = wrong.length > known.length ? wrong.length : known.length;
    size_t allowed = least(longer / 3, MOST_EDITS);
    if (longer > LONGEST_NAME || longer - least(wrong.length, known.length) > allowed)
        return;
    size_t distance = edit_distance(wrong, known, allowed);
    if (distance <= allowed && (!suggestion->nearest.data || distance < suggestion->distance)) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

Text suggest_among(Text wrong, const char *const *names, size_t count) {
    Suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < count; i++)
        if (names[i])
            suggest_offer(&suggestion, text_of(names[i]));
    return suggestion.nearest;
}
