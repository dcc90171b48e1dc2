/* Under --output-dir: sifts several inputs at once, each to an output of its own. */
#ifndef JLSIFT_PIPELINE_FOLDER_RUN_H
#define JLSIFT_PIPELINE_FOLDER_RUN_H

#include "pipeline/folder_plan.h"
#include "pipeline/sift_run.h"

/* An input that fails only loses its output. False if the run cannot go on. Either way the summary
 * then lists the inputs in their order. */
bool folder_run(SiftRun *run, const Routes *routes, FolderPlan *plan, Error *error);

#endif
