/* Finds a union's tag: the member that its branches restrict to different values. A tag only saves
 * work and sharpens errors, so the search may give up early. */
#include "schema/compiler.h"
#include "json/compare.h"

enum { MOST_PARTS = 16, MOST_MEMBERS = 128, MOST_ENUM_MEMBERS = 8, MOST_CANDIDATES = 16 };

typedef struct {
    Text name;
    const Choices *choices;
} EnumMember;

/* The members that one branch restricts by `const` or `enum`. */
typedef struct {
    EnumMember items[MOST_ENUM_MEMBERS];
    size_t count;
    size_t parts_seen;
} EnumMembers;

typedef struct {
    EnumMember first; /* as the first branch that has it restricts it */
    size_t weight;
    bool varies;
} TagCandidate;

/* A single value counts for more than a list, and so displaces one when there is no more room. */
static void add_enum_member(EnumMembers *found, EnumMember member) {
    size_t at = found->count;
    for (size_t i = 0; i < found->count; i++) {
        bool is_looser = found->items[i].choices->count > member.choices->count;
        if (text_equal(found->items[i].name, member.name)) {
            at = is_looser ? i : MOST_ENUM_MEMBERS;
            break;
        }
        if (is_looser && found->count == MOST_ENUM_MEMBERS)
            at = i;
    }
    if (at < MOST_ENUM_MEMBERS)
        found->items[at] = member;
    found->count += at == found->count && at < MOST_ENUM_MEMBERS;
}

static void collect_enum_members(const Node *node, EnumMembers *found) {
    const ObjectRules *rules = node->object;
    for (size_t i = 0; rules && i < rules->names.count && i < MOST_MEMBERS; i++) {
        const Node *member = rules->members[i].schema;
        if (member && member->choices && member->choices->count)
            add_enum_member(found, (EnumMember){rules->names.items[i].text, member->choices});
    }
    const Logic *logic = node->logic;
    for (size_t i = 0; logic && i < logic->part_count && found->parts_seen++ < MOST_PARTS; i++)
        collect_enum_members(logic->parts[i], found);
}

static EnumMembers enum_members_of(const Branch *branch) {
    EnumMembers found = {0};
    collect_enum_members(branch->schema, &found);
    return found;
}

static bool differ(const Choices *a, const Choices *b) {
    return a->count != b->count || json_hash(a->first) != json_hash(b->first);
}

static void count_candidate(TagCandidate *candidates, size_t *count, EnumMember member) {
    size_t at = 0;
    while (at < *count && !text_equal(candidates[at].first.name, member.name))
        at++;
    if (at == MOST_CANDIDATES)
        return;
    if (at == *count)
        candidates[(*count)++] = (TagCandidate){.first = member};
    candidates[at].weight += member.choices->count == 1 ? 2 : 1;
    candidates[at].varies =
        candidates[at].varies || differ(candidates[at].first.choices, member.choices);
}

static Text best_tag(const Union *choice) {
    TagCandidate candidates[MOST_CANDIDATES];
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++) {
        EnumMembers found = enum_members_of(&choice->branches[i]);
        for (size_t j = 0; j < found.count; j++)
            count_candidate(candidates, &count, found.items[j]);
    }
    TagCandidate best = {0};
    for (size_t i = 0; i < count; i++)
        if (candidates[i].varies && candidates[i].weight > best.weight)
            best = candidates[i];
    return best.first.name;
}

void union_find_tag(Union *choice) {
    choice->tag = best_tag(choice);
    for (size_t i = 0; choice->tag.data && i < choice->count; i++) {
        EnumMembers found = enum_members_of(&choice->branches[i]);
        for (size_t j = 0; j < found.count; j++)
            if (text_equal(found.items[j].name, choice->tag))
                choice->branches[i].tags = found.items[j].choices;
    }
}
