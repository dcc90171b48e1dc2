/* The structure of a pattern: alternatives, groups, assertions and repeats. */
#include "regex/reader.h"

static Term *read_choice(PatternReader *reader);

/* Skips past `closer`, or to the end. */
static bool skip_past(PatternReader *reader, const char *closer) {
    while (reader->rest.length && reader_peek(reader) != *closer)
        reader_skip(reader, 1);
    return reader_take(reader, closer);
}

/* Skips \Q and \E, and the spaces and comments of (?x). */
static void skip_between_terms(PatternReader *reader) {
    for (;;) {
        if (reader->is_re2 && reader_take(reader, reader->is_quoting ? "\\E" : "\\Q"))
            reader->is_quoting = !reader->is_quoting;
        else if (reader->is_quoting || !(reader->flags & FLAG_VERBOSE))
            return;
        else if (is_space(reader_peek(reader)))
            reader_skip(reader, 1);
        else if (reader_take(reader, "#"))
            skip_past(reader, "\n");
        else
            return;
    }
}

/* choice ")" */
static Term *read_enclosed(PatternReader *reader, unsigned flags) {
    if (reader->depth == PATTERN_MAX_DEPTH)
        return reader_fail(reader, "groups are nested too deeply");
    unsigned outer_flags = reader->flags;
    reader->flags = flags;
    reader->depth++;
    Term *term = read_choice(reader);
    reader->depth--;
    reader->flags = outer_flags;
    return !term || reader_take(reader, ")") ? term : reader_fail(reader, "a ( is not closed");
}

static Term *read_wrapped(PatternReader *reader, TermKind kind, bool negated) {
    Term *inner = read_enclosed(reader, reader->flags);
    if (!inner)
        return NULL;
    Term *term = term_around(kind, inner, reader->arena);
    term->negated = negated;
    return term;
}

static Term *read_capture(PatternReader *reader) {
    uint32_t group = ++reader->groups.count;
    if (!reader->all_groups)
        return read_enclosed(reader, reader->flags);
    Term *term = read_wrapped(reader, TERM_CAPTURE, false);
    if (term)
        term->group = group;
    return term;
}

static Term *read_named_capture(PatternReader *reader) {
    Text name = reader_take_name(reader, ">");
    if (!name.data)
        return NULL;
    bool repeated = map_find(&reader->groups.numbers, name);
    reader->tree->foreign |= repeated;
    map_put(&reader->groups.numbers, name)->count = repeated ? 0 : reader->groups.count + 1;
    return read_capture(reader);
}

static unsigned take_flags(PatternReader *reader) {
    unsigned flags = 0;
    for (;;) {
        if (reader_take(reader, "i"))
            flags |= FLAG_CASELESS;
        else if (reader_take(reader, "m"))
            flags |= FLAG_MULTILINE;
        else if (reader_take(reader, "s"))
            flags |= FLAG_DOT_ALL;
        else if (reader_take_foreign(reader, "x"))
            flags |= FLAG_VERBOSE;
        else if (reader->is_re2 && reader_take(reader, "U"))
            flags |= FLAG_LAZY;
        else
            return flags;
    }
}

/* flags ["-" flags] (":" choice ")" | ")") */
static Term *read_flag_group(PatternReader *reader) {
    const char *start = reader->rest.data;
    unsigned flags = reader->flags | take_flags(reader);
    if (reader_take(reader, "-"))
        flags &= ~take_flags(reader);
    reader->tree->has_caseless |= flags & FLAG_CASELESS;
    if (reader_take(reader, ":"))
        return read_enclosed(reader, flags);
    if (reader->rest.data == start || !reader_take_foreign(reader, ")"))
        return reader_fail(reader, "this kind of (? group is not known");
    reader->flags = flags;
    return term_new(TERM_SEQUENCE, reader->arena);
}

/* After the parenthesis. */
static Term *read_group(PatternReader *reader) {
    if (!reader_take(reader, "?"))
        return read_capture(reader);
    bool negated = reader_take(reader, "!");
    if (negated || reader_take(reader, "="))
        return read_wrapped(reader, TERM_AHEAD, negated);
    negated = reader_take(reader, "<!");
    if (negated || reader_take(reader, "<="))
        return read_wrapped(reader, TERM_BEHIND, negated);
    if (reader_take(reader, "<") || reader_take_foreign(reader, "P<"))
        return read_named_capture(reader);
    if (reader_take_foreign(reader, "P="))
        return reader_named_reference(reader, ")");
    if (reader_take_foreign(reader, ">"))
        return read_wrapped(reader, TERM_ATOMIC, false);
    if (reader_take_foreign(reader, "#"))
        return skip_past(reader, ")") ? term_new(TERM_SEQUENCE, reader->arena)
                                      : reader_fail(reader, "a comment is not closed");
    return read_flag_group(reader);
}

/* A line starts or ends where no character of a line is on that side. */
static Term *edge_of_text_or_line(PatternReader *reader, TermKind edge, TermKind side) {
    if (!(reader->flags & FLAG_MULTILINE))
        return term_new(edge, reader->arena);
    Term *term = term_around(side, reader_in_line(reader), reader->arena);
    term->negated = true;
    return term;
}

