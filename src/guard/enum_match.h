/* Which choice of an `enum` a wrong string stands for: "Desk", "desks" and "2 desks" say "desk". */
#ifndef JLSIFT_GUARD_ENUM_MATCH_H
#define JLSIFT_GUARD_ENUM_MATCH_H

#include "record/finding.h"

/* False if `before` stands for one of the choices and `after`, which may be NULL, does not stand
 * for that one; or if `after` is a choice that `before` denies, as "unpaid" does "paid". Where the
 * choices are unlisted, `before` must stand for `after` itself. */
bool enum_match_keeps(const Json *before, const Json *after, AllowedValues allowed, Arena *arena);

#endif
