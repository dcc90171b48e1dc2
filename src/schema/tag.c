/* Finds a union's tag: the member that its branches pin to different values. A tag only saves
 * work and sharpens errors, so the search may give up early. */
#include "schema/compiler.h"
#include "json/compare.h"

enum { MOST_PARTS = 16, MOST_MEMBERS = 128, MOST_PINS = 8, MOST_CANDIDATES = 16 };

typedef struct {
    Text name;
    const Choices *choices;
} Pin;

/* The members that one branch restricts by `const` or `enum`. */
typedef struct {
    Pin items[MOST_PINS];
    size_t count;
    size_t parts_seen;
} Pins;

typedef struct {
    Pin first; /* as the first branch that has it pins it */
    size_t weight;
    bool varies;
} TagCandidate;

/* A single value counts for more than a list, and so displaces one when there is no more room. */
static void add_pin(Pins *pins, Pin pin) {
    size_t at = pins->count;
    for (size_t i = 0; i < pins->count; i++) {
        bool is_looser = pins->items[i].choices->count > pin.choices->count;
        if (text_equal(pins->items[i].name, pin.name)) {
            at = is_looser ? i : MOST_PINS;
            break;
        }
        if (is_looser && pins->count == MOST_PINS)
            at = i;
    }
    if (at < MOST_PINS)
        pins->items[at] = pin;
    pins->count += at == pins->count && at < MOST_PINS;
}

static void collect_pins(const Node *node, Pins *pins) {
    const ObjectRules *rules = node->object;
    for (size_t i = 0; rules && i < rules->names.count && i < MOST_MEMBERS; i++) {
        const Node *member = rules->members[i].schema;
        if (member && member->choices && member->choices->count)
            add_pin(pins, (Pin){rules->names.items[i].text, member->choices});
    }
    const Logic *logic = node->logic;
    for (size_t i = 0; logic && i < logic->part_count && pins->parts_seen++ < MOST_PARTS; i++)
        collect_pins(logic->parts[i], pins);
}

static Pins pins_of(const Branch *branch) {
    Pins pins = {0};
    collect_pins(branch->schema, &pins);
    return pins;
}

static bool differ(const Choices *a, const Choices *b) {
    return a->count != b->count || json_hash(a->first) != json_hash(b->first);
}

static void count_pin(TagCandidate *candidates, size_t *count, Pin pin) {
    size_t at = 0;
    while (at < *count && !text_equal(candidates[at].first.name, pin.name))
        at++;
    if (at == MOST_CANDIDATES)
        return;
    if (at == *count)
        candidates[(*count)++] = (TagCandidate){.first = pin};
    candidates[at].weight += pin.choices->count == 1 ? 2 : 1;
    candidates[at].varies =
        candidates[at].varies || differ(candidates[at].first.choices, pin.choices);
}

static Text best_tag(const Union *choice) {
    TagCandidate candidates[MOST_CANDIDATES];
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++) {
        Pins pins = pins_of(&choice->branches[i]);
        for (size_t j = 0; j < pins.count; j++)
            count_pin(candidates, &count, pins.items[j]);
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
        Pins pins = pins_of(&choice->branches[i]);
        for (size_t j = 0; j < pins.count; j++)
            if (text_equal(pins.items[j].name, choice->tag))
                choice->branches[i].tags = pins.items[j].choices;
    }
}