/* NULL unless an anchor or a word boundary comes next. */
static Term *take_anchor(PatternReader *reader) {
    if (reader_take(reader, "^"))
        return edge_of_text_or_line(reader, TERM_START, TERM_BEHIND);
    if (reader_take(reader, "$"))
        return edge_of_text_or_line(reader, TERM_END, TERM_AHEAD);
    if (reader_take_foreign(reader, "\\A"))
        return term_new(TERM_START, reader->arena);
    if (reader_take_foreign(reader, "\\z") || reader_take_foreign(reader, "\\Z"))
        return term_new(TERM_END, reader->arena);
    bool negated = reader_take(reader, "\\B");
    if (!negated && !reader_take(reader, "\\b"))
        return NULL;
    Term *term = term_new(TERM_BOUNDARY, reader->arena);
    term->negated = negated;
    return term;
}

/* "*" | "+" | "?" | "{" count ["," [count]] "}". Any other brace is itself. */
static bool take_quantifier(PatternReader *reader, Counts *counts) {
    if (reader->is_quoting)
        return false;
    char sign = reader_peek(reader);
    counts->min = sign == '+';
    counts->max = sign == '?' ? 1 : UNBOUNDED;
    if (reader_take(reader, "*") || reader_take(reader, "+") || reader_take(reader, "?"))
        return true;
    Text start = reader->rest;
    if (reader_take(reader, "{") && reader_take_count(reader, &counts->min)) {
        if (reader_take(reader, ","))
            reader_take_count(reader, &counts->max);
        else
            counts->max = counts->min;
        if (reader_take(reader, "}"))
            return true;
    }
    reader->rest = start;
    return false;
}

/* (anchor | group | atom) [quantifier ["?" | "+"]] */
static Term *read_term(PatternReader *reader) {
    Counts counts;
    if (take_quantifier(reader, &counts))
        return reader_fail(reader, "there is nothing to repeat");
    bool behind = text_starts_with(reader->rest, TEXT("(?<=")) ||
                  text_starts_with(reader->rest, TEXT("(?<!"));
    Term *term = reader->is_quoting ? reader_atom(reader) : take_anchor(reader);
    bool repeatable = !term && !behind;
    if (!term)
        term = reader_take(reader, "(") ? read_group(reader) : reader_atom(reader);
    skip_between_terms(reader);
    if (!term || !take_quantifier(reader, &counts))
        return term;
    if (counts.min > counts.max)
        return reader_fail(reader, "the counts in braces are out of order");
    reader->tree->foreign |= !repeatable;
    if (reader_take_foreign(reader, "+"))
        return term_around(TERM_ATOMIC, term_repeat(term, counts, false, reader->arena),
                           reader->arena);
    bool lazy_by_default = reader->flags & FLAG_LAZY;
    return term_repeat(term, counts, reader_take(reader, "?") != lazy_by_default, reader->arena);
}

/* term* */
static Term *read_sequence(PatternReader *reader) {
    Term *sequence = term_new(TERM_SEQUENCE, reader->arena);
    for (;;) {
        skip_between_terms(reader);
        char next = reader_peek(reader);
        if (!reader->rest.length || (!reader->is_quoting && (next == '|' || next == ')')))
            return sequence;
        Term *term = read_term(reader);
        if (!term)
            return NULL;
        term_add(sequence, term, reader->arena);
    }
}

/* sequence ("|" sequence)* */
static Term *read_choice(PatternReader *reader) {
    Term *choice = term_new(TERM_CHOICE, reader->arena);
    do {
        Term *sequence = read_sequence(reader);
        if (!sequence)
            return NULL;
        term_add(choice, sequence, reader->arena);
    } while (reader_take(reader, "|"));
    return choice;
}

static bool read_pattern(PatternReader *reader) {
    reader->rest = reader->source;
    *reader->tree = (PatternTree){0};
    reader->tree->root = read_choice(reader);
    if (reader->tree->root && reader_take(reader, ")"))
        return reader_fail(reader, "a ) closes no group");
    return reader->tree->root;
}

static bool parse(PatternReader first) {
    if (first.source.length > PATTERN_MAX_LENGTH)
        return fail(first.error, "it is longer than %d bytes", PATTERN_MAX_LENGTH);
    PatternReader second = first;
    bool parsed = read_pattern(&first);
    /* What \2 means depends on groups that may come after it. */
    if (parsed && first.may_refer) {
        second.all_groups = &first.groups;
        parsed = read_pattern(&second);
    }
    map_free(&first.groups.numbers);
    map_free(&second.groups.numbers);
    return parsed;
}

bool pattern_parse(Text source, PatternTree *tree, Arena *arena, Error *error) {
    return parse((PatternReader){source, .allows_empty_class = true, .tree = tree, .arena = arena,
                                 .error = error});
}

bool pattern_parse_re2(Text source, PatternTree *tree, Arena *arena, Error *error) {
    PatternReader reader = {source, .is_re2 = true, .tree = tree, .arena = arena, .error = error};
    if (parse(reader))
        return true;
    reader.allows_empty_class = true;
    reader.error = &(Error){0};
    if (!parse(reader))
        return false;
    tree->caveat = "RE2 would refuse the pattern, so [] and [^] are read as in JavaScript";
    return true;
}
