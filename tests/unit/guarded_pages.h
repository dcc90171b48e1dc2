/* Memory between two pages that cannot be read, so that reading outside a text is a crash. */
#ifndef JLSIFT_TESTS_GUARDED_PAGES_H
#define JLSIFT_TESTS_GUARDED_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>

#include "base/text.h"

/* A multiple of any page size, and the longest text that fits. */
enum { GUARDED_SIZE = 64 << 10 };

typedef struct {
    char *start;
} GuardedPages;

/* They last as long as the process. */
static inline GuardedPages guarded_pages_new(void) {
    char *all = mmap(NULL, (size_t)3 * GUARDED_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + GUARDED_SIZE, GUARDED_SIZE, PROT_READ | PROT_WRITE))
        abort();
    return (GuardedPages){all + GUARDED_SIZE};
}

static inline Text at_first_page(GuardedPages pages, Text text) {
    return (Text){memcpy(pages.start, text.data, text.length), text.length};
}

static inline Text at_last_page(GuardedPages pages, Text text) {
    char *start = pages.start + GUARDED_SIZE - text.length;
    return (Text){memcpy(start, text.data, text.length), text.length};
}

#endif
