/* A value is skimmed to its end, and is a record if what follows agrees (lookahead.h). One whose
 * end cannot be found is a fragment, which runs to the next sure start (resume.h). Under --each,
 * envelope.h says which values are the records. */
#include "framing/splitter.h"

#include <inttypes.h>

#include "base/memory.h"
#include "framing/collector.h"
#include "framing/envelope.h"
#include "framing/lookahead.h"
#include "framing/resume.h"

typedef enum {
    PHASE_BETWEEN_ROOTS,
    PHASE_IN_ENVELOPE, /* between the tokens of a container on the pointer's path */
    PHASE_SKIMMING,
    PHASE_AFTER_ROOT,
    PHASE_AFTER_ELEMENT,
    PHASE_BROKEN,
} SplitPhase;

typedef struct {
    RecordSplitter base;
    SplitPhase phase;
    bool has_envelopes;
    Envelope envelope;
    EnvelopePart part; /* what is being skimmed */
    Collector root;    /* a record; or an envelope, without its array's elements */
    Collector element;
    Collector *target; /* takes the bytes that are read; NULL between records */
    char first;        /* byte of the root or element */
    bool starts_line;  /* the element does */
    bool after_comma;  /* the array's last token was one */
    bool after_fault;  /* the root follows a fragment or a gap */
    bool after_gap;
    ResumeSearch search;

    /* The bytes of one call. Those from `collected` to `at` are due to the target. */
    Text text;
    Sequel sequel;
    size_t collected, at;
    uint64_t offset;
    Block *block;

    Skimmer skimmer;
} ValueSplitter;

static void set_target(ValueSplitter *splitter, Collector *target) {
    if (splitter->target)
        collector_add(splitter->target,
                      text_slice(splitter->text, splitter->collected, splitter->at));
    splitter->collected = splitter->at;
    splitter->target = target;
}

static void begin_record(ValueSplitter *splitter, Collector *collector) {
    set_target(splitter, collector);
    collector_begin(collector, FRAME_VALUES, splitter->skimmer.line.number,
                    splitter->offset + splitter->at);
    splitter->first = splitter->text.data[splitter->at];
    splitter->starts_line = !splitter->skimmer.line.has_text;
}

static void end_record(ValueSplitter *splitter, Collector *collector, Cause fragment) {
    set_target(splitter, NULL);
    collector_trim(collector);
    collector_finish(collector, fragment, splitter->block);
}

static Ahead ahead(const ValueSplitter *splitter) {
    return (Ahead){text_from(splitter->text, splitter->at), splitter->sequel != SEQUEL_MORE};
}

static bool skip_space(ValueSplitter *splitter) {
    splitter->at = skim_space(&splitter->skimmer.line, splitter->text, splitter->at);
    return splitter->at < splitter->text.length;
}

static bool array_is_root(const ValueSplitter *splitter) {
    return splitter->envelope.level_count == 1;
}

/* In the first column, a bracket may as well start the next envelope. */
static bool element_may_be_envelope(const ValueSplitter *splitter) {
    return splitter->starts_line && splitter->skimmer.margin == 0 &&
           skim_is_opener(splitter->first) &&
           strchr(envelope_openers(&splitter->envelope), splitter->first);
}

static void break_record(ValueSplitter *splitter) {
    const Skimmer *skimmer = &splitter->skimmer;
    ResumeSearch *search = &splitter->search;
    *search = (ResumeSearch){
        .root_openers = splitter->has_envelopes ? envelope_openers(&splitter->envelope) : "{[",
        .margin = skimmer->margin,
        .is_prose = !splitter->has_envelopes && !skim_is_opener(splitter->first),
        .doubts_first = array_is_root(splitter) && skimmer->is_flat,
    };
    if (splitter->element.is_open && splitter->starts_line && skim_is_opener(splitter->first) &&
        !skimmer->is_flat && (array_is_root(splitter) || !element_may_be_envelope(splitter)))
        search->element_opener = splitter->first;
    for (size_t depth = 1; depth <= skimmer->depth; depth++)
        search->open_arrays += skimmer->closers[depth] == ']';
    splitter->phase = PHASE_BROKEN;
}

/* Each of the steps below returns false if it needs more bytes. */

