/* Which file each kind of record goes to, and in what form. Read-only once planned. */
#ifndef JLSIFT_PIPELINE_ROUTES_H
#define JLSIFT_PIPELINE_ROUTES_H

#include "codec/codec.h"
#include "io/output.h"
#include "judge/contract.h"
#include "pipeline/options.h"

/* A sink is one file. Streams that name the same file share a sink, and so keep input order. */
enum { ACCEPTED_SINK = 0, MOST_SINKS = 4, NO_SINK = -1 };

typedef struct {
    const StreamOptions *options;
    const Contract *contract;
    const char *paths[MOST_SINKS];
    int sink_count;
    int sink_of[VERDICT_COUNT];
    int audit_sink;
    Emit emit;
    const Codec *codec; /* of the accepted sink */
    bool is_atomic;     /* that sink appears only once it is committed */
} Routes;

/* The files and folders that the options name for writing. */
FileList routes_outputs(const StreamOptions *options, Arena *arena);

/* Refuses options that contradict each other or would overwrite an input, and touches no file.
 * `reads_letters` says that the inputs are records, not lines. Borrows its arguments. */
bool routes_plan(Routes *routes, const StreamOptions *options, const Contract *contract,
                 const FileList *inputs, bool reads_letters, Error *error);

#endif
