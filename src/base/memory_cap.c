/* Apart from memory.c, which the library replaces. */
#include <stdint.h>
#include <sys/resource.h>

#include "base/memory.h"

size_t memory_cap(void) {
    struct rlimit space, data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return SIZE_MAX;
    rlim_t least = space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur;
    return least < SIZE_MAX ? (size_t)least : SIZE_MAX;
}
