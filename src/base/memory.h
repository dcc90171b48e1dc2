/* Heap allocation. It does not fail: without memory the program says so and exits with status 2,
 * unless base/recovery.h is in use. Outputs are written in whole records, so what has been written
 * by then stands. */
#ifndef JLSIFT_BASE_MEMORY_H
#define JLSIFT_BASE_MEMORY_H

#include <stdlib.h>

/* For a library that reports its own failed allocation. */
_Noreturn void memory_exhausted(void);

/* Between these two, no other thread's exhaustion ends the program, as it must not in the middle
 * of a write. The caller may not allocate there. */
void memory_hold_exit(void);
void memory_release_exit(void);

/* `count` zeroed items. Release with free(). */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));

/* As reallocarray(). */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* What `ulimit -v` and `ulimit -d` allow, in bytes; SIZE_MAX if they set no limit. */
size_t memory_cap(void);

#define NEW(type) ((type *)memory_new(1, sizeof(type)))

#endif
