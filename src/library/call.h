/* How each public function enters the code below: with enough stack, and ready for memory to run
 * out. */
#ifndef JLSIFT_LIBRARY_CALL_H
#define JLSIFT_LIBRARY_CALL_H

#include "base/recovery.h"
#include "library/stack.h"

/* The first four are as for `recovery_try`, and the rest as for `stack_call`. */
typedef struct {
    void (*work)(void *context);
    void *context;
    Release *undo;
    void *handle;
    SpareStack *stack;
    size_t stack_needed;
    bool has_succeeded;
} LibraryCall;

/* False if memory ran out; the call is then undone. */
bool library_call(LibraryCall *call);

#endif
