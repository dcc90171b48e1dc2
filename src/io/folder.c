#include "io/folder.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"

typedef struct {
    struct stat *items;
    size_t count;
} FileStatuses;

static FileStatuses look_at_outputs(const FileList *outputs, Arena *arena) {
    FileStatuses found = {ARENA_ARRAY(arena, struct stat, outputs->count + 2)};
    for (size_t i = 0; i < outputs->count; i++)
        found.count += stat(outputs->paths[i], &found.items[found.count]) == 0;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        found.count += fstat(descriptor, &found.items[found.count]) == 0;
    return found;
}

static bool is_among(const FileStatuses *statuses, const struct stat *status) {
    for (size_t i = 0; i < statuses->count; i++)
        if (file_is_same(&statuses->items[i], status))
            return true;
    return false;
}

static bool is_passed_over(const FTSENT *entry, const FileStatuses *outputs) {
    if (entry->fts_level == FTS_ROOTLEVEL)
        return false;
    return entry->fts_name[0] == '.' ||
           (entry->fts_info == FTS_D && is_among(outputs, entry->fts_statp));
}

static bool is_input(const FTSENT *entry, const FileStatuses *outputs) {
    struct stat status;
    if (entry->fts_info == FTS_DNR || stat(entry->fts_path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode) || is_among(outputs, &status))
        return false;
    /* Reading a named pipe could wait all night. */
    if (!S_ISREG(status.st_mode))
        diag_warn("%s is not a regular file, and is passed over", entry->fts_path);
    return S_ISREG(status.st_mode);
}

static bool list_files(const char *folder, const FileStatuses *outputs, FileList *files,
                       Arena *arena, Error *error) {
    FTS *tree = fts_open((char *[]){(char *)folder, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!tree)
        return fail_errno(error, "cannot list %s", folder);
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (is_passed_over(entry, outputs))
            fts_set(tree, entry, FTS_SKIP);
        else if (is_input(entry, outputs))
            file_list_add(files, arena_copy(arena, text_of(entry->fts_path)).data, arena);
    }
    bool listed = errno == 0 || fail_errno(error, "cannot list %s", folder);
    fts_close(tree);
    return listed;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_operand(const char *operand, const FileStatuses *outputs, InputFiles *inputs,
                        Arena *arena, Error *error) {
    Text trimmed = text_of(operand);
    while (trimmed.length > 1 && text_ends_with(trimmed, TEXT("/")))
        trimmed.length--;
    const char *path = arena_copy(arena, trimmed).data;
    FileList *files = &inputs->files;
    struct stat status;
    if (file_is_standard(operand) || stat(operand, &status) != 0 || !S_ISDIR(status.st_mode)) {
        file_list_add(files, operand, arena);
        file_list_add(&inputs->names, file_base_name(path), arena);
        return true;
    }
    size_t first = files->count;
    if (!list_files(path, outputs, files, arena, error))
        return false;
    if (files->count == first)
        diag_warn("the folder %s holds no files to read", operand);
    else
        qsort(files->paths + first, files->count - first, sizeof *files->paths, compare_paths);
    for (size_t i = first; i < files->count; i++) {
        const char *below = files->paths[i] + trimmed.length;
        file_list_add(&inputs->names, *below ? below + (*below == '/') : file_base_name(path),
                      arena);
    }
    return true;
}

bool folders_expand(const FileList *operands, const FileList *outputs, InputFiles *inputs,
                    Arena *arena, Error *error) {
    FileStatuses passed_over = look_at_outputs(outputs, arena);
    *inputs = (InputFiles){0};
    for (size_t i = 0; i < operands->count; i++)
        if (!add_operand(operands->paths[i], &passed_over, inputs, arena, error))
            return false;
    return true;
}

bool folders_make_for(const char *path, Error *error) {
    Buffer folder = {0};
    bool made = true;
    for (const char *slash = path; made && (slash = strchr(slash + 1, '/'));) {
        folder.length = 0;
        buffer_add(&folder, (Text){path, (size_t)(slash - path)});
        if (mkdir(buffer_string(&folder), 0777) == 0)
            made = file_sync_name(folder.data, error);
        else
            made = errno == EEXIST || fail_errno(error, "cannot make the folder %s", folder.data);
    }
    buffer_free(&folder);
    return made;
}
