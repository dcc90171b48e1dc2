#include "schema/branch_filter.h"

enum {
    MOST_UNINDEXED = 8, /* so few branches are quicker to try than to look up */
    /* A longer `enum` may be shared by every branch, and has a quick look-up of its own. */
    MOST_KEYS_OF_BRANCH = 64,
};

struct BranchList {
    const Branch *branch;
    const BranchList *next;
};

struct BranchIndex {
    Values keys;
    const BranchList **named; /* by the keys' numbers */
    const BranchList *open;   /* the branches that no key rules out */
};

/* The only keys that a branch takes, or NULL if it may take any. */
typedef const Choices *KeysOf(const Branch *branch);

static const Choices *indexable(const Choices *choices) {
    return choices && choices->count <= MOST_KEYS_OF_BRANCH ? choices : NULL;
}

static const Choices *tags_of(const Branch *branch) {
    return indexable(branch->tags);
}

static const Choices *values_of(const Branch *branch) {
    return indexable(branch->schema->choices);
}

static void prepend(const BranchList **list, const Branch *branch, Arena *arena) {
    if (*list && (*list)->branch == branch) /* its `enum` repeats a value */
        return;
    BranchList *head = ARENA_NEW(arena, BranchList);
    *head = (BranchList){branch, *list};
    *list = head;
}

static void index_branch(BranchIndex *index, const Branch *branch, const Choices *keys,
                         Arena *arena) {
    if (!keys) {
        prepend(&index->open, branch, arena);
        return;
    }
    const Json *key = keys->first;
    for (size_t i = 0; i < keys->count; i++, key = json_next(key)) {
        size_t number = values_add(&index->keys, key, index->keys.count, arena);
        prepend(&index->named[number], branch, arena);
    }
}

/* NULL if it would not pay. */
static const BranchIndex *index_new(const Union *choice, KeysOf *keys_of, Arena *arena) {
    size_t keyed_branches = 0, key_count = 0;
    for (size_t i = 0; i < choice->count; i++) {
        const Choices *keys = keys_of(&choice->branches[i]);
        keyed_branches += keys != NULL;
        key_count += keys ? keys->count : 0;
    }
    if (keyed_branches <= MOST_UNINDEXED)
        return NULL;
    BranchIndex *index = ARENA_NEW(arena, BranchIndex);
    index->keys = values_new(key_count, arena);
    index->named = ARENA_ARRAY(arena, const BranchList *, key_count);
    for (size_t i = choice->count; i-- > 0;)
        index_branch(index, &choice->branches[i], keys_of(&choice->branches[i]), arena);
    return index;
}

void branch_filter_prepare(Union *choice, Arena *arena) {
    for (size_t i = choice->count; i-- > 0;)
        prepend(&choice->all, &choice->branches[i], arena);
    choice->by_tag = index_new(choice, tags_of, arena);
    choice->by_value = index_new(choice, values_of, arena);
}

static void narrow(BranchFilter *list, const BranchIndex *index, const Json *key) {
    const ValueSlot *slot = values_find(&index->keys, key, list->scratch);
    list->named = slot ? index->named[slot->number] : NULL;
    list->open = index->open;
}

BranchFilter branch_filter_plausible(const Union *choice, const Json *value, Arena *scratch) {
    BranchFilter list = {value, union_tag(choice, value), scratch, .open = choice->all};
    if (list.tag && choice->by_tag)
        narrow(&list, choice->by_tag, list.tag);
    return list;
}

BranchFilter branch_filter_passable(const Union *choice, const Json *value, Arena *scratch) {
    BranchFilter list = branch_filter_plausible(choice, value, scratch);
    if (!list.tag && choice->by_value)
        narrow(&list, choice->by_value, value);
    return list;
}

static bool admits(const BranchFilter *list, const Branch *branch) {
    return node_may_allow(branch->schema, list->value) &&
           (!list->tag || !branch->tags || choices_have(branch->tags, list->tag, list->scratch));
}

const Branch *branch_filter_next(BranchFilter *list) {
    while (list->named || list->open) {
        bool named_first = !list->open || (list->named && list->named->branch < list->open->branch);
        const BranchList **rest = named_first ? &list->named : &list->open;
        const Branch *branch = (*rest)->branch;
        *rest = (*rest)->next;
        if (admits(list, branch))
            return branch;
    }
    return NULL;
}
