#include "schema/explain.h"

#include "json/pointer.h"
#include "json/write.h"

enum { LONGEST_LIMIT = 1024, LONGEST_QUOTE = 80 };

bool explain_afford(SchemaChecker *checker, size_t steps) {
    CheckRun *run = &checker->run;
    if (!budget_can_explain(run->budget, run->root, (int64_t)steps))
        return false;
    budget_spend_explaining(run->budget, (int64_t)steps);
    return true;
}

void explain_charge(SchemaChecker *checker, uint64_t work_before) {
    CheckRun *run = &checker->run;
    budget_spend_explaining(run->budget, STEPS_PER_VALUE * (int64_t)(run->work - work_before));
}

Text explain_value(const Json *value, Arena *arena) {
    bool shortened;
    return json_abridge(value, LONGEST_QUOTE, &shortened, arena);
}

Text explain_name(Text name, Arena *arena) {
    Json string = json_scalar(JSON_STRING, name);
    return explain_value(&string, arena);
}

/* The other keywords hold subschemas or several names, and their errors' paths say more. */
static bool has_limit(Keyword keyword) {
    return keywords[keyword].shape < SHAPE_NAMES;
}

/* Finding a place in a large schema is slow, and errors come back to a few. */
static Text schema_path_of(SchemaChecker *checker, Place place) {
    place = place_in_file(place);
    uintptr_t address = (uintptr_t)place.json;
    MapEntry *known =
        map_put(&checker->schema_paths, (Text){(const char *)&address, sizeof address});
    if (known->value)
        return arena_copy(checker->run.arena, *(const Text *)known->value);
    Buffer path = buffer_in(checker->run.arena);
    buffer_add(&path, place.document->label);
    buffer_add_byte(&path, '#');
    pointer_add_path(&path, place.document->json.root, place.json);
    Text *kept = ARENA_NEW(&checker->kept, Text);
    *kept = arena_copy(&checker->kept, buffer_text(&path));
    known->value = kept;
    return buffer_text(&path);
}

/* The schema `false` has no keyword, and goes by the one that applies it. */
static Text rule_of(const Node *node, Keyword keyword) {
    if (keyword == KEYWORD_NONE)
        keyword = node->via;
    return keyword == KEYWORD_NONE ? TEXT("false") : keywords[keyword].name;
}

static ErrorDraft start(SchemaChecker *checker, const Node *node, Keyword keyword, const Json *at) {
    Arena *arena = checker->run.arena;
    const Json *limit = keyword == KEYWORD_NONE ? NULL : keyword_value(node->place.json, keyword);
    Finding finding = {
        .stage = STAGE_SCHEMA,
        .rule = rule_of(node, keyword),
        .path = pointer_along(&checker->run.trail, checker->run.root, at, arena),
        .schema_path =
            schema_path_of(checker, limit ? place_within(node->place, limit) : node->place),
    };
    bool shortened;
    if (limit && has_limit(keyword))
        finding.limit = json_abridge(limit, LONGEST_LIMIT, &shortened, arena);
    return (ErrorDraft){finding, at, buffer_in(arena)};
}

ErrorDraft error_draft_start(SchemaChecker *checker, const Node *node, Keyword keyword,
                             const Json *value) {
    ErrorDraft error = start(checker, node, keyword, value);
    finding_set_got(&error.finding, value, checker->run.arena);
    return error;
}

ErrorDraft error_draft_start_missing(SchemaChecker *checker, const Node *node, Keyword keyword,
                                     const Json *object, Text name) {
    ErrorDraft error = start(checker, node, keyword, object);
    Buffer path = buffer_in(checker->run.arena);
    buffer_add(&path, error.finding.path);
    pointer_add_key(&path, name);
    error.finding.path = buffer_text(&path);
    return error;
}

void error_draft_suggest(ErrorDraft *error, Text nearest) {
    if (!nearest.data)
        return;
    Text name = explain_name(nearest, error->message.arena);
    buffer_printf(&error->message, "; did you mean %.*s?", TEXT_ARG(name));
}

/* Two schemas often ask the same of one value. A missing member's hint may differ between them. */
static bool is_repeat(CheckRun *run, const ErrorDraft *error) {
    const Finding *finding = &error->finding;
    bool is_missing = !finding->got.data;
    uint64_t about = hash_text(is_missing ? finding->path : finding->message,
                               hash_text(finding->rule, hash_text(finding->limit, 0)));
    size_t count = run->errors_given.count;
    memo_put(&run->errors_given, error->value, about, run->arena);
    return run->errors_given.count == count;
}

Outcome error_draft_finish(SchemaChecker *checker, ErrorDraft *error) {
    CheckRun *run = &checker->run;
    Finding *finding = &error->finding;
    finding->message = buffer_text(&error->message);
    /* Advice ends a message, and a sample may become only a part of one. */
    if (error->advice.data && !checker->run.sampling)
        finding_advise(&error->finding, error->advice, checker->run.arena);
    if (!run->errors || (!run->sampling && is_repeat(run, error)))
        return INVALID;
    return explain_add(checker, finding);
}

Outcome explain_add(SchemaChecker *checker, const Finding *finding) {
    CheckRun *run = &checker->run;
    *findings_add(run->errors, finding->stage, finding->rule, finding->message, run->arena) =
        *finding;
    if (run->sampling || run->errors->overflowed)
        run->errors = NULL;
    return INVALID;
}

const Finding *explain_sample(SchemaChecker *checker, const Node *node, const Json *value) {
    CheckRun *run = &checker->run;
    Findings *errors = run->errors;
    bool sampling = run->sampling;
    Findings sample = {0};
    run->errors = &sample;
    run->sampling = true;
    uint64_t work_before = run->work;
    check_value(checker, node, value);
    explain_charge(checker, work_before);
    run->errors = errors;
    run->sampling = sampling;
    return sample.first;
}

void explain_undecided(SchemaChecker *checker) {
    UndecidedCause cause = checker->run.undecided_cause;
    ErrorDraft error = error_draft_start(checker, cause.node, cause.keyword, cause.value);
    if (cause.keyword == KEYWORD_NONE) {
        error.finding.rule = TEXT("depth");
        buffer_add_string(&error.message, "the value is nested too deeply for this schema");
    } else {
        buffer_printf(&error.message, "a pattern took too many steps to match against %.*s",
                      TEXT_ARG(error.finding.got));
    }
    error_draft_finish(checker, &error);
}
