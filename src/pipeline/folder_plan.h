/* Under --output-dir: where each input's output goes, and which inputs need no reading. */
#ifndef JLSIFT_PIPELINE_FOLDER_PLAN_H
#define JLSIFT_PIPELINE_FOLDER_PLAN_H

#include "io/folder.h"
#include "pipeline/manifest.h"
#include "pipeline/routes.h"
#include "record/summary.h"

typedef struct {
    const char *path, *name; /* of the input, and of its output below the folder */
    ManifestEntry entry;     /* what its output is made from */
    bool is_skipped, is_written;
    InputSummary summary; /* what is known of it apart from its reading */
} PlannedInput;

typedef struct {
    Manifest *manifest;
    PlannedInput *inputs;
    size_t count;
    FileList to_read;
    Arena arena;
} FolderPlan;

/* Refuses outputs that would replace an input, each other or another source's output, and writes
 * nothing but the folder itself. Borrows its arguments. Free it whatever the result. */
bool folder_plan_make(FolderPlan *plan, const InputFiles *inputs, const Routes *routes, bool redo,
                      Error *error);
void folder_plan_free(FolderPlan *plan);

#endif
