/* Schemas as files. What one leaves out, and each tag that gets none, is said on stderr. */
#ifndef JLSIFT_INFER_SAVE_H
#define JLSIFT_INFER_SAVE_H

#include "infer/learn.h"

/* "-" is standard output. `root` is NULL if there were no records. */
bool save_schema(const char *path, const InferOptions *options, const Sample *sample,
                 const PathNode *root, Error *error);

/* One for each tag, in the output folder. */
bool save_folder(const InferOptions *options, const Sample *sample, Arena *arena, Error *error);

#endif
