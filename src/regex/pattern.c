/* A search tries up to three ways, cheapest first: a table of runs, plain PCRE2, and metered PCRE2.
 *
 * PCRE2's own match limit bounds little: it starts afresh at each place where a match might begin,
 * and one of its steps may read the whole subject. Nor does it tell how many it took. So the plain
 * program gets a low limit, and what it cannot decide goes to a program whose callouts count the
 * real work. */
#include "regex/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/recovery.h"
#include "regex/runs.h"
#include "regex/translate.h"

enum {
    /* A step is about the work of reading one byte. */
    BASE_STEPS = 20000000, /* the most that one search takes, beyond those for its bytes */
    STEPS_PER_BYTE = 64,
    STEPS_PER_CALLOUT = 8,
    RANGES_PER_STEP = 16,
    /* In PCRE2's own steps, from each place where a match might begin. */
    LEAST_USEFUL_LIMIT = 16,
    QUICK_LIMIT = 128,
    QUICK_LIMIT_PER_BYTE = 4, /* more, if there is only one such place */
    /* Memory for backtracking. */
    KEPT_STACK = 1 << 20,
    STACK_GROWTH = 8,
    LARGEST_STACK = 512 << 20,
};

/* Machine code costs ten times as much to make as the rest, and most patterns of a large schema
 * never meet a string. So a program is finished by the first thread that needs it. */
typedef struct {
    pthread_mutex_t lock;
    atomic_bool ready;
    bool native;
    pcre2_code *code; /* NULL if the metered form is too large for PCRE2 */
} Program;

struct Pattern {
    Runs *runs;
    FixedPattern *fixed;
    bool anchored;
    bool is_re2;
    const char *caveat;
    uint32_t steps_per_read; /* of one byte */
    Program *plain, *metered;
    size_t length;
    char source[];
};

struct PatternMatcher {
    pcre2_match_data *data; /* these three are made on first use */
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    int64_t steps_left;
    uint32_t steps_per_read;
    size_t position; /* at the last callout */
};

static void *allocated(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}

static pcre2_code *compile(Text translation, Error *error) {
    pcre2_compile_context *context = allocated(pcre2_compile_context_create(NULL));
    /* The translation wraps a group in up to three more. */
    pcre2_set_parens_nest_limit(context, 5 * PATTERN_MAX_DEPTH);
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)translation.data, translation.length,
                      PCRE2_UTF | PCRE2_MATCH_UNSET_BACKREF, &cause, &offset, context);
    pcre2_compile_context_free(context);
    if (code)
        return code;
    if (cause == PCRE2_ERROR_HEAP_FAILED)
        memory_exhausted();
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(cause, message, sizeof message);
    fail(error, "it is beyond what PCRE2 can run: %s", (const char *)message);
    return NULL;
}

/* A pattern on its way to PCRE2. */
typedef struct {
    bool is_re2;
    Arena arena;
    PatternTree tree;
    Translation translation;
} PatternBuild;

/* The caller frees the arena of `work`, also after a failure. */
static pcre2_code *build(PatternBuild *work, Text source, bool metered, Error *error) {
    if (!(work->is_re2 ? pattern_parse_re2 : pattern_parse)(source, &work->tree, &work->arena,
                                                            error))
        return NULL;
    pattern_simplify(&work->tree, &work->arena);
    pcre2_code *code = NULL;
    for (int compact = false; !code && compact <= true; compact++)
        if (pattern_translate(&work->tree, (TranslationForm){metered, compact}, &work->translation,
                              &work->arena, error))
            code = compile(work->translation.text, error);
    return code;
}

static Program *program_new(pcre2_code *code) {
    Program *program = NEW(Program);
    pthread_mutex_init(&program->lock, NULL);
    program->code = code;
    return program;
}

static void program_free(Program *program) {
    pthread_mutex_destroy(&program->lock);
    recovery_forget(program->code);
    pcre2_code_free(program->code);
    free(program);
}

