#include "regex/runs.h"

#include "base/memory.h"

enum { MAX_RUNS = 16, MAX_LITERAL = 64 };

typedef struct {
    uint32_t min, max;
    bool wide; /* it may take characters beyond ASCII, which the table does not know */
} CharRun;

struct Runs {
    bool at_start, at_end;
    size_t literal_length;
    size_t count;
    char literal[MAX_LITERAL];
    CharRun runs[MAX_RUNS];
    uint16_t run_masks[256]; /* for each byte, a bit for each run that takes it */
};

static bool add_literal(Runs *runs, const Term *term) {
    const CharSet *set = &term->set;
    if (term->kind != TERM_SET || !charset_is_plain(set) || set->count != 1 ||
        set->ranges->first != set->ranges->last || set->ranges->last > LAST_ASCII || runs->count ||
        runs->literal_length == MAX_LITERAL)
        return false;
    runs->literal[runs->literal_length++] = (char)set->ranges->first;
    return true;
}

static bool add_run(Runs *runs, const Term *term) {
    CharRun run = {.min = 1, .max = 1};
    if (term->kind == TERM_REPEAT) {
        run = (CharRun){.min = term->min, .max = term->max};
        term = term->parts[0];
    }
    if (term->kind != TERM_SET || !charset_is_plain(&term->set) || runs->count == MAX_RUNS)
        return false;
    for (size_t i = 0; i < term->set.count; i++) {
        CharRange range = term->set.ranges[i];
        run.wide |= range.last > LAST_ASCII;
        for (uint32_t byte = range.first; byte <= range.last && byte <= LAST_ASCII; byte++)
            runs->run_masks[byte] |= (uint16_t)(1u << runs->count);
    }
    runs->runs[runs->count++] = run;
    return true;
}

/* Whether a run could have to give characters back to one that comes after it. */
static bool may_backtrack(const Runs *runs, size_t index) {
    if (runs->runs[index].min == runs->runs[index].max)
        return false;
    unsigned followers = 0;
    for (size_t next = index + 1; next < runs->count; next++) {
        followers |= 1u << next;
        if (runs->runs[next].min)
            break;
    }
    for (size_t byte = 0; byte <= LAST_ASCII; byte++)
        if ((runs->run_masks[byte] >> index & 1) && (runs->run_masks[byte] & followers))
            return true;
    return false;
}

/* A lone set, such as \S, is found after a run of all that it does not take. */
static bool anchor_lone_set(Runs *runs) {
    if (runs->literal_length || runs->at_end || runs->count != 1 || runs->runs[0].min != 1)
        return false;
    for (size_t byte = 0; byte <= LAST_ASCII; byte++)
        runs->run_masks[byte] = runs->run_masks[byte] ? 2 : 1;
    runs->runs[runs->count++] = runs->runs[0];
    runs->runs[0] = (CharRun){.max = UNBOUNDED, .wide = true};
    runs->at_start = true;
    return true;
}

static bool describe(Runs *runs, Term *const *terms, size_t count) {
    runs->at_start = count && terms[0]->kind == TERM_START;
    runs->at_end = count && terms[count - 1]->kind == TERM_END;
    for (size_t i = runs->at_start; i < count - runs->at_end; i++)
        if (!add_literal(runs, terms[i]) && !add_run(runs, terms[i]))
            return false;
    for (size_t i = 0; i < runs->count; i++)
        if (may_backtrack(runs, i))
            return false;
    return runs->at_start || !runs->count || anchor_lone_set(runs);
}

Runs *runs_compile(const PatternTree *tree) {
    Runs *runs = NEW(Runs);
    if (tree->root->kind == TERM_SEQUENCE ? describe(runs, tree->root->parts, tree->root->count)
                                          : describe(runs, &tree->root, 1))
        return runs;
    free(runs);
    return NULL;
}

/* The first byte from `at` on that the run of this `bit` does not take, or `stop`. */
static const uint8_t *skip_taken(const uint16_t *run_masks, unsigned bit, const uint8_t *at,
                                 const uint8_t *stop) {
    while (stop - at >= 4 &&
           (run_masks[at[0]] & run_masks[at[1]] & run_masks[at[2]] & run_masks[at[3]] & bit))
        at += 4;
    while (at < stop && (run_masks[*at] & bit))
        at++;
    return at;
}

static Match match_runs(const Runs *runs, const uint8_t *at, const uint8_t *end) {
    unsigned bit = 1;
    for (const CharRun *run = runs->runs; run < runs->runs + runs->count; run++, bit <<= 1) {
        const uint8_t *start = at;
        const uint8_t *stop = end - at > run->max && run->max != UNBOUNDED ? at + run->max : end;
        at = skip_taken(runs->run_masks, bit, at, stop);
        if (run->wide && at != stop && *at > LAST_ASCII)
            return MATCH_UNDECIDED;
        if (at - start < run->min)
            return MATCH_NO;
    }
    return at == end || !runs->at_end ? MATCH_YES : MATCH_NO;
}

Match runs_search(const Runs *runs, Text subject) {
    Text literal = {runs->literal, runs->literal_length};
    if (!runs->at_start) {
        bool found = runs->at_end ? text_ends_with(subject, literal)
                                  : !literal.length || text_find(subject, literal);
        return found ? MATCH_YES : MATCH_NO;
    }
    if (subject.length < literal.length)
        return MATCH_NO;
    for (size_t i = 0; i < literal.length; i++)
        if (subject.data[i] != literal.data[i])
            return MATCH_NO;
    const uint8_t *bytes = (const uint8_t *)subject.data;
    return match_runs(runs, bytes + literal.length, bytes + subject.length);
}
