/* Finds, in the text of a record, the member that a finding's path names. */
#ifndef JLSIFT_REPORT_LOCATE_H
#define JLSIFT_REPORT_LOCATE_H

#include "record/record.h"

/* A member with its key, or an element; for a missing member, the end of its object. */
typedef struct {
    Text text; /* that holds it: the payload's, if that is a string; absent if there is doubt */
    size_t from, to;
} TextRange;

/* `text` is the record's line, payload or value, and the finding has a valid path. The range
 * borrows from `text` and `arena`. */
TextRange locate_member(const Record *record, Text text, const Finding *finding, JsonParser *parser,
                        Arena *arena);

/* Whether a letter's line holds its payload as a string. False if there is doubt. */
bool payload_was_text(const Record *record, const Finding *finding, JsonParser *parser,
                      Arena *arena);

#endif
