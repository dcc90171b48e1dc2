#include "regex/split.h"

enum { GROUPS_PER_BLOCK = 16 };

static Term *pair(TermKind kind, Term *first, Term *second, Arena *arena) {
    Term *term = term_around(kind, first, arena);
    term_add(term, second, arena);
    return term;
}

/* A repeat, while it is counted in blocks. */
typedef struct {
    Term *unit, *block;
    uint32_t size; /* of a block, in units */
    bool lazy;
    Arena *arena;
} Blocks;

/* So many blocks, and then so many units. */
static Term *blocks_and_units(const Blocks *blocks, Counts whole, Counts rest) {
    Arena *arena = blocks->arena;
    return pair(TERM_SEQUENCE, term_repeat(blocks->block, whole, blocks->lazy, arena),
                term_repeat(blocks->unit, rest, blocks->lazy, arena), arena);
}

/* Each count can be reached in only one way, or a failing match would try them all. */
static Term *at_most(const Blocks *blocks, uint32_t most) {
    if (most == UNBOUNDED || most <= blocks->size)
        return term_repeat(blocks->unit, (Counts){0, most}, blocks->lazy, blocks->arena);
    uint32_t whole = most / blocks->size;
    Term *more = blocks_and_units(blocks, (Counts){whole, whole}, (Counts){0, most % blocks->size});
    Term *fewer = blocks_and_units(blocks, (Counts){0, whole - 1}, (Counts){0, blocks->size - 1});
    return blocks->lazy ? pair(TERM_CHOICE, fewer, more, blocks->arena)
                        : pair(TERM_CHOICE, more, fewer, blocks->arena);
}

static Term *in_blocks(const Term *repeat, uint32_t size, Arena *arena) {
    Term *unit = repeat->parts[0];
    Term *block = term_repeat(unit, (Counts){size, size}, false, arena);
    Blocks blocks = {unit, block, size, repeat->lazy, arena};
    uint32_t whole = repeat->min / size, rest = repeat->min % size;
    return pair(
        TERM_SEQUENCE, blocks_and_units(&blocks, (Counts){whole, whole}, (Counts){rest, rest}),
        at_most(&blocks, repeat->max == UNBOUNDED ? UNBOUNDED : repeat->max - repeat->min), arena);
}

Term *split_run(const Term *repeat, Arena *arena) {
    return in_blocks(repeat, LARGEST_COUNT, arena);
}

/* Asserts that so many characters follow, or that fewer do. */
static Term *characters_ahead(uint32_t count, bool fewer, Arena *arena) {
    Term *any = term_new(TERM_SET, arena);
    charset_add(&any->set, 0, LAST_CODE_POINT, arena);
    Term *ahead =
        term_around(TERM_AHEAD, term_repeat(any, (Counts){count, count}, false, arena), arena);
    ahead->negated = fewer;
    return ahead;
}

/* To find that "(\w+ ?)" cannot fill a block, a search tries every way to cut the words. So blocks
 * are left to the rare subject that is long enough to pass the maximum. */
Term *split_group(const Term *repeat, Arena *arena) {
    Term *counted = in_blocks(repeat, GROUPS_PER_BLOCK, arena);
    if (repeat->max == UNBOUNDED || repeat->max == repeat->min)
        return counted;
    uint32_t reach = repeat->max < LARGEST_COUNT ? repeat->max : LARGEST_COUNT;
    Term *uncounted =
        term_repeat(repeat->parts[0], (Counts){repeat->min, UNBOUNDED}, repeat->lazy, arena);
    return pair(TERM_CHOICE,
                pair(TERM_SEQUENCE, characters_ahead(reach, true, arena), uncounted, arena),
                pair(TERM_SEQUENCE, characters_ahead(reach, false, arena), counted, arena), arena);
}
