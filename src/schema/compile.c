#include "schema/compiler.h"

#include "schema/gemini.h"
#include "schema/uri.h"
#include "json/write.h"

enum {
    LONGEST_QUOTE = 60,
    /* Compiling one schema again for another scope costs its size, and this much for a node. */
    COPY_COST = 16,
    MOST_COPYING = 4 << 20,
};

static Place place_in_hand(const Compiler *compiler, const Json *json) {
    return place_within(compiler->unit->node->place, json);
}

bool compiler_fail(Compiler *compiler, const Json *json, const char *format, ...) {
    Buffer cause = buffer_in(&compiler->scratch);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    return fail(compiler->error, "%s: %s",
                place_name(place_in_hand(compiler, json), &compiler->scratch), cause.data);
}

const char *compiler_quote(Compiler *compiler, const Json *value) {
    bool shortened;
    Text text = json_abridge(value, LONGEST_QUOTE, &shortened, &compiler->scratch);
    return arena_copy(&compiler->scratch, text).data;
}

bool compiler_expect(Compiler *compiler, const Json *value, KeywordShape shape) {
    const char *expected = shape_mismatch(shape, value);
    if (!expected)
        return true;
    bool is_draft_3 = shape == SHAPE_NAMES && value->type == JSON_BOOLEAN;
    return compiler_fail(compiler, value, "this must be %s, not %s%s", expected,
                         compiler_quote(compiler, value),
                         is_draft_3 ? "; list the name in \"required\" beside \"properties\"" : "");
}

bool compiler_has_any(const Compiler *compiler, Keyword first, Keyword last) {
    for (Keyword keyword = first; keyword <= last; keyword++)
        if (compiler->values[keyword])
            return true;
    return false;
}

MapEntry *compiler_known(Compiler *compiler, const void *first, const void *second) {
    const void *pair[] = {first, second};
    return map_put(&compiler->known, (Text){(const char *)pair, sizeof pair});
}

/* The outermost schema in scope with a dynamic anchor of this name. Its `json` may be NULL. */
static Place find_in_scope(Compiler *compiler, const Scope *scope, Text name) {
    Place found = {0};
    for (; scope; scope = scope->outer) {
        const Json *json = catalog_dynamic_anchor(compiler->catalog, scope->resource, name);
        if (json)
            found = place_within(scope->resource->root, json);
        compiler->copying_cost++;
    }
    return found;
}

static const Scope *enter_resource(Compiler *compiler, const Scope *scope,
                                   const Resource *resource) {
    if (!resource->dynamic_anchor_count)
        return scope;
    MapEntry *entry = compiler_known(compiler, resource, scope);
    for (size_t i = 0; !entry->value && i < resource->dynamic_anchor_count; i++) {
        if (!find_in_scope(compiler, scope, resource->dynamic_anchors[i]).json) {
            Scope *inner = ARENA_NEW(&compiler->scratch, Scope);
            *inner = (Scope){scope, resource};
            entry->value = inner;
        }
    }
    if (!entry->value)
        entry->value = (void *)scope;
    return entry->value;
}

/* What a node is to be compiled from. */
typedef struct {
    Place place;
    bool is_base;
} NodeSource;

/* The node of a schema, which joins the work to do if it is new. */
static Node *node_for(Compiler *compiler, NodeSource source, const Scope *scope, Keyword via) {
    Place place = source.place;
    scope = enter_resource(compiler, scope, place_resource(place));
    /* A base goes by the address of its first key, which is no schema's. */
    const Json *key = place.json + source.is_base;
    MapEntry *entry = compiler_known(compiler, key, scope);
    if (entry->value)
        return entry->value;

    Graph *graph = compiler->graph;
    Node *node = entry->value = ARENA_NEW(compiler->arena, Node);
    *node = (Node){.place = place, .via = via, .number_in_graph = graph->node_count};
    Unit *unit = ARENA_NEW(&compiler->scratch, Unit);
    *unit = (Unit){.node = node, .scope = scope, .is_base = source.is_base};
    *ARENA_PUSH(&compiler->scratch, compiler->units, graph->node_count) = unit;
    if (scope && compiler_known(compiler, key, compiler)->count++)
        compiler->copying_cost += (size_t)place.json->span + COPY_COST;
    return node;
}

static bool applies_in_place(Keyword keyword) {
    return (keyword >= KEYWORD_REF && keyword <= KEYWORD_ELSE) || keyword == KEYWORD_DEPENDENCIES ||
           keyword == KEYWORD_DEPENDENT_SCHEMAS;
}

