#include "io/file.h"

#include "base/buffer.h"
#include "base/recovery.h"
#include "io/input.h"

enum { READ_SIZE = 64 << 10 };

static void close_input(void *input) {
    input_close(input);
}

bool file_read(const char *path, size_t limit, Arena *arena, Text *contents, Error *error) {
    Input *input = input_open(path, NULL);
    recovery_note(input, close_input);
    Buffer bytes = {0};
    for (size_t count = 1; count && bytes.length <= limit; bytes.length += count)
        count = input_read(input, buffer_reserve(&bytes, READ_SIZE), READ_SIZE);
    bool whole = input_check(input, path, error);
    if (whole && bytes.length > limit)
        whole = fail(error, "%s: it is larger than the limit, %zu bytes", path, limit);
    if (whole)
        *contents = arena_copy(arena, buffer_text(&bytes));
    buffer_free(&bytes);
    input_close(input);
    return whole;
}
