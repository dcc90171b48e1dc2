/* Runs a function with enough stack, whatever the calling thread has. So deep input gets the same
 * verdict here as in the programs, and other libraries' recursion is covered too. */
#ifndef JLSIFT_LIBRARY_STACK_H
#define JLSIFT_LIBRARY_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* As much as the programs have. */
enum { SPARE_STACK_SIZE = 8 << 20 };

/* A zeroed one is ready, and is mapped when it is first needed. */
typedef struct {
    char *bottom;
} SpareStack;

/* Calls `function`: on `spare`, unless the thread has `needed` bytes left. False without memory. */
bool stack_call(SpareStack *spare, size_t needed, void (*function)(void *), void *context);

void spare_stack_free(SpareStack *spare);

#endif
