/* Cuts bytes into records that are not lines. What it finds never depends on how the bytes are
 * divided among its calls. */
#ifndef JLSIFT_FRAMING_SPLITTER_H
#define JLSIFT_FRAMING_SPLITTER_H

#include "framing/framer.h"

/* What comes after the bytes at hand. */
typedef enum {
    SEQUEL_MORE,
    SEQUEL_END,
    SEQUEL_GAP, /* bytes were lost to damage; what is given next came after them */
} Sequel;

typedef struct RecordSplitter RecordSplitter;

struct RecordSplitter {
    /* Adds records to `block`, and moves `bytes` past what it has used. If that leaves the block
     * full, call it again with the rest and the same sequel. Otherwise it has used everything,
     * but for a few bytes under SEQUEL_MORE, which must start those of the next call. */
    void (*split)(RecordSplitter *splitter, Text *bytes, Sequel sequel, Block *block);
    void (*free)(RecordSplitter *splitter);
    Error damage; /* has a message once records may be missing, or hidden in a fragment */
};

/* JSON values; or, unless `each` is absent, the elements of the array that it points to in each.
 * Borrows `each`. */
RecordSplitter *value_splitter_new(Text each, size_t max_line, LongLineSink sink);

/* The messages of a Kubernetes container log. */
RecordSplitter *cri_splitter_new(size_t max_line, LongLineSink sink);

#endif
