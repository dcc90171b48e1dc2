/* What a YAML scalar without quotes means, by the core schema of YAML 1.2. */
#ifndef JLSIFT_JSON_YAML_SCALAR_H
#define JLSIFT_JSON_YAML_SCALAR_H

#include "json/tape.h"

/* A number keeps its digits, in JSON's spelling. The value borrows from `text` or `arena`. False
 * for .inf and .nan, which JSON lacks. */
bool yaml_scalar_value(Text text, Json *value, Arena *arena);

/* Whether it is a whole number such as 010, which was octal in YAML 1.1. */
bool yaml_scalar_looks_octal(Text text);

#endif
