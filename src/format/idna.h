/* The rules of IDNA2008 for a whole host name. Only in a build with libidn2. */
#ifndef JLSIFT_FORMAT_IDNA_H
#define JLSIFT_FORMAT_IDNA_H

#include "base/arena.h"

/* The name with its labels in ASCII and plain dots between them, or absent if it breaks a rule.
 * Labels that are ASCII already, and the lengths, are left for the caller to check. With
 * `normalize`, the name need not be in Unicode's form NFC. */
Text idna_to_ascii(Text name, bool normalize, Arena *scratch);

#endif
