/* The records and summaries in files, plain or compressed: parsed on several threads, and given
 * out one at a time, in order. */
#ifndef JLSIFT_PIPELINE_RECORD_READER_H
#define JLSIFT_PIPELINE_RECORD_READER_H

#include "io/path.h"
#include "record/stored.h"
#include "record/summary.h"

/* One line that is not blank. Everything in it but `path` is valid only for the call. */
typedef struct {
    StoredKind kind; /* never STORED_REFUSED; a torn line has been counted and warned about */
    const char *path;
    Line line;
    Record record;   /* of STORED_RECORD */
    Summary summary; /* of STORED_SUMMARY */
    Arena *arena;    /* scratch space, which lasts as long as the item */
} RecordItem;

typedef struct {
    const FileList *names;
    const FileList *paths; /* from which each is read, if not by its name; or NULL */
    bool skips_repeats;    /* only the first record of each key is given */
} RecordFiles;

typedef struct {
    uint64_t records; /* without the skipped repeats */
    uint64_t summaries;
    uint64_t torn;
    uint64_t repeats;
    Status status; /* STATUS_DEGRADED if a file was unreadable, damaged or of a later version */
} ReadCounts;

/* Is called on any thread, but never on two at once. Returning false ends the reading. */
typedef bool RecordVisitor(void *context, const RecordItem *item, Error *error);

/* What is wrong with a line or a file is said on stderr, and reading goes on. Fails only if `visit`
 * does. */
__attribute__((warn_unused_result)) bool records_read(const RecordFiles *files,
                                                      RecordVisitor *visit, void *context,
                                                      ReadCounts *counts, Error *error);

#endif