static void add_edge(Compiler *compiler, Node **target, Keyword via, Place origin, NodeSource to) {
    Unit *unit = compiler->unit;
    Edge *edge = ARENA_NEW(&compiler->scratch, Edge);
    *edge = (Edge){unit->edges, target, origin, applies_in_place(via)};
    unit->edges = edge;
    *target = node_for(compiler, to, unit->scope, via);
}

void compiler_link(Compiler *compiler, Node **target, Keyword via, const Json *subschema) {
    Place place = place_in_hand(compiler, subschema);
    add_edge(compiler, target, via, place, (NodeSource){place});
}

void compiler_link_base(Compiler *compiler, Node **target, Keyword via, Place schema) {
    add_edge(compiler, target, via, schema, (NodeSource){schema, .is_base = true});
}

Unit *compiler_link_stand_in(Compiler *compiler, Node **target, Keyword via, const Json *stand_in,
                             Place place) {
    add_edge(compiler, target, via, place,
             (NodeSource){catalog_stand_in(compiler->catalog, place, stand_in)});
    return compiler->units[(*target)->number_in_graph];
}

static Logic *logic_in_hand(Compiler *compiler) {
    Node *node = compiler->unit->node;
    if (!node->logic)
        node->logic = ARENA_NEW(compiler->arena, Logic);
    return node->logic;
}

Union *compiler_add_union(Compiler *compiler, Keyword keyword, size_t count) {
    Logic *logic = logic_in_hand(compiler);
    Union *choice = ARENA_PUSH(compiler->arena, logic->unions, logic->union_count);
    *choice = (Union){.keyword = keyword,
                      .branches = ARENA_ARRAY(compiler->arena, Branch, count),
                      .count = count};
    return choice;
}

void compiler_add_part(Compiler *compiler, Place schema, bool is_base) {
    Logic *logic = logic_in_hand(compiler);
    add_edge(compiler, ARENA_PUSH(compiler->arena, logic->parts, logic->part_count), KEYWORD_ALL_OF,
             schema, (NodeSource){schema, .is_base = is_base});
}

void compiler_note_reference(Compiler *compiler, Reference reference) {
    Graph *graph = compiler->graph;
    *ARENA_PUSH(compiler->arena, graph->references, graph->reference_count) = reference;
}

void compiler_link_keyword(Compiler *compiler, Node **target, Keyword keyword) {
    if (compiler->values[keyword])
        compiler_link(compiler, target, keyword, compiler->values[keyword]);
}

/* A dynamic reference that lands on a dynamic anchor goes on to the outermost of that name. */
static Place dynamic_target(Compiler *compiler, const Json *reference, Place target) {
    Text name = uri_decode(uri_split(json_text(reference)).fragment, &compiler->scratch);
    if (catalog_dynamic_anchor(compiler->catalog, place_resource(target), name) != target.json)
        return target;
    Place outermost = find_in_scope(compiler, compiler->unit->scope, name);
    return outermost.json ? outermost : target;
}

static bool resolve_by_old_id(Compiler *compiler, Reference *reference) {
    Place from = reference->from;
    const Json *target = catalog_named(compiler->catalog, from.document, json_text(from.json));
    if (target)
        lint_other_form(compiler, from.json, "a reference cannot name an \"id\", only an \"$id\"",
                        DRAFT_4);
    reference->to = place_within(from, target);
    return target;
}

bool compiler_link_reference(Compiler *compiler, Node **target, Keyword keyword) {
    const Json *text = compiler->values[keyword];
    Reference reference = {.from = place_in_hand(compiler, text)};
    Error cause;
    if (!catalog_resolve(compiler->catalog, reference.from, &reference.to, &cause) &&
        !resolve_by_old_id(compiler, &reference))
        return compiler_fail(compiler, text, "cannot follow \"%.*s\": %s",
                             TEXT_ARG(json_text(text)), cause.message) ||
               fail_as(compiler->error, cause.code);
    if (keyword != KEYWORD_REF)
        reference.to = dynamic_target(compiler, text, reference.to);
    Place base = discriminator_base(compiler, reference);
    if (base.json)
        reference.to = base;
    compiler_note_reference(compiler, reference);
    add_edge(compiler, target, keyword, reference.from,
             (NodeSource){reference.to, .is_base = base.json});
    return true;
}

/* Whether a value has the wrong shape, but asks for nothing however it is read. Serialisers write
 * null for what is not set, and cannot always tell an empty object from an empty array. */