static Pattern *pattern_new(Text source, PatternBuild *work, pcre2_code *code) {
    uint32_t options;
    pcre2_pattern_info(code, PCRE2_INFO_ALLOPTIONS, &options);
    Pattern *pattern = memory_new(1, sizeof *pattern + source.length);
    pattern->runs = runs_compile(&work->tree);
    pattern->fixed = fixed_pattern_compile(&work->tree);
    pattern->anchored = options & PCRE2_ANCHORED;
    pattern->is_re2 = work->is_re2;
    pattern->caveat = work->tree.caveat;
    if (pattern_has_unsteady_reference(&work->tree, &work->arena))
        pattern->caveat =
            "a backreference here may see what its group matched in another turn of "
            "a repeat, so the pattern may not match the same strings as in JavaScript";
    pattern->steps_per_read = 1 + (uint32_t)(work->translation.largest_set / RANGES_PER_STEP);
    pattern->plain = program_new(code);
    pattern->metered = program_new(NULL);
    pattern->length = source.length;
    memcpy(pattern->source, source.data, source.length);
    return pattern;
}

static void release_code(void *code) {
    pcre2_code_free(code);
}

static Pattern *compile_source(Text source, bool is_re2, Error *error) {
    PatternBuild work = {is_re2};
    pcre2_code *code = build(&work, source, false, error);
    if (code)
        recovery_note(code, release_code);
    Pattern *pattern = code ? pattern_new(source, &work, code) : NULL;
    arena_free(&work.arena);
    return pattern;
}

Pattern *pattern_compile(Text source, Error *error) {
    return compile_source(source, false, error);
}

Pattern *pattern_compile_re2(Text source, Error *error) {
    return compile_source(source, true, error);
}

void pattern_free(Pattern *pattern) {
    if (!pattern)
        return;
    free(pattern->runs);
    free(pattern->fixed);
    program_free(pattern->plain);
    program_free(pattern->metered);
    free(pattern);
}

const FixedPattern *pattern_fixed(const Pattern *pattern) {
    return pattern->fixed;
}

const char *pattern_caveat(const Pattern *pattern) {
    return pattern->caveat;
}

static pcre2_code *compile_metered(const Pattern *pattern) {
    PatternBuild work = {pattern->is_re2};
    pcre2_code *code = build(&work, (Text){pattern->source, pattern->length}, true, &(Error){0});
    arena_free(&work.arena);
    return code;
}

static const Program *finished(const Pattern *pattern, Program *program) {
    if (atomic_load_explicit(&program->ready, memory_order_acquire))
        return program;
    /* Outside the lock, which must not be held when memory runs out. */
    pcre2_code *metered = program == pattern->metered ? compile_metered(pattern) : NULL;
    pthread_mutex_lock(&program->lock);
    if (program->ready) {
        pcre2_code_free(metered);
    } else {
        if (metered)
            program->code = metered;
        program->native =
            program->code && pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
        program->ready = true;
    }
    pthread_mutex_unlock(&program->lock);
    return program;
}

PatternMatcher *pattern_matcher_new(void) {
    return NEW(PatternMatcher);
}

