/* The stream options, as the command line gives them. What is zero is not asked for. */
#ifndef JLSIFT_PIPELINE_OPTIONS_H
#define JLSIFT_PIPELINE_OPTIONS_H

#include "base/cancel.h"
#include "base/text_list.h"
#include "record/labels.h"

typedef enum { EMIT_DEFAULT, EMIT_VALUE, EMIT_LINE, EMIT_RECORD, EMIT_COUNT } Emit;

/* As --emit spells them. EMIT_DEFAULT has NULL. */
extern const char *const emit_names[EMIT_COUNT];

typedef struct {
    bool given;
    bool is_share;
    uint64_t limit; /* lines; or, of a share, lines in a million */
} BadLineLimit;

typedef struct {
    const char *accepted, *rejected, *dead_letter, *audit, *summary;
    const char *output_folder;
    bool atomic;
    Emit emit;
    bool all;
    const char *spill;
    Labels labels;
    Labels carried; /* each value is a JSON Pointer, as a string */
    const char *source;
    bool redact;
    BadLineLimit max_bad;
    uint64_t min_lines;
    uint64_t jobs;
    bool quiet;
    TextList contract_options; /* for the summary, from which a report makes its replay commands */
    Cancel *cancel;            /* stops the run, as a signal or a failed output asks */
} StreamOptions;

#endif
