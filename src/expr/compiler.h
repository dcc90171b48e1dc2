/* What the parts of the compiler share: parse.c reads the grammar, names.c finds what a name stands
 * for, and check.c finishes each node as it is made. All stop at the first mistake. */
#ifndef JLSIFT_EXPR_COMPILER_H
#define JLSIFT_EXPR_COMPILER_H

#include "expr/lexer.h"
#include "expr/node.h"

typedef struct {
    Text name;
    Kind kinds;
} Local;

typedef struct {
    Expr *expr;
    Arena *arena; /* the expression's */
    const ExprScope *scope;
    Text source;
    CelToken token;  /* the next */
    const char *end; /* of the one before */
    unsigned depth;
    Local locals[EXPR_MOST_LOCALS];
    size_t local_count;
    Error *error;
} CelCompiler;

/* Sets the error, with a caret at a place in the source. Returns NULL. */
ExprNode *cel_fail(CelCompiler *compiler, const char *place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* As `cel_fail`: "unknown name "slef"; did you mean "self"?". `nearest` may be absent. */
ExprNode *cel_fail_unknown(CelCompiler *compiler, const char *place, const char *what, Text name,
                           Text nearest);

ExprNode *cel_parse(CelCompiler *compiler);

/* Whether the name is a local, a variable or a table. */
bool cel_is_bound(const CelCompiler *compiler, Text name);

/* Makes `node` what the name stands for. */
ExprNode *cel_resolve(CelCompiler *compiler, ExprNode *node, Text name);

/* Works out the node's kinds, refuses what could never be evaluated, and folds what is constant. */
ExprNode *cel_check_node(CelCompiler *compiler, ExprNode *node);

/* Refuses a whole expression that is of no use to its scope. */
bool cel_check_root(CelCompiler *compiler, const ExprNode *root);

#endif
