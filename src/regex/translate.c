#include "regex/translate.h"

#include "base/map.h"
#include "regex/split.h"

enum {
    MOST_COPIES = 64,   /* of a repeated group; PCRE2's compiled patterns end at 64 KiB */
    UNMETERED_RUN = 64, /* characters that may be compared without a callout */
    VARIABLE_WIDTH = -1,
};

typedef struct {
    const PatternTree *tree;
    TranslationForm form;
    bool in_order; /* the term in hand must be written as it stands, not split */
    Buffer out;
    unsigned helpers; /* groups that the translation has added */
    Map called;       /* the numbers of those that are called, by their terms' addresses */
    size_t largest_set;
    const char *obstacle;
} Translator;

static void write_term(Translator *translator, const Term *term);

static void put(Translator *translator, const char *text) {
    buffer_add_string(&translator->out, text);
}

static void meter(Translator *translator) {
    if (translator->form.metered)
        put(translator, "(?C)");
}

static void write_case(Translator *translator, const Term *term) {
    if (translator->tree->has_caseless)
        put(translator, term->set.caseless ? "(?i)" : "(?-i)");
}

static void write_alternatives(Translator *translator, const Term *term) {
    bool several = term->kind == TERM_CHOICE;
    for (size_t i = 0; i < (several ? term->count : 1); i++) {
        put(translator, i ? "|" : "");
        meter(translator);
        write_term(translator, several ? term->parts[i] : term);
    }
}

static void write_group(Translator *translator, const char *opener, const Term *inner) {
    put(translator, opener);
    write_alternatives(translator, inner);
    put(translator, ")");
}

/* For a group that keeps its first match, or whose width PCRE2 must work out. */
static void write_group_in_order(Translator *translator, const char *opener, const Term *inner) {
    bool outer = translator->in_order;
    translator->in_order = true;
    write_group(translator, opener, inner);
    translator->in_order = outer;
}

static void write_counts(Translator *translator, const Term *repeat) {
    buffer_printf(&translator->out, "{%u,", repeat->min);
    if (repeat->max != UNBOUNDED)
        buffer_add_count(&translator->out, repeat->max);
    put(translator, repeat->lazy ? "}?" : "}");
}

static void write_run(Translator *translator, const Term *repeat) {
    const Term *set = repeat->parts[0];
    /* A run that falls short reaches no callout, so its length is measured beforehand. */
    if (translator->form.metered && repeat->min > UNMETERED_RUN) {
        put(translator, "(?=");
        write_term(translator, set);
        buffer_printf(&translator->out, "{0,%u}+(?C))", repeat->min);
    }
    write_term(translator, set);
    write_counts(translator, repeat);
    if (repeat->min != repeat->max || repeat->min > UNMETERED_RUN)
        meter(translator);
}

/* A call to a group that is defined where it is first needed. */
static void write_call(Translator *translator, const Term *term) {
    MapEntry *entry = map_put(&translator->called, (Text){(const char *)&term, sizeof term});
    unsigned helper = (unsigned)entry->count;
    if (!helper) {
        entry->count = helper = ++translator->helpers;
        buffer_printf(&translator->out, "(?(DEFINE)(?<h%u", helper);
        write_group(translator, ">", term);
        put(translator, ")");
    }
    buffer_printf(&translator->out, "(?:(?&h%u))", helper);
}

/* PCRE2 compiles a copy of a group for each count, so a call is smaller. A call forgets its
 * captures, though. */
static void write_repeat(Translator *translator, const Term *repeat) {
    const Term *inner = repeat->parts[0];
    Arena *arena = translator->out.arena;
    uint32_t copies = repeat->max == UNBOUNDED ? repeat->min : repeat->max;
    bool may_call = !translator->tree->has_references;
    bool is_compact = translator->form.compact && may_call && !translator->in_order;
    if (inner->kind == TERM_SET && copies > LARGEST_COUNT) {
        write_term(translator, split_run(repeat, arena));
    } else if (inner->kind == TERM_SET) {
        write_run(translator, repeat);
    } else if (is_compact && copies > MOST_COPIES) {
        write_term(translator, split_group(repeat, arena));
    } else {
        if (is_compact || (may_call && copies > MOST_COPIES))
            write_call(translator, inner);
        else
            write_group(translator, "(?:", inner);
        write_counts(translator, repeat);
        meter(translator);
    }
}

