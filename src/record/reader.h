/* A loop over the records and summaries in files, plain or compressed. */
#ifndef JLSIFT_RECORD_READER_H
#define JLSIFT_RECORD_READER_H

#include "io/path.h"
#include "record/stored.h"
#include "record/summary.h"

/* One line that is not blank. Everything in it is valid until the next is read. */
typedef struct {
    StoredKind kind; /* never STORED_REFUSED; a torn line has been counted and warned about */
    const char *path;
    Line line;
    Record record;   /* of STORED_RECORD */
    Summary summary; /* of STORED_SUMMARY */
    Arena *arena;    /* scratch space, which lasts as long as the item */
} RecordItem;

typedef enum { KEEP_REPEATS, SKIP_REPEATS } Repeats;

typedef struct {
    uint64_t records; /* without the skipped repeats */
    uint64_t summaries;
    uint64_t torn;
    uint64_t repeats;
    Status status; /* STATUS_DEGRADED if a file was unreadable, damaged or of a later version */
} ReadCounts;

typedef struct RecordReader RecordReader;

/* Borrows `files`. With SKIP_REPEATS, only the first record of each key is given. */
RecordReader *record_reader_open(const FileList *files, Repeats repeats);

/* Before the first item: has each file read from its place in `paths`, and still called by its
 * name. */
void record_reader_redirect(RecordReader *reader, const FileList *paths);

/* NULL after the last. What is wrong with a line or a file is said on stderr, and reading goes on.
 */
const RecordItem *record_reader_next(RecordReader *reader);

/* Frees the reading, which need not have reached its end. */
ReadCounts record_reader_close(RecordReader *reader);

#endif
