#include "pipeline/long_line.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/output.h"
#include "judge/stamp.h"
#include "record/key.h"

struct LongLine {
    KeyHasher *hasher;
    const char *folder;
    Buffer draft_path; /* the file takes the key as its name once it is whole */
    Output *draft;
    bool failed;
    Error error;
};

bool long_line_prepare_folder(const char *folder, Error *error) {
    Buffer inside = {0};
    buffer_printf(&inside, "%s/.", folder);
    bool usable =
        ((mkdir(folder, 0700) == 0 || errno == EEXIST) && access(inside.data, W_OK) == 0) ||
        fail_errno(error, "cannot spill to %s", folder);
    buffer_free(&inside);
    return usable;
}

static bool open_draft(LongLine *long_line) {
    buffer_printf(&long_line->draft_path, "%s/partial-XXXXXX", long_line->folder);
    int descriptor = mkostemp(long_line->draft_path.data, O_CLOEXEC);
    if (descriptor < 0 || close(descriptor) != 0)
        return fail_errno(&long_line->error, "cannot spill to %s", long_line->folder);
    long_line->draft =
        output_open(long_line->draft_path.data, OUTPUT_REPLACE_PRIVATE, &long_line->error);
    return long_line->draft != NULL;
}

LongLine *long_line_begin(const char *folder, Text source, const Line *line) {
    LongLine *long_line = NEW(LongLine);
    long_line->hasher = key_hasher_new((KeyPlace){source, line->number, line->offset, line->frame});
    long_line->folder = folder;
    long_line->failed = folder && !open_draft(long_line);
    return long_line;
}

void long_line_add(LongLine *long_line, Text piece) {
    key_hasher_add(long_line->hasher, piece);
    if (long_line->draft && !long_line->failed)
        long_line->failed = !output_write(long_line->draft, piece, &long_line->error);
}

static bool keep_draft(LongLine *long_line, const char *path) {
    Output *draft = long_line->draft;
    long_line->draft = NULL;
    if (!output_close(draft, &long_line->error))
        return false;
    if (rename(long_line->draft_path.data, path) != 0)
        return fail_errno(&long_line->error, "cannot spill to %s", path);
    long_line->draft_path.length = 0;
    return true;
}

bool long_line_finish(LongLine *long_line, const Line *line, Record *letter, Arena *arena,
                      Error *error) {
    letter->key = key_hasher_finish(long_line->hasher, arena);
    long_line->hasher = NULL;
    if (long_line->folder) {
        letter->length = line->length;
        letter->raw = NO_TEXT;
        letter->raw_file =
            arena_printf(arena, "%s/%.*s.line", long_line->folder, TEXT_ARG(letter->key));
    } else {
        stamp_long_line(letter, line);
    }
    bool kept =
        !long_line->failed && (!long_line->folder || keep_draft(long_line, letter->raw_file.data));
    if (!kept)
        *error = long_line->error;
    long_line_abandon(long_line);
    return kept;
}

void long_line_abandon(LongLine *long_line) {
    if (!long_line)
        return;
    key_hasher_free(long_line->hasher);
    output_close(long_line->draft, &long_line->error);
    if (long_line->draft_path.length)
        unlink(long_line->draft_path.data);
    buffer_free(&long_line->draft_path);
    free(long_line);
}
