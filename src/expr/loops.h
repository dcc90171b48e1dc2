/* all(), exists(), exists_one(), map() and filter(). */
#ifndef JLSIFT_EXPR_LOOPS_H
#define JLSIFT_EXPR_LOOPS_H

#include "expr/run.h"

Evaluation loop_evaluate;

/* Binds the loop's variables to the first item whose test gives `truth`, and gives that item. NULL
 * if none does. */
const Value *loop_seek(Run *run, const ExprNode *node, bool truth);

#endif
