/* One run of the filter, from its inputs to its exit status. */
#ifndef JLSIFT_PIPELINE_FILTER_H
#define JLSIFT_PIPELINE_FILTER_H

#include "judge/contract.h"
#include "pipeline/options.h"

typedef struct {
    StreamOptions streams;
    FileList inputs; /* files and folders */
    bool replay;     /* the inputs are letters */
    bool force, redo, fail_fast, drift;
} FilterOptions;

/* `error` is set if, and only if, the status is STATUS_FAILED. */
Status filter_run(const FilterOptions *options, const Contract *contract, Error *error);

#endif
