/* A line's key: XXH3-128 of its source, a NUL, its number in decimal, a NUL, and its bytes.
 * Values can share a line, so theirs have a colon and the offset after the number. */
#ifndef JLSIFT_RECORD_KEY_H
#define JLSIFT_RECORD_KEY_H

#include "record/record.h"

enum { KEY_DIGITS = 32 };

typedef struct {
    Text source;
    uint64_t line, offset;
    Frame frame;
} KeyPlace;

static inline KeyPlace key_place_of(const Record *record) {
    return (KeyPlace){record->source, record->line, record->offset, record->frame};
}

/* In hexadecimal, in `arena`. */
Text key_of_line(KeyPlace place, Text raw, Arena *arena);

/* The same for a line that comes in pieces. */
typedef struct KeyHasher KeyHasher;
KeyHasher *key_hasher_new(KeyPlace place);
void key_hasher_add(KeyHasher *hasher, Text piece);

/* Frees the hasher. */
Text key_hasher_finish(KeyHasher *hasher, Arena *arena);

/* For a line that was given up. `hasher` may be NULL. */
void key_hasher_free(KeyHasher *hasher);

#endif
