/* The summary of a run that may be refused before it opens its outputs. */
#ifndef JLSIFT_PIPELINE_STALE_SUMMARY_H
#define JLSIFT_PIPELINE_STALE_SUMMARY_H

#include "io/file.h"
#include "pipeline/options.h"

/* If the file of --summary holds an earlier run's, which a monitor would take for tonight's,
 * replaces that with one that says that this run has not finished. Any other file is left alone. */
void stale_summary_replace(const StreamOptions *options, const char *program,
                           const FileList *inputs);

#endif