/* In characters. What PCRE2 could not look behind for counts as variable. */
static int64_t width_of(const Term *term) {
    if (term->kind == TERM_SET)
        return 1;
    if (term->kind == TERM_AHEAD || term->kind == TERM_BEHIND)
        return 0;
    if (term->kind == TERM_REFERENCE ||
        (term->kind == TERM_REPEAT && (term->min != term->max || term->max > MOST_COPIES)))
        return VARIABLE_WIDTH;
    int64_t total = 0;
    for (size_t i = 0; i < term->count; i++) {
        int64_t width = width_of(term->parts[i]);
        if (width == VARIABLE_WIDTH || (term->kind == TERM_CHOICE && i && width != total))
            return VARIABLE_WIDTH;
        total = term->kind == TERM_CHOICE ? width : total + width;
    }
    total *= term->kind == TERM_REPEAT ? term->min : 1;
    return total > LARGEST_COUNT ? VARIABLE_WIDTH : total;
}

static bool has_fixed_alternatives(const Term *term) {
    if (term->kind != TERM_CHOICE)
        return width_of(term) != VARIABLE_WIDTH;
    for (size_t i = 0; i < term->count; i++)
        if (width_of(term->parts[i]) == VARIABLE_WIDTH)
            return false;
    return true;
}

static bool uses_groups(const Term *term) {
    for (size_t i = 0; i < term->count; i++)
        if (uses_groups(term->parts[i]))
            return true;
    return term->kind == TERM_CAPTURE || term->kind == TERM_REFERENCE;
}

/* PCRE2 looks behind only by a fixed width. For any other, note the rest of the subject, and step
 * back one character at a time until the term is followed by just that rest. */
static void write_behind(Translator *translator, const Term *term) {
    const Term *inner = term->parts[0];
    if (has_fixed_alternatives(inner)) {
        write_group_in_order(translator, term->negated ? "(?<!" : "(?<=", inner);
        return;
    }
    if (translator->tree->has_references && uses_groups(inner))
        translator->obstacle = "a lookbehind of varying length cannot take part in a backreference";
    unsigned helper = ++translator->helpers;
    buffer_printf(&translator->out, "(?%c(?=(?<rest%u>(?s:.*+)))", term->negated ? '!' : '=',
                  helper);
    meter(translator);
    buffer_printf(&translator->out, "(?<h%u>", helper);
    write_group(translator, "(?:", inner);
    buffer_printf(&translator->out, "%s(?-i)\\k<rest%u>\\z|(?<=(?=(?&h%u))(?s:.))))",
                  translator->form.metered ? "(?C1)" : "", helper, helper);
}

static void write_term(Translator *translator, const Term *term) {
    switch (term->kind) {
    case TERM_SET:
        if (term->set.count + term->set.property_count > translator->largest_set)
            translator->largest_set = term->set.count + term->set.property_count;
        write_case(translator, term);
        charset_write(&translator->out, &term->set, translator->out.arena);
        break;
    case TERM_SEQUENCE:
        for (size_t i = 0; i < term->count; i++) {
            if (i % UNMETERED_RUN == UNMETERED_RUN - 1)
                meter(translator);
            write_term(translator, term->parts[i]);
        }
        break;
    case TERM_CHOICE:
        write_group(translator, "(?:", term);
        break;
    case TERM_REPEAT:
        write_repeat(translator, term);
        break;
    case TERM_CAPTURE:
        buffer_printf(&translator->out, "(?<g%u", term->group);
        write_group(translator, ">", term->parts[0]);
        break;
    case TERM_REFERENCE:
        write_case(translator, term);
        buffer_printf(&translator->out, "%s\\k<g%u>", translator->form.metered ? "(?C1)" : "",
                      term->group);
        break;
    case TERM_ATOMIC:
        write_group_in_order(translator, "(?>", term->parts[0]);
        break;
    case TERM_AHEAD:
        write_group(translator, term->negated ? "(?!" : "(?=", term->parts[0]);
        break;
    case TERM_BEHIND:
        write_behind(translator, term);
        break;
    case TERM_START:
        put(translator, "\\A");
        break;
    case TERM_END:
        put(translator, "\\z");
        break;
    case TERM_BOUNDARY:
        put(translator, term->negated ? "\\B" : "\\b");
        break;
    }
}

bool pattern_translate(const PatternTree *tree, TranslationForm form, Translation *translation,
                       Arena *arena, Error *error) {
    Translator translator = {.tree = tree, .form = form, .out = buffer_in(arena)};
    write_alternatives(&translator, tree->root);
    map_free(&translator.called);
    *translation = (Translation){buffer_text(&translator.out), translator.largest_set};
    return !translator.obstacle || fail(error, "%s", translator.obstacle);
}
