#include "display/numbers.h"

#include <inttypes.h>

Text format_count(uint64_t count, Arena *arena) {
    if (count < 1000)
        return arena_printf(arena, "%" PRIu64, count);
    return arena_printf(arena, "%s,%03" PRIu64, format_count(count / 1000, arena).data,
                        count % 1000);
}

Text format_share(uint64_t part, uint64_t whole, Arena *arena) {
    if (whole == 0)
        return TEXT("-");
    if (part == 0 || part == whole)
        return part ? TEXT("100%") : TEXT("0%");
    double percent = 100.0 * (double)part / (double)whole;
    if (percent < 0.01)
        return TEXT("<0.01%");
    if (percent > 99.99 && part < whole)
        return TEXT(">99.99%");
    bool near_an_end = percent < 0.995 || (percent > 99.9 && part < whole);
    return arena_printf(arena, "%.*f%%", near_an_end ? 2 : 1, percent);
}

const char *counted(uint64_t count, const char *one, const char *many, Arena *arena) {
    return arena_printf(arena, "%s %s", format_count(count, arena).data, count == 1 ? one : many)
        .data;
}
