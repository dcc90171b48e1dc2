/* An expression as a tree, which is run as it stands. */
#ifndef JLSIFT_EXPR_NODE_H
#define JLSIFT_EXPR_NODE_H

#include "base/map.h"
#include "expr/expr.h"
#include "expr/value.h"
#include "expr/zone.h"
#include "regex/pattern.h"

enum {
    EXPR_MOST_DEPTH = 200, /* so that a walk over a tree may recurse */
    EXPR_MOST_LOCALS = 32,
};

typedef enum {
    OP_CONSTANT,
    OP_VARIABLE, /* `index` is an ExprVariable */
    OP_LOCAL,    /* a loop's variable, at `index` */
    OP_TABLE,    /* only ever an operand of OP_SELECT, OP_HAS or OP_IN; at `index` in the scope */
    OP_LIST,
    OP_MAP,    /* keys and values alternate */
    OP_SELECT, /* a.b and a[b] */
    OP_HAS,    /* has(a.b), with the same two operands */
    OP_IN,
    OP_CALL,
    OP_NOT,
    OP_AND, /* of two operands or more */
    OP_OR,
    OP_CONDITIONAL,
    OP_NEGATE,

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,

    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_LEAST,
    OP_GREATER,
    OP_AT_MOST,

    /* Loops: a list or map, a test, and for OP_COLLECT what to keep. Locals start at `index`. */
    OP_ALL,
    OP_EXISTS,
    OP_EXISTS_ONE,
    OP_COLLECT, /* both map() and filter() */
} Op;

typedef struct Function Function;
typedef struct ExprNode ExprNode;
typedef struct ExprEvaluator Run;

/* Sets `result`; or returns false, and the run has a fault. */
typedef bool Evaluation(Run *run, const ExprNode *node, Value *result);

struct ExprNode {
    Evaluation *evaluation; /* chosen once, by `evaluation_of` */
    Op op;
    Kind kinds; /* those that its value could have; with KIND_NONE, a selection may find nothing */
    ExprNode **operands;
    size_t count;
    size_t index;
    bool binds_two; /* a loop with an index or key, and a value */
    bool optional;  /* a selection with a question mark, or after one */
    unsigned depth;
    int64_t size; /* in nodes, which is the steps that it costs to run once */
    Text source;
    Value constant;
    const Function *function;
    union { /* made from a call's last operand, if that is constant */
        const Pattern *pattern;
        const Zone *zone;
    };
};

struct Expr {
    Arena arena;
    const ExprNode *root;
    unsigned variables; /* a bit for each ExprVariable in use */
    bool *tables;
    Map members; /* the names that it selects, each with its count outside tables' rows */
    Pattern **patterns;
    size_t pattern_count;
};

static inline bool op_compares(Op op) {
    return op >= OP_EQUAL && op <= OP_AT_MOST;
}

static inline bool op_loops(Op op) {
    return op >= OP_ALL;
}

/* For a node whose operands are finished. */
Evaluation *evaluation_of(const ExprNode *node);

/* Absent unless the node is a constant string. */
static inline Text node_string(const ExprNode *node) {
    return node->op == OP_CONSTANT && node->kinds == KIND_STRING ? node->constant.text : NO_TEXT;
}

#endif
