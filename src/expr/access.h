/* Finds things in lists, maps and tables. A rule that keeps returning to a large container of the
 * record gets an index of it, so that checking each of n items against n others is linear. */
#ifndef JLSIFT_EXPR_ACCESS_H
#define JLSIFT_EXPR_ACCESS_H

#include "expr/run.h"

#define ADVICE_FOR_IN "to look in a string, use contains()"

/* For OP_SELECT, OP_HAS and OP_IN. */
Evaluation *access_evaluation(const ExprNode *node);

#endif
