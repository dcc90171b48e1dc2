/* Which part of the record an expression is about. */
#ifndef JLSIFT_EXPR_PLACE_H
#define JLSIFT_EXPR_PLACE_H

#include "expr/run.h"

/* The node of `root` that the expression gives, or else the first that it is computed from:
 * `date(self.end)` is about /end. NULL if there is none. What is reached by way of a table, `line`
 * or `request` is the application's and not the record's, so it counts only if `loosely`, and then
 * a key does too. */
const Json *place_of(Run *run, const ExprNode *node, bool loosely);

#endif
