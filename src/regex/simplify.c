/* A schema asks only whether a pattern is found, never where. That allows rewrites which take the
 * backtracking out of many everyday patterns. */
#include "regex/tree.h"

typedef enum { END_FIRST, END_LAST } End;

static bool is_empty(const Term *term) {
    return term->kind == TERM_SEQUENCE && term->count == 0;
}

/* At an edge where the match may as well start later or end sooner, a repeat needs only its least:
 * ".*\S+@\S+" is found just where "\S@\S" is. */
static void trim(Term *term, End end) {
    if (term->kind == TERM_CHOICE) {
        for (size_t i = 0; i < term->count; i++)
            trim(term->parts[i], end);
    } else if (term->kind == TERM_SEQUENCE) {
        for (size_t i = 0; i < term->count; i++) {
            Term *part = term->parts[end == END_FIRST ? i : term->count - 1 - i];
            trim(part, end);
            if (!is_empty(part))
                return;
        }
    } else if (term->kind == TERM_REPEAT) {
        term->max = term->min;
        if (term->min == 0) {
            *term = (Term){.kind = TERM_SEQUENCE};
        } else if (term->min == 1) {
            *term = *term->parts[0];
            trim(term, end);
        }
    }
}

static void trim_assertions(Term *term) {
    if (term->kind == TERM_AHEAD || term->kind == TERM_BEHIND)
        trim(term->parts[0], term->kind == TERM_AHEAD ? END_LAST : END_FIRST);
    for (size_t i = 0; i < term->count; i++)
        trim_assertions(term->parts[i]);
}

static bool can_join(const Term *a, const Term *b) {
    return a->kind == TERM_SET && b->kind == TERM_SET && !a->set.negated && !b->set.negated &&
           a->set.caseless == b->set.caseless;
}

/* "(.|\s)*" leaves two ways back at each space; one set leaves none. */
static void add_part(Term *list, Term *part, Arena *arena) {
    if (list->kind == TERM_CHOICE && list->count && can_join(list->parts[list->count - 1], part))
        charset_add_all(&list->parts[list->count - 1]->set, &part->set, arena);
    else
        term_add(list, part, arena);
}

/* Dissolves the groups that only grouped. */
static Term *flatten(Term *term, Arena *arena) {
    for (size_t i = 0; i < term->count; i++)
        term->parts[i] = flatten(term->parts[i], arena);
    if (term->kind != TERM_SEQUENCE && term->kind != TERM_CHOICE)
        return term;
    Term *list = term_new(term->kind, arena);
    for (size_t i = 0; i < term->count; i++) {
        Term *part = term->parts[i];
        if (part->kind != list->kind)
            add_part(list, part, arena);
        else
            for (size_t j = 0; j < part->count; j++)
                add_part(list, part->parts[j], arena);
    }
    for (size_t i = 0; i < list->count && list->kind == TERM_CHOICE; i++)
        charset_finish(&list->parts[i]->set, arena);
    return list->count == 1 ? list->parts[0] : list;
}

void pattern_simplify(PatternTree *tree, Arena *arena) {
    tree->root = flatten(tree->root, arena);
    if (tree->has_references)
        return;
    trim(tree->root, END_FIRST);
    trim(tree->root, END_LAST);
    trim_assertions(tree->root);
    tree->root = flatten(tree->root, arena);
}
