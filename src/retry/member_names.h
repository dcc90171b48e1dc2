/* Finds the members of a request without regard to case and underscores, since Google takes both
 * `generationConfig` and `generation_config`, and SDKs dump either. */
#ifndef JLSIFT_RETRY_MEMBER_NAMES_H
#define JLSIFT_RETRY_MEMBER_NAMES_H

#include "json/tape.h"

/* Lists of names end with NULL. */
bool name_is(Text name, const char *other);
bool name_is_among(Text name, const char *const *names);

/* Whether a member says anything: it is not null, "", [] or {}. Takes NULL. */
bool member_is_set(const Json *value);

/* The value of a member that is not null, or NULL. `object` may be any value, or NULL. */
const Json *member_named(const Json *object, const char *name);

/* The key of the first member that is set and is none of `names`, or NULL. */
const Json *member_not_among(const Json *object, const char *const *names);

#endif
