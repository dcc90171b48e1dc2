/* One run of jlsift-infer:
 *
 *   learn                 counts the inputs into a profile, on the filter's worker pool
 *   claims                decides what the counts are evidence for
 *   member_order          puts members in the data's order
 *   schema_view           writes a schema
 *   save                  puts schemas in their files
 *   table_view            writes the table of --profile */
#ifndef JLSIFT_INFER_INFER_H
#define JLSIFT_INFER_INFER_H

#include "judge/contract.h"

typedef struct {
    FileList inputs; /* files and folders */
    uint64_t rare;   /* records in a million; 0 to leave nothing out */
    bool profile;
    Text tag_pointer;          /* or absent */
    const char *output_folder; /* or NULL */
    uint64_t jobs;
    bool quiet;
} InferOptions;

/* The contract says only how to get from a line to its value. `error` is set if, and only if, the
 * status is STATUS_FAILED. */
Status infer_run(const InferOptions *options, const Contract *contract, Error *error);

#endif
