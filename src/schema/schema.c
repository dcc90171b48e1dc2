/* A schema's way from its file to a verdict:
 *
 *   entry, catalog, dialect, reference, uri   find the files, and the places that references name
 *   meta                                      the standard's own schemas, which need no file
 *   keyword, compile*, lint, link, tag        turn them into a graph of nodes (node.h)
 *   discriminator, inheritance, nullable      what OpenAPI adds
 *   gemini, format_choice                     Gemini's spellings; the formats that count
 *   check*, branch_filter, marks, memo        walk a tape with it
 *   names, values                             the sets that it looks keys and choices up in
 *   explain*, best_branch                     word the errors
 *   walk*, strict, unquote                    --strict, and the `numbers` repair
 *   scope                                     what it declares at a path, for --drift
 *   bundle                                    the schema as text */
#include "schema/schema.h"

#include <xxhash.h>

#include "base/memory.h"
#include "schema/bundle.h"
#include "schema/entry.h"
#include "schema/explain.h"
#include "schema/scope.h"
#include "schema/walk.h"
#include "json/pointer.h"
#include "json/write.h"

enum { DEFAULT_STACK_BUDGET = 2 << 20 };

struct Schema {
    Arena arena;
    Catalog catalog;
    Place entry;
    Graph graph;
    bool strict;
    bool with_formats;
    uint64_t formats_off; /* a hash of their names, in any order; 0 for none */
    size_t stack_budget;
};

static bool load(Schema *schema, const SchemaOptions *options, Error *error) {
    Catalog *catalog = &schema->catalog;
    for (size_t i = 0; i < options->ref_count; i++)
        if (!catalog_add_mapping(catalog, options->refs[i], error))
            return false;
    catalog->draft_was_chosen = options->draft;
    catalog->inline_only = options->inline_only;
    int draft =
        options->draft ? text_index(text_of(options->draft), draft_names, DRAFT_COUNT) : DRAFT_2020;
    if (draft < 0)
        return fail(error, "--draft %s: the drafts are 4, 6, 7, 2019-09 and 2020-12",
                    options->draft) ||
               fail_as(error, ERROR_OPTION);
    Dialect dialect = {.draft = (Draft)draft,
                       .origin = options->gemini ? ORIGIN_GEMINI : ORIGIN_JSON_SCHEMA};
    return entry_find(catalog, options->location, options->text, dialect, &schema->entry, error) &&
           graph_compile(&schema->graph, catalog, schema->entry,
                         schema->with_formats ? &options->formats_off : NULL, error);
}

Schema *schema_load(const SchemaOptions *options, const Log *log, Error *error) {
    Schema *schema = NEW(Schema);
    schema->catalog.arena = &schema->arena;
    schema->catalog.log = log;
    schema->catalog.cache = options->cache;
    schema->stack_budget = options->stack_budget ? options->stack_budget : DEFAULT_STACK_BUDGET;
    schema->strict = options->strict;
    schema->with_formats = !options->no_formats;
    for (size_t i = 0; schema->with_formats && i < options->formats_off.count; i++) {
        Text name = options->formats_off.names[i];
        schema->formats_off ^= XXH3_64bits(name.data, name.length);
    }
    bool loaded = load(schema, options, error);
    catalog_free(&schema->catalog);
    if (loaded)
        return schema;
    schema_free(schema);
    return NULL;
}

void schema_free(Schema *schema) {
    if (!schema)
        return;
    graph_free(&schema->graph);
    arena_free(&schema->arena);
    free(schema);
}

bool schema_only_defines(const Json *root) {
    return entry_only_defines(root);
}

const FileList *schema_files(const Schema *schema) {
    return &schema->catalog.files;
}

uint64_t schema_fingerprint(const Schema *schema) {
    Buffer text = {0};
    buffer_printf(&text, "%s %d %d #", draft_names[place_resource(schema->entry)->dialect.draft],
                  schema->strict, schema->with_formats);
    pointer_add_path(&text, schema->entry.document->json.root, schema->entry.json);
    for (size_t i = 0; i < schema->catalog.document_count; i++) {
        buffer_add_byte(&text, '\n');
        json_write(&text, schema->catalog.documents[i]->as_written);
    }
    uint64_t fingerprint = XXH3_64bits(text.data, text.length) ^ schema->formats_off;
    buffer_free(&text);
    return fingerprint;
}

Text schema_text(const Schema *schema, Arena *arena) {
    return bundle_text(&schema->graph, schema->entry, arena);
}

const Node *schema_root_node(const Schema *schema) {
    return schema->graph.root;
}

JsonTypes schema_root_types(const Schema *schema) {
    return schema->graph.root->possible & JSON_ANY_TYPE;
}

bool schema_names_member(const Schema *schema, Text name) {
    return map_find(&schema->graph.member_names, name);
}

SchemaChecker *schema_checker_new(const Schema *schema) {
    SchemaChecker *checker = NEW(SchemaChecker);
    checker->schema = schema;
    checker->matcher = pattern_matcher_new();
    checker->walk = walk_new(checker, schema->graph.node_count);
    return checker;
}

void schema_checker_free(SchemaChecker *checker) {
    if (!checker)
        return;
    pattern_matcher_free(checker->matcher);
    map_free(&checker->schema_paths);
    arena_free(&checker->kept);
    arena_free(&checker->scratch);
    walk_free(checker->walk);
    free(checker);
}

static void start_run(SchemaChecker *checker, Judgement *judgement, Findings *errors,
                      Arena *arena) {
    checker->run = (CheckRun){.arena = arena,
                              .root = judgement->value,
                              .budget = &judgement->budget,
                              .errors = errors,
                              .stack_end = stack_position() - checker->schema->stack_budget};
}

bool schema_check(SchemaChecker *checker, Judgement *judgement, Arena *arena) {
    const Node *root = checker->schema->graph.root;
    start_run(checker, judgement, &judgement->errors, arena);
    Outcome outcome = check_value(checker, root, judgement->value);
    if (checker->schema->strict && !check_is_over(checker, outcome))
        outcome |= check_strictly(checker, root, outcome);
    if (outcome == VALID)
        return true;
    if (outcome == UNDECIDED)
        explain_undecided(checker);
    judgement->reason = outcome == INVALID ? REASON_SCHEMA : REASON_UNDECIDED;
    return false;
}

void schema_unquote_numbers(SchemaChecker *checker, Judgement *judgement, Arena *arena) {
    start_run(checker, judgement, NULL, arena);
    unquote_numbers(checker, checker->schema->graph.root, judgement);
}
