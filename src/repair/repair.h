/* What repair can make of a text that is not JSON. */
#ifndef JLSIFT_REPAIR_REPAIR_H
#define JLSIFT_REPAIR_REPAIR_H

#include "record/judgement.h"

typedef struct {
    RepairKinds allowed;
    RepairKinds suggested; /* the kinds that a letter may name as `repairable` */
    JsonTypes root_types;  /* what the schema's root can be */
    bool allow_duplicate_keys;
} DecodeOptions;

/* `strict` is why the text did not parse as it came. Returns a result with a value, and records
 * the repairs, if those that are allowed are enough. Otherwise the judgement has the reason. */
JsonResult repair_text(const DecodeOptions *options, JsonParser *parser, Text text,
                       const JsonFault *strict, Layer layer, Judgement *judgement, Arena *arena);

/* For a text that is JSON as it came, where `latex` is allowed: gives its commands their
 * backslashes, and records that. Returns `strict` if it has none. */
JsonResult repair_latex(JsonParser *parser, Text text, JsonResult strict, Judgement *judgement,
                        Arena *arena);

#endif