static bool begin_root(ValueSplitter *splitter) {
    if (!skip_space(splitter))
        return false;
    size_t before = splitter->at;
    if (!resume_skip_bom(splitter->text, ahead(splitter).is_final, &splitter->at))
        return false;
    if (splitter->at != before)
        return true;
    AheadVerdict verdict = ahead_starts_value(ahead(splitter));
    if (verdict == AHEAD_UNDECIDED)
        return false;
    begin_record(splitter, &splitter->root);
    envelope_reset(&splitter->envelope);
    skim_begin(&splitter->skimmer);
    splitter->part = ENVELOPE_OTHER_VALUE;
    splitter->phase = splitter->has_envelopes ? PHASE_IN_ENVELOPE : PHASE_SKIMMING;
    if (verdict == AHEAD_BROKEN ||
        (splitter->after_gap && (!skim_is_opener(splitter->first) || splitter->skimmer.margin)))
        break_record(splitter);
    splitter->after_gap = false;
    return true;
}

/* The array's own commas are left out of its envelope, but for one that trails. */
static void take_punctuation(ValueSplitter *splitter, bool was_in_array, char c) {
    if (was_in_array && c == ']') {
        set_target(splitter, &splitter->root);
        if (splitter->after_comma)
            collector_add(&splitter->root, TEXT(","));
    }
    splitter->at++;
    splitter->skimmer.line.has_text = true;
    splitter->after_comma = c == ',';
    if (!was_in_array && envelope_is_in_array(&splitter->envelope))
        set_target(splitter, NULL);
    if (splitter->envelope.depth == 0)
        splitter->phase = PHASE_AFTER_ROOT;
}

static bool read_envelope(ValueSplitter *splitter) {
    if (!skip_space(splitter))
        return false;
    char c = splitter->text.data[splitter->at];
    bool in_array = envelope_is_in_array(&splitter->envelope);
    splitter->part = envelope_take(&splitter->envelope, c);
    if (splitter->part == ENVELOPE_PUNCTUATION) {
        take_punctuation(splitter, in_array, c);
        return true;
    }
    if (in_array)
        begin_record(splitter, &splitter->element);
    if (in_array || splitter->part != ENVELOPE_FAULT)
        skim_begin(&splitter->skimmer);
    splitter->after_comma = false;
    splitter->phase = PHASE_SKIMMING;
    if (splitter->part == ENVELOPE_FAULT)
        break_record(splitter);
    return true;
}

static bool skim_part(ValueSplitter *splitter) {
    Skimmer *skimmer = &splitter->skimmer;
    size_t from = splitter->at;
    SkimResult result = skim(skimmer, splitter->text, &splitter->at);
    if (splitter->part == ENVELOPE_KEY)
        envelope_add_to_key(&splitter->envelope, text_slice(splitter->text, from, splitter->at));
    bool is_root = splitter->envelope.depth == 0;
    /* Only the input's own end shows that a number has lost no digits. */
    bool ends_input = is_root && splitter->sequel == SEQUEL_END && skimmer->depth == 0 &&
                      skimmer->mode == SKIM_IN_WORD;
    if (result == SKIM_BROKEN)
        break_record(splitter);
    else if (result == SKIM_UNFINISHED && !ends_input)
        return false;
    else if (splitter->part == ENVELOPE_ELEMENT)
        splitter->phase = PHASE_AFTER_ELEMENT;
    else
        splitter->phase = is_root ? PHASE_AFTER_ROOT : PHASE_IN_ENVELOPE;
    return true;
}

static void end_envelope(ValueSplitter *splitter) {
    Collector *root = &splitter->root;
    set_target(splitter, NULL);
    Cause fault = envelope_fault(
        &splitter->envelope, root->line.overflowed_with_text ? NO_TEXT : buffer_text(&root->bytes));
    if (fault)
        end_record(splitter, root, fault);
    else
        collector_drop(root);
}

static bool end_root(ValueSplitter *splitter) {
    const Skimmer *skimmer = &splitter->skimmer;
    /* A closer in the first column proves nothing if the lines within are not indented. */
    bool waits = splitter->after_fault || skimmer->line.indent || skimmer->is_flat;
    AheadVerdict verdict =
        ahead_of_root(ahead(splitter), splitter->first == '{' || splitter->has_envelopes, waits);
    if (verdict == AHEAD_BROKEN)
        break_record(splitter);
    if (verdict != AHEAD_SOUND)
        return verdict == AHEAD_BROKEN;
    if (splitter->has_envelopes)
        end_envelope(splitter);
    else
        end_record(splitter, &splitter->root, CAUSE_NONE);
    splitter->after_fault = false;
    splitter->phase = PHASE_BETWEEN_ROOTS;
    return true;
}

