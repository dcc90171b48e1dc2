/* ECMA-262 empties a repeat's groups before each turn, refuses a turn that matches nothing, and
 * runs a lookbehind from right to left. PCRE2 does none of these, which shows only in what a
 * backreference finds. */
#include "regex/tree.h"

/* What encloses a term. */
typedef struct {
    bool in_loop;
    bool in_behind;
    bool unsteady; /* a group here may hold different text in the two dialects */
} GroupContext;

typedef struct {
    bool closed, in_loop, unsteady;
    bool read, read_early; /* by a backreference; by one in a loop, before the group has ended */
} GroupUse;

static bool may_be_empty(const Term *term) {
    if (term->kind == TERM_SET)
        return false;
    if (term->kind == TERM_AHEAD || term->kind == TERM_BEHIND ||
        (term->kind == TERM_REPEAT && term->min == 0))
        return true;
    bool is_choice = term->kind == TERM_CHOICE;
    for (size_t i = 0; i < term->count; i++)
        if (may_be_empty(term->parts[i]) == is_choice)
            return is_choice;
    return !is_choice;
}

static GroupContext enter(GroupContext around, const Term *term) {
    bool is_repeat = term->kind == TERM_REPEAT;
    if (term->kind == TERM_CHOICE || (is_repeat && term->min == 0))
        around.unsteady |= around.in_loop;
    if (is_repeat && term->max > 1) {
        around.in_loop = true;
        around.unsteady |=
            around.in_behind || (term->min < term->max && may_be_empty(term->parts[0]));
    }
    around.in_behind |= term->kind == TERM_BEHIND;
    return around;
}

static void note_uses(const Term *term, GroupContext around, GroupUse *groups) {
    for (size_t i = 0; i < term->count; i++) {
        if (i == 0)
            around = enter(around, term);
        note_uses(term->parts[i], around, groups);
    }
    GroupUse *group = &groups[term->group];
    if (term->kind == TERM_CAPTURE) {
        group->closed = true;
        group->in_loop = around.in_loop;
        group->unsteady = around.unsteady;
    } else if (term->kind == TERM_REFERENCE) {
        group->read = true;
        group->read_early |= around.in_loop && !group->closed;
    }
}

static uint32_t last_group(const Term *term) {
    uint32_t last = term->group;
    for (size_t i = 0; i < term->count; i++) {
        uint32_t inner = last_group(term->parts[i]);
        last = inner > last ? inner : last;
    }
    return last;
}

bool pattern_has_unsteady_reference(const PatternTree *tree, Arena *arena) {
    if (!tree->has_references)
        return false;
    size_t count = (size_t)last_group(tree->root) + 1;
    GroupUse *groups = ARENA_ARRAY(arena, GroupUse, count);
    note_uses(tree->root, (GroupContext){0}, groups);
    for (const GroupUse *group = groups; group < groups + count; group++)
        if ((group->read && group->unsteady) || (group->read_early && group->in_loop))
            return true;
    return false;
}
