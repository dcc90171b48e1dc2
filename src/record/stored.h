/* One line of a file of records, as every program reads it. */
#ifndef JLSIFT_RECORD_STORED_H
#define JLSIFT_RECORD_STORED_H

#include "framing/framer.h"
#include "record/record.h"

typedef enum {
    STORED_RECORD,  /* a letter, or an accepted record */
    STORED_SUMMARY, /* for `summary_read` */
    STORED_TORN,    /* neither: `record` is now a dead letter, which holds the line and says why */
    STORED_REFUSED, /* of a later format, or wrongly mended by hand; `error` says which */
} StoredKind;

/* `line`, of the file `source`, is not too long, and `parser` allows RECORD_DEEPEST. Sets `parsed`,
 * to NULL if it is not JSON. The record borrows from `source`, the line and `arena`. */
StoredKind stored_read(JsonParser *parser, Text source, const Line *line, const Json **parsed,
                       Record *record, Arena *arena, Error *error);

#endif
