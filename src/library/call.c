#include "library/call.h"

/* Nothing is allocated outside a call, so this is never reached. It is here so that the programs'
 * own, which prints and exits, is not linked. */
void memory_exit(void) {
    __builtin_trap();
}

/* The jump stays within one stack. */
static void try_work(void *context) {
    LibraryCall *call = context;
    call->has_succeeded = recovery_try(call->work, call->context, call->undo, call->handle);
}

bool library_call(LibraryCall *call) {
    if (!stack_call(call->stack, call->stack_needed, try_work, call))
        call->undo(call->handle);
    return call->has_succeeded;
}
