/* Small files that are read whole. */
#ifndef JLSIFT_IO_FILE_H
#define JLSIFT_IO_FILE_H

#include "io/path.h"

/* The contents, decompressed if they are gzip, NUL-terminated, in `arena`. */
bool file_read(const char *path, size_t limit, Arena *arena, Text *contents, Error *error);

#endif
