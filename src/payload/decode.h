/* From text to a value: parsing, the repairs that are allowed, and the check of keys. */
#ifndef JLSIFT_PAYLOAD_DECODE_H
#define JLSIFT_PAYLOAD_DECODE_H

#include "repair/repair.h"

/* Returns the value, which has no duplicate keys and borrows from `text` and `arena`. Otherwise
 * returns NULL, and the judgement has the reason. Repairs are recorded in the judgement. */
const Json *decode_text(const DecodeOptions *options, JsonParser *parser, Text text, Layer layer,
                        Judgement *judgement, Arena *arena);

#endif
