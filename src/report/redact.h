/* Paths without the data in them. */
#ifndef JLSIFT_REPORT_REDACT_H
#define JLSIFT_REPORT_REDACT_H

#include "record/summary.h"

/* The finding's path, with `*` for each token that its `schema_path` does not show to be the
 * schema's own word: any other may be the key of a map, such as an e-mail address. */
Text redacted_path(const Finding *finding, Arena *arena);

/* What tells a member of a summary from all others. */
Text member_key(Text schema, Text path, Arena *arena);

/* The member's path, with `*` for each token that ends no path among the keys of `declared`. */
Text redacted_member_path(const MemberCount *member, const Map *declared, Arena *arena);

#endif