static bool end_element(ValueSplitter *splitter) {
    AheadVerdict verdict = ahead_of_element(ahead(splitter), !element_may_be_envelope(splitter));
    if (verdict == AHEAD_BROKEN)
        break_record(splitter);
    if (verdict != AHEAD_SOUND)
        return verdict == AHEAD_BROKEN;
    end_record(splitter, &splitter->element, CAUSE_NONE);
    splitter->phase = PHASE_IN_ENVELOPE;
    return true;
}

static Collector *innermost(ValueSplitter *splitter) {
    return splitter->element.is_open ? &splitter->element : &splitter->root;
}

static void leave_root(ValueSplitter *splitter) {
    collector_drop(&splitter->root);
    splitter->after_fault = true;
    splitter->phase = PHASE_BETWEEN_ROOTS;
}

static bool pass_fragment(ValueSplitter *splitter) {
    ResumePoint point = resume_find(&splitter->search, &splitter->skimmer.line, splitter->text,
                                    ahead(splitter).is_final, &splitter->at);
    if (point == RESUME_NOT_YET)
        return false;
    end_record(splitter, innermost(splitter), CAUSE_FRAGMENT);
    splitter->envelope.expected = EXPECT_ELEMENT;
    splitter->phase = PHASE_IN_ENVELOPE;
    if (point == RESUME_AT_ROOT)
        leave_root(splitter);
    return true;
}

/* At the input's end, or at a gap. */
static void end_text(ValueSplitter *splitter) {
    if (splitter->phase != PHASE_BETWEEN_ROOTS) {
        bool is_broken = splitter->phase == PHASE_BROKEN;
        const Line *line = &innermost(splitter)->line;
        if (is_broken && splitter->search.last)
            fail(&splitter->base.damage,
                 "no record surely starts after the broken one at line %" PRIu64 " (offset %" PRIu64
                 "), so the rest is one letter",
                 line->number, line->offset);
        else if (splitter->envelope.depth)
            fail(&splitter->base.damage, "it is cut off within the value that --each reads");
        end_record(splitter, innermost(splitter), is_broken ? CAUSE_FRAGMENT : CAUSE_CUT_OFF);
    }
    leave_root(splitter);
    splitter->after_gap = true;
    splitter->skimmer.line = (SkimLine){.number = splitter->skimmer.line.number};
}

static void split(RecordSplitter *base, Text *bytes, Sequel sequel, Block *block) {
    static bool (*const steps[])(ValueSplitter *) = {
        [PHASE_BETWEEN_ROOTS] = begin_root,  [PHASE_IN_ENVELOPE] = read_envelope,
        [PHASE_SKIMMING] = skim_part,        [PHASE_AFTER_ROOT] = end_root,
        [PHASE_AFTER_ELEMENT] = end_element, [PHASE_BROKEN] = pass_fragment,
    };
    ValueSplitter *splitter = (ValueSplitter *)base;
    splitter->text = *bytes;
    splitter->sequel = sequel;
    splitter->collected = splitter->at = 0;
    splitter->block = block;
    while (!block_is_full(block) && steps[splitter->phase](splitter))
        continue;
    if (sequel != SEQUEL_MORE && !block_is_full(block))
        end_text(splitter);
    set_target(splitter, splitter->target);
    splitter->offset += splitter->at;
    *bytes = text_from(*bytes, splitter->at);
}

static void free_splitter(RecordSplitter *base) {
    ValueSplitter *splitter = (ValueSplitter *)base;
    collector_free(&splitter->root);
    collector_free(&splitter->element);
    envelope_free(&splitter->envelope);
    free(splitter);
}

RecordSplitter *value_splitter_new(Text each, size_t max_line, LongLineSink sink) {
    ValueSplitter *splitter = NEW(ValueSplitter);
    splitter->base = (RecordSplitter){.split = split, .free = free_splitter};
    splitter->root = splitter->element = collector_of(max_line, sink);
    splitter->skimmer.line.number = 1;
    splitter->has_envelopes = each.data != NULL;
    if (each.data)
        envelope_init(&splitter->envelope, each);
    return &splitter->base;
}
