#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

bool file_status(const char *path, int standard, struct stat *status) {
    return (file_is_standard(path) ? fstat(standard, status) : stat(path, status)) == 0;
}

const char *file_beside(const char *neighbour, Text path, Arena *arena) {
    const char *slash = strrchr(neighbour, '/');
    int folder = slash && !text_starts_with(path, TEXT("/")) ? (int)(slash + 1 - neighbour) : 0;
    return arena_printf(arena, "%.*s%.*s", folder, neighbour, TEXT_ARG(path)).data;
}

const char *output_shown_name(const char *path) {
    return file_is_standard(path) ? "standard output" : path;
}

bool file_is_same(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_check_not_input(const char *path, const FileList *inputs, Error *error) {
    struct stat output, input;
    bool exists = file_status(path, STDOUT_FILENO, &output);
    if (exists && !S_ISREG(output.st_mode))
        return true;
    for (size_t i = 0; i < inputs->count; i++) {
        const char *name = inputs->paths[i];
        if (exists ? file_status(name, STDIN_FILENO, &input) && file_is_same(&output, &input)
                   : output_same_file(path, name))
            return fail(error, "%s is also an input (%s); write to another file",
                        output_shown_name(path), file_is_standard(name) ? "standard input" : name);
    }
    return true;
}

const char *file_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_follow_links(const char *path, Arena *arena) {
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++)
        path = file_beside(path, (Text){target, (size_t)length}, arena);
    return path;
}

bool file_sync_name(const char *path, Error *error) {
    Arena arena = {0};
    int folder = open(file_beside(path, TEXT("."), &arena), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* Some file systems cannot sync a folder, and one that may not be read cannot be opened. */
    bool synced = (folder < 0 ? errno == EACCES : fsync(folder) == 0 || errno == EINVAL) ||
                  fail_errno(error, "cannot sync the folder of %s", path);
    if (folder >= 0)
        close(folder);
    arena_free(&arena);
    return synced;
}

/* Without a "/." or slashes at its end. */
static const char *folder_of(const char *path, Arena *arena) {
    Text folder = text_of(file_beside(path, TEXT("."), arena));
    while (folder.length > 1 &&
           (text_ends_with(folder, TEXT("/")) || text_ends_with(folder, TEXT("/."))))
        folder.length--;
    return arena_copy(arena, folder).data;
}

bool output_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (file_status(a, STDOUT_FILENO, &first))
        return file_status(b, STDOUT_FILENO, &second) && file_is_same(&first, &second);
    if (errno != ENOENT) /* as in a loop of links, whose folders never end */
        return false;
    Arena arena = {0};
    a = file_follow_links(a, &arena);
    b = file_follow_links(b, &arena);
    /* Their folders may be yet to be made, too. */
    const char *folder = folder_of(a, &arena);
    bool same = strcmp(file_base_name(a), file_base_name(b)) == 0 && strcmp(folder, a) != 0 &&
                output_same_file(folder, folder_of(b, &arena));
    arena_free(&arena);
    return same;
}

int output_standard_descriptor(const char *path) {
    if (file_is_standard(path))
        return STDOUT_FILENO;
    struct stat named, standard;
    if (!text_starts_with(text_of(path), TEXT("/dev/")) || stat(path, &named) != 0 ||
        S_ISCHR(named.st_mode))
        return -1;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &standard) == 0 && file_is_same(&named, &standard))
            return descriptor;
    return -1;
}

bool output_is_plain_file(const char *path) {
    struct stat status;
    return output_standard_descriptor(path) < 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}
