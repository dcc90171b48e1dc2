/* Follows the pointer of --each through a value as it is read. It is shown the tokens of the
 * containers on that path, and leaves all other values to a Skimmer. */
#ifndef JLSIFT_FRAMING_ENVELOPE_H
#define JLSIFT_FRAMING_ENVELOPE_H

#include "base/buffer.h"
#include "json/skim.h"

typedef struct EnvelopeLevel EnvelopeLevel;

typedef struct {
    EnvelopeLevel *levels; /* one for each token of the pointer, and one for the array */
    size_t level_count;
    size_t depth; /* the levels that are open */
    SkimExpectation expected;
    Buffer key; /* as it is written, or as much of it as could match */
    bool has_array, repeats_key, has_trailing_comma;
    JsonParser *parser;
    Arena arena;
} Envelope;

/* What a byte starts. */
typedef enum {
    ENVELOPE_FAULT,
    ENVELOPE_PUNCTUATION, /* one byte, which has been taken into account */
    ENVELOPE_KEY,
    ENVELOPE_ELEMENT, /* of the array */
    ENVELOPE_OTHER_VALUE,
} EnvelopePart;

/* Borrows `pointer`. */
void envelope_init(Envelope *envelope, Text pointer);
void envelope_free(Envelope *envelope);

/* Gets ready for the next value. */
void envelope_reset(Envelope *envelope);

/* `c` is the first byte of a token. */
EnvelopePart envelope_take(Envelope *envelope, char c);

/* Is given each piece of an ENVELOPE_KEY. */
void envelope_add_to_key(Envelope *envelope, Text piece);

static inline bool envelope_is_in_array(const Envelope *envelope) {
    return envelope->depth && envelope->depth == envelope->level_count;
}

/* The brackets that a value with the array can start with. */
const char *envelope_openers(const Envelope *envelope);

/* Once the value has ended: why it needs a letter, or CAUSE_NONE. `shell` is its text without the
 * array's elements, or absent if that is too long. */
Cause envelope_fault(Envelope *envelope, Text shell);

#endif
