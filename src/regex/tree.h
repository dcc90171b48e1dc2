/* A pattern as a tree: what the parser makes, and the two ways of matching are made from. */
#ifndef JLSIFT_REGEX_TREE_H
#define JLSIFT_REGEX_TREE_H

#include "regex/char_set.h"

enum {
    PATTERN_MAX_LENGTH = 256 * 1024,
    PATTERN_MAX_DEPTH = 200,
    UNBOUNDED = 100000000, /* as a count, this stands for itself and all that are larger */
};

typedef enum {
    TERM_SET,
    TERM_SEQUENCE,
    TERM_CHOICE,
    TERM_REPEAT,
    TERM_CAPTURE,
    TERM_REFERENCE,
    TERM_ATOMIC,
    TERM_AHEAD,
    TERM_BEHIND,
    TERM_START,
    TERM_END,
    TERM_BOUNDARY,
} TermKind;

typedef struct {
    uint32_t min, max;
} Counts;

typedef struct Term Term;

struct Term {
    TermKind kind;
    bool negated;      /* of TERM_AHEAD, TERM_BEHIND and TERM_BOUNDARY */
    bool lazy;         /* of TERM_REPEAT */
    uint32_t min, max; /* of TERM_REPEAT */
    uint32_t group;    /* of TERM_CAPTURE and TERM_REFERENCE */
    CharSet set;       /* of TERM_SET; a reference uses `caseless` */
    Term **parts;      /* any number for a sequence or choice, one for what encloses */
    size_t count;
};

typedef struct PatternTree {
    Term *root;
    bool has_references; /* only then are there captures */
    bool has_caseless;
    bool foreign;       /* it borrows syntax that ECMA-262 lacks */
    const char *caveat; /* why it may not mean what its author thinks; or NULL */
} PatternTree;

static inline Term *term_new(TermKind kind, Arena *arena) {
    Term *term = ARENA_NEW(arena, Term);
    term->kind = kind;
    return term;
}

static inline void term_add(Term *term, Term *part, Arena *arena) {
    *ARENA_PUSH(arena, term->parts, term->count) = part;
}

static inline Term *term_around(TermKind kind, Term *part, Arena *arena) {
    Term *term = term_new(kind, arena);
    term_add(term, part, arena);
    return term;
}

static inline Term *term_repeat(Term *part, Counts counts, bool lazy, Arena *arena) {
    Term *term = term_around(TERM_REPEAT, part, arena);
    term->min = counts.min;
    term->max = counts.max;
    term->lazy = lazy;
    return term;
}

/* Reads ECMA-262 with its `u` flag, the leniencies of its Annex B, and what is plain in the
 * dialects of Python, Go and Java. */
bool pattern_parse(Text source, PatternTree *tree, Arena *arena, Error *error);

/* The same, but where RE2 gives the same text another meaning, it has RE2's. */
bool pattern_parse_re2(Text source, PatternTree *tree, Arena *arena, Error *error);

/* Whether a backreference may find other text under PCRE2 than ECMA-262 says. */
bool pattern_has_unsteady_reference(const PatternTree *tree, Arena *arena);

/* Rewrites the tree to one that is cheaper to search for, and is found in the same subjects. */
void pattern_simplify(PatternTree *tree, Arena *arena);

#endif
