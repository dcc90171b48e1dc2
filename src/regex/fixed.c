#include "regex/fixed.h"

#include "base/memory.h"
#include "regex/tree.h"

enum { MOST_PLACES = 63 };

static bool add_places(FixedPattern *pattern, const Term *term) {
    uint32_t count = 1;
    if (term->kind == TERM_REPEAT && term->min == term->max) {
        count = term->min;
        term = term->parts[0];
    }
    if (term->kind != TERM_SET || !charset_is_plain(&term->set) ||
        count > MOST_PLACES - pattern->length)
        return false;
    uint64_t places = ((UINT64_C(1) << count) - 1) << pattern->length;
    for (size_t i = 0; i < term->set.count; i++) {
        CharRange range = term->set.ranges[i];
        for (uint32_t byte = range.first; byte <= range.last && byte <= LAST_ASCII; byte++)
            pattern->places[byte] |= places;
    }
    pattern->length += count;
    return true;
}

FixedPattern *fixed_pattern_compile(const PatternTree *tree) {
    const Term *root = tree->root;
    if (root->kind != TERM_SEQUENCE || root->count < 2 || root->parts[0]->kind != TERM_START ||
        root->parts[root->count - 1]->kind != TERM_END)
        return NULL;
    FixedPattern *pattern = NEW(FixedPattern);
    for (size_t i = 1; i < root->count - 1; i++) {
        if (!add_places(pattern, root->parts[i])) {
            free(pattern);
            return NULL;
        }
    }
    return pattern;
}
