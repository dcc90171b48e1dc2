/* The string formats that JSON Schema names. */
#ifndef JLSIFT_FORMAT_FORMAT_H
#define JLSIFT_FORMAT_FORMAT_H

#include "base/arena.h"

typedef struct {
    const char *name;
    const char *expected; /* completes "... is not ": "a date such as 2026-05-14" */
    /* `text` is valid UTF-8. NULL if this build lacks the library that `needs` names. */
    bool (*matches)(Text text, Arena *scratch);
    const char *needs;
} Format;

/* NULL for a name that the standard does not have. */
const Format *format_find(Text name);

/* The known name that is nearest to an unknown one, or absent. */
Text format_nearest_name(Text name);

/* For text that fails the format, a clause on the near miss, if it is one: "write it as
 * 2026-05-14". Otherwise absent. */
Text format_hint(const Format *format, Text text, Arena *arena);

/* For text that fails the format: whether it has a form that ISO 8601 allows and RFC 3339 does not,
 * as Pydantic writes a time without a zone, or a duration such as PT2.5S. */
bool format_is_iso_8601(const Format *format, Text text, Arena *arena);

#endif
