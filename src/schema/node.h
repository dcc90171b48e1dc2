/* A compiled schema: a graph of nodes, read-only once it is linked.
 *
 * References, dynamic ones too, are plain edges by then. Each group of rules is NULL in a node that
 * has none of its keywords. */
#ifndef JLSIFT_SCHEMA_NODE_H
#define JLSIFT_SCHEMA_NODE_H

#include "format/format.h"
#include "regex/pattern.h"
#include "schema/catalog.h"
#include "schema/marks.h"
#include "schema/names.h"
#include "schema/values.h"
#include "json/number.h"

enum { JSON_TYPE_COUNT = JSON_OBJECT + 1 };

/* JsonTypes, in which JSON_NUMBER's bit stands for the integers, and one more for other numbers. */
typedef unsigned Types;
enum {
    TYPE_INTEGER = JSON_TYPE_BIT(JSON_NUMBER),
    TYPE_FRACTION = JSON_TYPE_BIT(JSON_TYPE_COUNT),
    TYPE_ANY = JSON_ANY_TYPE | TYPE_FRACTION,
};

/* The bits are such that `|` is "and": what is invalid stays so, whatever else is undecided. */
typedef enum { VALID = 0, UNDECIDED = 1, INVALID = 3 } Outcome;

typedef struct Node Node;
typedef struct SchemaChecker SchemaChecker;

/* Checks a value. `marks`, unless NULL, gains the members or items that were evaluated. */
typedef Outcome Step(SchemaChecker *checker, const Node *node, const Json *value, Marks *marks);

/* The least that will check a value of one type against a node. */
typedef struct {
    Step *step;
    const Node
        *node; /* the step's: the node itself, or the one that it only hands such values to */
    uint32_t sure_from, sure_count; /* the lengths at which a value is valid without the step */
    /* The layers under `step`, each of which may be the same as the next. */
    Step *unmemoised;
    Step *keywords; /* all but `unevaluated*` */
    Step *typed;    /* those that only this type has, or NULL */
} Route;

/* `const` or `enum`. */
typedef struct Choices {
    const struct Choices *next; /* a node may have both */
    Keyword keyword;
    const Json *first; /* the values follow one another on the schema's tape */
    size_t count;
    Types types;
    Names strings;
    Values others;
} Choices;

typedef struct {
    Number limit;
    int refused_side; /* -1 for a minimum, 1 for a maximum */
    bool exclusive;
    Keyword keyword;
} Bound;

typedef struct {
    Bound *bounds;
    size_t bound_count;
    const Number *divisor;
    int64_t sure_min, sure_max; /* every number from one to the other is within the rules */
} NumberRules;

/* Both ends are included. */
typedef struct {
    size_t min, max;
} Range;

typedef struct {
    Range length;
    Range sure_bytes; /* so many bytes make an allowed length, whatever their characters */
    const Pattern *pattern;
    const FixedPattern *fixed; /* the same pattern, or NULL */
    const Format *format;
} StringRules;

typedef struct {
    Range size;
    Node **prefix;
    size_t prefix_count;
    Node *rest;
    Node *contains;
    Range matches;
    bool matches_are_evaluated; /* for `unevaluatedItems`, since 2020-12 */
    bool unique;
} ArrayRules;

typedef struct {
    Name name;
    Node *schema; /* NULL unless it is in `properties` */
    bool required;
} Member;

typedef struct {
    const Pattern *pattern;
    Node *schema;
} PatternMember;

/* What one member's presence calls for. */
typedef struct {
    Keyword keyword;
    Text trigger;
    const Json *required; /* an array of names, or NULL */
    Node *schema;         /* or NULL */
} Dependency;

typedef struct {
    Names names;     /* those of `properties`, in its order, and then of `required` */
    Member *members; /* by the names' numbers, and then one that no key matches */
    size_t required_count;
    bool lists_properties;
    Node *additional;
    bool is_simple; /* it has none of what follows */
    PatternMember *patterns;
    size_t pattern_count;
    Node *property_names;
    Range size;
    Dependency *dependencies;
    size_t dependency_count;
    Names depended_on; /* the triggers, and what they require; set only if there are any */
} ObjectRules;

typedef struct {
    Node *schema;
    const Choices *tags; /* what it allows the union's tag to be; NULL for anything */
} Branch;

/* See branch_filter.h. */
typedef struct BranchList BranchList;
typedef struct BranchIndex BranchIndex;

/* `anyOf` or `oneOf`. */
typedef struct {
    Keyword keyword;
    Branch *branches;
    size_t count;
    Text tag;                          /* a member that tells branches apart, or absent */
    const Node *sole[JSON_TYPE_COUNT]; /* where only one branch allows a type, that branch */
    const BranchList *all;
    const BranchIndex *by_tag, *by_value; /* NULL unless many branches restrict that */
} Union;

/* The schemas that apply to the same value as their node. */
typedef struct {
    Node **parts; /* references and `allOf` */
    size_t part_count;
    Union *unions;
    size_t union_count;
    Node *negated;
    Node *condition, *then, *otherwise;
} Logic;

struct Node {
    Route routes[JSON_TYPE_COUNT];
    Types types;         /* by its own `type`; none for the schema `false` */
    Types possible;      /* by all of its keywords; it may hold too many */
    bool plain_integers; /* 3.0 is no integer, as in draft 4 */
    bool memoised;       /* it may be given one value many times */
    const Choices *choices;
    const NumberRules *number;
    const StringRules *string;
    const ArrayRules *array;
    const ObjectRules *object;
    Logic *logic;
    Node *unevaluated_items, *unevaluated_members;
    Place place;
    Keyword via; /* the keyword that it stands under */
    size_t number_in_graph;
};

static inline Types types_of(JsonType type) {
    return JSON_TYPE_BIT(type) | (type == JSON_NUMBER ? TYPE_FRACTION : 0);
}

static inline bool range_has(Range range, size_t count) {
    return count >= range.min && count <= range.max;
}

static inline bool choices_have(const Choices *choices, const Json *value, Arena *scratch) {
    return value->type == JSON_STRING ? names_have(&choices->strings, json_text(value))
                                      : values_find(&choices->others, value, scratch) != NULL;
}

/* Whether its own `type` allows integers and no other numbers. */
static inline bool wants_integer(const Node *node) {
    return (node->types & (TYPE_INTEGER | TYPE_FRACTION)) == TYPE_INTEGER;
}

static inline bool node_may_allow(const Node *node, const Json *value) {
    return node->possible & JSON_TYPE_BIT(value->type);
}

/* The value of the union's tag in `value`, or NULL. */
static inline const Json *union_tag(const Union *choice, const Json *value) {
    return choice->tag.data ? json_member(value, choice->tag) : NULL;
}

/* For any other name, a member that is not required and has no schema. */
static inline const Member *member_find(const ObjectRules *rules, Text name) {
    return &rules->members[names_find(&rules->names, name)];
}

/* The schema of the item at `index`, or NULL. */
static inline const Node *item_schema(const ArrayRules *rules, size_t index) {
    return index < rules->prefix_count ? rules->prefix[index] : rules->rest;
}

/* The schema for what is left unevaluated in a value of this type, or NULL. */
static inline const Node *unevaluated_schema(const Node *node, JsonType type) {
    if (type == JSON_ARRAY)
        return node->unevaluated_items;
    return type == JSON_OBJECT ? node->unevaluated_members : NULL;
}

#endif