static bool is_vacuous(Keyword keyword, const Json *value) {
    KeywordShape shape = keywords[keyword].shape;
    if (value->type == JSON_NULL)
        return keyword != KEYWORD_CONST && keyword != KEYWORD_TYPE;
    if (!shape_mismatch(shape, value))
        return false;
    if (keyword == KEYWORD_REQUIRED && value->type == JSON_BOOLEAN)
        return !json_is_true(value);
    bool lists_demands = shape == SHAPE_SCHEMA_MAP || shape == SHAPE_NAMES ||
                         keyword == KEYWORD_ALL_OF || keyword == KEYWORD_PREFIX_ITEMS;
    return !keyword_checks(keyword) ||
           (lists_demands && value->type >= JSON_ARRAY && !value->length);
}

/* A tuple that is written in the old way keeps the keyword that goes with it. */
static bool is_known(Keyword keyword, const Json *schema, Draft draft) {
    if (keyword == KEYWORD_ADDITIONAL_ITEMS &&
        json_is(keyword_value(schema, KEYWORD_ITEMS), JSON_ARRAY))
        return true;
    return keyword != KEYWORD_NONE && keyword_in_draft(keyword, draft);
}

/* Fills `compiler->values` with the keywords that are in force. */
static bool read_keywords(Compiler *compiler, const Json *schema) {
    Dialect dialect = compiler->dialect;
    bool only_ref =
        dialect.draft <= DRAFT_7 && json_is(keyword_value(schema, KEYWORD_REF), JSON_STRING);
    bool is_yaml = compiler->unit->node->place.document->json.lines;
    memset(compiler->values, 0, sizeof compiler->values);
    JSON_EACH_MEMBER (key, schema) {
        Keyword keyword = keyword_find(json_text(key));
        if (dialect.origin == ORIGIN_GEMINI && gemini_ignores(key))
            continue;
        if (keyword == KEYWORD_REF && json_value_of(key)->type == JSON_NULL && is_yaml)
            return compiler_fail(
                compiler, key,
                "this is empty; in YAML a # starts a comment, so put the reference in quotes");
        if (!is_known(keyword, schema, dialect.draft)) {
            lint_ignored_member(compiler, key);
        } else if (is_vacuous(keyword, json_value_of(key))) {
            lint_vacuous_keyword(compiler, key);
        } else if (only_ref && keyword != KEYWORD_REF) {
            lint_hidden_keyword(compiler, keyword);
        } else if (!(keywords[keyword].vocabulary & dialect.left_out)) {
            if (!compiler_expect(compiler, json_value_of(key), keywords[keyword].shape))
                return false;
            compiler->values[keyword] = json_value_of(key);
        }
    }
    return true;
}

static bool compile_unit(Compiler *compiler, Unit *unit) {
    Node *node = unit->node;
    const Json *schema = node->place.json;
    compiler->unit = unit;
    compiler->dialect = place_resource(node->place)->dialect;
    if (compiler->copying_cost > MOST_COPYING)
        return compiler_fail(compiler, schema, "dynamic anchors combine in too many ways");
    if (!compiler_expect(compiler, schema, SHAPE_SCHEMA))
        return false;
    if (schema->type == JSON_BOOLEAN) {
        node->types = json_is_true(schema) ? TYPE_ANY : 0;
        return true;
    }
    if (compiler->dialect.origin == ORIGIN_GEMINI)
        gemini_respell(node->place);
    if (!read_keywords(compiler, schema))
        return false;
    if (node == compiler->graph->root)
        lint_idle_entry(compiler);
    if (nullable_needs_union(compiler)) {
        compile_nullable_union(compiler, node);
        return true;
    }
    if (!compile_scalar_rules(compiler, node))
        return false;
    compile_nullable(compiler, node);
    return compile_subschemas(compiler, node);
}

bool graph_compile(Graph *graph, Catalog *catalog, Place entry, const FormatNames *formats_off,
                   Error *error) {
    Compiler compiler = {.graph = graph,
                         .catalog = catalog,
                         .arena = catalog->arena,
                         .formats_off = formats_off,
                         .error = error};
    graph->root = node_for(&compiler, (NodeSource){entry}, NULL, KEYWORD_NONE);
    bool compiled = true;
    for (size_t i = 0; compiled && i < graph->node_count; i++)
        compiled = compile_unit(&compiler, compiler.units[i]);
    compiled = compiled && link_graph(&compiler);
    map_free(&compiler.known);
    map_free(&compiler.warnings);
    arena_free(&compiler.scratch);
    return compiled;
}

void graph_free(Graph *graph) {
    for (size_t i = 0; i < graph->patterns.count; i++)
        pattern_free(graph->patterns.entries[i].value);
    map_free(&graph->patterns);
    map_free(&graph->member_names);
}
