/* Folders among the inputs, as the files in them. */
#ifndef JLSIFT_IO_FOLDER_H
#define JLSIFT_IO_FOLDER_H

#include "io/path.h"

typedef struct {
    FileList files;
    FileList names; /* of each file: its path below the folder that was named, or its base name */
} InputFiles;

/* Replaces each folder among `operands` by its files at any depth, sorted by their paths' bytes.
 * Hidden names and links to folders are passed over, as are `outputs` (files or folders) and the
 * files that standard output and standard error go to. What cannot be looked at is listed, so that
 * reading it fails aloud. The result borrows from `operands` and `arena`. */
bool folders_expand(const FileList *operands, const FileList *outputs, InputFiles *inputs,
                    Arena *arena, Error *error);

/* The same for one folder that is no input: no outputs are passed over, and nothing is printed. */
bool folder_list(const char *folder, InputFiles *found, const Log *log, Arena *arena, Error *error);

/* Makes the folders that lead to `path`, as far as they are missing. */
bool folders_make_for(const char *path, Error *error);

#endif
