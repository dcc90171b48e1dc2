/* What the parts of the compiler share. */
#ifndef JLSIFT_SCHEMA_COMPILER_H
#define JLSIFT_SCHEMA_COMPILER_H

#include "schema/compile.h"

/* The dynamic scope, less the resources that add no new dynamic anchor to it. A schema is compiled
 * once for each scope in which it is met, so that checking needs none. */
typedef struct Scope {
    const struct Scope *outer;
    const Resource *resource;
} Scope;

typedef struct Edge {
    struct Edge *next;
    Node **target; /* the pointer in the node's rules, which linking may change */
    Place origin;
    bool in_place; /* it consumes no input */
} Edge;

typedef struct Lineage Lineage;

/* A node, with what is needed only until it is linked. */
typedef struct {
    Node *node;
    const Scope *scope;
    Place guarded; /* what a discriminator's guard applies as well; otherwise its `json` is NULL */
    bool guards_base;
    bool is_base; /* the schema less the union that its discriminator or `nullable` makes */
    Edge *edges;
    Node *stands_for; /* the node itself, unless it is a bare reference */
    enum { LINK_NEW, LINK_OPEN, LINK_DONE } state;
    size_t height;     /* the longest chain of in-place edges from here */
    size_t unmemoised; /* the same, as far as a node that is memoised for that reason */
    size_t uses;
} Unit;

typedef struct {
    Graph *graph;
    Catalog *catalog;
    Arena *arena;                   /* the graph's */
    Arena scratch;                  /* units, edges and scopes */
    const FormatNames *formats_off; /* NULL for all */
    Unit **units; /* by their nodes' numbers; those not yet compiled are the work to do */
    Map known;    /* see `compiler_known` */
    Lineage **lineages;
    size_t lineage_count;
    size_t copying_cost;
    Map warnings;
    Error *error;
    /* The schema in hand. */
    Unit *unit;
    Dialect dialect;
    const Json *values[KEYWORD_COUNT]; /* each has its keyword's shape */
} Compiler;

/* compile.c */

/* Says what is wrong at a node of the schema in hand. Returns false. */
bool compiler_fail(Compiler *compiler, const Json *json, const char *format, ...) PRINTF_LIKE(3, 4);

/* A value as JSON text, short enough for a message. */
const char *compiler_quote(Compiler *compiler, const Json *value);

/* Fails unless the value has the shape. */
bool compiler_expect(Compiler *compiler, const Json *value, KeywordShape shape);

/* Whether the schema in hand has any keyword from `first` to `last`. */
bool compiler_has_any(const Compiler *compiler, Keyword first, Keyword last);

/* What is remembered of two addresses, such as the node of a schema and a scope. The entry may
 * move at the next call. */
MapEntry *compiler_known(Compiler *compiler, const void *first, const void *second);

/* Points `target`, which must not move, at the node of a subschema; that is compiled later. */
void compiler_link(Compiler *compiler, Node **target, Keyword via, const Json *subschema);

/* The same for a keyword's whole value, if it is there. */
void compiler_link_keyword(Compiler *compiler, Node **target, Keyword keyword);

/* The same for what a reference keyword leads to. */
bool compiler_link_reference(Compiler *compiler, Node **target, Keyword keyword);

/* The same for a schema's base. */
void compiler_link_base(Compiler *compiler, Node **target, Keyword via, Place schema);

/* The same for a schema of the compiler's own making: see `catalog_stand_in`. */
Unit *compiler_link_stand_in(Compiler *compiler, Node **target, Keyword via, const Json *stand_in,
                             Place place);

/* Gives the node in hand one more union, whose branches are still to be linked. */
Union *compiler_add_union(Compiler *compiler, Keyword keyword, size_t count);

/* Makes the node in hand, which has no `allOf`, apply a schema or its base. */
void compiler_add_part(Compiler *compiler, Place schema, bool is_base);

/* Keeps a reference, so that the schema's text can include what it leads to. */
void compiler_note_reference(Compiler *compiler, Reference reference);

/* compile_scalar.c */

bool compile_scalar_rules(Compiler *compiler, Node *node);

/* The counts that two keywords allow. */
Range compile_range(const Compiler *compiler, Keyword min, Keyword max);

/* `source` is a string or a key. NULL after an error. */
const Pattern *compile_pattern(Compiler *compiler, const Json *source);

/* compile_nested.c */

bool compile_nested_rules(Compiler *compiler, Node *node);

/* compile_discriminator.c */

/* As `compile_nested_rules`, with the union that a discriminator makes. */
bool compile_subschemas(Compiler *compiler, Node *node);

/* The schema whose base a reference leads to. Its `json` is NULL for any other reference. */
Place discriminator_base(Compiler *compiler, Reference reference);

/* nullable.c */

/* Whether the schema in hand must be compiled as "its base, or null". */
bool nullable_needs_union(const Compiler *compiler);
void compile_nullable_union(Compiler *compiler, Node *node);

/* For any other schema, once its type and choices are compiled. */
void compile_nullable(Compiler *compiler, Node *node);

/* link.c */

/* Refuses loops, skips bare references, and works out what makes checking quick. */
bool link_graph(Compiler *compiler);

/* tag.c */

/* Finds the member, if there is one, whose value tells a union's branches apart. */
void union_find_tag(Union *choice);

/* lint.c. Each warning is given once. */

/* For a member of the schema in hand that is not a keyword of its draft. */
void lint_ignored_member(Compiler *compiler, const Json *key);

/* For a keyword that a `$ref` beside it hides. */
void lint_hidden_keyword(Compiler *compiler, Keyword keyword);

/* For a keyword whose value is of the wrong kind, and is skipped. */
void lint_vacuous_keyword(Compiler *compiler, const Json *key);

/* For a form that the draft in force lacks, but that has only ever meant one thing: what it does
 * in `draft`. */
void lint_other_form(Compiler *compiler, const Json *json, const char *problem, Draft draft);

/* For a type's name in capitals, as Google's APIs spell it. */
void lint_capital_type(Compiler *compiler, const Json *name, const char *best);

void lint_unknown_format(Compiler *compiler, const Json *name);

/* For a pattern that may not match what its standard says. */
void lint_pattern(Compiler *compiler, const Json *source, const Pattern *pattern);

/* For a `nullable` that other keywords leave without effect. */
void lint_idle_nullable(Compiler *compiler, const Json *json, const char *remedy);

void lint_discriminator(Compiler *compiler, Place place, const char *problem);

/* For an entry that holds definitions and uses none. */
void lint_idle_entry(Compiler *compiler);

#endif
