/* Cuts an input into blocks of records, in any of the framings. */
#ifndef JLSIFT_FRAMING_RECORD_FRAMER_H
#define JLSIFT_FRAMING_RECORD_FRAMER_H

#include "framing/framer.h"

typedef struct RecordFramer RecordFramer;

/* Borrows `input`, and the pointer of `framing`. */
RecordFramer *record_framer_new(Input *input, Framing framing, size_t max_line, LongLineSink sink);

/* Takes NULL. */
void record_framer_free(RecordFramer *framer);

/* As `framer_next`. */
bool record_framer_next(RecordFramer *framer, Block *block);

/* Why some of the input's records could not be told apart or may be missing; or NULL. */
const char *record_framer_damage(const RecordFramer *framer);

#endif
