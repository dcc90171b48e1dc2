#include "report/standing.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/calendar.h"
#include "framing/lines.h"
#include "io/output.h"
#include "io/source.h"
#include "record/stored.h"

enum { COPY_SIZE = 64 << 10 };

/* Most keys get two of these. In one set, the second costs no memory and no cache miss. */
enum { MARK_BAD = 1, MARK_ACCEPTED = 2, MARK_COUNTED = 4 };

void standing_add_bad(Standing *standing, Text key) {
    KeyMarks earlier = key_set_mark(&standing->keys, key, MARK_BAD);
    if (!(earlier & MARK_BAD)) {
        standing->bad++;
        standing->mended += (earlier & MARK_ACCEPTED) != 0;
    }
}

void standing_add_accepted(Standing *standing, Text key) {
    KeyMarks earlier = key_set_mark(&standing->keys, key, MARK_ACCEPTED);
    if (key.data && !(earlier & MARK_ACCEPTED)) {
        standing->accepted++;
        standing->mended += (earlier & MARK_BAD) != 0;
    }
}

bool standing_is_mended(const Standing *standing, Text key) {
    return key.data && key_set_marks(&standing->keys, key) & MARK_ACCEPTED;
}

bool standing_add_counted(Standing *standing, Text key) {
    return !(key_set_mark(&standing->keys, key, MARK_COUNTED) & MARK_COUNTED);
}

/* 0 if it was never replayed. */
static uint64_t replay_time(const Record *letter) {
    Instant time;
    return calendar_parse_date_time(letter->replayed, &time) && time.seconds > 0
               ? (uint64_t)time.seconds
               : 0;
}

bool standing_is_outdated(const Standing *standing, const Record *letter) {
    const MapEntry *latest = letter->key.data ? map_find(&standing->replayed, letter->key) : NULL;
    return latest && replay_time(letter) < latest->count;
}

static void add_ahead(Standing *standing, const Record *record) {
    uint64_t time = replay_time(record);
    if (record_verdict(record) == VERDICT_ACCEPTED) {
        standing_add_accepted(standing, record->key);
    } else if (time && record->key.data) {
        MapEntry *latest = map_put(&standing->replayed, record->key);
        latest->count = time > latest->count ? time : latest->count;
    }
}

static bool copy_bytes(const char *path, Output *copy, Error *error) {
    Source source;
    source_open(&source, path, NULL);
    char bytes[COPY_SIZE];
    bool ok = true;
    for (size_t count; ok && (count = source_read(&source, bytes, sizeof bytes));)
        ok = output_write(copy, (Text){bytes, count}, error);
    source_close(&source);
    errno = source.failure;
    return ok && (!source.failure || fail_errno(error, "cannot read %s", path));
}

/* Returns the path of the copy, which lasts as long as the process; or NULL. */
static const char *copy_pipe(const char *path, Arena *arena, Error *error) {
    const char *folder = getenv("TMPDIR");
    Buffer name = buffer_in(arena);
    buffer_printf(&name, "%s/jlsift-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(name.data);
    if (descriptor < 0) {
        fail_errno(error, "--open reads twice, and cannot copy %s to %s", path, name.data);
        return NULL;
    }
    Output *copy = output_open(name.data, OUTPUT_REPLACE, error);
    unlink(name.data);
    bool ok = copy && copy_bytes(path, copy, error);
    ok = output_close(copy, ok ? error : &(Error){0}) && ok;
    return ok ? arena_printf(arena, "/dev/fd/%d", descriptor).data : NULL;
}

static bool can_be_read_twice(const char *path) {
    struct stat status;
    return !file_is_standard(path) &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

static void read_ahead(Standing *standing, const char *path, JsonParser *parser) {
    LineReader *lines = lines_open(path, record_longest());
    Arena arena = {0};
    Error unused;
    for (Line line; lines_next(lines, &line); arena_reset(&arena)) {
        const Json *parsed;
        Record record;
        if (!line.too_long &&
            (text_find(line.raw, TEXT("\"accepted\"")) ||
             text_find(line.raw, TEXT("\"replayed\""))) &&
            stored_read(parser, NO_TEXT, &line, &parsed, &record, &arena, &unused) == STORED_RECORD)
            add_ahead(standing, &record);
    }
    lines_close(lines, &unused);
    arena_free(&arena);
}

bool standing_read_ahead(Standing *standing, const FileList *files, FileList *paths, Arena *arena,
                         Error *error) {
    *paths = (FileList){0};
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->paths[i];
        if (!can_be_read_twice(path) && !(path = copy_pipe(path, arena, error)))
            return false;
        file_list_add(paths, path, arena);
    }
    JsonParser *parser = json_parser_new(RECORD_DEEPEST);
    for (size_t i = 0; i < paths->count; i++)
        read_ahead(standing, paths->paths[i], parser);
    json_parser_free(parser);
    if (!standing->accepted && !standing->replayed.count)
        diag_warn("--open found no accepted record, so every letter is open; name the output of a "
                  "replay or a retry too");
    return true;
}

void standing_free(Standing *standing) {
    key_set_free(&standing->keys);
    map_free(&standing->replayed);
}
