/* Arithmetic and comparison. */
#ifndef JLSIFT_EXPR_OPERATORS_H
#define JLSIFT_EXPR_OPERATORS_H

#include "expr/run.h"

/* For an operator from OP_ADD to OP_AT_MOST: the kinds that it can give for these, or 0. */
Kind operator_kinds(Op op, Kind left, Kind right);

Evaluation *operator_evaluation(Op op);

/* `a + b`, for kinds that can be added. An error is at `node`, and `result` may be `a`. */
bool operator_add(Run *run, const ExprNode *node, const Value *a, const Value *b, Value *result);

/* Sets a KIND_TIMESTAMP or KIND_DURATION, unless it is out of range. */
bool operator_set_time(Run *run, const ExprNode *node, Kind kind, Instant time, Value *result);

#endif
