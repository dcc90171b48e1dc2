/* Names of files, and which of them lead to the same file. */
#ifndef JLSIFT_IO_PATH_H
#define JLSIFT_IO_PATH_H

#include <sys/stat.h>

#include "base/arena.h"

/* Whether `path` stands for standard input or output. */
static inline bool file_is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

/* As stat(), but true on success. "-" is the descriptor `standard`. */
bool file_status(const char *path, int standard, struct stat *status);

/* `path` as seen from the folder of the file `neighbour`. An absolute one stays as it is. */
const char *file_beside(const char *neighbour, Text path, Arena *arena);

/* What follows the last slash. */
const char *file_base_name(const char *path);

/* The name under which opening `path` would create a file: a link may lead to none as yet. */
const char *file_follow_links(const char *path, Arena *arena);

/* Makes a new name survive a power cut, by syncing its folder. */
bool file_sync_name(const char *path, Error *error);

/* Names of files, borrowed. */
typedef struct {
    const char **paths;
    size_t count;
} FileList;

static inline void file_list_add(FileList *list, const char *path, Arena *arena) {
    *ARENA_PUSH(arena, list->paths, list->count) = path;
}

bool file_is_same(const struct stat *a, const struct stat *b);

/* An output's name, for a message. */
const char *output_shown_name(const char *path);

/* Fails if `path` ("-" is standard output) is the same regular file as one of `inputs` ("-" is
 * standard input). Call it for every output before opening any. */
bool output_check_not_input(const char *path, const FileList *inputs, Error *error);

/* Whether two names ("-" is standard output) lead to one file, which need not exist yet. */
bool output_same_file(const char *a, const char *b);

/* Whether `path` is a regular file, or would be made as one, that is opened by its name. Written
 * anew, such a file loses what it held. */
bool output_is_plain_file(const char *path);

/* The descriptor that "-", /dev/stderr or the like stands for, or -1. Opening such a name anew
 * would give a second position in its file, and overwrite messages. */
int output_standard_descriptor(const char *path);

#endif