void pattern_matcher_free(PatternMatcher *matcher) {
    if (!matcher)
        return;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

/* The most that a backreference can compare, and what finding that out costs. */
static size_t reference_cost(const pcre2_callout_block *callout) {
    size_t longest = 0;
    for (size_t group = 1; group < callout->capture_top; group++) {
        size_t length = callout->offset_vector[2 * group + 1] - callout->offset_vector[2 * group];
        longest = length > longest ? length : longest;
    }
    return longest + callout->capture_top;
}

static int charge(pcre2_callout_block *callout, void *context) {
    PatternMatcher *matcher = context;
    size_t now = callout->current_position;
    size_t moved = now > matcher->position ? now - matcher->position : matcher->position - now;
    matcher->position = now;
    matcher->steps_left -= (int64_t)((moved + STEPS_PER_CALLOUT) * matcher->steps_per_read);
    if (callout->callout_number == CALLOUT_REFERENCE)
        matcher->steps_left -= (int64_t)reference_cost(callout);
    return matcher->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static void matcher_prepare(PatternMatcher *matcher) {
    matcher->data = allocated(pcre2_match_data_create(1, NULL));
    matcher->context = allocated(pcre2_match_context_create(NULL));
    /* NULL, where PCRE2 has no compiler to machine code, is a valid stack. */
    matcher->stack = pcre2_jit_stack_create(KEPT_STACK, KEPT_STACK, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_callout(matcher->context, charge, matcher);
    pcre2_set_heap_limit(matcher->context, LARGEST_STACK / 1024);
    pcre2_set_depth_limit(matcher->context, UINT32_MAX);
}

static int run(const Program *program, PatternMatcher *matcher, Text subject, uint32_t limit) {
    if (!matcher->context)
        matcher_prepare(matcher);
    pcre2_set_match_limit(matcher->context, limit);
    int result = (program->native ? pcre2_jit_match : pcre2_match)(
        program->code, (PCRE2_SPTR)subject.data, subject.length, 0, PCRE2_NO_UTF_CHECK,
        matcher->data, matcher->context);
    if (result == PCRE2_ERROR_NOMEMORY)
        memory_exhausted();
    return result;
}

static Match match_of(int result) {
    return result >= 0 ? MATCH_YES : result == PCRE2_ERROR_NOMATCH ? MATCH_NO : MATCH_UNDECIDED;
}

/* The highest limit at which the plain program cannot take more than BASE_STEPS. */
static uint32_t safe_limit(const Pattern *pattern, Text subject) {
    double places = (double)subject.length + 1;
    double worst_step_cost = places * pattern->steps_per_read + (double)pattern->length;
    return (uint32_t)(BASE_STEPS /
                      (pattern->anchored ? worst_step_cost : worst_step_cost * places));
}

static size_t quick_limit(const Pattern *pattern, Text subject) {
    return QUICK_LIMIT + (pattern->anchored ? QUICK_LIMIT_PER_BYTE * subject.length : 0);
}

/* Out of line, so that a search by runs does not pay for this one's frame. */
__attribute__((noinline)) static Match search_plain(const Pattern *pattern, PatternMatcher *matcher,
                                                    Text subject, size_t most) {
    uint32_t limit = safe_limit(pattern, subject);
    if (limit < LEAST_USEFUL_LIMIT)
        return MATCH_UNDECIDED;
    return match_of(run(finished(pattern, pattern->plain), matcher, subject,
                        limit < most ? limit : (uint32_t)most));
}

static int run_metered(const Pattern *pattern, PatternMatcher *matcher, Text subject,
                       int64_t *spare) {
    int64_t lent = *spare < BASE_STEPS ? *spare : BASE_STEPS;
    matcher->steps_left = lent + STEPS_PER_BYTE * (int64_t)subject.length;
    matcher->steps_per_read = pattern->steps_per_read;
    matcher->position = 0;
    int result = run(pattern->metered, matcher, subject, UINT32_MAX);
    if (matcher->steps_left < lent)
        *spare -= matcher->steps_left < 0 ? lent : lent - matcher->steps_left;
    return result;
}

static Match search_metered(const Pattern *pattern, PatternMatcher *matcher, Text subject,
                            int64_t *spare) {
    int result = run_metered(pattern, matcher, subject, spare);
    for (size_t size = KEPT_STACK; result == PCRE2_ERROR_JIT_STACKLIMIT && size < LARGEST_STACK;) {
        size *= STACK_GROWTH;
        if (size > memory_cap() / 4)
            break;
        pcre2_jit_stack *stack = allocated(pcre2_jit_stack_create(size, size, NULL));
        pcre2_jit_stack_assign(matcher->context, NULL, stack);
        result = run_metered(pattern, matcher, subject, spare);
        pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
        pcre2_jit_stack_free(stack);
    }
    return match_of(result);
}

Match pattern_search_quickly(const Pattern *pattern, PatternMatcher *matcher, Text subject) {
    Match match = pattern->runs ? runs_search(pattern->runs, subject) : MATCH_UNDECIDED;
    if (match != MATCH_UNDECIDED)
        return match;
    return search_plain(pattern, matcher, subject, quick_limit(pattern, subject));
}

Match pattern_search_slowly(const Pattern *pattern, PatternMatcher *matcher, Text subject,
                            int64_t *spare) {
    bool has_meter = finished(pattern, pattern->metered)->code;
    Match match = has_meter ? search_metered(pattern, matcher, subject, spare) : MATCH_UNDECIDED;
    if (match != MATCH_UNDECIDED || *spare < BASE_STEPS ||
        safe_limit(pattern, subject) <= quick_limit(pattern, subject))
        return match;
    /* Callouts turn off some of PCRE2's shortcuts, so the plain program may yet do better. */
    match = search_plain(pattern, matcher, subject, SIZE_MAX);
    if (has_meter || match == MATCH_UNDECIDED)
        *spare -= BASE_STEPS;
    return match;
}
