#include "io/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/recovery.h"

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

static bool list_files(const char *folder, const FileStatuses *outputs, FileList *files,
                       const Log *log, Arena *arena, Error *error);

static bool list_entry(const char *path, const FileStatuses *outputs, FileList *files,
                       const Log *log, Arena *arena, Error *error) {
    struct stat status, link;
    bool is_known = stat(path, &status) == 0;
    if (is_known && is_among(outputs, &status))
        return true;
    if (!is_known || S_ISREG(status.st_mode))
        file_list_add(files, path, arena);
    else if (!S_ISDIR(status.st_mode)) /* reading a named pipe could wait all night */
        log_warn(log, "%s is not a regular file, and is passed over", path);
    else if (lstat(path, &link) != 0 || !S_ISLNK(link.st_mode))
        return list_files(path, outputs, files, log, arena, error);
    return true;
}

static void release(void *entries) {
    closedir(entries);
}

/* Not with fts(3), which in glibc crashes when memory runs out. */
static bool list_files(const char *folder, const FileStatuses *outputs, FileList *files,
                       const Log *log, Arena *arena, Error *error) {
    DIR *entries = opendir(folder);
    if (!entries && errno == EACCES) {
        file_list_add(files, folder, arena);
        return true;
    }
    if (!entries && errno == ENOMEM)
        memory_exhausted();
    if (!entries)
        return fail_errno(error, "cannot list %s", folder);
    recovery_note(entries, release);
    bool ok = true;
    for (const struct dirent *entry; ok && (errno = 0, entry = readdir(entries));) {
        char *path = arena_alloc(arena, strlen(folder) + strlen(entry->d_name) + sizeof "/");
        sprintf(path, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, entry->d_name);
        ok = entry->d_name[0] == '.' || list_entry(path, outputs, files, log, arena, error);
    }
    ok = ok && (errno == 0 || fail_errno(error, "cannot list %s", folder));
    recovery_forget(entries);
    closedir(entries);
    return ok;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_operand(const char *operand, const FileStatuses *outputs, InputFiles *inputs,
                        const Log *log, Arena *arena, Error *error) {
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
    if (!list_files(path, outputs, files, log, arena, error))
        return false;
    if (files->count == first)
        log_warn(log, "the folder %s holds no files to read", operand);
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
        if (!add_operand(operands->paths[i], &passed_over, inputs, &stderr_log, arena, error))
            return false;
    return true;
}

bool folder_list(const char *folder, InputFiles *found, const Log *log, Arena *arena,
                 Error *error) {
    *found = (InputFiles){0};
    return add_operand(folder, &(FileStatuses){0}, found, log, arena, error);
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
